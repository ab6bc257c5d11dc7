package modular

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A System is the clauses of a program under an abstraction. It grows as a search admits views.
// It always has each clause whose body has only admitted views, so with false for the others, those are all that a model must satisfy.
// Nothing but its methods may change it.
type System struct {
	Program *cfg.Program
	Abstraction
	Views   []*View // admitted or not
	Rules   []*chc.Clause
	Queries []Query
	// Accesses has those that admitted views lead to, each once for each view.
	Accesses []Access

	shared    []Slot
	detaches  bool // a thread may be joined although it is detached
	locations map[string]*Location
	views     map[[2]*Location]*View
	byPred    map[*chc.Pred]*View
	partners  map[*Location][]*Location // in the admitted pairs
}

// A View is the predicate for one location, or for two.
type View struct {
	*chc.Pred
	Threads  []*Location
	Slots    []Parameter // for each of Params
	admitted bool
}

// A Parameter is a slot of one of the threads of a view, or of the shared state if Thread is -1.
type Parameter struct {
	Slot
	Thread int
}

// IsAdmitted reports whether the system has the clauses that go on from v.
func (v *View) IsAdmitted() bool { return v.admitted }

// ErrWeakOrder says that a program has runs that are no interleavings.
var ErrWeakOrder = errors.New("an atomic operation is weaker than sequentially consistent")

// New returns a system with the one rule for the start of p.
func New(p *cfg.Program, a Abstraction) (*System, error) {
	if p.WeakOrder != (source.Pos{}) {
		return nil, fmt.Errorf("at %s, %w", p.WeakOrder, ErrWeakOrder)
	}
	if err := p.CheckAccesses(); err != nil {
		return nil, err
	}
	s := &System{Program: p, Abstraction: a, locations: map[string]*Location{}, views: map[[2]*Location]*View{},
		byPred: map[*chc.Pred]*View{}, partners: map[*Location][]*Location{}}
	s.detaches = has(p, cfg.Detach) && has(p, cfg.Join)
	x := &state{shared: store{}}
	track := func(slot Slot, value *term.Term) { s.shared, x.shared[slot] = append(s.shared, slot), value }
	for _, v := range a.Variables {
		track(Slot{Var: v}, x.first(v))
	}
	for i, c := range a.Cells {
		if s.siteOf(term.Num(c.Object)) == nil {
			return nil, errors.New("a cell lies in no object")
		}
		slot, value := Slot{Kind: Contents, Index: i}, s.firstContents(x, c)
		if track(slot, value.Offset); c.Kind == cfg.Address {
			track(slot.object(), value.Object)
		}
	}
	for _, l := range a.Locks {
		if !l.InMemory && l.Kind != cfg.Section {
			track(Slot{Kind: LockState, Index: l.ID}, free)
		}
	}
	if slices.ContainsFunc(a.Notes, func(e *cfg.Edge) bool { return e.Kind != cfg.Memory || e.Mem.Op != cfg.Store }) {
		return nil, errors.New("a note is of no store")
	}
	s.newThread(x, nil, p.Main)
	s.Rules = []*chc.Clause{{Constraint: term.And(x.conds...), Head: new(s.atom(x, 0)), Note: "The program starts"}}
	return s, nil
}

func has(p *cfg.Program, op cfg.Op) bool {
	return slices.ContainsFunc(p.Nodes, func(n *cfg.Node) bool {
		return len(n.Out) == 1 && n.Out[0].Kind == cfg.Sync && n.Out[0].Action.Op == op
	})
}

// ViewOf returns the view of a predicate.
func (s *System) ViewOf(p *chc.Pred) *View { return s.byPred[p] }

// Describe says where a thread is.
func (s *System) Describe(l *Location) string {
	text := s.Routine(l.Site).Name
	if l.Site != nil {
		text += fmt.Sprintf(" (created at %s)", l.Site.Pos)
	}
	if l.Node == nil {
		return text + " has ended"
	}
	text += fmt.Sprintf(" is at %s", l.Node.Pos)
	for _, h := range l.Held {
		text += ", holding " + h.Lock.Name
	}
	return text
}

func (s *System) view(threads ...*Location) *View {
	var key [2]*Location
	if copy(key[:], threads); s.views[key] != nil {
		return s.views[key]
	}
	v := &View{Pred: &chc.Pred{}, Threads: threads}
	add := func(p Parameter, name string) {
		v.Slots, v.Params = append(v.Slots, p), append(v.Params, term.NewVar(name, term.Int))
	}
	for _, slot := range s.shared {
		add(Parameter{slot, -1}, s.Name(slot, nil))
	}
	var names, notes []string
	for i, l := range threads {
		owner := s.Routine(l.Site).Name
		if i == 1 && s.Routine(l.Site) == s.Routine(threads[0].Site) {
			owner += "2"
		}
		for _, slot := range l.slots {
			if slot.Kind != Handle || len(threads) == 2 && s.Joiners[threads[1-i].Site] {
				add(Parameter{slot, i}, owner+"."+s.Name(slot, l))
			}
		}
		names, notes = append(names, fmt.Sprint(s.Routine(l.Site).Name, ".", l.id)), append(notes, s.Describe(l))
	}
	v.Name, v.Note = strings.Join(names, "+"), strings.Join(notes, ", and the younger ")
	s.Views, s.views[key], s.byPred[v.Pred] = append(s.Views, v), v, v
	return v
}

