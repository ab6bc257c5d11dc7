package rewrite

import (
	"context"
	"slices"
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The effort that Unwrap spends on one question, and on all.
const (
	unwrapQuery = 50 * time.Millisecond
	unwrapTotal = 500 * time.Millisecond
)

// Unwrap replaces t mod 2^k by t wherever that leaves the clause equivalent, as it does when invariants
// in its constraint keep t in range. Models and derivations need no change.
func (r *Rewriting) Unwrap(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, unwrapTotal)
	defer cancel()
	s := &session{ctx: ctx, z3: r.z3}
	defer s.close()
	r.mapClauses(func(c *chc.Clause) *chc.Clause {
		wraps := term.Collect(term.IsWrap, c.Terms()...)
		if len(wraps) == 0 || ctx.Err() != nil {
			return c
		}
		solver, err := s.solver()
		if err != nil {
			return c
		}
		solver.SetTimeout(unwrapQuery)
		dropped := map[*term.Term]bool{}
		if dropWraps(solver, c, wraps, dropped); len(dropped) == 0 {
			return c
		}
		return r.derived(without(c, dropped), &origin{clause: c})
	})
}

// dropWraps adds to dropped those of wraps that c can do without, trying many at once.
func dropWraps(s *smt.Solver, c *chc.Clause, wraps []*term.Term, dropped map[*term.Term]bool) {
	for _, w := range wraps {
		dropped[w] = true
	}
	if s.Err() == nil && equivalent(s, c, without(c, dropped)) {
		return
	}
	for _, w := range wraps {
		delete(dropped, w)
	}
	if half := len(wraps) / 2; half > 0 && s.Err() == nil {
		dropWraps(s, c, wraps[:half], dropped)
		dropWraps(s, c, wraps[half:], dropped)
	}
}

func without(c *chc.Clause, dropped map[*term.Term]bool) *chc.Clause {
	memo := map[*term.Term]*term.Term{}
	var visit func(*term.Term) *term.Term
	visit = func(t *term.Term) *term.Term {
		if len(t.Args) == 0 {
			return t
		}
		if memo[t] == nil {
			if args := term.Map(visit, t.Args); dropped[t] {
				memo[t] = args[0]
			} else if memo[t] = t; !slices.Equal(args, t.Args) {
				memo[t] = t.With(args...)
			}
		}
		return memo[t]
	}
	return c.Map(visit)
}

// equivalent reports whether c and d, which have the same predicates, allow the same steps with the same values.
func equivalent(s *smt.Solver, c, d *chc.Clause) bool {
	same := term.And(term.Eq(c.Constraint, d.Constraint), term.Implies(c.Constraint, term.AllEq(c.Terms(), d.Terms())))
	var linear lemma.Abstraction
	same = linear.Abstract(same)
	return s.Valid(term.Implies(linear.Lemmas(), same))
}
