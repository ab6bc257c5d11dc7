package bridge

import (
	"context"

	"bicorn/absint"
	"bicorn/bridge/internal/symbolic"
	"bicorn/frontend/cfg"
)

// withBounds completes the invariants of a program with memory. The checked ones are about its image, whose
// points the source does not have. So the native analysis says what holds of the source's integers at each loop and entry.
func withBounds(ctx context.Context, p *cfg.Program, known symbolic.Invariants) symbolic.Invariants {
	if !p.UsesMemory {
		return known
	}
	result, err := absint.Analyze(ctx, p, absint.Config{})
	if err != nil {
		return known
	}
	for _, n := range p.Nodes {
		if known[n] == nil && (n.Is(cfg.LoopHead) || n == n.Proc.Entry && n.Proc != p.Main) {
			known[n] = []symbolic.Invariant{{Term: result.LiveCondition(n), Engine: "native analysis"}}
		}
	}
	return known
}
