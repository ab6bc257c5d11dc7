package bridge

import (
	"context"
	"slices"

	"bicorn/bridge/internal/native"
	"bicorn/horn"
	"bicorn/logic/chc"
)

// SolveOptions says how to solve a system of clauses.
type SolveOptions = horn.SolveOptions

// engines lists the engines that horn does not have, because they rest on absint.
var engines = []chc.Engine{native.Engine{}}

// Solve is horn.Solve with the native analysis among its engines.
func Solve(ctx context.Context, system *chc.System, o SolveOptions) chc.Answer {
	if !slices.ContainsFunc(o.Extra, func(e chc.Engine) bool { return e.Name() == nativeEngine }) {
		o.Extra = slices.Concat(engines, o.Extra)
	}
	return horn.Solve(ctx, system, o)
}

// NativeEngine returns the engine absint with the given analyses, which it never escalates.
// Among the Extra engines of Solve it takes the place of the default one.
func NativeEngine(analyses ...string) chc.Engine { return native.Engine{Analyses: analyses} }

// EngineNames returns the names that SolveOptions.Engines may hold, besides those of its Extra engines.
func EngineNames() []string { return SolveOptions{Extra: engines}.EngineNames() }
