package quantified

import (
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/instances"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A place is a predicate with its edges and its guesses.
type place struct {
	*logic.Normalizer
	pred               *chc.Pred
	params             logic.VarSet
	cursors            logic.VarSet // the parameters that a loop counts, or changes and uses in an index
	into, outOf, loops []*edge
	cubes              []*cube
	seen               map[string]bool
	numbers            map[*term.Term]int // of normal literals, for the keys of seen
}

// An edge is a clause as a step from one atom of its body, or from nowhere. That atom's arguments are the parameters.
type edge struct {
	from, to *place
	guard    *term.Term
	others   []chc.Atom
	next     []*term.Term // the arguments of the head

	// The rest is about an edge from a place to itself.
	strides   map[*term.Term]num.Int // of the parameters that move by a constant, its counters
	changed   logic.VarSet
	frontiers []*term.Term // the accesses whose indices move with the counters
}

func (s *search) readEdges() {
	s.places = map[*chc.Pred]*place{}
	for _, p := range s.system.Preds {
		s.places[p] = &place{Normalizer: logic.NewNormalizer(slices.Concat(indices, p.Params)...), pred: p,
			params: logic.SetOf(p.Params), cursors: logic.VarSet{}, seen: map[string]bool{}, numbers: map[*term.Term]int{}}
	}
	for _, c := range s.system.Clauses {
		if len(c.Body) == 0 {
			s.link(c, &edge{})
		}
		for i := range c.Body {
			fresh, _ := c.Fresh()
			from, values := s.places[c.Body[i].Pred], term.Binding{}
			for j, arg := range fresh.Body[i].Args {
				if arg.Op == term.OpVar && values[arg] == nil {
					values[arg] = from.pred.Params[j]
				} else {
					fresh.Constraint = term.And(fresh.Constraint, term.Eq(arg, from.pred.Params[j]))
				}
			}
			fresh = fresh.Map(values.Substituter())
			s.link(fresh, &edge{from: from, others: slices.Delete(fresh.Body, i, i+1)})
		}
	}
}

func (s *search) link(c *chc.Clause, e *edge) {
	if e.guard = c.Constraint; c.IsQuery() {
		s.queries = append(s.queries, e)
		return
	}
	e.to, e.next = s.places[c.Head.Pred], c.Head.Args
	e.to.into = append(e.to.into, e)
	switch e.from {
	case nil:
	case e.to:
		e.readLoop()
	default:
		e.from.outOf = append(e.from.outOf, e)
	}
}

func (e *edge) readLoop() {
	at := e.from
	e.strides, e.changed, at.loops = map[*term.Term]num.Int{}, logic.VarSet{}, append(at.loops, e)
	for i, v := range at.pred.Params {
		if e.changed[v] = e.next[i] != v; v.Sort == term.Int {
			if step := term.Linearize(term.Sub(e.next[i], v)); len(step.Summands) == 0 && !step.Const.IsZero() {
				e.strides[v], at.cursors[v] = step.Const, true
			}
		}
	}
	covers := at.params.Coverer()
	for _, access := range term.Collect(instances.IsAccess, append([]*term.Term{e.guard}, e.next...)...) {
		for _, v := range term.Vars(access.Args[1]) {
			at.cursors[v] = at.cursors[v] || e.changed[v] && v.Sort == term.Int
		}
		if index := access.Args[1]; covers(index) && !e.slope(index).IsZero() {
			e.frontiers = append(e.frontiers, access)
		}
	}
}

// slope returns what the counters add to t in each round.
func (e *edge) slope(t *term.Term) (sum num.Int) {
	if t.Sort == term.Int {
		for _, s := range term.Linearize(t).Summands {
			sum = sum.Add(s.Coeff.Mul(e.strides[s.Atom]))
		}
	}
	return sum
}

func (e *edge) isCounter(v *term.Term) bool { return !e.strides[v].IsZero() }
func (e *edge) isStray(v *term.Term) bool   { return e.changed[v] && !e.isCounter(v) }

// mentions reports whether t has a subterm of some kind.
func mentions(t *term.Term, kind func(*term.Term) bool) bool { return term.Collect(kind, t) != nil }

func isRead(t *term.Term) bool { return t.Op == term.OpSelect }

// arrayOf returns the array that an access starts from.
func arrayOf(t *term.Term) *term.Term {
	for instances.IsAccess(t) {
		t = t.Args[0]
	}
	return t
}