// atom returns that of some threads of x.
func (s *System) atom(x *state, threads ...int) chc.Atom {
	var locations []*Location
	for _, i := range threads {
		locations = append(locations, s.locate(x.threads[i]))
	}
	v := s.view(locations...)
	a := chc.Atom{Pred: v.Pred, Args: make([]*term.Term, len(v.Slots))}
	for i, p := range v.Slots {
		if a.Args[i] = x.shared[p.Slot]; p.Thread >= 0 {
			a.Args[i] = x.threads[threads[p.Thread]].value(p.Slot)
		}
	}
	return a
}

// Admit adds the clauses that have v in their body, beside other admitted views.
func (s *System) Admit(v *View) {
	if v.admitted {
		return
	}
	v.admitted = true
	s.connect(v.Threads)
	if len(v.Threads) == 1 {
		return
	}
	a, b := v.Threads[0], v.Threads[1]
	for _, pair := range [][2]*Location{{a, b}, {b, a}} {
		if !slices.Contains(s.partners[pair[0]], pair[1]) {
			s.partners[pair[0]] = append(s.partners[pair[0]], pair[1])
		}
	}
	isAdmitted := func(a, b *Location) bool { v := s.views[[2]*Location{a, b}]; return v != nil && v.admitted }
	seen := map[[3]*Location]bool{}
	for _, c := range s.partners[a] {
		for _, g := range [][3]*Location{{c, a, b}, {a, c, b}, {a, b, c}} {
			if !seen[g] && isAdmitted(g[0], g[1]) && isAdmitted(g[0], g[2]) && isAdmitted(g[1], g[2]) {
				seen[g] = true
				s.connect(g[:])
			}
		}
	}
}

// subsets returns the choices of one or two among n threads.
func subsets(n int) (choices [][]int) {
	for i := range n {
		choices = append(choices, []int{i})
		for j := range i {
			choices = append(choices, []int{j, i})
		}
	}
	return choices
}

// connect adds the clauses that need all threads of a group, and no other.
func (s *System) connect(group []*Location) {
	if len(group) == 3 && !slices.ContainsFunc(group, s.mattersToTwo) {
		return
	}
	x := s.anyState(group)
	var body []chc.Atom
	for _, threads := range subsets(len(group)) {
		if len(threads) == min(len(group), 2) {
			body = append(body, s.atom(x, threads...))
		}
	}
	walks := make([]*walk, len(group))
	for i, l := range group {
		if len(group) == 3 && !s.mattersToTwo(l) {
			continue
		}
		walks[i] = s.walk(x, i)
		if slices.ContainsFunc(slices.Delete(slices.Clone(group), i, i+1), (*Location).inSection) {
			continue
		}
		for _, m := range walks[i].steps {
			s.addRules(x, body, m, l)
		}
	}
	switch len(group) {
	case 1:
		s.askOfOne(body, group[0], walks[0])
	case 2:
		s.askOfTwo(body, walks[0], walks[1])
	}
}

// mattersToTwo reports whether a step from l can need a group of three: it writes, or it joins a child.
func (s *System) mattersToTwo(l *Location) bool {
	if l.matters == nil {
		l.matters = new(slices.ContainsFunc(s.walk(s.anyState([]*Location{l}), 0).steps, func(m *step) bool { return m.wrote || m.joined != nil }))
	}
	return *l.matters
}

// addRules adds those for a step from the state before. A head has each thread of the group that neither moves nor is joined.
func (s *System) addRules(before *state, body []chc.Atom, m *step, from *Location) {
	old := len(before.threads)
	derive := func(joined int, cond *term.Term) {
		for _, head := range subsets(len(m.threads)) {
			fits := s.Children || !slices.ContainsFunc(head, func(i int) bool { return m.threads[i].Node == nil })
			for i := range old {
				fits = fits && (i == m.actor || i == joined || slices.Contains(head, i))
			}
			isBystander := !slices.Contains(head, m.actor) && !slices.Contains(head, old)
			if !fits || isBystander && (!m.wrote || slices.Equal(s.atom(m.state, head...).Args, s.atom(before, head...).Args)) {
				continue
			}
			s.Rules = append(s.Rules, &chc.Clause{Body: body, Constraint: cond, Head: new(s.atom(m.state, head...)), Note: s.Describe(from) + ", and moves"})
		}
	}
	if m.joined == nil {
		derive(-1, m.cond())
	}
	for i, t := range before.threads {
		if m.joined != nil && t.Site == m.joined && t.Node == nil {
			derive(i, term.And(m.cond(), term.Eq(t.id(), m.child)))
		}
	}
}
