package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bicorn/bridge/internal/explain"
	"bicorn/kernel/modular"
)

// explainThreads is Explain for a program with threads. Where a search decided before there was an invariant, it looks for one now.
func (r *Report) explainThreads(ctx context.Context, o ExplainOptions) ([]Point, error) {
	if r.pairs == nil {
		return nil, errors.New("the threads were checked without a solver")
	}
	var questions []explain.ThreadQuestion
	for _, f := range r.Findings {
		if !f.Check.Kind.IsDivisor() || !f.Verdict.Holds() {
			found := explain.Finding{Verdict: f.Verdict, Engine: f.Engine, Reason: f.Reason, Counterexample: f.Counterexample}
			questions = append(questions, explain.ThreadQuestion{Question: question(f), Finding: found})
		}
	}
	for _, v := range r.Variables {
		found := explain.Finding{Verdict: v.Verdict, Engine: v.Engine, Reason: v.Reason}
		if v.Races != nil {
			found.Counterexample = v.Races[0].Run
		}
		questions = append(questions, explain.ThreadQuestion{Question: modular.Question{Race: v.Var}, Finding: found})
	}
	var all []modular.Question
	for _, q := range questions {
		all = append(all, q.Question)
	}
	proving, cancel := context.WithTimeout(ctx, timeLeft(ctx)/2)
	defer cancel()
	r.pairs.Prove(proving, all)
	for i, q := range questions {
		if questions[i].Invariant = cmp.Or(r.pairs.Proofs[q.Question].Invariant, r.pairs.Last); questions[i].Invariant == nil {
			return nil, fmt.Errorf("%s: the threads have no invariant to explain: %w", r.Program.File.Name, cmp.Or(r.pairs.Obstacle, proving.Err()))
		}
	}
	points, err := explain.ThreadPoints(ctx, o.Z3, questions, func(line int) bool { return o.Line == 0 || o.Line == line })
	if err == nil && ctx.Err() == nil && len(points) == 0 && o.Line > 0 {
		err = fmt.Errorf("%s:%d: with threads, explain takes a line that has a check, or under no-data-race a shared access", r.Program.File.Name, o.Line)
	}
	return points, err
}
