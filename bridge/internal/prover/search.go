package prover

import (
	"context"
	"slices"
	"time"

	"bicorn/bridge/internal/explore"
	"bicorn/bridge/internal/fuzz"
	"bicorn/bridge/internal/shape"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/kernel"
	"bicorn/logic/smt"
)

// firstTurn is the time that each search gets at first. Turns then double, so that the best search costs a fixed share.
const firstTurn = 20 * time.Millisecond

const (
	pathsEngine, guidedRuns, longRuns = "paths", "runs", "long runs"
	memoryGraphs, abstractPaths       = "memory graphs", "abstract paths"
)

// Uncertified lists the engines whose proofs have no certificate.
var Uncertified = []string{memoryGraphs, abstractPaths}

// longWeight is that of long runs where no run is short, as with loops over large arrays. Symbolic steps are too slow for those.
const longWeight = 16

// A searcher follows runs or paths until its context ends, and reports whether more time may help.
type searcher struct {
	name string
	// weight is its share of the time.
	weight time.Duration
	run    func(context.Context) bool
}

// searches are those of one prover, which go on where they have stopped.
type searches struct {
	wanted      map[*cfg.Check]bool
	waiting     []searcher
	turn        time.Duration
	shapes      *shape.Prover
	fuzzer      *fuzz.Fuzzer
	paths       *explore.Search
	abstraction *explore.Abstraction

	session *smt.Solver
	ended   context.Context // with the session
	hangUp  context.CancelFunc
}

// Search has guided runs and symbolic execution take turns at the questions whether checks fail, within the time limit.
// It reports whether another call may help.
func (v *Prover) Search(questions []*Question, limit time.Duration) (unfinished bool) {
	if questions = Open(questions); len(questions) == 0 {
		return false
	}
	s := v.want(questions)
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	defer s.close()
	for len(s.waiting) > 0 && ctx.Err() == nil && len(Open(questions)) > 0 {
		s.waiting = slices.DeleteFunc(s.waiting, func(next searcher) bool {
			if next.name == longRuns && v.Program.UsesMemory && s.fuzzer.IsAlwaysLong() {
				next.weight = longWeight
			}
			return ctx.Err() == nil && len(Open(questions)) > 0 && !v.giveTurn(ctx, next)
		})
		s.turn = min(2*s.turn, limit)
	}
	return len(s.waiting) > 0
}

// Pursue lets the search of single paths go on alone, after a Search, for as long as it is narrow and within the time limit.
func (v *Prover) Pursue(limit time.Duration) {
	v.alone(limit, func(s *searches) bool { return s.paths != nil && s.paths.IsNarrow() }, pathsEngine)
}

// Hunt lets guided runs go on alone within the time limit.
func (v *Prover) Hunt(questions []*Question, limit time.Duration) {
	v.want(questions)
	v.alone(limit, func(*searches) bool { return len(Open(questions)) > 0 }, guidedRuns)
}

// RunLong lets long runs go on alone within the time limit, after a Search in which no run was short.
func (v *Prover) RunLong(questions []*Question, limit time.Duration) {
	v.alone(limit, func(s *searches) bool { return s.fuzzer.IsAlwaysLong() && len(Open(questions)) > 0 }, longRuns)
}

// alone gives only some searchers their turns, while a condition holds and the first of them has not given up.
func (v *Prover) alone(limit time.Duration, while func(*searches) bool, names ...string) {
	s := v.searches
	if s == nil {
		return
	}
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	defer s.close()
	goesOn := func() bool {
		return ctx.Err() == nil && slices.ContainsFunc(s.waiting, func(next searcher) bool { return next.name == names[0] }) && while(s)
	}
	for goesOn() {
		for _, name := range names {
			if i := slices.IndexFunc(s.waiting, func(next searcher) bool { return next.name == name }); i >= 0 && goesOn() && !v.giveTurn(ctx, s.waiting[i]) {
				s.waiting = slices.Delete(s.waiting, i, i+1)
			}
		}
	}
}

// want has the searches look at some questions from now on, and begins them if need be.
func (v *Prover) want(questions []*Question) *searches {
	if v.searches == nil {
		v.searches = &searches{turn: firstTurn}
		v.searches.waiting = v.searchers()
	}
	v.searches.wanted = map[*cfg.Check]bool{}
	for _, q := range questions {
		v.searches.wanted[q.Check] = q.Goal == horn.Fails
	}
	return v.searches
}

// giveTurn ends the solver if it is still at work well after the turn.
func (v *Prover) giveTurn(ctx context.Context, next searcher) bool {
	defer v.phase(next.name)()
	v.progress("%s", next.name)
	s := v.searches
	if s.ended == nil || s.ended.Err() != nil {
		s.close()
		s.ended, s.hangUp = context.WithCancel(ctx)
	}
	defer time.AfterFunc(2*next.weight*s.turn+grace, s.hangUp).Stop()
	ctx, cancel := context.WithTimeout(ctx, next.weight*s.turn)
	defer cancel()
	return next.run(ctx)
}

func (s *searches) close() {
	if s.session != nil {
		s.session.Close()
	}
	if s.hangUp != nil {
		s.hangUp()
	}
	s.session = nil
}

func (v *Prover) isWanted(c *cfg.Check) bool {
	return v.searches.wanted[c] && v.Ask(c, horn.Fails).IsOpen()
}

// searchSolver returns the one that the searches share.
func (v *Prover) searchSolver() *smt.Solver {
	s := v.searches
	if s.session == nil || s.session.Err() != nil && s.ended.Err() == nil {
		s.session = v.options.Z3.StartOrFail(s.ended)
	}
	return s.session
}

func (v *Prover) searchers() []searcher {
	s := v.searches
	wanted, solver := v.isWanted, v.searchSolver
	exploring := func(name string, strategy explore.Strategy) searcher {
		x := explore.New(v.Program, strategy, explore.Options{Solver: solver, Wanted: wanted, Ran: func(x *kernel.Execution) { v.record(name, x) }})
		if strategy == explore.Paths {
			s.paths = x
		}
		return searcher{name, 2, func(ctx context.Context) bool {
			unfinished := x != nil && x.Run(ctx)
			if x != nil && x.IsComplete() {
				v.adoptExploration(name, x.Exploration)
			}
			return unfinished
		}}
	}
	s.fuzzer = fuzz.New(v.Program, wanted, func(x *kernel.Execution) {
		v.record("run", x)
		if all := x.Exploration(); all != nil {
			v.adoptExploration("the only run", all)
		}
	})
	return []searcher{
		exploring(pathsEngine, explore.Paths), {guidedRuns, 1, s.fuzzer.Run}, v.folding(shape.New(v.Program, wanted, solver)),
		exploring("merged paths", explore.Merging), {longRuns, 2, s.fuzzer.RunLong},
	}
}

// adoptExploration takes the verdicts of a complete exploration.
func (v *Prover) adoptExploration(engine string, x *kernel.Exploration) {
	for _, c := range v.Program.Checks {
		found, fails, reached := x.Verdict(c), v.Ask(c, horn.Fails), v.Ask(c, horn.Reached)
		if fails.IsOpen() && fails.answer(engine, found) && found.Says() == verdict.Dead && reached.IsOpen() {
			reached.answer(engine, found)
		}
	}
}
