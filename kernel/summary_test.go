package kernel_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/symex"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

var summarySeeds = flag.Uint64("summaries", 100, "on how many random programs summaries are tried")

const prelude = "#include <stdlib.h>\n#include <string.h>\nunsigned more(void); void __goblint_check(int), *__bicorn_foreign(size_t);\n"

func parseMain(t *testing.T, body, of string) *cfg.Program {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: prelude + "int main(void) {\n" + body + "\nreturn 0; }"}, frontend.Options{Property: of})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// A summariser is the plainest search with summaries. Each goes to the first at its node that will absorb it.
type summariser struct {
	*kernel.Exploration
	start     *symex.State
	stops     func(*cfg.Node) bool
	widen     symex.Widening
	overlooks func() bool
	held      []*kernel.Summary
	suspects  []*kernel.Suspect
}

func newSummariser(t *testing.T, p *cfg.Program) *summariser {
	t.Helper()
	x, start, err := kernel.Explore(p)
	if err != nil {
		t.Fatal(err)
	}
	x.Blur(start)
	return &summariser{Exploration: x, start: start, stops: func(n *cfg.Node) bool { return n.Is(cfg.LoopHead) }, widen: beyond(20)}
}

// beyond returns the widening that gives up a range once it has more than some members.
func beyond(most int64) symex.Widening {
	return func(_, is intset.Set) intset.Set {
		if num.Of(most).Less(is.Hi.Sub(is.Lo)) {
			return intset.Set{}
		}
		return is
	}
}

// follow takes a state to its ends and to the next stops, and returns the summaries there. It leaves a state open that it cannot go on with.
func (z *summariser) follow(s *symex.State) (found []*kernel.Summary) {
	for open := []*symex.State{s}; len(open) > 0; open = open[1:] {
		s, varying := open[0], symex.Varying{}
		s.Smears, s.Overlooks = true, z.overlooks != nil && z.overlooks()
		next, err := z.Step(s, nil, func(s *kernel.Suspect) { z.suspects = append(z.suspects, s) })
		if errors.As(err, &varying) {
			if r := s.Bounds(varying.Term); r.HasLo && r.HasHi && r.Hi.Sub(r.Lo).Less(num.Of(32)) && !r.IsEmpty() {
				open = append(open, z.Split(s, varying.Term, r.Lo), s)
			}
		}
		for _, s := range next {
			if z.stops(s.Node) {
				found = append(found, z.Summarise(s))
			} else {
				open = append(open, s)
			}
		}
	}
	return found
}

// run gives up after some rounds.
func (z *summariser) run(rounds int) {
	for s := z.start; s != nil && rounds > 0; rounds-- {
		for _, u := range z.follow(s) {
			if !slices.ContainsFunc(z.held, func(into *kernel.Summary) bool { _, ok := z.Absorb(into, u, z.widen); return ok }) {
				z.held = append(z.held, u)
			}
		}
		if s = nil; slices.ContainsFunc(z.held, (*kernel.Summary).IsPending) {
			s = z.Resume(z.held[slices.IndexFunc(z.held, (*kernel.Summary).IsPending)])
		}
	}
}

func (z *summariser) says(c *cfg.Check) verdict.Verdict { return z.Verdict(c).Says() }

// wrapping has a first check that holds, and a second that fails in the fourth round.
const wrapping = "int i = 0; while (more()) { i = i < 5 ? i + 1 : 0; __goblint_check(i <= 5); __goblint_check(i != 4); }"

func TestAStateMakesAStepBeforeItIsSummarised(t *testing.T) {
	z := newSummariser(t, parseMain(t, wrapping, ""))
	if z.Summarise(z.start) != nil {
		t.Fatal("the start is summarised")
	}
	resumed := z.Resume(z.follow(z.start)[0])
	others := z.Divide(resumed, term.True)
	if z.Summarise(resumed) != nil || z.Summarise(others) != nil || z.IsComplete() {
		t.Error("a resumed state is summarised")
	}
}

func TestAPendingSummaryBlocksTheVerdict(t *testing.T) {
	p := parseMain(t, wrapping, "")
	z := newSummariser(t, p)
	head := z.follow(z.start)[0]
	for rounds := 0; head.IsPending(); rounds++ {
		if z.IsComplete() || z.says(p.Checks[0]) != verdict.Unknown {
			t.Fatalf("there is a verdict after %d rounds", rounds)
		}
		for _, u := range z.follow(z.Resume(head)) {
			z.Absorb(head, u, z.widen)
		}
	}
	if z.Resume(head) != nil || z.says(p.Checks[0]) != verdict.Proved || z.says(p.Checks[1]) != verdict.Unknown {
		t.Errorf("in the end the checks are %s and %s", z.says(p.Checks[0]), z.says(p.Checks[1]))
	}
}

