package rewrite

import (
	"context"
	"fmt"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The limits on splitting, beyond which the arguments are data rather than control.
const (
	maxLocations  = 400
	maxSuccessors = 6
)

// SplitControl recovers the control flow of a linear system that keeps its program counter in Boolean
// arguments: each of their values that can be reached gets a predicate of its own. The system must be tidy.
// It reports whether there were few enough; if not, it leaves the system as it was.
func (r *Rewriting) SplitControl(ctx context.Context) bool {
	s := &splitter{Rewriting: r, session: session{ctx: ctx, z3: r.z3}, data: map[*chc.Pred][]bool{}, control: map[*chc.Pred][]bool{},
		index: map[locationKey]*location{}, next: &chc.System{}}
	defer s.close()
	found := false
	for _, p := range r.System.Preds {
		for _, v := range p.Params {
			isControl := v.Sort == term.Bool
			s.control[p], s.data[p], found = append(s.control[p], isControl), append(s.data[p], !isControl), found || isControl
		}
	}
	if !found || !r.System.IsLinear() || !s.explore() {
		return false
	}
	preds, locations := r.System.Preds, s.locations
	r.onModel(func(m chc.Model) {
		cases := map[*chc.Pred][]*term.Term{}
		for _, l := range locations {
			cases[l.of] = append(cases[l.of], term.And(term.AllEq(pick(l.of.Params, s.control[l.of]), l.values), m.Def(l.pred)))
		}
		for _, p := range preds {
			m[p] = term.Or(cases[p]...)
		}
	})
	r.System = s.next
	r.Tidy(ctx)
	return true
}

type splitter struct {
	*Rewriting
	session
	control, data map[*chc.Pred][]bool
	index         map[locationKey]*location
	locations     []*location
	next          *chc.System
}

// A location is the facts of a predicate in which the control arguments have given values.
type location struct {
	of, pred *chc.Pred
	values   []*term.Term
}

type locationKey struct {
	of     *chc.Pred
	values string
}

func (s *splitter) explore() bool {
	for _, c := range s.System.Clauses {
		if len(c.Body) == 0 && !s.specialise(c, nil) {
			return false
		}
	}
	users := s.System.ByBody()
	for i := 0; i < len(s.locations); i++ {
		for _, c := range users[s.locations[i].of] {
			if len(s.locations) > maxLocations || s.ctx.Err() != nil || !s.specialise(c, s.locations[i]) {
				return false
			}
		}
	}
	return true
}

// specialise adds the cases of c that start at from, one for each location that they lead to.
func (s *splitter) specialise(c *chc.Clause, from *location) bool {
	o, d := &origin{clause: c}, &chc.Clause{}
	if from != nil {
		o.values = term.Bind(pick(c.Body[0].Args, s.control[from.of]), from.values)
		d.Body = []chc.Atom{{Pred: from.pred, Args: pick(c.Body[0].Args, s.data[from.of])}}
	}
	substitute := logic.NewNormalizer().Replacer(func(t *term.Term) *term.Term { return o.values[t] })
	if d.Constraint = substitute(c.Constraint); c.IsQuery() {
		s.next.Clauses = append(s.next.Clauses, s.derived(d, o))
		return true
	}
	head := c.Head.Map(substitute)
	targets := pick(head.Args, s.control[head.Pred])
	cases, ok := s.cases(d.Constraint, targets)
	for _, values := range cases {
		to := &chc.Atom{Pred: s.locate(head.Pred, values).pred, Args: pick(head.Args, s.data[head.Pred])}
		edge := &chc.Clause{Body: d.Body, Constraint: term.And(term.AllEq(targets, values), d.Constraint), Head: to}
		s.next.Clauses = append(s.next.Clauses, s.derived(edge, o))
	}
	return ok
}

// cases returns all the values that targets can have under constraint, if they are few.
func (s *splitter) cases(constraint *term.Term, targets []*term.Term) ([][]*term.Term, bool) {
	n := logic.NewNormalizer()
	rest, defined := n.Eliminate(constraint, nil)
	if rest == term.False {
		return nil, true
	}
	targets = term.Map(n.Replacer(func(t *term.Term) *term.Term { return defined[t] }), targets)
	if !slices.ContainsFunc(targets, func(t *term.Term) bool { return !t.IsConst() }) {
		return [][]*term.Term{targets}, true
	}
	solver, err := s.solver()
	if err != nil {
		return nil, false
	}
	solver.Push()
	defer solver.Pop()
	solver.Assert(rest)
	for _, t := range targets {
		solver.Text(t) // declares its variables
	}
	var cases [][]*term.Term
	for len(cases) <= maxSuccessors {
		if result := solver.Check(); result != smt.Sat {
			return cases, result == smt.Unsat
		}
		env := solver.Values(targets...)
		values := term.Map(func(t *term.Term) *term.Term { return env.Literal(t) }, targets)
		cases = append(cases, values)
		solver.Assert(term.Not(term.AllEq(targets, values)))
	}
	return nil, false
}

func (s *splitter) locate(p *chc.Pred, values []*term.Term) *location {
	key := locationKey{p, fmt.Sprint(values)}
	l, ok := s.index[key]
	if !ok {
		l = &location{p, s.narrowed(p, fmt.Sprintf("%s@%d", p.Name, len(s.locations)), s.data[p]), values}
		s.index[key], s.locations, s.next.Preds = l, append(s.locations, l), append(s.next.Preds, l.pred)
	}
	return l
}
