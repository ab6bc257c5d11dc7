package termination

import (
	"context"
	"slices"
	"time"

	"bicorn/bridge/internal/prover"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/inductive"
	"bicorn/logic/lemma"
	"bicorn/logic/term"
)

const (
	maxGuesses = 24 // from the conditions, about one predicate
	polishTime = 200 * time.Millisecond
)

// A trap is the search for a recurrent set that a suspect never leaves.
type trap struct {
	*search
	*kernel.Trap
	clauses    chc.System
	suspect    *suspect
	model      chc.Model
	candidates map[*chc.Pred][]*term.Term
}

// proveEndless decides f if it finds such a set.
func (s *search) proveEndless(ctx context.Context, f *task, run *suspect) {
	t := &trap{search: s, Trap: f.Trap(run.head, run.state, run.strategy.choice), suspect: run}
	if s.options.Product != nil {
		t.Confine(s.options.Product)
	}
	t.clauses = t.System()
	t.guess()
	engine := "recurrence"
	if t.keepInductive(ctx); ctx.Err() != nil || !t.holds(t.Left()/8) {
		answer := t.Extend(ctx, t.clauses, nil, t.candidates)
		if answer.Status != chc.Sat {
			return
		}
		engine, t.model = answer.Engine, answer.Model
	}
	t.polish()
	err := s.submit(f, engine, func() (v kernel.Verdict, err error) {
		v, f.Endless, err = t.ProveEndless(context.WithoutCancel(ctx), run.stem, run.steps, t.model) // the trial has made this run
		return v, err
	})
	if err == nil {
		f.Endless.Round = run.ahead
		prover.Shorten(f.Endless.Stem)
	}
}

// holds reports whether the model satisfies the clauses.
func (t *trap) holds(limit time.Duration) bool {
	return t.Checking(limit, func() error { return t.Checker.Check(t.clauses.Clauses, nil, t.model) }) == nil
}

// keepInductive makes the model the conjunction of those guesses that the rules preserve together.
func (t *trap) keepInductive(ctx context.Context) {
	t.model = inductive.Subset(t.clauses.Clauses, t.candidates, func(rules []*chc.Clause, premises, goals chc.Model) []bool {
		proved := make([]bool, len(rules))
		for i, c := range rules {
			proved[i] = ctx.Err() == nil && t.solver.Valid(term.Not(linearized(term.And(premises.Premise(c), term.Not(goals.At(*c.Head))))))
		}
		return proved
	})
}

// guess suggests that the conditions of a step hold, now and some steps later, and that their margins do not shrink;
// that each variable keeps its sign, or stays on one side of its first value; and that the trial has seen every state.
func (t *trap) guess() {
	guesses := map[*chc.Pred]*term.Set{}
	for _, p := range t.clauses.Preds {
		guesses[p] = &term.Set{}
	}
	for range lookAhead {
		for _, c := range t.clauses.Clauses {
			if c.IsQuery() || len(c.Body) == 0 {
				continue
			}
			here, found := kernel.Origin(c), term.Conjuncts(c.Constraint)
			for _, later := range guesses[c.Head.Pred].Terms {
				found = append(found, c.Head.Of(later))
				if here == c.Head.Pred && (later.Op == term.OpLe || later.Op == term.OpLt) {
					margin := term.Sub(later.Args[1], later.Args[0])
					found = append(found, term.Linearize(term.Sub(margin, c.Head.Of(margin))).Compare(term.OpLe))
				}
			}
			for _, guess := range found {
				if len(guesses[here].Terms) < maxGuesses && !guess.IsConst() && kernel.IsOver(here.Params, guess) && !lemma.Needed(guess) {
					guesses[here].Add(guess)
				}
			}
		}
	}
	t.candidates = map[*chc.Pred][]*term.Term{}
	for i, p := range t.clauses.Preds {
		set := guesses[p]
		for _, v := range p.Params {
			if value, ok := t.suspect.state[v]; ok {
				set.Add(term.Le(term.Num(0), v))
				set.Add(term.Le(v, term.Num(0)))
				set.Add(term.Le(term.Const(value.Int), v))
				set.Add(term.Le(v, term.Const(value.Int)))
			}
		}
		if seen := t.suspect.seen[t.Point(i)]; seen == nil {
			set.Add(term.False)
		} else if len(seen.Terms) <= maxStates {
			set.Add(term.Or(seen.Terms...))
		}
		// Polishing drops the last conjuncts first.
		t.candidates[p] = slices.SortedStableFunc(slices.Values(set.Terms), func(a, b *term.Term) int { return term.Size(a)/4 - term.Size(b)/4 })
	}
}

// polish drops conjuncts that the proof does not need, which makes the set larger and easier to read.
func (t *trap) polish() {
	deadline := time.Now().Add(min(polishTime, t.Left()/2))
	for before, size := -1, 0; size != before; {
		before, size = size, 0
		for _, p := range t.clauses.Preds {
			t.model[p] = pruned(t.model.Def(p), func(def *term.Term) bool {
				t.model[p] = def
				return time.Now().Before(deadline) && t.holds(polishTime)
			})
			size += len(term.Conjuncts(t.model[p]))
		}
	}
}