func TestNoWideningLosesRuns(t *testing.T) {
	p := parseMain(t, wrapping, "")
	for name, widen := range map[string]symex.Widening{
		"none":   func(_, _ intset.Set) intset.Set { return intset.Impossible() },
		"as was": func(was, _ intset.Set) intset.Set { return was },
		"first":  func(_, is intset.Set) intset.Set { return intset.Exactly(is.Lo) },
		"odd":    func(_, is intset.Set) intset.Set { return is.Meet(intset.Congruent(num.Of(1), num.Of(2))) },
	} {
		z := newSummariser(t, p)
		z.widen = widen
		if z.run(100); z.says(p.Checks[0]) != verdict.Proved || z.says(p.Checks[1]) != verdict.Unknown {
			t.Errorf("%s: the checks are %s and %s", name, z.says(p.Checks[0]), z.says(p.Checks[1]))
		}
	}
}

func TestAnExplorationRefusesWhatIsNotItsOwn(t *testing.T) {
	p := parseMain(t, "int i = 0; if (more()) i = 1; else if (more()) i = 2; while (more()) __goblint_check(i < 2);", "")
	z, other := newSummariser(t, p), newSummariser(t, p)
	if other.Divide(z.start, term.False) != nil || other.Split(z.start, term.Num(0), num.Of(1)) != nil || z.start.IsVoid() {
		t.Error("a foreign state is divided")
	}
	own, foreign := z.follow(z.start), other.follow(other.start)[0]
	if z.Divide(own[0].State(), term.False) != nil || own[0].State().IsVoid() {
		t.Error("a summary is divided")
	}
	if _, ok := z.Absorb(own[0], own[1], z.widen); !ok {
		t.Fatal("two summaries at one point are not joined")
	}
	for name, pair := range map[string][2]*kernel.Summary{
		"itself": {own[2], own[2]}, "into an absorbed one": {own[1], own[2]}, "an absorbed one": {own[2], own[1]},
		"into a foreign one": {foreign, own[2]}, "a foreign one": {own[2], foreign},
	} {
		if _, ok := z.Absorb(pair[0], pair[1], z.widen); ok || !own[2].IsPending() || !foreign.IsPending() {
			t.Errorf("a summary is absorbed: %s", name)
		}
	}
	if z.Resume(own[1]) != nil || z.Resume(foreign) != nil {
		t.Error("an absorbed or foreign summary is resumed")
	}
}

// A key does not spell what only a blurred state knows, such as its last loads.
func TestABlurredStateCoversNoOther(t *testing.T) {
	z := newSummariser(t, parseMain(t, wrapping, ""))
	next, _ := z.Step(z.start, nil, nil)
	for _, s := range []*symex.State{z.Divide(next[0], term.True), next[0]} {
		z.Forget(s)
		if closed, _ := z.Cover(s); closed {
			t.Error("a blurred state is covered")
		}
	}
}

// Some run fails the last check of each program.
func TestSummariesHideNoFailure(t *testing.T) {
	for name, body := range map[string]string{
		"a copy becomes 0": "int x = more() % 8, y = x, z = x; while (more()) y = 0; __goblint_check(x == y && y == z);",
		"the end of a string is overwritten": `size_t n = more() % 8; char *s = __bicorn_foreign(n + 1);
			s[n] = 0; while (more()) s[0] = 'x'; if (n == 0) __goblint_check(s[0] == 0);`,
		"a path without runs leaves a number without values": `unsigned x = more() % 11, y = more() % 11, z = 0, k = more() % 4 + 1;
			while (more()) {} if (x + y >= 10) if (x < 3) if (y < 3) { z = x + y; do __goblint_check(z * k < 5); while (more()); }
			__goblint_check(x * k != 6);`,
	} {
		p := parseMain(t, body, "")
		z := newSummariser(t, p)
		z.run(100)
		z.Clear(testenv.Solver(t), z.suspects)
		if says := z.says(p.Checks[len(p.Checks)-1]); says != verdict.Unknown || !z.IsComplete() {
			t.Errorf("%s: the check is %s, and the exploration complete: %t", name, says, z.IsComplete())
		}
	}
}

