package absint

import (
	"context"

	"bicorn/absint/internal/template"
	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// Guess returns linear invariants for a graph without memory, at the nodes that isCut selects, which include each [cfg.Cut].
// Each is a union of at most so many cases. Unlike those of [Analyze] they may be wrong, and must be checked.
func Guess(ctx context.Context, p *cfg.Program, isCut func(*cfg.Node) bool, cases int) (func(*cfg.Node) *term.Term, error) {
	return template.Guess(ctx, p, template.Options{IsCut: isCut, Cells: cases})
}
