package interleave

import (
	"math/rand/v2"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

// Random runs reach the states that lie too deep for the explorer. As in Sen, "Race Directed Random Testing
// of Concurrent Programs" (2008), a thread that is about to make a suspect access waits for the others.

const (
	shortRun, longRun = 1000, 100_000 // in moves
	longRunEvery      = 16            // runs
	setupWork         = 50            // what a run costs before its first move, in moves
	stepsPerWork      = 8             // private steps that cost as much as a move
	threadsPerWork    = 16            // and likewise threads to choose among
	parkOneIn         = 3             // of the suspect accesses, threads wait before one in so many
)

// preemptionChances are taken in turn by the runs: some bugs need many switches, and others a long stretch without any.
var preemptionChances = [...]float64{0.3, 0.03, 0.003, 0.00003, 0.1}

// sample makes random runs: many short ones, and a few long ones.
func (s *search) sample(moves int) {
	start, random := frontend.NewWorld(s.program), frontend.Random(s.program)
	for seed, left := uint64(0), moves; left > 0 && !s.isOver(); seed++ {
		limit := shortRun
		if (seed+1)%longRunEvery == 0 {
			limit = longRun
		}
		r := &randomRun{search: s, world: start.Clone(), draw: random(seed), rng: rand.New(rand.NewPCG(seed, 3)), parks: map[*cfg.Edge]bool{}}
		r.preemptions = preemptionChances[seed%uint64(len(preemptionChances))]
		left -= setupWork + r.run(limit)
	}
}

type randomRun struct {
	*search
	world       *frontend.World
	trail       *trail
	draw        func(*cfg.Var) num.Int
	rng         *rand.Rand
	preemptions float64            // their chance after each move
	parks       map[*cfg.Edge]bool // whether a thread waits before a suspect access
}

// run returns the work that it did, in moves.
func (r *randomRun) run(limit int) (work int) {
	for _, v := range r.world.Arbitrary() {
		r.trail = &trail{before: r.trail, chosen: v, value: r.draw(v)}
		r.world.Set(v, r.trail.value)
	}
	for thread, stuck := 1, 0; work < limit && stuck < r.world.Threads() && !r.isOver(); work++ {
		var input num.Int
		if v := wanted(r.world, thread); v != nil {
			input = r.draw(v)
		}
		next := r.move(r.world, r.trail, thread, input)
		if next == nil {
			thread, stuck = thread%r.world.Threads()+1, stuck+1
			continue
		}
		if r.trail, stuck = next, 0; r.waits(thread) {
			thread = thread%r.world.Threads() + 1
		} else if r.rng.Float64() < r.preemptions {
			thread = r.rng.IntN(r.world.Threads()) + 1
		}
		work += int(next.steps)/stepsPerWork + r.world.Threads()/threadsPerWork
	}
	return work
}

// waits decides once for each access of a run whether threads wait before it.
func (r *randomRun) waits(thread int) bool {
	if r.suspect(r.world, thread) == nil {
		return false
	}
	e := r.world.Next(thread)
	if _, decided := r.parks[e]; !decided {
		r.parks[e] = r.rng.IntN(parkOneIn) == 0
	}
	return r.parks[e]
}
