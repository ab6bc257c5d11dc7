package symbolic

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/testenv"
	"bicorn/logic/lemma"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

func parse(t rapid.TB, text string) *cfg.Program {
	p, err := frontend.Parse(&frontend.File{Name: "p.vimp", Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// The facts must never exclude a state that a run is in.
func TestRunsSatisfyTheFacts(t *testing.T) {
	t.Run("VIMP", func(t *testing.T) {
		runsSatisfyTheFacts(t, -3, 80, func(t *rapid.T, seed uint64) *cfg.Program { return parse(t, frontend.Generate(seed)) })
	})
	t.Run("memory", func(t *testing.T) {
		runsSatisfyTheFacts(t, 0, 60, func(t *rapid.T, seed uint64) *cfg.Program {
			p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: frontend.GenerateMemory(seed, false)}, frontend.Options{Property: "valid-memsafety"})
			if err != nil {
				t.Fatal(err)
			}
			return p
		})
	})
}

func runsSatisfyTheFacts(t *testing.T, leastInput, mostSteps int64, program func(*rapid.T, uint64) *cfg.Program) {
	solver := testenv.Solver(t)
	testenv.Check(t, func(t *rapid.T) {
		p := program(t, rapid.Uint64().Draw(t, "seed"))
		steps := rapid.Int64Range(1, mostSteps).Draw(t, "steps")
		m := frontend.NewMachine(p)
		draw := func(v *cfg.Var) num.Int {
			if input := num.Of(rapid.Int64Range(leastInput, 9).Draw(t, "input")); v.Range.Has(input) {
				return input
			}
			return num.Int{}
		}
		stop := m.Run(t.Context(), frontend.RunOptions{Draw: draw, MaxSteps: steps}).Node
		var state []*term.Term
		for _, v := range p.Live(stop) {
			state = append(state, term.Eq(v.Term, term.Const(m.Value(v))))
		}
		var ways []*term.Term
		for n, paths := range Execute(t.Context(), p, stop.Proc, nil) {
			for _, path := range paths {
				if n == stop {
					ways = append(ways, term.And(Conjunction(path.Facts()), path.Now(term.And(state...))))
				}
			}
		}
		var a lemma.Abstraction
		if result, _ := solver.Solve(term.And(a.Abstract(term.Or(ways...)), a.Lemmas())); result != smt.Sat {
			t.Fatalf("the facts at %s exclude %v\n%s", stop.Pos, state, p.File.Text)
		}
	})
}

func TestARowOfBranchesCostsItsLength(t *testing.T) {
	const branches = 200
	var text strings.Builder
	for i := range branches {
		fmt.Fprintf(&text, "if (a%d) { x = x + 1; }\n", i)
	}
	p := parse(t, "fun main() {\n"+text.String()+"__voblint_check(x);\n}")
	for n, paths := range Execute(t.Context(), p, p.Main, nil) {
		size := func(path *Path) bool { return term.Size(Conjunction(path.Facts())) > 30*branches }
		if len(paths) > MaxPaths || n == p.Checks[0].Node && slices.ContainsFunc(paths, size) {
			t.Fatalf("%d paths at %s, or too long a one", len(paths), n.Pos)
		}
	}
}

func TestTidyFactsSayTheSame(t *testing.T) {
	x, y := term.NewVar("x", term.Int), term.NewVar("y", term.Int)
	small := rapid.Int64Range(-1, 1)
	atom := rapid.Custom(func(t *rapid.T) *term.Term {
		sides := []*term.Term{rapid.SampledFrom([]*term.Term{x, y, term.Sub(x, y)}).Draw(t, "side"), term.Num(small.Draw(t, "bound"))}
		compare := rapid.SampledFrom([]func(a, b *term.Term) *term.Term{term.Le, term.Lt, term.Ge, term.Gt, term.Eq, term.Ne}).Draw(t, "operator")
		return compare(sides[0], sides[1])
	})
	clause := rapid.Map(rapid.SliceOfN(atom, 1, 3), func(atoms []*term.Term) *term.Term { return term.Or(atoms...) })
	testenv.Check(t, func(t *rapid.T) {
		whole := term.And(rapid.SliceOfN(clause, 1, 5).Draw(t, "clauses")...)
		tidy := term.And(new(tidier).facts(whole)...)
		for i := range int64(49) {
			if env := (term.Env{x: term.Value{Int: num.Of(i/7 - 3)}, y: term.Value{Int: num.Of(i%7 - 3)}}); env.Holds(whole) != env.Holds(tidy) {
				t.Fatalf("%s became %s", whole, tidy)
			}
		}
	})
}
