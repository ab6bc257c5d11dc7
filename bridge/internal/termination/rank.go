package termination

import (
	"context"

	"bicorn/bridge/internal/termination/ranking"
	"bicorn/kernel"
	"bicorn/logic/term"
)

const (
	firstPaths = 12 // of each step, before a ranking is asked which others it fails on
	maxRepairs = 32
	maxPhases  = 4
	lookAhead  = 4 // edges
)

// whole looks for a ranking with one tuple at each point. It learns the paths of
// the steps from the counterexamples to its candidates, so it need not list them all.
type whole struct {
	phases  int  // in a row, at most
	unaided bool // by invariants
}

func (whole) String() string { return "ranking" }

func (m whole) apply(ctx context.Context, s *search, f *task) {
	p := s.newPartition(f, nil)
	if m.unaided {
		p.known = nil
	}
	for _, point := range f.Points() {
		p.caseOf(point, point.Params, nil)
	}
	complete := true
	for _, step := range f.Steps() {
		complete = p.enumerate(ctx, step, p.at[kernel.Origin(step)][0], term.True, firstPaths) && complete
	}
	for range maxRepairs {
		r := ranking.Search{Solver: s.solver, Phases: m.phases}.Find(ctx, p.nodes(), p.edges)
		if r == nil {
			return
		}
		known, candidate := len(p.edges), p.ranking(r)
		for _, step := range f.Steps() {
			if !complete {
				p.enumerate(ctx, step, p.at[kernel.Origin(step)][0], term.Not(f.Descends(candidate, step.Body[0], *step.Head)), firstPaths/4)
			}
		}
		if len(p.edges) == known {
			p.conclude(r)
			return
		}
	}
}

// byCases looks for a piecewise ranking over some tests, and then over what those ask of ever earlier states.
type byCases struct {
	split  func(*task) tests
	phases int // in a row, at most
	depth  int // how many edges earlier, at most
}

func (byCases) String() string { return "ranking by cases" }

func (m byCases) apply(ctx context.Context, s *search, f *task) {
	ts, depth := m.split(f), m.depth
	for before := 0; depth >= 0 && ts.size() > before; depth-- {
		p := s.newPartition(f, ts)
		if !p.rankCases(ctx, m.phases) {
			return
		}
		before, ts = ts.size(), p.earlier()
	}
}

// rankCases looks for a ranking of the cases that runs reach. It reports whether they are few enough and have none, so that more tests may help.
func (p *partition) rankCases(ctx context.Context, phases int) (isTooCoarse bool) {
	if !p.explore(ctx) {
		return false
	}
	r := ranking.Search{Solver: p.solver, Phases: phases}.Find(ctx, p.nodes(), p.edges)
	if r != nil {
		_ = p.Propose("cases", p.reached(), p.Left()) // if that fails, so does the check of the ranking
		p.conclude(r)
	}
	return r == nil
}

// conclude has the kernel check the most readable form of r that is still a ranking.
func (p *partition) conclude(r ranking.Ranking) {
	f := p.cycle
	check := func(candidate kernel.Ranking) error {
		return p.submit(f, "ranking", func() (kernel.Verdict, error) {
			v, ranks, err := f.ProveRanked(candidate)
			if err == nil {
				f.Ranks, f.ranking = ranks, candidate
			}
			return v, err
		})
	}
	for _, candidate := range p.presentations(r) {
		err := check(candidate)
		if err == nil {
			if smaller, isNew := p.shrunk(candidate); isNew {
				_ = check(smaller) // the first form stands otherwise
			}
			return
		}
		f.Reason = "a ranking function could not be checked: " + err.Error()
	}
}
