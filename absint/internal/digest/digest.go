// Package digest summarises the history of a thread, after Schwarz and Erhard, "Data Race
// Detection by Digest-Driven Abstract Interpretation" (arXiv 2511.11055).
//
// A digest is a finite function of what a thread has done and has learnt from others. An analysis
// keeps paths with different digests apart, lets two threads interact only where the digests admit
// it, and asks them whether two threads can be at two points at once. One "no" is enough.
package digest

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
)

// A digest maintains its own fields of a History.
type digest interface {
	// step updates h, which was before until the event. The digests that this one needs have gone first.
	step(h, before *History, e Event)
	// admits reports whether the event can happen in h, given the history of the other thread in it.
	admits(h *History, e Event) bool
	// excludes reports that no thread has the history a while another has the history b. It is asked both ways round.
	excludes(a, b *History) bool
}

// A Kind is the kind of an event.
type Kind uint8

// The kinds of event.
const (
	Create    Kind = iota // it starts a thread at Site
	Start                 // it is that thread; the history before is its parent's before Create
	End                   // it ends
	Join                  // it joins a unique thread, whose last history is Other
	Acquire               // it takes Lock
	Release               // it gives up Lock, which it holds
	EnterOnce             // it is the first at the once Lock
	PassOnce              // it completes Lock, or finds that Other has
)

// An Event is a step that matters to other threads.
type Event struct {
	Kind   Kind
	Site   *cfg.Edge
	Lock   *cfg.Lock
	Reader bool
	Other  *History

	child *Thread // of Create and Start, if thread ids are kept
}

// A History is the values of all digests. Those of one Product are equal only if they are the same pointer.
type History struct {
	ID int // in the order in which the product met them
	fields
}

type fields struct {
	lockset
	flag
	identity
	joins
	onces
	creation
}

// The names of the digests.
const (
	locksetName  = "lockset"
	identityName = "thread-ids"
	joinsName    = "joins"
)

type entry struct {
	name  string
	needs []string
	make  func(*Product) digest
}

// table lists each digest after those whose fields it reads.
var table = []entry{
	{"thread-flag", nil, func(*Product) digest { return flagDigest{} }},
	{identityName, nil, func(p *Product) digest { return identityDigest{p: p} }},
	{locksetName, nil, func(*Product) digest { return locksetDigest{} }},
	{joinsName, []string{identityName}, func(*Product) digest { return joinsDigest{} }},
	{"once", nil, func(*Product) digest { return onceDigest{} }},
	{"creation", []string{locksetName, identityName, joinsName}, func(p *Product) digest { return &creationDigest{p: p} }},
}

// Names returns the names of all digests.
func Names() (names []string) {
	for _, e := range table {
		names = append(names, e.name)
	}
	return names
}

// Select returns the digests that a list of names stands for, where "all" and "none" are names too.
func Select(names []string) ([]string, error) {
	for _, name := range names {
		if name != "all" && name != "none" && !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("there is no digest %q; choose all, none, or from %s", name, strings.Join(Names(), ", "))
		}
	}
	return slices.DeleteFunc(Names(), func(name string) bool {
		return !slices.Contains(names, name) && !slices.Contains(names, "all")
	}), nil
}

// A Product is several digests for one program. Those that the selected ones need are kept, but exclude nothing.
type Product struct {
	program   *cfg.Program
	kept      map[string]bool
	members   []member
	histories map[fields]*History
	threads   []*Thread
	children  map[Thread]*Thread
}

type member struct {
	digest
	name     string
	selected bool
}

// NewProduct returns the product of digests that Select has named.
func NewProduct(program *cfg.Program, selected []string) *Product {
	p := &Product{program: program, kept: map[string]bool{}, histories: map[fields]*History{}, children: map[Thread]*Thread{}}
	for _, e := range table {
		if slices.Contains(selected, e.name) {
			for _, name := range append([]string{e.name}, e.needs...) {
				p.kept[name] = true
			}
		}
	}
	for _, e := range table {
		if p.kept[e.name] {
			p.members = append(p.members, member{e.make(p), e.name, slices.Contains(selected, e.name)})
		}
	}
	return p
}

// KeepsLocks reports whether histories say which locks are held.
func (p *Product) KeepsLocks() bool { return p.kept[locksetName] }

// KeepsJoins reports whether histories say which threads were joined.
func (p *Product) KeepsJoins() bool { return p.kept[joinsName] }

// Size returns the number of histories so far.
func (p *Product) Size() int { return len(p.histories) }

func (p *Product) intern(f fields) *History {
	if p.histories[f] == nil {
		p.histories[f] = &History{len(p.histories), f}
	}
	return p.histories[f]
}

// Initial returns the history with which the first thread starts.
func (p *Product) Initial() *History {
	var f fields
	if p.kept[identityName] {
		f.Thread = p.thread(Thread{})
	}
	return p.intern(f)
}

// Step returns the history after an event, or nil if the event cannot happen.
func (p *Product) Step(h *History, e Event) *History {
	if e.Site != nil && h.Thread != nil {
		e.child = p.child(h, e.Site)
	}
	next := *h
	for _, m := range p.members {
		if !m.admits(h, e) {
			return nil
		}
		m.step(&next, h, e)
	}
	return p.intern(next.fields)
}

// Separator names the first digest by which no thread has the history a while another has b, or returns "".
func (p *Product) Separator(a, b *History) string {
	for _, m := range p.members {
		if m.selected && (m.excludes(a, b) || m.excludes(b, a)) {
			return m.name
		}
	}
	return ""
}

// Survey tells the digests every history that a thread can have. Separator may then know more.
func (p *Product) Survey(reachable []*History) {
	for _, m := range p.members {
		if d, ok := m.digest.(interface{ survey([]*History) }); ok {
			d.survey(reachable)
		}
	}
}

// admitsAll is part of a digest that rules out no event.
type admitsAll struct{}

func (admitsAll) admits(*History, Event) bool { return true }
