package bridge

import (
	"context"
	"errors"

	"bicorn/absint"
	"bicorn/bridge/internal/explain"
	"bicorn/bridge/internal/termination"
	"bicorn/frontend/cfg"
	"bicorn/kernel/product"
)

// A Cycle is the verdict on whether a loop or a recursion ends, with its evidence in source terms.
type Cycle = termination.Finding

// checkTermination is Check for a program that was read for the property termination, or that is a product.
func (s *session) checkTermination(ctx context.Context, of *product.Product) (*Report, error) {
	if s.options.Checks != nil || s.options.Answer != nil {
		return nil, errors.New("termination is decided for all loops of a program, and takes neither a choice of checks nor an answer")
	}
	cycles, err := termination.Decide(ctx, s.Prover, termination.Options{Z3: s.options.Z3, Support: s.support(), Progress: s.options.Progress, Product: of})
	if err != nil {
		return nil, err
	}
	r := s.report(nil)
	r.Result, r.Cycles = bestResult(r.Program), cycles
	for _, c := range cycles {
		r.Result = r.Result.With(c.Verdict)
	}
	return r, nil
}

// support returns the ways to find the invariants that a ranking may rest on, cheapest first.
func (s *session) support() []func() {
	analyze := func(config absint.Config) {
		if s.options.NoInvariants {
			return
		}
		a := s.analyzer(config)
		if result, err := s.Analyze(a, s.Left()/6); err == nil {
			s.Certify(a.Name, result, nil, s.Left()/4)
		}
	}
	ways := []func(){func() {
		if analyze(s.options.Analysis); len(s.Program.Hints) > 0 {
			s.hints, s.hintsCutOff = s.ProposeHints(s.Left() / 4)
		}
	}}
	if stronger := s.options.Analysis; len(stronger.Analyses) == 0 {
		stronger.Analyses = []string{"interval", "polyhedra"}
		ways = append(ways, func() { analyze(stronger) })
	}
	return ways
}

// cycleLines returns the lines on which the loops and the bodies of the recursive procedures of r start.
func (r *Report) cycleLines() map[int]bool {
	lines := map[int]bool{}
	for _, c := range r.Cycles {
		for _, head := range c.Heads {
			n := c.Source(head)
			for !explain.IsPoint(n) && len(n.Out) == 1 && !n.Out[0].To.Is(cfg.LoopHead) {
				n = n.Out[0].To
			}
			lines[n.Pos.Line] = true
		}
	}
	return lines
}

// steps returns the sequents by which the cycles of r end: of all, or of those on some lines.
func (r *Report) steps(lines func(int) bool, all bool) (steps []explain.Step) {
	if r.Formula != nil && r.Formula.endless != nil {
		r = r.Formula.endless
	}
	for _, c := range r.Cycles {
		if all || lines(c.Pos().Line) {
			steps = append(steps, termination.Steps(c, r.prover.Encoding, r.prover.Known())...)
		}
	}
	return steps
}
