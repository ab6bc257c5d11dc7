package rely

import (
	"errors"
	"flag"
	"fmt"
	"hash/maphash"
	"strings"
	"testing"

	"bicorn/bridge/internal/interleave"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/kernel"
	"bicorn/kernel/modular"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/smt"
)

var programs = flag.Uint64("threads.programs", 18, "how many random programs to compare with all their schedules")

func read(t *testing.T, text, asked string) *cfg.Program {
	t.Helper()
	f, err := frontend.Read("threads.c", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	p, err := frontend.Parse(f, frontend.Options{Threads: true, Property: asked})
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	return p
}

func startSolver(t *testing.T) *smt.Solver {
	t.Helper()
	z3, err := smt.Find("")
	if err != nil {
		t.Fatal(err)
	}
	solver := z3.StartOrFail(t.Context())
	t.Cleanup(solver.Close)
	return solver
}

// behaviour is what the schedules of a program show.
type behaviour struct {
	races    map[[2]*cfg.Edge]bool
	failing  map[*cfg.Check]bool
	complete bool
}

// trySchedules tries each schedule of p and each value of its Boolean inputs, with no reduction but that a private step is no
// place to switch.
func trySchedules(p *cfg.Program) behaviour {
	const maxStates = 10_000
	start := frontend.NewWorld(p)
	start.Eager()
	all := behaviour{races: map[[2]*cfg.Edge]bool{}, failing: map[*cfg.Check]bool{}}
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	for work := []*frontend.World{start}; len(work) > 0 && len(seen) < maxStates; work = work[1:] {
		w := work[0]
		for thread := 1; thread <= w.Threads(); thread++ {
			noteRaces(p, w, thread, all.races)
			for input := int64(0); input == 0 || input == 1 && w.Next(thread) != nil && w.Next(thread).Kind == cfg.Havoc; input++ {
				next := w.Clone()
				_, moved := next.Step(thread, num.Of(input))
				for goesOn := moved; goesOn; {
					for _, c := range next.Failing(thread) {
						all.failing[c] = true
					}
					if goesOn = next.IsPrivate(thread); goesOn {
						_, goesOn = next.Step(thread, num.Int{})
					}
				}
				if key := next.Hash(seed); moved && !seen[key] {
					seen[key], work = true, append(work, next)
				}
			}
		}
	}
	all.complete = len(seen) < maxStates
	return all
}

func noteRaces(p *cfg.Program, w *frontend.World, thread int, races map[[2]*cfg.Edge]bool) {
	if race := w.Race(thread); race != nil {
		races[race.Edges] = true
	}
	for older := 1; older < thread; older++ {
		if a, b := w.Next(older), w.Next(thread); a != nil && b != nil && a.Kind == cfg.Assign && p.Conflict(a, b) {
			races[[2]*cfg.Edge{a, b}] = true
		}
	}
}

// On each rung of the ladder, each race that some schedule has must be a query that the invariant leaves open.
func TestRandomProgramsAgreeWithAllTheirSchedules(t *testing.T) {
	solver := startSolver(t)
	for seed := range *programs {
		t.Run(fmt.Sprintf("theme %d seed %d", seed%uint64(len(themes)), seed), func(t *testing.T) {
			text := randomProgram(seed)
			t.Log(text)
			p := read(t, text, property.NoDataRace)
			compareInvariants(t, solver, p, trySchedules(p).races)
		})
	}
}

func compareInvariants(t *testing.T, solver *smt.Solver, p *cfg.Program, races map[[2]*cfg.Edge]bool) {
	l := newLadder(p)
	for a, ok := l.next(); ok; a, ok = l.next() {
		const fewRules = 300
		found, err := analyze(solver, p, a, fewRules)
		if errors.Is(err, ErrTooLarge) {
			t.Skipf("rung %d is too large for a quick test", l.rung)
		} else if err != nil {
			t.Fatal(err)
		}
		l.accesses = found.Accesses
		open, hasGap := openQueries(solver, found, races)
		if _, err := kernel.ProveThreads(solver, found.System, found.Model); (err != nil) != hasGap {
			t.Fatalf("rung %d: the kernel says %v", l.rung, err)
		}
		for pair := range races {
			if !open[pair] && !hasGap {
				t.Fatalf("rung %d misses the race of %s and %s", l.rung, pair[0].Pos, pair[1].Pos)
			}
		}
	}
}

func openQueries(solver *smt.Solver, found *Invariant, races map[[2]*cfg.Edge]bool) (open map[[2]*cfg.Edge]bool, hasGap bool) {
	open, checker := map[[2]*cfg.Edge]bool{}, kernel.Checker{Solver: solver}
	for _, q := range found.Queries {
		if (races[q.Edges] || q.Question == modular.Question{}) && !open[q.Edges] && checker.Check([]*chc.Clause{q.Clause}, nil, found.Model) != nil {
			open[q.Edges], hasGap = true, hasGap || q.Question == modular.Question{}
		}
	}
	return open, hasGap
}

// With checks in place of the probes, the search with reduction must come to the same ones, and to races on the same variables.
func TestReductionLosesNothing(t *testing.T) {
	compared := 0
	for seed := range 3 * *programs {
		text := strings.ReplaceAll(randomProgram(seed), "probe = 1;", "__voblint_check(0);")
		p := read(t, text, "")
		all := trySchedules(p)
		goals := interleave.Goals{Races: map[*cfg.Var]bool{}, Checks: map[*cfg.Check]bool{}}
		for _, v := range p.Globals {
			goals.Races[v] = true
		}
		for _, c := range p.Checks {
			goals.Checks[c] = true
		}
		found, complete := interleave.Exhaust(t.Context(), p, goals)
		if !complete || !all.complete {
			continue
		}
		racy := map[*cfg.Var]bool{}
		for pair := range all.races {
			v, _ := p.Access(pair[0])
			racy[v] = true
		}
		if compared++; len(found.Checks) != len(all.failing) || len(found.Races) != len(racy) {
			t.Fatalf("seed %d: the search finds %d of %d checks, and %d of %d variables\n%s", seed, len(found.Checks), len(all.failing), len(found.Races), len(racy), text)
		}
	}
	if compared < int(*programs) {
		t.Errorf("only %d searches were complete", compared)
	}
}
