package bridge

import (
	"context"
	"slices"
	"strings"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/term"
)

// blame finds out which DEAD checks a run would reach but for some guards. The evidence is a run
// of the lifted graph that breaks those guards and no others on its way to the check.
func (r *Report) blame(ctx context.Context, decide decider, withSolver bool) {
	type identity struct {
		kind cfg.CheckKind
		pos  string
		text string
	}
	dead := map[identity]*Finding{}
	for i, f := range r.Findings {
		if c := f.Check; f.Verdict == verdict.Dead && !c.Kind.IsDivisor() {
			dead[identity{c.Kind, c.Pos.From(""), c.Text}] = &r.Findings[i]
		}
	}
	if len(dead) == 0 {
		return
	}
	lifted, err := r.Program.Variant(cfg.Lifted)
	if err != nil { // a guard kept a path from what is not supported
		return
	}
	findingOf := func(c *cfg.Check) *Finding { return dead[identity{c.Kind, c.Pos.From(""), c.Text}] }
	open := slices.DeleteFunc(slices.Clone(lifted.Checks), func(c *cfg.Check) bool { return findingOf(c) == nil })
	machine, blamed := frontend.NewMachine(lifted), map[*Finding]int{} // the fewest guards so far
	consider := func(c *cfg.Check, choices cfg.Choices) {
		out := machine.Run(ctx, frontend.RunOptions{Choices: choices, Until: c})
		broken := slices.DeleteFunc(slices.Clone(lifted.Guards), func(g *cfg.Guard) bool { return out.Checks[g.Broken.ID].Failed == 0 })
		if f := findingOf(c); out.End == frontend.Stopped && len(broken) > 0 && (blamed[f] == 0 || len(broken) < blamed[f]) {
			blamed[f], f.Reason = len(broken), deadBy(broken...)
		}
	}

	sampling, cancel := context.WithTimeout(ctx, moment)
	defer cancel()
	randomRuns(sampling, lifted, func(out *frontend.Outcome) bool {
		open = slices.DeleteFunc(open, func(c *cfg.Check) bool {
			if out.Checks[c.ID].Reached > 0 && sampling.Err() == nil {
				consider(c, out.Choices)
			}
			return blamed[findingOf(c)] == 1
		})
		return len(open) > 0
	})
	if !withSolver {
		return
	}
	// A check of false is meant to be DEAD, and many programs have one, so it is worth no solver.
	open = slices.DeleteFunc(open, func(c *cfg.Check) bool { return blamed[findingOf(c)] > 0 || findingOf(c).Check.Cond == term.False })
	for _, f := range decide.findings(ctx, min(timeLeft(ctx), moment), lifted, open) {
		if run := f.Counterexample; run != nil && run.Segments == nil {
			consider(f.Check, run.Choices())
		}
	}
}

// deadBy returns the sentence that says that a check is DEAD by the given guards alone.
func deadBy(guards ...*cfg.Guard) string {
	const most = 3
	var parts []string
	for _, g := range guards[:min(len(guards), most)] {
		parts = append(parts, "at "+g.Pos.String()+" that "+g.Assumption())
	}
	if len(guards) > most {
		parts = append(parts, "more")
	}
	return "unreachable only by the assumption " + strings.Join(parts, ", and ")
}