// copier returns the body of a program that moves small numbers among variables and cells of all kinds, and checks how they relate.
func copier(r *rand.Rand) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	some := func(from ...string) []string { // so that a program comes back to the same ones
		r.Shuffle(len(from), func(i, j int) { from[i], from[j] = from[j], from[i] })
		return from[:3]
	}
	cells := append(some("a[0]", "a[1]", "a[x & 3]", "a[y & 1]", "*p", "u.w", "u.b[0]", "u.b[x & 3]", "u.h[1]", "u.f.low", "u.f.high",
		"((char *)a)[y & 7]", "h[0]", "h[1]", "h[n - 1]", "h[x % n]", "g", "d"), "x", "y", "z")
	number := func() string { return pick(pick(cells...), pick(cells...), pick(cells...), "0", "1", "2", "n") }
	value := func() string {
		a, b := number(), number()
		return pick(a, a, a, "0", "more() % 4", a+" + 1", "3 - "+a, "2 * "+a, a+" + "+b, a+" * "+b, "(int)"+a+" ^ 1", "("+a+" + 1) / 2", "(unsigned)("+a+" - 1) % 4", "("+a+" < "+b+")")
	}
	condition := func() string {
		return "(" + pick(number(), value()) + ")" + pick(" == ", " == ", " != ", " <= ", " < ") + number()
	}
	var block func(depth int) string
	block = func(depth int) (text string) {
		for range 2 + r.IntN(3) {
			switch kind := r.IntN(9 + 3*depth); {
			case kind < 5:
				text += pick(cells...) + " = " + value() + ";\n"
			case kind < 8:
				text += "if (more() % 4 == 0) __goblint_check(" + condition() + ");\n"
			case kind == 8:
				text += pick("p = &g;", "p = a + (x & 1);", "p = &u.w;", "memcpy(&u, a, 4);", "memcpy(a, u.b + 1, 2);", "memset(a, x & 1, 6);", "h[n - 1] = 0;",
					"free(h); n = more() % 3 + 2; h = malloc(n); if (!h) abort();", "if (more() % 8 == 0) free(h);", "h = calloc(n, 1); if (!h) abort();",
					"h = __bicorn_foreign(n); h[n - 1] = 0;") + "\n"
			case kind%2 == 0:
				text += "while (" + pick("more() % 4", "more() % 4 && "+condition()) + ") {\n" + block(depth-1) + "}\n"
			default:
				text += "if (" + pick("more() % 2", condition()) + ") {\n" + block(depth-1) + "}\n"
			}
		}
		return text
	}
	return `static int g; unsigned n = more() % 3 + 2; int x = more() % 4, y = ` + pick("x", "0", "x + 1") + `, z = ` + pick("x", "y", "0") + `;
int a[4]` + pick("", " = {0}", " = {x, y}") + `, *p = a; float d = 0; char *h = ` + pick("malloc(n)", "calloc(n, 1)", "__bicorn_foreign(n); h[n - 1] = 0") + `; if (!h) abort();
union { int w; short h[2]; unsigned char b[4]; struct { int low : 3; unsigned high : 7; } f; } u` + pick("", " = {0}", " = {x}") + ";\n" + block(2) + block(1) + "free(h);"
}

// has reports whether some values of the symbols of a summary give the live numbers of a run.
func has(s *symex.State, m *frontend.Machine) bool {
	symbols := map[*term.Term]num.Int{}
	return s.Node == m.Node() && !slices.ContainsFunc(s.Program.Live(s.Node), func(v *cfg.Var) bool {
		sum := term.Linearize(s.Eval(v.Term))
		rest := m.Value(v).Sub(sum.Const)
		if len(sum.Summands) == 0 {
			return !v.IsObject && !rest.IsZero()
		}
		part := sum.Summands[0]
		if _, ok := symbols[part.Atom]; !ok {
			symbols[part.Atom] = rest.Quo(part.Coeff)
		}
		return !symbols[part.Atom].Mul(part.Coeff).Eq(rest) || !s.Range(part.Atom).Has(symbols[part.Atom])
	})
}

func TestSummariesHoldEachRun(t *testing.T) {
	complete := uint64(0)
	for seed := range *summarySeeds {
		r := rand.New(rand.NewPCG(seed, 'J'))
		body := copier(r)
		p := parseMain(t, body, []string{"", "", property.NoUB, property.MemSafety}[seed%4])
		z, every := newSummariser(t, p), 1+r.IntN(40)
		z.stops = func(n *cfg.Node) bool { return n.Is(cfg.LoopHead) || n.ID%every == 0 || len(n.In) > 1 && every%2 == 0 }
		z.overlooks = func() bool { return seed%3 == 0 && r.IntN(4) == 0 }
		if z.run(3000); !z.IsComplete() {
			continue
		}
		complete++
		o, machine := frontend.RunOptions{MaxSteps: 2000}, frontend.NewMachine(p)
		o.Draw = func(v *cfg.Var) num.Int { return num.Min(num.Of(r.Int64N(24)), v.Range.Hi) }
		o.Observe = func(taken *cfg.Edge, m *frontend.Machine) bool {
			if taken != nil && z.stops(m.Node()) && !slices.ContainsFunc(z.held, func(u *kernel.Summary) bool { return has(u.State(), m) }) {
				t.Fatalf("seed %d: a run is in no summary at %s\n%s", seed, m.Node().Pos, body)
			}
			return true
		}
		for range 40 {
			for id, tally := range machine.Run(t.Context(), o).Checks {
				if c := p.Checks[id]; z.says(c) == verdict.Proved && tally.Failed > 0 || z.says(c) == verdict.Dead && tally.Reached > 0 {
					t.Fatalf("seed %d: a run contradicts %s at %s: %s\n%s", seed, z.says(c), c.Pos, c.Text, body)
				}
			}
		}
	}
	if t.Logf("%d explorations were complete", complete); complete < *summarySeeds/2 {
		t.Error("that is too few")
	}
}
