// Package product runs a program in step with the automaton of the runs that break a temporal formula (Vardi and Wolper, LICS 1986).
//
// The result is two ordinary graphs. In both, each point is a point of the program in a state of the automaton,
// and inputs make the automaton's choices. The automaton reads a letter at the start and after each write that an atom
// may see. It also reads one at each loop head and each entry that is still called, so that it goes on when the writes stop.
// That only repeats letters, which no formula notices.
//
// The Finite graph fails a check exactly if some run ends and is accepted, or comes to where it is accepted whatever follows.
// The Endless graph stays for ever in a cycle that Matters exactly if some other run is accepted. Where only some
// edges of the automaton accept, each of those draws a new Patience, and each loop head uses up one of that.
// So a run cannot put them off for ever (Apt and Olderog, 1983), and a ranking of the graph is one between accepting edges.
package product

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/logic/ltl"
	"bicorn/logic/term"
)

// A Question says which runs a product is about.
type Question uint8

// The questions.
const (
	Finite Question = iota
	Endless
)

// A Product is one of the two graphs.
type Product struct {
	Source, Program *cfg.Program
	Patience        *cfg.Var

	states   map[*cfg.Node]*ltl.State
	steps    map[*cfg.Edge]*cfg.Edge
	readings map[*cfg.Node][]*term.Term
	coins    map[*cfg.Var]bool
}

// State returns that of the automaton at n.
func (p *Product) State(n *cfg.Node) *ltl.State { return p.states[n] }

// Matters reports whether a run that passes n for ever is accepted.
func (p *Product) Matters(n *cfg.Node) bool {
	return p.states[n] == nil || p.states[n].Kind != ltl.None
}

// Step returns the edge of the source that e stands for, or nil. A call that is inlined has one edge into the callee, and one out of it.
func (p *Product) Step(e *cfg.Edge) *cfg.Edge { return p.steps[e] }

// Reading returns the condition of each atom, if the automaton reads a letter at n.
func (p *Product) Reading(n *cfg.Node) []*term.Term { return p.readings[n] }

// IsCoin reports whether v holds a choice of the automaton: 1 to take an edge, and 0 to look at the next.
func (p *Product) IsCoin(v *cfg.Var) bool { return p.coins[v] }

// A point is what a node of the product stands for.
type point struct {
	frame *frame
	node  *cfg.Node
	state *ltl.State
	// settled says that a loop head has been passed in this state. The way there is kept apart, so that a loop is entered at its head.
	settled bool
	// hasRead says of a loop head or an entry that the automaton has had its letter there.
	hasRead bool
}

type builder struct {
	*Product
	survey
	question Question
	nodes    map[point]*cfg.Node
	work     []point
	hosts    map[point]*frame // by an entry and a state
	globals  map[*cfg.Var]*cfg.Var
	names    map[name]bool
	handover *cfg.Var // the state of the automaton, for a callee to return
}

// New returns a product of p with the refuter of f, which has the atoms of p.Formula.
func New(p *cfg.Program, f *ltl.Formula, q Question) (*Product, error) {
	states, err := ltl.Refuter(f)
	if err != nil {
		return nil, err
	}
	to := &cfg.Program{File: p.File, Assumptions: p.Assumptions, Entry: p.Entry, Language: p.Language, DataModel: p.DataModel,
		UsesFloats: p.UsesFloats, Sites: p.Sites, Objects: p.Objects, PointerBits: p.PointerBits}
	b := &builder{survey: newSurvey(p), question: q,
		nodes: map[point]*cfg.Node{}, hosts: map[point]*frame{}, globals: map[*cfg.Var]*cfg.Var{}, names: map[name]bool{},
		Product: &Product{Source: p, Program: to,
			states: map[*cfg.Node]*ltl.State{}, steps: map[*cfg.Edge]*cfg.Edge{}, readings: map[*cfg.Node][]*term.Term{}, coins: map[*cfg.Var]bool{}}}
	if q == Endless {
		to.Property = property.Termination
	}
	main := b.start(states[0])
	for i := 0; i < len(b.work); i++ {
		b.expand(b.work[i])
	}
	to.Main = main.host.Proc
	to.Finish()
	return b.Product, nil
}

// start makes the globals, and Main up to the first letter.
func (b *builder) start(first *ltl.State) *frame {
	p := b.Source
	main := b.newFrame(p.Main, b.newHost(p.Main, p.Main.Name))
	for _, v := range slices.Concat(p.Globals, p.Main.Locals) {
		main.rename(v) // first, so that they keep their names
	}
	b.Patience, b.handover = b.newVar(nil, "#patience"), b.newVar(nil, "#state")
	w := &way{builder: b, point: point{frame: main, node: p.Main.Entry, state: first}, at: main.host.Entry}
	w.copy(p.Main.Entry.Out[0])
	w.renew(first)
	w.node = p.Main.Entry.Out[0].To
	w.read(nil)
	return main
}

// nodeOf returns the node of a point, which is expanded later.
func (b *builder) nodeOf(at point) *cfg.Node {
	if at.node.Is(cfg.LoopHead) && !at.hasRead {
		at.settled = true
	}
	if at.node == at.node.Proc.Exit && at.frame.caller == nil && at.node.Proc != b.Source.Main {
		return at.frame.host.Exit
	}
	if b.nodes[at] == nil {
		b.nodes[at], b.work = b.Program.NewNode(at.frame.host.Proc, at.node.Pos), append(b.work, at)
		b.states[b.nodes[at]] = at.state
	}
	return b.nodes[at]
}

// isLost reports whether the formula is broken at a point, and no assumption can follow that would take the run back.
func (b *builder) isLost(at point) bool { return at.state.Universal && !b.mayAssume[at.node] }

func (b *builder) expand(at point) {
	w, n := &way{builder: b, point: at, at: b.nodes[at]}, at.node
	if !at.hasRead {
		w.annotate()
	}
	switch {
	case b.isLost(at):
		w.violate(term.True)
	case !at.hasRead && (n.Is(cfg.LoopHead) || n == n.Proc.Entry && at.frame.caller == nil):
		w.hasRead = true
		w.spend()
		w.read(nil)
	case n == b.Source.Main.Exit || n.Is(cfg.End):
		w.violate(w.letter(nil)(at.state.Constantly))
	case n == n.Proc.Exit:
		w.leave()
	default:
		w.goOn()
	}
}
