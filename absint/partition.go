package absint

import (
	"context"

	"bicorn/absint/internal/partition"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/term"
)

// A Partition is an analysis that keeps the control states of a program apart.
type Partition struct {
	result *partition.Result
	copies [][]*cfg.Check
}

// AnalyzeStates finds out which variables are control, as far as the wanted checks of the image's source need them.
// It fails if the image has calls or too many states, or with the error of ctx.
func AnalyzeStates(ctx context.Context, image *frontend.Image, wanted func(*cfg.Check) bool) (*Partition, error) {
	result, err := partition.Solve(ctx, image.Program, func(c *cfg.Check) bool { return wanted(image.Check(c)) })
	if err != nil {
		return nil, err
	}
	return &Partition{result, image.Copies()}, nil
}

// Verdict returns PROVED, DEAD or UNKNOWN for a check of the source.
func (p *Partition) Verdict(c *cfg.Check) verdict.Verdict {
	all := verdict.Dead
	for _, copied := range p.copies[c.ID] {
		if p.result.MayFail[copied.ID] {
			return verdict.Unknown
		} else if p.result.Reached[copied.ID] {
			all = verdict.Proved
		}
	}
	return all
}

// Invariant returns a formula for a cut point of the image. Together these are a model of its clauses.
func (p *Partition) Invariant(n *cfg.Node) *term.Term { return p.result.Invariant(n) }

// Suspects returns paths through the image to a wanted check of the source, on which it may fail.
func (p *Partition) Suspects(c *cfg.Check) (paths [][]*cfg.Edge) {
	for _, copied := range p.copies[c.ID] {
		if path := p.result.Suspects[copied]; path != nil {
			paths = append(paths, path)
		}
	}
	return paths
}
