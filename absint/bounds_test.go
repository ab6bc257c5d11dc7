package absint_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"bicorn/absint"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// failures returns the wanted checks of the source that a run of an image finds false, in order.
// The inputs depend only on the seed and on their variable, so all images of a program get the same.
func failures(t *testing.T, m *frontend.Image, wanted func(*cfg.Check) bool, seed uint64, steps int64) (failed []*cfg.Check) {
	t.Helper()
	streams := map[*cfg.Var]*rand.Rand{}
	frontend.Run(t.Context(), m.Program, frontend.RunOptions{
		MaxSteps: steps,
		Draw: func(v *cfg.Var) num.Int {
			if v = m.Var(v); v == nil {
				return num.Int{}
			} else if streams[v] == nil {
				streams[v] = rand.New(rand.NewPCG(seed, uint64(v.ID)))
			}
			if n := num.Of(streams[v].Int64N(24) - 8); v.Range.Has(n) {
				return n
			}
			return v.Range.Lo
		},
		Observe: func(_ *cfg.Edge, at *frontend.Machine) bool {
			for _, c := range at.Node().Checks {
				if wanted(m.Check(c)) && at.Eval(c.Cond).IsZero() {
					failed = append(failed, m.Check(c))
				}
			}
			return true
		},
	})
	return failed
}

// keepsFailures reports whether some runs of p fail no check that those of its image do not.
func keepsFailures(t *testing.T, m *frontend.Image, wanted func(*cfg.Check) bool) bool {
	t.Helper()
	for seed := range uint64(8) {
		want, got := failures(t, frontend.Flatten(m.Source, false), wanted, seed, 500), failures(t, m, wanted, seed, 2000)
		if len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
			return false
		}
	}
	return true
}

func TestASimplifiedSliceFailsTheSameChecks(t *testing.T) {
	checker := kernel.Checker{Solver: testenv.Solver(t)}
	for seed := range uint64(120) {
		p := generate(t, seed)
		wanted := func(c *cfg.Check) bool { return (uint64(c.ID)+seed)%3 > 0 }
		if p.UsesMemory || p.Hints != nil {
			continue
		}
		slice := frontend.Slice(p, wanted)
		result, err := absint.AnalyzeImage(t.Context(), slice, absint.Config{})
		if err != nil {
			t.Fatal(err)
		}
		simple := result.Simplified()
		for _, m := range []*frontend.Image{slice, simple, simple.Slice(wanted)} {
			if err := m.Program.Sanity(); err != nil || !keepsFailures(t, m, wanted) {
				t.Fatalf("seed %d: %v\n%s\nbecomes\n%s", seed, err, p, m.Program)
			}
		}
		if err := checker.Check(simple.Claims(), nil, nil); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, slice.Program)
		}
	}
}

func TestASliceSaysNothingOfOtherChecks(t *testing.T) {
	p := parse(t, "fun main() { x = 1; __voblint_check(x == 2); }")
	copies := frontend.Slice(p, func(*cfg.Check) bool { return false }).Copies()[0]
	if len(copies) != 1 || copies[0].Cond.IsConst() {
		t.Errorf("the copies are %v", copies)
	}
}

// A lie is bounds that say nothing, but for one false thing about a node.
type lie struct {
	at   *cfg.Node
	kind int
}

func (l lie) Reaches(n *cfg.Node) bool { return n != l.at || l.kind != 0 }

func (l lie) Of(n *cfg.Node, _ *cfg.Var) intset.Set {
	if n == l.at && l.kind == 1 {
		return intset.AtMost(num.Of(-100))
	}
	return intset.Set{}
}

func (l lie) Simplify(n *cfg.Node, t *term.Term) *term.Term {
	if n == l.at && l.kind == 2 {
		return term.Zero(t.Sort)
	}
	return t
}

func TestFalseBoundsFailTheirClaims(t *testing.T) {
	p := parse(t, `global g;
fun add(a) { g = g + a; return g; }
fun main() { g = 1; i = 1; while (i < 3) { i = add(i); } __voblint_check(i + g > 0); }`)
	checker := kernel.Checker{Solver: testenv.Solver(t)}
	for _, n := range p.Nodes {
		for kind, isFalse := range []bool{n != p.Main.Entry, len(p.Live(n)) > 0, len(n.Terms()) > 0} {
			if err := checker.Check(frontend.Flatten(p, false).Simplify(lie{n, kind}).Claims(), nil, nil); isFalse && n.Is(cfg.Reachable) && err == nil {
				t.Errorf("lie %d about %s passes", kind, n)
			}
		}
	}
}
