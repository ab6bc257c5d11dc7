package bmc

import (
	"slices"

	"bicorn/horn/internal/sim"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A segment is a derived clause that stands for many rounds of a loop.
type segment struct {
	*round
	clause  *chc.Clause  // its body has the predicates of round.given
	index   *term.Term   // the number of a round
	count   *term.Term   // over the variables of the clause
	forms   term.Binding // the variables of the round that matter, over index and the variables of the clause
	longest num.Int      // the most rounds that a run has been seen to allow
}

// isLinear reports whether every value moves by a constant in each lap, and the cube is convex.
func (t *trend) isLinear() bool {
	for e, form := range t.forms {
		if len(form) > 2 || e.IsNonlinear() {
			return false
		}
	}
	return true
}

// shortcut returns the segment that follows the slopes of a linear trend from any start, for any count.
// A linear literal that holds in the first and the last round holds in all.
func (t *trend) shortcut() *segment {
	s := &segment{round: t.round, index: term.NewVar("i", term.Int), count: term.NewVar("rounds", term.Int), forms: term.Binding{}}
	moved := func(e, rounds *term.Term) *term.Term {
		form, _ := t.formOf(e)
		if len(form) < 2 {
			return e
		}
		return term.Add(e, term.Mul(term.Const(form[1]), rounds))
	}
	state := func(rounds *term.Term) []*term.Term {
		return term.Map(func(v *term.Term) *term.Term { return moved(v, rounds) }, t.given[0].Args)
	}
	parts := []*term.Term{term.Le(term.Num(1), s.count), t.cube.Term(), term.AllEq(t.after, state(term.Num(1)))}
	for _, l := range t.cube.Literals {
		if form, _ := t.formOf(l.Expr); form.Coeff(1).Sign() > 0 {
			parts = append(parts, term.Le(moved(l.Expr, term.Add(s.count, term.Num(-1))), term.Num(0)))
		}
	}
	s.clause = &chc.Clause{Body: t.given, Constraint: term.And(parts...), Head: &chc.Atom{Pred: t.given[0].Pred, Args: state(s.count)}}
	for _, v := range s.clause.Vars() {
		if v != s.count {
			s.forms[v] = moved(v, s.index)
		}
	}
	for _, old := range t.linear {
		if old.sameAs(s) {
			return old
		}
	}
	t.linear = append(t.linear, s)
	return s
}

func (s *segment) sameAs(other *segment) bool {
	rename := term.Binding{other.index: s.index, other.count: s.count}.Substituter()
	for v, form := range other.forms {
		if s.forms[v] == nil || !term.Equal(s.forms[v], rename(form)) {
			return false
		}
	}
	return term.Equal(s.clause.Constraint, rename(other.clause.Constraint))
}

// ground returns the segment for just the first count laps of t.
func (t *trend) ground(count num.Int) *segment {
	s := &segment{round: t.round, index: term.NewVar("i", term.Int), count: term.Const(count), forms: term.Binding{}}
	for v, form := range t.forms {
		if v.Sort == term.Bool {
			s.forms[v] = term.Literal(term.Bool, term.Value{Int: form.Coeff(0)})
		} else if v.Op == term.OpVar {
			s.forms[v] = form.Term(s.index)
		}
	}
	head := groundAtom(t.given[0].Pred, t.stateAfter(count))
	s.clause = &chc.Clause{Constraint: term.True, Head: &head}
	for _, f := range t.first.given {
		s.clause.Body = append(s.clause.Body, groundAtom(f.Pred, f.Args))
	}
	return s
}

func groundAtom(p *chc.Pred, values []num.Int) chc.Atom {
	a := chc.Atom{Pred: p}
	for i, v := range values {
		a.Args = append(a.Args, term.Literal(p.Params[i].Sort, term.Value{Int: v}))
	}
	return a
}

// leap returns the fact that s derives for the first count laps of t.
func (t *trend) leap(s *segment, count num.Int) *sim.Fact {
	f := &sim.Fact{Pred: t.first.start.Pred, Args: t.stateAfter(count), Clause: s.clause, Premises: t.first.given, Trigger: t.first.start}
	for _, v := range s.clause.Vars() {
		if v == s.count {
			f.Values = append(f.Values, count)
		} else {
			f.Values = append(f.Values, t.forms[v].Coeff(0))
		}
	}
	return f
}

// inRound returns a function that takes terms over the variables of the round to their values
// in the round numbered index, given the values of the variables of the clause.
func (s *segment) inRound(values term.Binding, index *term.Term) func(*term.Term) *term.Term {
	outer := term.Substituter(func(v *term.Term) *term.Term {
		if v == s.index {
			return index
		}
		return values[v]
	})
	return term.Substituter(func(v *term.Term) *term.Term {
		if form, ok := s.forms[v]; ok {
			return outer(form)
		}
		return term.Zero(v.Sort)
	})
}

// segments finds the segment behind a derived clause.
type segments map[*chc.Clause]*segment

// apply returns the derivation that applies c, which is either given or derived.
func (all segments) apply(c *chc.Clause, values term.Binding, premises []*chc.Derivation) *chc.Derivation {
	s := all[c]
	if s == nil {
		return &chc.Derivation{Clause: c, Values: values, Premises: premises}
	}
	loop := &chc.Repeat{Index: term.NewVar("i", term.Int), Count: values.Apply(s.count), Start: premises[0]}
	at := s.inRound(values, loop.Index)
	loop.State = s.given[0].Map(at)
	given := slices.Concat([]*chc.Derivation{{Hole: loop}}, premises[1:])
	var steps []*chc.Derivation
	for _, st := range s.steps {
		used := make([]*chc.Derivation, len(st.links))
		for i, link := range st.links {
			if link < 0 {
				used[i] = given[^link]
			} else {
				used[i] = steps[link]
			}
		}
		loop.Body = all.apply(st.clause, st.values(at), used)
		steps = append(steps, loop.Body)
	}
	return &chc.Derivation{Repeat: loop}
}

func (st step) values(at func(*term.Term) *term.Term) term.Binding {
	return term.Bind(st.clause.Vars(), term.Map(at, st.vars))
}

// derivation returns how f was derived, in terms of the given clauses.
func (all segments) derivation(f *sim.Fact) *chc.Derivation {
	needed, done := []*sim.Fact{f}, map[*sim.Fact]*chc.Derivation{f: nil}
	for i := 0; i < len(needed); i++ {
		for _, premise := range needed[i].Premises {
			if _, seen := done[premise]; !seen {
				needed, done[premise] = append(needed, premise), nil
			}
		}
	}
	slices.SortFunc(needed, func(a, b *sim.Fact) int { return a.Age - b.Age })
	vars := map[*chc.Clause][]*term.Term{}
	for _, f := range needed {
		if vars[f.Clause] == nil {
			vars[f.Clause] = f.Clause.Vars()
		}
		values, premises := make(term.Binding, len(f.Values)), make([]*chc.Derivation, len(f.Premises))
		for i, v := range vars[f.Clause] {
			values[v] = term.Literal(v.Sort, term.Value{Int: f.Values[i]})
		}
		for i, premise := range f.Premises {
			premises[i] = done[premise]
		}
		done[f] = all.apply(f.Clause, values, premises)
	}
	return done[f]
}
