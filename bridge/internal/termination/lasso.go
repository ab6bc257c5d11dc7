package termination

import (
	"context"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// lassoRuns is how many runs try to follow a lasso of the clauses, whose inputs leave some of theirs open.
const lassoRuns = 8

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
	d, round := lasso.Premises[0], map[*cfg.Node][]num.Int{}
	for d.Repeat != nil || t.Step(d.Clause) != nil {
		if d.Repeat != nil {
			d = d.Repeat.Start
			continue
		}
		for input, havoc := range t.Havocs(t.Step(d.Clause)) {
			if source, value := t.Image.Input(havoc), d.Values[input]; source != nil && value != nil {
				round[source.From] = slices.Insert(round[source.From], 0, value.Val)
			}
		}
		if t.isExact() {
			t.imitate(st, t.Step(d.Clause), d, done)
		}
		d = d.Premises[0]
	}
	if t.isExact() {
		t.trapLasso(ctx, d, st)
	}
	inputs, _ := t.Inputs(ctx, d) // without them the run is a random one
	for seed := uint64(1); seed <= lassoRuns && t.cycle.isOpen(); seed++ {
		o := frontend.RunOptions{Choices: cfg.Choices{Initial: t.Initial(d)}, MaxSteps: length(seed)}
		if w := t.watch(ctx, seed, o, inTurn(inputs, round)); w.found != nil {
			t.proveLasso(ctx, w)
		}
	}
}

// inTurn returns for each node the inputs that a stem takes there, and then those of a round, again and again.
func inTurn(stem []encode.Input, round map[*cfg.Node][]num.Int) func(*cfg.Node) (num.Int, bool) {
	queues := map[*cfg.Node][]num.Int{}
	for _, input := range stem {
		queues[input.Edge.From] = append(queues[input.Edge.From], input.Value)
	}
	return func(n *cfg.Node) (value num.Int, ok bool) {
		if len(queues[n]) == 0 {
			queues[n] = round[n]
		}
		if ok = len(queues[n]) > 0; ok {
			value, queues[n] = queues[n][0], queues[n][1:]
		}
		return value, ok
	}
}

// trapLasso looks for a recurrent set behind the stem d, for a run that follows st from there.
func (t *closure) trapLasso(ctx context.Context, d *chc.Derivation, st *strategy) {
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
