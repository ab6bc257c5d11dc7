package absint_test

import (
	"context"
	"errors"
	"flag"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"bicorn/absint"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/num"
)

var (
	threadSeed     = flag.Uint64("threads.seed", 0, "the first seed of the random programs with threads")
	threadPrograms = flag.Uint64("threads.programs", 250, "how many of them to try")
)

// behaviour is what the interleavings of a program do.
type behaviour struct {
	racing, taken map[*cfg.Edge]bool
	fails, passes map[*cfg.Check]bool
	complete      bool
}

// interleaveAll visits every state of a program whose inputs are Booleans, unless they are too many.
func interleaveAll(p *cfg.Program) *behaviour {
	const maxStates = 3000
	b := &behaviour{racing: map[*cfg.Edge]bool{}, taken: map[*cfg.Edge]bool{}, fails: map[*cfg.Check]bool{}, passes: map[*cfg.Check]bool{}}
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	work := []*frontend.World{frontend.NewWorld(p)}
	for len(work) > 0 && len(seen) < maxStates {
		w := work[len(work)-1]
		work = work[:len(work)-1]
		for thread := 1; thread <= min(w.Threads(), 8); thread++ {
			b.noteRaces(p, w, thread)
			for input := range int64(2) {
				if e := w.Next(thread); input > 0 && (e == nil || e.Kind != cfg.Havoc) {
					continue
				}
				if next := w.Clone(); b.move(next, thread, num.Of(input)) && !seen[next.Hash(seed)] {
					seen[next.Hash(seed)], work = true, append(work, next)
				}
			}
		}
	}
	b.complete = len(work) == 0
	return b
}

func (b *behaviour) noteRaces(p *cfg.Program, w *frontend.World, thread int) {
	for other := 1; other < thread; other++ {
		if x, y := w.Next(thread), w.Next(other); x != nil && y != nil && p.Conflict(x, y) {
			b.racing[x], b.racing[y] = true, true
		}
	}
}

// move makes one step, and then those that no other thread can notice.
func (b *behaviour) move(w *frontend.World, thread int, input num.Int) (moved bool) {
	for steps := 0; steps == 0 || steps < 100 && w.IsPrivate(thread); steps++ {
		e, ok := w.Step(thread, input)
		if !ok {
			break
		}
		moved, b.taken[e] = true, true
		for _, c := range w.Node(thread).Checks {
			if slices.Contains(w.Failing(thread), c) {
				b.fails[c] = true
			} else {
				b.passes[c] = true
			}
		}
	}
	return moved
}

func parseThreads(t *testing.T, text string) *cfg.Program {
	t.Helper()
	f, err := frontend.Read("threads.c", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	p, err := frontend.Parse(f, frontend.Options{Threads: true})
	if err == nil {
		err = p.Sanity()
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return p
}

// contradiction says how a behaviour contradicts a result, or returns "".
func contradiction(p *cfg.Program, r *absint.ThreadResult, b *behaviour) string {
	listed, suspect := map[*cfg.Edge]bool{}, map[*cfg.Edge]bool{}
	for _, v := range r.Variables {
		for _, a := range v.Accesses {
			listed[a.Edge], suspect[a.Edge] = true, a.Suspect && v.Suspect
		}
	}
	for _, n := range p.Nodes {
		for _, e := range n.Out {
			if v, _ := p.Access(e); v != nil && b.taken[e] && !listed[e] {
				return "a run makes the access at " + e.Pos.String()
			} else if b.racing[e] && !suspect[e] {
				return "a run races at " + e.Pos.String()
			}
		}
	}
	for _, c := range p.Checks {
		if v := r.Verdicts[c.ID]; b.fails[c] && v.Holds() || b.passes[c] && (v == verdict.Refuted || v == verdict.Dead) {
			return "a run contradicts " + string(v) + " at " + c.Pos.String()
		}
	}
	return ""
}

func TestNoInterleavingContradictsTheThreadModularAnalysis(t *testing.T) {
	t.Run("statements", func(t *testing.T) { compareWithInterleavings(t, randomThreads) })
	t.Run("patterns", func(t *testing.T) { compareWithInterleavings(t, randomPatterns) })
}

func compareWithInterleavings(t *testing.T, write func(seed uint64) string) {
	all, _ := absint.Digests("all")
	counts := map[string]int{}
	for seed := *threadSeed; seed < *threadSeed+*threadPrograms; seed++ {
		text, rng := write(seed), rand.New(rand.NewPCG(seed, 1))
		p := parseThreads(t, text)
		if !p.Threads || len(p.Nodes) > 400 {
			continue
		}
		b := interleaveAll(p)
		counts["exhausted"] += num.OfBool(b.complete).Sign()
		counts["racing"] += num.OfBool(len(b.racing) > 0).Sign()
		for _, digests := range [][]string{all, slices.DeleteFunc(slices.Clone(all), func(string) bool { return rng.IntN(2) == 0 })} {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
			r, err := absint.AnalyzeThreads(ctx, p, digests...)
			if cancel(); errors.Is(err, context.DeadlineExceeded) || err != nil && strings.Contains(err.Error(), "more than") {
				counts["given up"]++
				continue
			} else if err != nil {
				t.Fatalf("seed %d, digests %v: %v\n%s", seed, digests, err, text)
			}
			if what := contradiction(p, r, b); what != "" {
				t.Fatalf("seed %d, digests %v: %s\n%s", seed, digests, what, text)
			}
			tallyProofs(counts, r)
		}
	}
	t.Log(counts)
	for _, what := range append(all, "exhausted", "racing", string(verdict.Proved)) {
		if counts[what] == 0 {
			t.Errorf("the programs are too dull: none has a case of %q", what)
		}
	}
}

func tallyProofs(counts map[string]int, r *absint.ThreadResult) {
	for _, v := range r.Variables {
		for _, name := range v.Separators {
			counts[name] += num.OfBool(!v.Suspect).Sign()
		}
	}
	for _, v := range r.Verdicts {
		counts[string(v)]++
	}
}
