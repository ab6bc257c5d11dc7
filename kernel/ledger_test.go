package kernel_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A subject is a program with an empty ledger.
type subject struct {
	*kernel.Ledger
	*encode.Encoding
}

// open reads a VIMP program, or a C program for termination if it starts with a type.
func open(t *testing.T, text string) subject {
	t.Helper()
	file, o := &frontend.File{Name: "p.vimp", Text: strings.ReplaceAll(text, "input()", "__voblint_nondet_int()")}, frontend.Options{}
	if strings.HasPrefix(text, "int ") {
		file.Name, o.Property = "p.c", "termination"
	}
	p, err := frontend.Parse(file, o)
	if err != nil {
		t.Fatal(err)
	}
	e := encode.New(frontend.Flatten(p, true), false, false)
	s := subject{kernel.NewLedger(e), e}
	s.Checker.Solver = testenv.Solver(t)
	return s
}

// at returns the variable of that name in the signature of n.
func (s subject) at(n *cfg.Node, name string) *term.Term {
	params := s.Pred(n).Params
	return params[slices.IndexFunc(params, func(v *term.Term) bool { return v.Name == name })]
}

// judge requires a verdict with a valid certificate if the damage is "", and else UNKNOWN.
func (s subject) judge(t *testing.T, damage string, v kernel.Verdict, of any, want verdict.Verdict) {
	t.Helper()
	if v.Certifies(of, want) != (damage == "") || damage != "" && v != (kernel.Verdict{}) {
		t.Errorf("damage %q: got %s", damage, v.Says())
	}
	if damage == "" {
		var certificate strings.Builder
		if err := s.WriteCertificate(&certificate, nil, v); err != nil {
			t.Fatal(err)
		}
		testenv.Recheck(t, certificate.String())
	}
}

func TestSpoiledModels(t *testing.T) {
	s := open(t, "fun main() { i = 0; while (i < 10) { i = i + 1; } __voblint_check(i == 10); }")
	p, c := s.Rules.Preds[0], s.Program.Checks[0]
	i, n, solver := p.Params[0], term.Num, s.Checker.Solver
	for damage, m := range map[string]chc.Model{
		"":                  {p: term.Le(i, n(10))},
		"empty":             {},
		"false":             {p: term.False},
		"not initial":       {p: term.Eq(i, n(10))},
		"not inductive":     {p: term.Le(i, n(9))},
		"too weak":          {p: term.Le(i, n(11))},
		"one false part":    {p: term.And(term.Le(i, n(10)), term.Ne(i, n(4)))},
		"stray variable":    {p: term.Le(s.Into(p)[1].Body[0].Args[0], n(10))},
		"not a formula":     {p: i},
		"no definition":     {p: nil},
		"foreign predicate": {&chc.Pred{Name: p.Name, Params: p.Params}: term.False},
		"division by zero":  {p: term.And(term.Le(i, n(10)), term.Eq(term.Div(i, i), n(1)))},
	} {
		s.Ledger = kernel.NewLedger(s.Encoding)
		s.Checker.Solver = solver
		if s.Learn(m) != nil && len(s.Known()) > 0 {
			t.Errorf("damage %q: a rejected model is kept", damage)
		}
		v := s.Prove(kernel.Question{Check: c, Goal: encode.Fails}, kernel.Question{Check: c, Goal: encode.Passes}, kernel.Question{Check: c, Goal: encode.Reached})
		if s.judge(t, damage, v[0], c, verdict.Proved); v[0].Certifies(c, verdict.Dead) || v[0].Certifies(c.Node, verdict.Proved) {
			t.Errorf("damage %q: the verdict certifies another claim", damage)
		}
		s.judge(t, "another goal", v[1], c, verdict.Refuted)
		s.judge(t, "another goal", v[2], c, verdict.Dead)
	}
}

