package kernel

import (
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A Ranking gives the states of a cycle tuples of one length. A state takes the first rank at its point
// whose condition it satisfies. A state without a rank must have no step within the cycle.
//
// Tuples are ordered lexicographically, and all negative values of a function count as one least
// value, so the order is well founded. No step may raise the tuple, and a step from a head must lower it.
type Ranking []Rank

// A Rank is the tuple of the states at a point that satisfy When. Its terms are over the signature of At.
type Rank struct {
	At    *cfg.Node
	When  *term.Term
	Tuple []Function
}

// A Function is a place in a tuple. Its other fields are remarks for a reader, on which nothing rests.
type Function struct {
	Term *term.Term
	// Bound, if not nil, holds wherever the function must fall, and shows that it is not negative there.
	Bound *term.Term
	// Phase says that it falls until it is negative, and then the next function takes over.
	Phase bool
}

// falls returns the condition that a value goes down from one that is not negative.
func falls(before, after *term.Term) *term.Term {
	return term.And(term.Le(term.Num(0), before), term.Lt(after, before))
}

// Descends returns what r demands of a step of c between two states.
func (c *Cycle) Descends(r Ranking, from, to chc.Atom) *term.Term {
	ranked, before := c.tuple(r, from)
	goesOn, after := c.tuple(r, to)
	rest := term.Truth(!c.IsHead(from.Pred))
	for i, f := range slices.Backward(before) {
		noHigher := term.Or(term.Le(after[i], f), term.Lt(after[i], term.Num(0)))
		rest = term.Or(falls(f, after[i]), term.And(noHigher, rest))
	}
	return term.And(ranked, term.Implies(goesOn, rest))
}

// tuple returns the condition that a state has a rank, and its tuple if so.
func (c *Cycle) tuple(r Ranking, state chc.Atom) (ranked *term.Term, tuple []*term.Term) {
	if len(r) > 0 {
		tuple = slices.Repeat([]*term.Term{term.Num(0)}, len(r[0].Tuple))
	}
	var cases []*term.Term
	for _, rank := range slices.Backward(r) {
		if rank.At != c.ledger.encoding.Node(state.Pred) {
			continue
		}
		for i, f := range rank.Tuple {
			tuple[i] = term.Ite(term.Or(term.Truth(cases == nil), rank.When), f.Term, tuple[i])
		}
		cases = append(cases, rank.When)
	}
	at := term.Bind(state.Pred.Params, state.Args).Substituter()
	return at(term.Or(cases...)), term.Map(at, tuple)
}

// ProveRanked returns PROVED if each step of c descends. The ranks that come with it are those of r at
// the heads, without the places that are one constant at all of these: they fall from each visit of a head to the next.
func (c *Cycle) ProveRanked(r Ranking) (Verdict, []Rank, error) {
	for _, rank := range r {
		p := c.ledger.encoding.Pred(rank.At)
		if !c.within[p] || !fits(rank.When, term.Bool, p.Params) || len(rank.Tuple) != len(r[0].Tuple) || !areOver(p, rank.Tuple) {
			return Verdict{}, nil, fmt.Errorf("the rank at %s is not a tuple of the common length over a state of %s", rank.At.Pos, c)
		}
	}
	obligation, m := chc.System{}, chc.Model{}
	for _, step := range c.steps {
		from := chc.Atom{Pred: Origin(step), Args: Origin(step).Params}
		to := chc.Atom{Pred: step.Head.Pred, Args: renamed(step.Head.Pred.Params, "_next")}
		order, claim := &chc.Pred{Name: "no_higher", Params: slices.Concat(from.Args, to.Args)}, "does not rise"
		if c.IsHead(from.Pred) {
			order.Name, claim = "lower", "falls"
		}
		order.Note = fmt.Sprintf("%s the rank of %s %s from %s to %s", c.Pos(), c, claim, from.Pred.Note, to.Pred.Note)
		obligation.Preds, m[order] = append(obligation.Preds, order), c.Descends(r, from, to)
		head := &chc.Atom{Pred: order, Args: slices.Concat(step.Body[0].Args, step.Head.Args)}
		obligation.Clauses = append(obligation.Clauses, &chc.Clause{Body: step.Body, Constraint: step.Constraint, Head: head, Note: order.Note})
	}
	v, err := c.ledger.discharge(c, verdict.Proved, obligation, m)
	if err != nil {
		return v, nil, err
	}
	return v, c.atHeads(r), nil
}

func (c *Cycle) atHeads(r Ranking) (ranks []Rank) {
	r = slices.DeleteFunc(slices.Clone(r), func(rank Rank) bool { return !slices.Contains(c.Heads, rank.At) })
	for _, rank := range r {
		shown := Rank{At: rank.At, When: rank.When}
		for i, f := range rank.Tuple {
			if !f.Term.IsConst() || slices.ContainsFunc(r, func(other Rank) bool { return !term.Equal(other.Tuple[i].Term, f.Term) }) {
				shown.Tuple = append(shown.Tuple, f)
			}
		}
		ranks = append(ranks, shown)
	}
	return ranks
}

// areOver reports whether each function is an integer that depends only on the state at p.
func areOver(p *chc.Pred, functions []Function) bool {
	return !slices.ContainsFunc(functions, func(f Function) bool { return !fits(f.Term, term.Int, p.Params) })
}

func renamed(vars []*term.Term, suffix string) []*term.Term {
	return term.Map(func(v *term.Term) *term.Term { return term.NewVar(v.Name+suffix, v.Sort) }, vars)
}
