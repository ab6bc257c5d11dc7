package termination

import (
	"context"
	"slices"

	"bicorn/frontend"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// byRepeat asks the Horn engines for a run that comes back to a state, as far as the cycle's conditions depend on it.
type byRepeat struct{}

func (byRepeat) String() string { return "solving" }

func (byRepeat) apply(ctx context.Context, s *search, f *task) {
	t := s.newClosure(f, f.Heads[0])
	same := term.AllEq(f.steering[t.head], f.steered(chc.Atom{Pred: t.head, Args: t.Earlier()}))
	if answer := t.solve(ctx, t.Excluding(same)); answer.Status == chc.Unsat {
		t.followLasso(ctx, answer.Refutation)
	}
}

// followLasso replays the stem of a lasso, and then makes the choices of its loop again and again.
func (t *closure) followLasso(ctx context.Context, lasso *chc.Derivation) {
	st, done := t.newStrategy(0), map[*chc.Derivation]bool{}
	d := lasso.Premises[0]
	for d.Repeat != nil || t.Step(d.Clause) != nil {
		if d.Repeat != nil {
			d = d.Repeat.Start
			continue
		}
		t.imitate(st, t.Step(d.Clause), d, done)
		d = d.Premises[0]
	}
	stem, err := t.Choices(d)
	if err != nil {
		return
	}
	start := term.Bind(t.head.Params, d.Fact().Args)
	o := frontend.RunOptions{Choices: stem, Draw: t.random(0), MaxSteps: longStem}
	found := t.try(ctx, t.cycle, t.Node(t.head), o, st, func(m *frontend.Machine) bool {
		for v, value := range kernel.StateOf(t.Program, m) {
			if !start[v].Val.Eq(value.Int) {
				return false
			}
		}
		return true
	})
	if found != nil {
		t.proveEndless(ctx, t.cycle, found)
	}
}

// imitate makes the strategy choose as the ground step d of a rule does, in the state of that step and in its callees.
func (t *closure) imitate(st *strategy, rule *chc.Clause, d *chc.Derivation, done map[*chc.Derivation]bool) {
	from := t.Node(kernel.Origin(rule))
	var same []*term.Term
	for _, v := range kernel.Readable(t.Program, from) {
		if !t.cycle.Contains(kernel.Origin(rule)) || slices.Contains(t.cycle.steering[kernel.Origin(rule)], v.Term) {
			same = append(same, term.Eq(v.Term, d.Values.Apply(rule.Body[0].Of(v.Term))))
		}
	}
	for input, havoc := range t.Havocs(rule) {
		value, site := d.Values[input], kernel.Site{From: from, Havoc: havoc}
		if other := st.choices[site]; value != nil && other != nil {
			st.choices[site] = term.Ite(term.And(same...), value, other)
		} else if value != nil {
			st.choices[site] = value
		}
	}
	for _, inner := range d.Premises[1:] {
		for ; inner.Clause != nil && !t.IsEntry(inner.Clause.Head.Pred) && len(done) < maxUnfolded && !done[inner]; inner = inner.Premises[0] {
			done[inner] = true
			t.imitate(st, inner.Clause, inner, done)
		}
	}
}
