package kernel_test

import (
	"slices"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/kernel/symex"
	"bicorn/logic/chc"
	"bicorn/logic/ltl"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

func ledgerOf(t *testing.T, p *cfg.Program) *kernel.Ledger {
	t.Helper()
	l := kernel.NewLedger(encode.New(frontend.Flatten(p, false), false, false))
	l.Checker.Solver = testenv.Solver(t)
	return l
}

func readC(t *testing.T, text string, o frontend.Options) *cfg.Program {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: text}, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// lassos returns the verdicts on c of those short lassos that the kernel accepts, in the run whose inputs are all 1.
func lassos(t *testing.T, c *kernel.Cycle) (accepted []kernel.Verdict) {
	const longest = 24
	var choices cfg.Choices
	for range 2 * longest {
		choices.Inputs = append(choices.Inputs, num.Of(1))
	}
	for stem := int64(-1); stem < longest; stem++ {
		for period := int64(-1); period < longest; period++ {
			if v, _, err := c.ProveLasso(t.Context(), kernel.Lasso{Choices: choices, Stem: stem, Period: period}); err == nil {
				accepted = append(accepted, v)
			}
		}
	}
	return accepted
}

func TestOnlyARunThatRepeatsIsALasso(t *testing.T) {
	for name, c := range map[string]struct {
		endless []bool // by cycle
		program string
	}{
		"a cell stays":          {[]bool{true}, `int a[1]; int main() { while (a[0] < 3) a[0] = 1; }`},
		"a cell changes":        {[]bool{false}, `int a[1]; int main() { while (a[0] < 3) a[0]++; }`},
		"behind two pointers":   {[]bool{false}, `int main() { int n = 3, *p = &n, **q = &p; while (**q) --**q; }`},
		"a stored pointer":      {[]bool{false}, `char s[4] = "abc", *p[1] = {s}; int main() { while (*p[0]) p[0]++; }`},
		"equal objects":         {[]bool{false}, `struct n { struct n *next; } c, b = {&c}, a = {&b}; int main() { for (struct n *p = &a; p; p = p->next); }`},
		"a counter that steers": {[]bool{false}, `int f(int n) { return n; } int main() { for (unsigned n = 3, m = 1; m; n--) m = f(n); }`},
		"one that does not":     {[]bool{true}, `int main() { for (unsigned n = 0;; n++); }`},
		"one that may overflow": {[]bool{false}, `int main() { for (int n = 0;; n++); }`},
		"a loop that is left":   {[]bool{true, false}, `int main() { for (;;) for (int i = 0; i < 1; i++); }`},
		"a call that returns":   {[]bool{false, true}, `void f(int n) { while (n) n--; } int main() { for (;;) f(1); }`},
		"a recursion that ends": {[]bool{false, true}, `void f(int n) { if (n) f(n - 1); } int main() { for (;;) f(1); }`},
	} {
		for i, cycle := range ledgerOf(t, readC(t, c.program, frontend.Options{Property: property.Termination})).Cycles() {
			if accepted := lassos(t, cycle) != nil; accepted != c.endless[i] {
				t.Errorf("%s: whether %s at %s has a lasso: %v", name, cycle, cycle.Pos(), accepted)
			}
		}
	}
}

func TestAnExplorationThatCoversProvesNoEnd(t *testing.T) {
	for text, want := range map[string]verdict.Verdict{
		`int main() { for (int i = 0; i < 3; i++); }`:       verdict.Proved,
		`int main() { for (int i = 0; i < 3; i = 1 - i); }`: verdict.Unknown,
	} {
		p := readC(t, text, frontend.Options{Property: property.Termination})
		cycle, other := ledgerOf(t, p).Cycles()[0], ledgerOf(t, readC(t, text, frontend.Options{})).Cycles()[0]
		x, first, _ := kernel.Explore(p)
		for open := []*symex.State{first}; len(open) > 0; {
			if cycle.ProveExplored(x).Says() != verdict.Unknown {
				t.Fatal("a state is still open")
			}
			s := open[0]
			if closed, _ := x.Cover(s); closed {
				open = open[1:]
			} else {
				open, _ = x.Step(s, open[1:], nil)
			}
		}
		if got := cycle.ProveExplored(x).Says(); got != want || !x.IsComplete() || other.ProveExplored(x).Says() != verdict.Unknown {
			t.Errorf("%s is %s", text, got)
		}
	}
}

func formulaAbout(t *testing.T, text, program string) (*kernel.Temporal, *ltl.Formula) {
	t.Helper()
	spec, _ := ltl.Parse("f", source.Pos{Line: 1, Column: 1}, text)
	question, err := kernel.NewTemporal(readC(t, program, frontend.Options{Formula: spec}), spec.Formula)
	if err != nil {
		t.Fatal(err)
	}
	return question, spec.Formula
}

func TestSpoiledProofsOfFormulas(t *testing.T) {
	const program = `int x; int main() { for (int i = 9; i > 0; i--); int one = 1; x = one; }`
	question, formula := formulaAbout(t, `F "x"`, program)
	twin, _ := formulaAbout(t, `F "x"`, program)
	finite, endless := ledgerOf(t, question.Finite().Program), ledgerOf(t, question.Endless().Program)
	check := finite.Prove(kernel.Question{Check: question.Finite().Program.Checks[0]})[0]
	ranked := func(l *kernel.Ledger) kernel.Verdict {
		c := l.Cycles()[0]
		i := c.Points()[0].Params[len(c.Points()[0].Params)-1]
		v, _, err := c.ProveRanked(kernel.Ranking{{At: c.Heads[0], When: term.True, Tuple: functions(i)}})
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	for damage, v := range map[string]kernel.Verdict{
		"":                          question.Prove(endless, []kernel.Verdict{check, ranked(endless)}),
		"no finite runs":            question.Prove(endless, []kernel.Verdict{ranked(endless)}),
		"no cycle":                  question.Prove(endless, []kernel.Verdict{check, {}}),
		"a cycle of another ledger": question.Prove(endless, []kernel.Verdict{check, ranked(finite)}),
		"the other product":         question.Prove(finite, []kernel.Verdict{check, ranked(finite)}),
		"another question":          twin.Prove(endless, []kernel.Verdict{check, ranked(endless)}),
		"a proof as a violation":    question.Refute(ranked(endless)),
	} {
		if v.Certifies(formula, verdict.Proved) != (damage == "") || damage != "" && v != (kernel.Verdict{}) {
			t.Errorf("damage %q: got %s", damage, v.Says())
		}
	}
}

func TestOnlyAnAcceptedRunBreaksAFormula(t *testing.T) {
	question, formula := formulaAbout(t, `F G "x"`, `int x; int main() { for (;;); }`)
	waiting, other := formulaAbout(t, `G F !"x"`, `int x; int main() { for (;;); }`)
	for q, f := range map[*kernel.Temporal]*ltl.Formula{question: formula, waiting: other} {
		var found []kernel.Verdict
		for _, c := range ledgerOf(t, q.Endless().Program).Cycles() {
			found = append(found, lassos(t, c)...)
		}
		breaks := slices.ContainsFunc(found, func(v kernel.Verdict) bool { return q.Refute(v).Certifies(f, verdict.Violated) })
		if found == nil || breaks != (q == question) {
			t.Errorf("%s: of %d lassos, one breaks it: %v", f.Text, len(found), breaks)
		}
	}
}

func TestARecurrentSetMayNotHideInACallThatIsNotAccepted(t *testing.T) {
	const program = `int a, c; void f(int n) { if (!n) f(1); a = 1; for (;;) c = 1, c = 0; } int main() { f(0); }`
	question, _ := formulaAbout(t, `F ("a" && G F "c")`, program)
	product, hidden := question.Endless(), 0
	for _, c := range ledgerOf(t, product.Program).Cycles() {
		if !question.Matters(c) || c.IsLoop() {
			continue
		}
		state := term.Env{}
		for _, x := range kernel.Readable(product.Program, c.Heads[0]) {
			state.Set(x.Term, num.Int{})
		}
		trap := c.Trap(c.Heads[0], state, func(kernel.Site) *term.Term { return term.Num(0) })
		isEndless := func() bool {
			clauses := trap.System()
			return horn.Solve(t.Context(), &clauses, horn.SolveOptions{Z3: testenv.Z3(t)}).Status == chc.Sat
		}
		if isEndless() {
			hidden++
		}
		if trap.Confine(product); isEndless() {
			t.Errorf("%s breaks a formula that holds", c)
		}
	}
	if hidden == 0 {
		t.Error("no run stays in the call")
	}
}
