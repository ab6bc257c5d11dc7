package scc_test

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/scc"
	"bicorn/internal/testenv"
)

func TestComponentsFollowReachability(t *testing.T) {
	const size = 7
	testenv.Check(t, func(t *rapid.T) {
		edges := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 2), size, size).Draw(t, "edges")
		var reaches [size][size]bool
		var visit func(from, n int)
		visit = func(from, n int) {
			if !reaches[from][n] {
				reaches[from][n] = true
				for _, next := range edges[n] {
					visit(from, next)
				}
			}
		}
		var nodes []int
		for n := range size {
			nodes = append(nodes, n)
			visit(n, n)
		}
		position := map[int]int{}
		for i, members := range scc.Of(nodes, func(n int) []int { return edges[n] }) {
			for _, n := range members {
				position[n] = i + 1
			}
		}
		for a := range size {
			for b := range size {
				if (position[a] == position[b]) != (reaches[a][b] && reaches[b][a]) || reaches[a][b] && position[a] < position[b] {
					t.Fatalf("%d and %d lie in components %d and %d", a, b, position[a], position[b])
				}
			}
		}
	})
}
