package prover

import (
	"context"
	"time"

	"bicorn/bridge/internal/shape"
	"bicorn/horn"
)

// folding is the search for memory graphs. It sits out the first turn, in which the paths of a small program end with a certificate.
func (v *Prover) folding(shapes *shape.Prover) searcher {
	isFirst := true
	v.searches.shapes = shapes
	return searcher{memoryGraphs, 4, func(ctx context.Context) bool {
		if isFirst {
			isFirst = false
			return true
		}
		unfinished := shapes.Run(ctx)
		for _, q := range Open(v.AskEach(shapes.Proved, horn.Fails)) {
			q.Never, q.Engine = true, memoryGraphs
		}
		return unfinished
	}}
}

// Fold lets the memory graphs that a Search has begun go on alone until their first proof.
func (v *Prover) Fold(questions []*Question, limit time.Duration) {
	v.alone(limit, func(s *searches) bool { return s.shapes.Proved == nil && len(Open(questions)) > 0 }, memoryGraphs)
}
