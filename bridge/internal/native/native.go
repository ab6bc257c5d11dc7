// Package native makes the abstract interpreter an engine for Horn clauses. It proves safety
// where its invariant excludes the queries, and else hands that invariant to the other engines.
package native

import (
	"context"
	"slices"
	"time"

	"bicorn/absint"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// Engine is the engine "absint". The zero value tries ever stronger analyses.
type Engine struct {
	// Analyses, if not empty, is the only analysis to run.
	Analyses []string
}

// Name returns "absint".
func (Engine) Name() string { return "absint" }

// A rung is one of the default attempts.
type rung struct {
	absint.RuleConfig
	offer offer
}

// An offer is when the other engines get an invariant. Each new one makes Spacer start again.
type offer uint8

const (
	never offer = iota
	atEnd       // unless a later rung has one
	atOnce
)

// ladder lists the default attempts, cheapest first.
func ladder() []rung {
	convex := []string{"polyhedra", "affine"}
	return []rung{
		{absint.RuleConfig{Analyses: []string{"affine"}}, atEnd},
		{absint.RuleConfig{Analyses: convex}, atOnce},
		{absint.RuleConfig{Analyses: convex, Guards: 3}, atEnd},
		{absint.RuleConfig{Analyses: convex, Guards: 8}, atEnd},
		{absint.RuleConfig{Analyses: []string{"octagon", "affine"}, Guards: 4}, never},
		{absint.RuleConfig{Analyses: convex, Guards: 8, Unroll: 8}, never},
	}
}

const (
	// maxSharedSize bounds, in term nodes for each predicate, an invariant that is shared. A larger one slows the others down.
	maxSharedSize = 200
	// The analysis answers quickly or hardly ever, so the ladder gets one part of the time, and an attempt half of that.
	timeParts = 5
)

const tooWeak = "the invariant does not exclude the queries"

// Solve never refutes.
func (e Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	if len(e.Analyses) > 0 {
		answer, _ := attempt(ctx, p.System, absint.RuleConfig{Analyses: e.Analyses})
		return share(p, answer)
	}
	ctx, cancel := part(ctx, timeParts)
	defer cancel()
	best := chc.GiveUp(tooWeak)
	var tooSlow []string
	for i, r := range ladder() {
		if slices.Equal(r.Analyses, tooSlow) {
			continue
		}
		limited, cancel := part(ctx, 2)
		answer, ok := attempt(limited, p.System, r.RuleConfig)
		cancel()
		switch {
		case answer.Status == chc.Sat:
			return answer
		case !ok && i == 0:
			return answer
		case !ok:
			tooSlow = r.Analyses
		case r.offer == atOnce:
			best = share(p, answer)
		case r.offer == atEnd && isSmall(answer.Model):
			best = answer
		}
	}
	return share(p, best)
}

// attempt runs one analysis, and reports whether it came to an end.
func attempt(ctx context.Context, system *chc.System, config absint.RuleConfig) (chc.Answer, bool) {
	model, open, err := absint.SolveRules(ctx, system, config)
	switch {
	case ctx.Err() != nil:
		return chc.GiveUp("the analysis ran out of time"), false
	case err != nil:
		return chc.GiveUp(err.Error()), false
	case len(open) == 0:
		return chc.Answer{Status: chc.Sat, Model: model}, true
	}
	return chc.Answer{Status: chc.Unknown, Model: model, Reason: tooWeak}, true
}

// share hands the invariant of an unknown answer to the other engines, and returns the answer without it.
func share(p *chc.Problem, answer chc.Answer) chc.Answer {
	if answer.Status == chc.Sat {
		return answer
	}
	if len(answer.Model) > 0 && isSmall(answer.Model) {
		p.Lemmas.AddInvariant(answer.Model)
	}
	return chc.GiveUp(answer.Reason)
}

// part returns a context with one of so many parts of the time that is left.
func part(ctx context.Context, parts time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		return context.WithTimeout(ctx, time.Until(deadline)/parts)
	}
	return context.WithCancel(ctx)
}

func isSmall(m chc.Model) bool {
	total := 0
	for _, def := range m {
		total += term.Size(def)
	}
	return total <= maxSharedSize*len(m)
}
