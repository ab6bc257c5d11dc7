package prover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/inductive"
	"bicorn/logic/term"
)

// Checking runs check with the checker's solver, which is killed after limit and started anew when next needed.
func (v *Prover) Checking(limit time.Duration, check func() error) error {
	defer v.phase("certify")()
	if s := v.Checker.Solver; s == nil || s.Err() != nil {
		if s != nil {
			s.Close()
			v.kill()
		}
		ctx, kill := context.WithCancel(v.evidence)
		fresh, err := v.options.Z3.Start(ctx)
		if v.kill = kill; err != nil {
			return err
		}
		v.Checker.Solver = fresh
	}
	limit = max(limit, grace)
	v.Checker.Solver.SetTimeout(max(limit/8, grace))
	defer time.AfterFunc(limit, v.kill).Stop()
	return check()
}

// Propose adds to the prover's model the part of m that is inductive, within the time limit.
// The error says why that is not all of m.
func (v *Prover) Propose(engine string, m chc.Model, limit time.Duration) error {
	m = v.news(m)
	if len(m) == 0 {
		return nil
	}
	return v.Checking(limit, func() error {
		rejection := v.Learn(m)
		if rejection != nil {
			if err := v.Checker.Solver.Err(); err != nil {
				return err
			}
			m = v.inductivePart(m)
			if err := cmp.Or(v.Checker.Solver.Err(), v.Learn(m)); err != nil {
				return err
			}
		}
		for p, def := range m {
			if def != term.True {
				v.sources[p] = append(v.sources[p], Invariant{def, engine})
			}
		}
		return rejection
	})
}

// news returns m without the conjuncts that the prover's model already has.
func (v *Prover) news(m chc.Model) chc.Model {
	fresh := make(chc.Model, len(m))
	for p, def := range m {
		if old := v.Known().Def(p); old != term.True {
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

// inductivePart returns the conjuncts of m that the rules preserve together.
func (v *Prover) inductivePart(m chc.Model) chc.Model {
	candidates := map[*chc.Pred][]*term.Term{}
	for p, def := range m {
		candidates[p] = term.Conjuncts(def)
	}
	return inductive.Subset(v.Encoding.Rules.Clauses, candidates, func(rules []*chc.Clause, premises, goals chc.Model) (proved []bool) {
		if v.Checker.Solver.Err() != nil {
			return make([]bool, len(rules))
		}
		known := chc.Model{}
		for _, c := range rules {
			for _, a := range c.Body {
				known[a.Pred] = term.And(v.Known().Def(a.Pred), premises.Def(a.Pred))
			}
		}
		for _, err := range v.Checker.CheckEach(rules, known, goals) {
			proved = append(proved, err == nil)
		}
		return proved
	})
}

// Conclude answers "never" to each open question whose queries the prover's model refutes, within the time limit.
func (v *Prover) Conclude(engine string, questions []*Question, limit time.Duration) {
	const chunk = 64
	if questions = Open(questions); len(questions) == 0 {
		return
	}
	err := v.Checking(limit, func() error {
		for batch := range slices.Chunk(questions, chunk) {
			var asked []kernel.Question
			for _, q := range batch {
				asked = append(asked, q.Question)
			}
			for i, answer := range v.Prove(asked...) {
				batch[i].answer(engine, answer)
			}
			if err := v.Checker.Solver.Err(); err != nil {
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
