package prover

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/term"
)

const (
	// A question that depends on more than largeSlice predicates is first tried on the nearest ones alone.
	largeSlice = 48
	// smallSlice is the size of the first such try.
	smallSlice = 4
	// leastTry is the time below which starting the engines is not worth it.
	leastTry = 250 * time.Millisecond
	// maxPooled bounds the other questions that a new model is tried on.
	maxPooled = 64
)

// Solve hands the open questions to the Horn engines, one at a time, within the time limit. Each
// gets a share of the time, so that a hard one cannot starve the others, and what is left goes round again.
func (v *Prover) Solve(questions []*Question, limit time.Duration) {
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	deadline, _ := ctx.Deadline()
	spent := map[*Question]time.Duration{}
	for round, waiting := 0, Open(questions); len(waiting) > 0; round++ {
		var again []*Question
		for ; len(waiting) > 0 && ctx.Err() == nil; waiting = Open(waiting[1:]) {
			q, shares := waiting[0], len(waiting)
			if round == 0 && shares+len(again) > 1 {
				shares = 2 * (shares + len(again))
			}
			share := max(time.Until(deadline)/time.Duration(shares), leastTry, spent[q]*3/2)
			v.progress("solving %s; %d open", q.Node.Pos, len(waiting)+len(again))
			if v.try(ctx, share, []*Question{q}, slices.Concat(waiting[1:], again)) {
				spent[q], again = share, append(again, q)
			}
			again = Open(again)
		}
		waiting = again
	}
}

// SolveBy lets one engine try the open questions as one system, within the time limit. If it fails, it leaves no reason.
func (v *Prover) SolveBy(engine string, questions []*Question, limit time.Duration) {
	if questions = Open(questions); len(questions) == 0 {
		return
	}
	engines := v.options.Engines
	v.options.Engines = []string{engine}
	v.try(v.search, limit, questions, nil)
	v.options.Engines = engines
	for _, q := range questions {
		q.reason = ""
	}
}

// SolveTogether hands the open questions to the Horn engines as one system, for as long as that answers some.
func (v *Prover) SolveTogether(questions []*Question, limit time.Duration) {
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	for open, before := Open(questions), math.MaxInt; len(open) > 1 && len(open) < before; open = Open(open) {
		before = len(open)
		v.progress("solving %d questions together", before)
		v.try(ctx, limit, open, nil)
	}
}

// try works on group for at most the given time, and reports whether more time might help.
// It tries each model that it finds on the other questions too.
func (v *Prover) try(ctx context.Context, limit time.Duration, group, others []*Question) (timedOut bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var queries []*chc.Clause
	for _, q := range group {
		queries = append(queries, v.Queries(q.Question)...)
	}
	if v.proveNearby(ctx, limit, queries, group, others) {
		return false
	}
	system, _ := v.slice(queries, math.MaxInt)
	answer, keeps := v.engines(ctx, system, len(others) > 0)
	var err error
	if answer.Status == chc.Unsat {
		i := slices.IndexFunc(group, func(q *Question) bool { return slices.Contains(v.Queries(q.Question), answer.Refutation.Clause) })
		err = v.witness(group[i], answer.Engine, answer.Refutation)
	} else {
		err = v.adopt(answer, group, others)
	}
	deadline, _ := ctx.Deadline()
	timedOut = answer.Status == chc.Unknown && (ctx.Err() != nil || keeps && time.Until(deadline) < limit/8)
	for _, q := range group {
		switch {
		case timedOut || isCutOff(err):
			q.reason = ""
		case err != nil:
			q.reason = err.Error()
		default:
			q.reason = answer.Reason
		}
	}
	return timedOut
}

// proveNearby tries to answer group from small parts of a large system, and reports whether it did.
func (v *Prover) proveNearby(ctx context.Context, limit time.Duration, queries []*chc.Clause, group, others []*Question) bool {
	if _, exact := v.slice(queries, largeSlice); exact || v.options.NoInvariants || len(group) > 1 {
		return false
	}
	for _, size := range []int{smallSlice, largeSlice / 2} {
		system, _ := v.slice(queries, size)
		part, cancel := context.WithTimeout(ctx, max(limit/4, leastTry))
		answer, _ := v.engines(part, system, false)
		if cancel(); answer.Status == chc.Sat && v.adopt(answer, group, others) == nil {
			return true
		}
	}
	return false
}

// engines solves system. It reports whether it asked them to stop early and hand over their invariants.
func (v *Prover) engines(ctx context.Context, system *chc.System, keep bool) (chc.Answer, bool) {
	defer v.phase("solve")()
	o := v.options.SolveOptions
	o.KeepInvariant = (o.KeepInvariant || keep) && !o.NoInvariants
	o.Invariant, o.Candidates = chc.Model{}, map[*chc.Pred][]*term.Term{}
	for _, p := range system.Preds {
		if def := v.Known().Def(p); def != term.True {
			o.Invariant[p] = def
		}
		for _, h := range v.Encoding.Node(p).Hints {
			o.Candidates[p] = append(o.Candidates[p], v.hintTerm(h))
		}
	}
	return v.options.Solve(ctx, system, o), o.KeepInvariant
}

// adopt adds the model of an answer to the prover's, and draws the conclusions.
func (v *Prover) adopt(answer chc.Answer, group, others []*Question) error {
	m, engine := answer.Model, answer.Engine
	if answer.Status != chc.Sat {
		// What proves nothing yet should not burden a certificate with non-linear arithmetic.
		m, engine = linearPart(m), cmp.Or(engine, "horn")
	}
	err := v.Propose(engine, m, v.Left())
	if answer.Status == chc.Sat {
		if v.Conclude(engine, group, v.Left()); len(Open(group)) > 0 {
			return fmt.Errorf("the model of %s could not be checked again: %w", engine, cmp.Or(err, kernel.ErrUndecided))
		}
	}
	if len(m) > 0 {
		v.Conclude(engine, v.affected(m, others), v.Left()/8)
	}
	return nil
}

func linearPart(m chc.Model) chc.Model {
	linear := make(chc.Model, len(m))
	for p, def := range m {
		linear[p] = term.And(slices.DeleteFunc(term.Conjuncts(def), func(t *term.Term) bool { return lemma.Needed(t) })...)
	}
	return linear
}

// affected returns some of questions whose queries mention a predicate that m says something of.
func (v *Prover) affected(m chc.Model, questions []*Question) []*Question {
	var found []*Question
	for _, q := range questions {
		if len(found) < maxPooled && slices.ContainsFunc(v.Queries(q.Question), func(c *chc.Clause) bool {
			return slices.ContainsFunc(c.Body, func(a chc.Atom) bool { return m.Def(a.Pred) != term.True })
		}) {
			found = append(found, q)
		}
	}
	return found
}
