package termination

import (
	"context"
	"slices"
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxGuesses = 24 // from the conditions, about one predicate
	polishTime = 200 * time.Millisecond
)

// solve gives the trap a confirmed model, and returns who found it, or "".
func (t *trap) solve(ctx context.Context) string {
	t.guess()
	if t.keepInductive(ctx); ctx.Err() == nil && t.Confirm(&t.Extension, t.Left()/8) == nil {
		return "recurrence"
	}
	t.Model = nil
	if answer := t.Extend(ctx, &t.Extension); answer.Status == chc.Sat {
		return answer.Engine
	}
	return ""
}

// keepInductive makes the model the conjunction of those guesses that the rules preserve together (Flanagan and Leino, 2001).
func (t *trap) keepInductive(ctx context.Context) {
	kept := map[*chc.Pred][]*term.Term{}
	t.Model = chc.Model{}
	for p, guesses := range t.Candidates {
		kept[p], t.Model[p] = guesses, term.And(guesses...)
	}
	for changed := true; changed; {
		changed = false
		for _, c := range t.Clauses {
			if c.IsQuery() || ctx.Err() != nil {
				continue
			}
			p := c.Head.Pred
			doubts := term.Map(func(guess *term.Term) *term.Term {
				return linearized(term.And(t.Model.Premise(c), term.Not(c.Head.Of(guess))))
			}, kept[p])
			var left []*term.Term
			for i, result := range t.solver.SolveEach(doubts) {
				if result == smt.Unsat {
					left = append(left, kept[p][i])
				}
			}
			changed = changed || len(left) < len(kept[p])
			kept[p], t.Model[p] = left, term.And(left...)
		}
	}
}

// guess suggests that the conditions of a step hold, now and some steps later, and that their margins do not shrink;
// that each variable keeps its sign, or stays on one side of its first value; and that the trial has seen every state.
func (t *trap) guess() {
	guesses := map[*chc.Pred]*term.Set{}
	for _, p := range t.Preds {
		guesses[p] = &term.Set{}
	}
	for range lookAhead {
		for _, c := range t.Clauses {
			if c.IsQuery() || len(c.Body) == 0 {
				continue
			}
			here, found := origin(c), term.Conjuncts(c.Constraint)
			for _, later := range guesses[c.Head.Pred].Terms {
				found = append(found, c.Head.Of(later))
				if here == c.Head.Pred && (later.Op == term.OpLe || later.Op == term.OpLt) {
					margin := term.Sub(later.Args[1], later.Args[0])
					found = append(found, term.Linearize(term.Sub(margin, c.Head.Of(margin))).Compare(term.OpLe))
				}
			}
			for _, guess := range found {
				if len(guesses[here].Terms) < maxGuesses && !guess.IsConst() && isOver(here.Params, guess) && !lemma.Needed(guess) {
					guesses[here].Add(guess)
				}
			}
		}
	}
	t.Candidates = map[*chc.Pred][]*term.Term{}
	for l, p := range t.copies {
		set := guesses[p]
		for _, v := range p.Params {
			if value, ok := t.suspect.state[v]; ok {
				set.Add(term.Le(term.Num(0), v))
				set.Add(term.Le(v, term.Num(0)))
				set.Add(term.Le(term.Const(value.Int), v))
				set.Add(term.Le(v, term.Const(value.Int)))
			}
		}
		if seen := t.suspect.seen[t.Node(l.point)]; seen == nil {
			set.Add(term.False)
		} else if len(seen.Terms) <= maxStates {
			set.Add(term.Or(seen.Terms...))
		}
		// Polishing drops the last conjuncts first.
		t.Candidates[p] = slices.SortedStableFunc(slices.Values(set.Terms), func(a, b *term.Term) int { return term.Size(a)/4 - term.Size(b)/4 })
	}
}

// polish drops conjuncts that the proof does not need, which makes the set larger and easier to read.
func (t *trap) polish() {
	deadline := time.Now().Add(min(polishTime, t.Left()/2))
	for before, size := -1, 0; size != before; {
		before, size = size, 0
		for _, p := range t.Preds {
			t.Model[p] = pruned(t.Model.Def(p), func(def *term.Term) bool {
				t.Model[p] = def
				return time.Now().Before(deadline) && t.Confirm(&t.Extension, polishTime) == nil
			})
			size += len(term.Conjuncts(t.Model[p]))
		}
	}
}
