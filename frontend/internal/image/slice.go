package image

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// Slice returns an image with only those steps of m on which the wanted checks of the source depend (Weiser, 1981).
// Of any other check that m reaches it says nothing: a copy at the start may go either way. m must have no hints.
//
// A run of m keeps its steps in the slice, as these read only variables of which all writes are there too,
// and a branch is left out only if all its ways lead to the same next step.
func (m *Image) Slice(wanted func(*cfg.Check) bool) *Image {
	p := m.Program
	s := &slicer{rebuilder: newRebuilder(m), Program: p, needed: make([]bool, len(p.Vars)),
		acts: make([]bool, len(p.Nodes)), stays: make([]bool, len(p.Nodes)), ahead: make([]*cfg.Node, len(p.Nodes)), matters: make([]bool, len(p.Procs))}
	for _, c := range m.Source.Checks {
		s.wanted = append(s.wanted, wanted(c))
	}
	s.next.IsSlice = true
	s.begin()
	for s.grew {
		for s.grew {
			s.grew = false
			s.followData()
		}
		s.followControl()
	}
	s.build(func(v *cfg.Var) bool { return s.needed[v.ID] }, s.visit)
	return s.finish()
}

type slicer struct {
	*rebuilder
	*cfg.Program

	wanted []bool // by the ID of a check of the source
	needed []bool // by Var.ID
	// By Node.ID: whether the slice has its edges, whether it has the node at all, and the next node that it has after it.
	acts, stays []bool
	ahead       []*cfg.Node
	matters     []bool // by Proc.ID
	grew        bool
}

// isInPlace reports whether a check stays where it is. An assertion that holds does, so that it can still be found dead.
func (s *slicer) isInPlace(c *cfg.Check) bool {
	return s.wanted[s.from.Check(c).ID] && (c.Cond != term.True || c.Kind == cfg.Assertion)
}

func (s *slicer) begin() {
	s.grew = true
	for _, f := range s.Procs {
		s.stays[f.Entry.ID], s.stays[f.Exit.ID] = true, true
		for _, n := range f.Order {
			for _, c := range n.Checks {
				if s.isInPlace(c) {
					s.keep(n)
					s.need(c.Cond)
				}
			}
			if len(n.Out) == 0 && n != f.Exit || len(n.Out) == 1 && n.Out[0].Kind == cfg.Assume && !n.Out[0].Implicit {
				s.act(n)
			}
		}
	}
}

func (s *slicer) raise(flag *bool) { s.grew, *flag = s.grew || !*flag, true }

func (s *slicer) need(terms ...*term.Term) {
	for _, v := range term.Vars(terms...) {
		s.raise(&s.needed[v.Index])
	}
}

func (s *slicer) keep(n *cfg.Node) {
	s.raise(&s.stays[n.ID])
	s.raise(&s.matters[n.Proc.ID])
}

func (s *slicer) act(n *cfg.Node) {
	if s.acts[n.ID] {
		return
	}
	s.keep(n)
	s.raise(&s.acts[n.ID])
	for _, e := range n.Out {
		if e.Kind != cfg.Call && !isGuard(e) {
			s.need(e.Reads()...)
		}
	}
}

func isGuard(e *cfg.Edge) bool { return e.Kind == cfg.Assume && e.Implicit && len(e.From.Out) == 1 }

func (s *slicer) isNeeded(v *term.Term) bool { return s.needed[v.Index] }

// known returns the parts of a guard that speak only of variables that are needed.
func (s *slicer) known(guard *term.Term) *term.Term {
	return term.And(slices.DeleteFunc(term.Conjuncts(guard), func(t *term.Term) bool {
		return slices.ContainsFunc(term.Vars(t), func(v *term.Term) bool { return !s.isNeeded(v) })
	})...)
}

// followData takes in the writes to what is needed, and the guards on it. A guard with a subject counts as a write to that.
func (s *slicer) followData() {
	for _, f := range s.Procs {
		nextKept, lastBack := len(f.Order), map[*cfg.Node]int{}
		for i, n := range slices.Backward(f.Order) {
			for _, e := range n.Out {
				if _, seen := lastBack[e.To]; !seen && e.To.Is(cfg.LoopHead) {
					lastBack[e.To] = i
				}
				switch writes := e.Var != nil && s.needed[e.Var.ID]; {
				case e.Kind == cfg.Call:
					s.followCall(e, writes)
				case writes:
					s.act(n)
				case isGuard(e) && (!n.Is(cfg.LoopHead) || nextKept <= lastBack[n]): // its bounds are no reason to keep a loop
					s.followGuard(e)
				}
			}
			if s.stays[n.ID] {
				nextKept = i
			}
		}
	}
}

