package prover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// checking runs check with the checker's solver, which is killed after limit and started anew when next needed.
func (v *Prover) checking(limit time.Duration, check func() error) error {
	defer v.phase("certify")()
	if s := v.checker.Solver; s == nil || s.Err() != nil {
		if s != nil {
			s.Close()
			v.kill()
		}
		ctx, kill := context.WithCancel(v.evidence)
		fresh, err := v.options.Z3.Start(ctx)
		if v.kill = kill; err != nil {
			return err
		}
		v.checker.Solver = fresh
	}
	limit = max(limit, grace)
	v.checker.Solver.SetTimeout(max(limit/8, grace))
	defer time.AfterFunc(limit, v.kill).Stop()
	return check()
}

// rulesFor returns the rules whose heads m says something of, in their order.
func (v *Prover) rulesFor(m chc.Model) []*chc.Clause {
	var rules []*chc.Clause
	for _, p := range v.Encoding.Rules.Preds {
		if m.Def(p) != term.True {
			rules = append(rules, v.rulesOf[p]...)
		}
	}
	return rules
}

// Propose adds to the prover's model the part of m that is inductive, within the time limit.
// The error says why that is not all of m.
func (v *Prover) Propose(engine string, m chc.Model, limit time.Duration) error {
	m = v.news(m)
	if len(m) == 0 {
		return nil
	}
	return v.checking(limit, func() error {
		rejection := v.weaken(m)
		if err := v.checker.Solver.Err(); err != nil {
			return err
		}
		for p, def := range m {
			if def != term.True {
				v.known[p], v.sources[p] = term.And(v.known.Def(p), def), append(v.sources[p], Invariant{def, engine})
			}
		}
		return rejection
	})
}

// news returns m without the conjuncts that the prover's model already has.
func (v *Prover) news(m chc.Model) chc.Model {
	fresh := make(chc.Model, len(m))
	for p, def := range m {
		if old := v.known.Def(p); old != term.True {
			var have term.Set
			for _, conjunct := range term.Conjuncts(old) {
				have.Add(conjunct)
			}
			def = term.And(slices.DeleteFunc(term.Conjuncts(def), func(t *term.Term) bool { return have.Find(t) >= 0 })...)
		}
		if def != term.True {
			fresh[p] = def
		}
	}
	return fresh
}

// weaken drops conjuncts from m until it satisfies the rules, as Houdini does (Flanagan and Leino, 2001).
// It returns the first failure. The result means nothing if the solver has died meanwhile.
func (v *Prover) weaken(m chc.Model) (first error) {
	const chunk = 256
	for work := v.rulesFor(m); len(work) > 0 && v.checker.Solver.Err() == nil; {
		batch := work[:min(len(work), chunk)]
		work = work[len(batch):]
		for i, err := range v.checker.CheckEach(batch, v.known, m) {
			if err == nil {
				continue
			}
			c := batch[i]
			first = cmp.Or(first, fmt.Errorf("%w: %s", err, c.Note))
			if kept, changed := v.surviving(c, m); changed {
				m[c.Head.Pred], work = kept, append(work, v.users[c.Head.Pred]...)
			}
		}
	}
	return first
}

// surviving returns the conjuncts of the head's definition that c preserves, and whether those are fewer than all.
func (v *Prover) surviving(c *chc.Clause, m chc.Model) (kept *term.Term, changed bool) {
	premises := chc.Model{}
	for _, a := range c.Body {
		premises[a.Pred] = term.And(v.known.Def(a.Pred), m.Def(a.Pred))
	}
	all := term.Conjuncts(m.Def(c.Head.Pred))
	left := slices.DeleteFunc(slices.Clone(all), func(conjunct *term.Term) bool {
		return v.checker.Check([]*chc.Clause{c}, premises, chc.Model{c.Head.Pred: conjunct}) != nil
	})
	return term.And(left...), len(left) < len(all)
}

// Conclude answers "never" to each open question whose queries the prover's model refutes, within the time limit.
func (v *Prover) Conclude(engine string, questions []*Question, limit time.Duration) {
	const chunk = 64
	if questions = Open(questions); len(questions) == 0 {
		return
	}
	err := v.checking(limit, func() error {
		for batch := range slices.Chunk(questions, chunk) {
			var clauses []*chc.Clause
			for _, q := range batch {
				clauses = append(clauses, v.queries(q)...)
			}
			errs := v.checker.CheckEach(clauses, nil, v.known)
			for _, q := range batch {
				count := len(v.queries(q))
				if cmp.Or(errs[:count]...) == nil {
					q.Never, q.Engine = true, engine
				}
				errs = errs[count:]
			}
			if err := v.checker.Solver.Err(); err != nil {
				return err
			}
		}
		return nil
	})
	for _, q := range Open(questions) {
		if err != nil && !isCutOff(err) {
			q.reason = err.Error()
		}
	}
}

// isCutOff reports whether err comes from a deadline or an interrupt, which say nothing about the evidence.
func isCutOff(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// IsRejection reports whether err, from Propose, says that a model was found to break a clause.
func IsRejection(err error) bool { return errors.Is(err, kernel.ErrBroken) }