func TestSpoiledRuns(t *testing.T) {
	s := open(t, "fun main() { b = input(); __voblint_assume(b < 9); __voblint_check(a < 50); __voblint_check(a + b != 12); }")
	c := s.Program.Checks[1]
	run := func(a int64, inputs ...num.Int) cfg.Choices {
		return cfg.Choices{Initial: map[string]num.Int{"a": num.Of(a)}, Inputs: inputs}
	}
	for damage, choices := range map[string]cfg.Choices{
		"":                 run(5, num.Of(7)),
		"other input":      run(5, num.Of(6)),
		"other initial":    run(4, num.Of(7)),
		"no initial":       {Inputs: []num.Int{num.Of(7)}},
		"no input":         run(12),
		"false assumption": run(3, num.Of(9)),
		"other check":      run(50, num.Of(0)),
	} {
		v, _ := kernel.Replay(t.Context(), s.Program, kernel.Question{Check: c, Goal: encode.Fails}, choices, 0)
		s.judge(t, damage, v, c, verdict.Violated)
		x := kernel.Runner(s.Program)(t.Context(), frontend.RunOptions{Choices: choices})
		s.judge(t, damage, x.Verdict(c, encode.Fails), c, verdict.Violated)
		if x.Verdict(c, encode.Reached).Says() != verdict.Unknown {
			t.Errorf("damage %q: to reach a check is a verdict", damage)
		}
	}
}

func TestSpoiledRaces(t *testing.T) {
	const text = `#include <pthread.h>
int g, h;
void *work(void *arg) { g = 1; return 0; }
int main(void) { pthread_t id; h = 1; pthread_create(&id, 0, work, 0); g = 2; }`
	p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: text}, frontend.Options{Threads: true, Property: "no-data-race"})
	if err != nil {
		t.Fatal(err)
	}
	global := func(name string) *cfg.Var {
		return p.Globals[slices.IndexFunc(p.Globals, func(v *cfg.Var) bool { return v.Name == name })]
	}
	var schedule []cfg.Turn
	for seed := uint64(0); seed < 100 && schedule == nil; seed++ {
		if run := frontend.Run(t.Context(), p, frontend.RunOptions{Draw: frontend.Random(p)(seed), Seed: seed}); run.Race != nil {
			schedule = run.Choices.Schedule
		}
	}
	for damage, c := range map[string]struct {
		variable string
		schedule []cfg.Turn
	}{
		"":               {"g", schedule},
		"other variable": {"h", schedule},
		"one step":       {"g", cfg.Extend(nil, 1, 1)},
		"no such thread": {"g", cfg.Extend(nil, 3, 1)},
		"thread unborn":  {"g", append(cfg.Extend(nil, 2, 1), schedule...)},
	} {
		v, _ := kernel.ReplayRace(t.Context(), p, global(c.variable), cfg.Choices{Schedule: c.schedule})
		if v.Certifies(global(c.variable), verdict.Violated) != (damage == "") {
			t.Errorf("damage %q: got %s", damage, v.Says())
		}
	}
}

func TestADerivationAnswersOnlyItsOwnQuestion(t *testing.T) {
	s := open(t, "fun main() { __voblint_check(a != 3); __voblint_check(a != 4); }")
	q := kernel.Question{Check: s.Program.Checks[0], Goal: encode.Fails}
	for damage, c := range map[string]struct {
		asked kernel.Question
		value int64
	}{
		"":            {q, 3},
		"other value": {q, 4},
		"other check": {kernel.Question{Check: s.Program.Checks[1], Goal: encode.Fails}, 4},
		"other goal":  {kernel.Question{Check: q.Check, Goal: encode.Passes}, 4},
	} {
		query := s.Ledger.Queries(c.asked)[0]
		v, _, _ := s.Refute(t.Context(), nil, q, &chc.Derivation{Clause: query, Values: term.Binding{query.Vars()[0]: term.Num(c.value)}})
		s.judge(t, damage, v, q.Check, verdict.Violated)
	}
}

func TestACertificateOfVersion1StaysValid(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.smt2")
	if err != nil {
		t.Fatal(err)
	}
	testenv.Recheck(t, string(stored))
	var fresh strings.Builder
	if err := open(t, "fun main() {}").WriteCertificate(&fresh, nil); err != nil {
		t.Fatal(err)
	}
	if header, _, _ := strings.Cut(string(stored), "\n"); !strings.HasPrefix(fresh.String(), header+"\n") {
		t.Errorf("a certificate does not start with %q:\n%s", header, &fresh)
	}
}