// subject returns the variable that has just been set, if the image has added a guard to say more of its value.
func (s *slicer) subject(guard *cfg.Edge) *cfg.Var {
	if original(s.from, s.from.edges, guard) != nil {
		return nil
	}
	for n := guard.From; len(n.In) == 1 && len(n.In[0].From.Out) == 1; n = n.In[0].From {
		if v := n.In[0].Var; v != nil {
			return v
		}
	}
	return nil
}

func (s *slicer) followGuard(e *cfg.Edge) {
	if v := s.subject(e); v != nil && s.needed[v.ID] {
		s.need(e.Expr)
	}
	if !s.acts[e.From.ID] && s.known(e.Expr) != term.True {
		s.act(e.From)
	}
}

func (s *slicer) followCall(e *cfg.Edge, writes bool) {
	if writes {
		s.need(e.Callee.Result.Term)
	}
	if !writes && !s.matters[e.Callee.ID] {
		return
	}
	s.act(e.From)
	for i, v := range e.Callee.Params {
		if s.needed[v.ID] {
			s.need(e.Args[i])
		}
	}
}

// first returns the first node of the slice from n on, or nil if none is known.
func (s *slicer) first(n *cfg.Node) *cfg.Node {
	if s.stays[n.ID] {
		return n
	}
	return s.ahead[n.ID]
}

// followControl takes in the branches that decide which node of the slice comes next, and the loops that lead to none.
func (s *slicer) followControl() {
	clear(s.ahead)
	for _, f := range s.Procs {
		for changed := true; changed && !s.grew; {
			changed = false
			for _, n := range slices.Backward(f.Order) {
				for _, e := range n.Out {
					switch to := s.first(e.To); {
					case to == nil || s.acts[n.ID]:
					case s.ahead[n.ID] == nil:
						s.ahead[n.ID], changed = to, true
					case s.ahead[n.ID] != to:
						s.act(n)
					}
				}
			}
		}
		for _, n := range f.Order {
			if !s.grew && n.Is(cfg.LoopHead) && s.first(n) == nil {
				s.keep(n)
			}
		}
	}
}

func (s *slicer) visit(n *cfg.Node) {
	at, own := s.node(n), *n
	if n == s.Main.Entry {
		at = s.gatherChecks()
	}
	own.Checks = slices.DeleteFunc(slices.Clone(n.Checks), func(c *cfg.Check) bool { return !s.isInPlace(c) })
	s.annotate(at, &own, s.renamed, s.rename)
	s.next.nodes[at] = s.from.Node(n)
	switch {
	case len(n.Out) == 0:
	case !s.acts[n.ID]:
		s.skip(at, s.node(s.ahead[n.ID]))
	case isGuard(n.Out[0]):
		s.carry(n.Out[0], at, s.node(s.first(n.Out[0].To)), func(t *term.Term) *term.Term { return s.renamed(s.known(t)) })
	default:
		for _, e := range n.Out {
			s.carry(e, at, s.node(s.first(e.To)), s.renamed)
		}
	}
}

// gatherChecks gives the start one copy of each check that has some out of place, and returns the node after that.
func (s *slicer) gatherChecks() *cfg.Node {
	path, coin := cursor{s.to, s.to.Main.Entry}, s.newVar(s.to.Main, "either way", term.Int)
	path.step(&cfg.Edge{Text: "skip"})
	path.step(&cfg.Edge{Kind: cfg.Havoc, Var: coin, Text: coin.Name + " := any"})
	for id, copies := range s.from.Copies() {
		source := s.from.Source.Checks[id]
		if slices.ContainsFunc(copies, func(c *cfg.Check) bool { return !s.isInPlace(c) }) {
			copied := *source
			if copied.Node, copied.Cond, copied.Vars, copied.Subject = path.at, term.True, nil, nil; !s.wanted[id] {
				copied.Cond = term.Eq(coin.Term, zero)
			}
			s.next.checks[s.to.AddCheck(&copied)] = source
		}
	}
	return path.step(&cfg.Edge{Text: "skip"}).To
}
