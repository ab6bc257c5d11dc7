package kernel

import (
	"fmt"
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A Closure is rules that relate each state at a head of a cycle to the later states in that cycle.
// If some function of a fixed set falls between any two visits of the head, there are only finitely many:
// see "Transition Invariants" (Podelski and Rybalchenko, LICS 2004). To show that is a question of safety.
type Closure struct {
	cycle   *Cycle
	head    *chc.Pred
	rules   chc.System
	earlier []*term.Term
	since   map[*chc.Pred]*chc.Pred // for each point, over the earlier state and its own
	step    map[*chc.Clause]*chc.Clause
}

// Closure returns the closure of c from one of its heads.
func (c *Cycle) Closure(head *cfg.Node) *Closure {
	t := &Closure{cycle: c, head: c.ledger.encoding.Pred(head), since: map[*chc.Pred]*chc.Pred{}, step: map[*chc.Clause]*chc.Clause{}}
	t.earlier = renamed(t.head.Params, "_earlier")
	for _, p := range c.points {
		note := fmt.Sprintf("%s, after an earlier state at %s", p.Note, t.head.Note)
		t.since[p] = &chc.Pred{Name: p.Name + "_since", Params: slices.Concat(t.earlier, p.Params), Note: note}
		t.rules.Preds = append(t.rules.Preds, t.since[p])
	}
	for _, step := range c.steps {
		if Origin(step) == t.head {
			t.add(step, step.Body[0], step.Body[0].Args)
		}
		t.add(step, t.atom(t.earlier, step.Body[0]), t.earlier)
	}
	return t
}

func (t *Closure) atom(earlier []*term.Term, a chc.Atom) chc.Atom {
	return chc.Atom{Pred: t.since[a.Pred], Args: slices.Concat(earlier, a.Args)}
}

func (t *Closure) add(step *chc.Clause, from chc.Atom, earlier []*term.Term) {
	head := t.atom(earlier, *step.Head)
	c := &chc.Clause{Body: slices.Concat([]chc.Atom{from}, step.Body[1:]), Constraint: step.Constraint, Head: &head, Note: step.Note}
	t.rules.Clauses, t.step[c] = append(t.rules.Clauses, c), step
}

// Earlier returns the variables for the state at the earlier visit. Those for the later one are the head's signature.
func (t *Closure) Earlier() []*term.Term { return slices.Clip(t.earlier) }

// Since returns the predicate that relates the earlier state to the states at a point.
func (t *Closure) Since(point *chc.Pred) *chc.Pred { return t.since[point] }

// Step returns the step of the cycle that a rule of t follows, or nil for any other clause.
func (t *Closure) Step(rule *chc.Clause) *chc.Clause { return t.step[rule] }

// Excluding returns the rules of t with a query for two visits of the head that satisfy bad.
func (t *Closure) Excluding(bad *term.Term) chc.System {
	visits := t.atom(t.earlier, chc.Atom{Pred: t.head, Args: t.head.Params})
	note := fmt.Sprintf("%s ends: between any two visits of %s, one of these functions falls", t.cycle, t.head.Note)
	query := &chc.Clause{Body: []chc.Atom{visits}, Constraint: bad, Note: note}
	return chc.System{Preds: slices.Clip(t.rules.Preds), Clauses: append(slices.Clip(t.rules.Clauses), query)}
}

// Falling returns the clauses that have a model only if one of functions falls between any two visits of the head.
func (t *Closure) Falling(functions []Function) chc.System {
	var some []*term.Term
	for _, f := range functions {
		some = append(some, falls(term.Bind(t.head.Params, t.earlier).Apply(f.Term), f.Term))
	}
	return t.Excluding(term.Not(term.Or(some...)))
}

// A TransitionInvariant is a model of Closure.Falling(Functions).
type TransitionInvariant struct {
	Closure   *Closure
	Functions []Function
	Model     chc.Model
}

// ProveTransitions returns PROVED given a transition invariant for each head of c, in order. The ranks are their functions.
func (c *Cycle) ProveTransitions(invariants []TransitionInvariant) (Verdict, []Rank, error) {
	if !slices.EqualFunc(c.Heads, invariants, func(head *cfg.Node, i TransitionInvariant) bool {
		return i.Closure.cycle == c && i.Closure.head == c.ledger.encoding.Pred(head) && areOver(i.Closure.head, i.Functions)
	}) {
		return Verdict{}, nil, fmt.Errorf("each head of %s needs its own closure, and integer functions of its state", c)
	}
	obligation, m := chc.System{}, chc.Model{}
	var ranks []Rank
	for k, i := range invariants {
		part := i.Closure.Falling(i.Functions)
		obligation.Preds, obligation.Clauses = append(obligation.Preds, part.Preds...), append(obligation.Clauses, part.Clauses...)
		maps.Copy(m, restrict(i.Model, part.Preds))
		ranks = append(ranks, Rank{At: c.Heads[k], When: term.True, Tuple: i.Functions})
	}
	v, err := c.ledger.discharge(c, verdict.Proved, obligation, m)
	if err != nil {
		return v, nil, err
	}
	return v, ranks, nil
}
