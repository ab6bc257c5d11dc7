package kernel_test

import (
	"slices"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const twoCounters = "fun main() { while (a > 0 && b > 0) { c = input(); if (c) { a = a - 1; b = input(); } else { b = b - 1; } } }"

func functions(terms ...*term.Term) (tuple []kernel.Function) {
	for _, t := range terms {
		tuple = append(tuple, kernel.Function{Term: t})
	}
	return tuple
}

func TestSpoiledRankings(t *testing.T) {
	s := open(t, twoCounters)
	c := s.Cycles()[0]
	head, n := c.Heads[0], term.Num
	a, b := s.at(head, "a"), s.at(head, "b")
	rank := func(when *term.Term, tuple ...*term.Term) kernel.Rank {
		return kernel.Rank{At: head, When: when, Tuple: functions(tuple...)}
	}
	for damage, r := range map[string]kernel.Ranking{
		"":                 {rank(term.True, a, n(7), b)},
		"no rank":          {},
		"empty tuple":      {rank(term.True)},
		"constant":         {rank(term.True, n(1))},
		"a place missing":  {rank(term.True, a)},
		"other order":      {rank(term.True, b, a)},
		"rising":           {rank(term.True, term.Neg(a), b)},
		"not bounded":      {rank(term.True, a, term.Sub(b, n(2)))},
		"a case missing":   {rank(term.Lt(n(1), a), a, b)},
		"shadowed":         {rank(term.Eq(a, n(5)), n(0), n(0)), rank(term.True, a, b)},
		"unequal lengths":  {rank(term.Eq(a, n(5)), a), rank(term.True, a, b)},
		"stray variable":   {rank(term.True, a, b, c.Steps()[0].Body[0].Args[0])},
		"stray condition":  {rank(term.NewVar("p", term.Bool), a, b), rank(term.True, a, b)},
		"not an integer":   {rank(term.True, a, b, term.True)},
		"no term":          {rank(term.True, a, b, nil)},
		"outside the loop": {{At: s.Program.Main.Exit, When: term.True, Tuple: functions(a, b)}},
	} {
		v, ranks, _ := c.ProveRanked(r)
		if s.judge(t, damage, v, c, verdict.Proved); damage == "" && !slices.Equal(ranks[0].Tuple, functions(a, b)) {
			t.Errorf("the ranks are %v", ranks)
		}
	}
	v, _ := c.ProveDead()
	s.judge(t, "reached", v, c, verdict.Dead)
}

func TestNoRankingFitsAnEndlessLoop(t *testing.T) {
	for _, program := range []string{
		"fun main() { while (1) { a = a - 1; } }",
		"fun main() { while (a > 0) { a = a / 2 + 1; } }",
		"fun f(x) { return x + 1; } fun main() { while (a > 0) { a = f(a - 1); } }",
	} {
		s := open(t, program)
		c := s.Cycles()[0]
		for shift := range int64(3) {
			var r kernel.Ranking
			for _, p := range c.Points() {
				r = append(r, kernel.Rank{At: s.Node(p), When: term.True, Tuple: functions(term.Add(s.at(s.Node(p), "a"), term.Num(shift)))})
				v, _, _ := c.ProveRanked(r)
				s.judge(t, program, v, c, verdict.Proved)
			}
		}
	}
}

func TestSpoiledTransitionInvariants(t *testing.T) {
	s := open(t, "fun main() { while (a > 0) { a = a - 1; } while (b > 0) { b = b - 1; } }")
	c, other := s.Cycles()[0], s.Cycles()[1]
	head := s.Pred(c.Heads[0])
	closure, a, b := c.Closure(c.Heads[0]), s.at(c.Heads[0], "a"), s.at(c.Heads[0], "b")
	since, earlier := closure.Since(head), closure.Earlier()[slices.Index(head.Params, a)]
	valid := term.And(term.Lt(term.Num(0), earlier), term.Lt(a, earlier))
	one := func(m chc.Model, terms ...*term.Term) []kernel.TransitionInvariant {
		return []kernel.TransitionInvariant{{Closure: closure, Functions: functions(terms...), Model: m}}
	}
	for damage, invariants := range map[string][]kernel.TransitionInvariant{
		"":                    one(chc.Model{since: valid}, b, a),
		"no invariant":        nil,
		"no function":         one(chc.Model{since: valid}),
		"other function":      one(chc.Model{since: valid}, b),
		"not bounded":         one(chc.Model{since: valid}, term.Sub(a, term.Num(2))),
		"earlier state":       one(chc.Model{since: valid}, a, earlier),
		"no model":            one(nil, a),
		"empty relation":      one(chc.Model{since: term.False}, a),
		"not transitive":      one(chc.Model{since: term.And(valid, term.Eq(term.Add(a, term.Num(1)), earlier))}, a),
		"head said unreached": one(chc.Model{since: term.False, head: term.False}, a),
	} {
		v, _, _ := c.ProveTransitions(invariants)
		s.judge(t, damage, v, c, verdict.Proved)
		v, _, _ = other.ProveTransitions(invariants)
		s.judge(t, "other cycle", v, other, verdict.Proved)
	}
}

func TestSpoiledRecurrentSets(t *testing.T) {
	s := open(t, "fun main() { a = input(); if (a < 9) { while (a > 0) { b = input(); a = a + b; } } }")
	c := s.Cycles()[0]
	a, n := s.at(c.Heads[0], "a"), term.Num
	type evidence struct {
		input, state, steps int64
		choice, set         *term.Term
	}
	prove := func(e evidence) kernel.Verdict {
		trap := c.Trap(c.Heads[0], term.Env{a: {Int: num.Of(e.state)}}, func(kernel.Site) *term.Term { return e.choice })
		v, _, _ := trap.ProveEndless(t.Context(), cfg.Choices{Inputs: []num.Int{num.Of(e.input)}}, e.steps, chc.Model{trap.System().Preds[0]: e.set})
		return v
	}
	valid := evidence{input: 3, state: 3, choice: n(1), set: term.Lt(n(0), a)}
	for valid.steps < 9 && prove(valid).Run() == nil {
		valid.steps++
	}
	for damage, spoil := range map[string]func(*evidence){
		"":               func(*evidence) {},
		"other stem":     func(e *evidence) { e.input = 4 },
		"other state":    func(e *evidence) { e.state = 4 },
		"stem misses":    func(e *evidence) { e.input, e.state = 9, 9 },
		"short stem":     func(e *evidence) { e.steps-- },
		"long stem":      func(e *evidence) { e.steps++ },
		"state outside":  func(e *evidence) { e.set = term.Lt(n(3), a) },
		"empty set":      func(e *evidence) { e.set = term.False },
		"set has an end": func(e *evidence) { e.set = term.Le(n(0), a) },
		"set is left":    func(e *evidence) { e.set = term.Eq(a, n(3)) },
		"choice leaves":  func(e *evidence) { e.choice = n(-1) },
		"stray choice":   func(e *evidence) { e.choice = term.Mul(n(2), term.NewVar("future", term.Int)) },
		"Boolean choice": func(e *evidence) { e.choice = term.True },
		"no choice":      func(e *evidence) { e.choice = nil },
	} {
		e := valid
		spoil(&e)
		s.judge(t, damage, prove(e), c, verdict.Violated)
	}
}

func TestTrapHasNoModelIfTheRunEnds(t *testing.T) {
	const prelude = "int __VERIFIER_nondet_int(); unsigned char __VERIFIER_nondet_uchar(); void abort(); void __VERIFIER_assume(int);\n"
	for name, c := range map[string]struct {
		program string
		want    chc.Status
	}{
		"endless":            {`int main() { unsigned i = 0; for (;;) i++; }`, chc.Sat},
		"endless with calls": {`int f(int i) { return 1 - i; } int main() { int i = 0; for (;;) i = f(i); }`, chc.Sat},
		"endless recursion":  {`void f(int i) { f(1 - i); } int main() { f(0); }`, chc.Sat},
		"exit":               {`int main() { int i = 0; while (i < 5) i++; }`, chc.Unsat},
		"exit to a loop":     {`int main() { int i = 0; while (i < 5) i++; for (;;); }`, chc.Unsat},
		"overflow":           {`int main() { int i = 0; while (i >= 0) i += 1000000000; }`, chc.Unsat},
		"assumption":         {`int main() { unsigned i = 0; for (;;) __VERIFIER_assume(++i != 5); }`, chc.Unsat},
		"zero divisor":       {`int main() { unsigned i = 0, q = 0; while (q < 99) q = 9 / (5 - ++i); }`, chc.Unsat},
		"abort in a callee":  {`void f(unsigned i) { if (i == 5) abort(); } int main() { unsigned i = 0; for (;;) f(i++); }`, chc.Unsat},
		"abort after a call": {`void f(int i) { if (i < 3) { f(i + 1); abort(); } } int main() { f(0); }`, chc.Unsat},
		"return":             {`void f(int i) { if (i < 5) f(i + 1); } int main() { f(0); }`, chc.Unsat},
		"input out of range": {`int main() { for (;;) __VERIFIER_nondet_uchar(); }`, chc.Unsat},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, prelude+c.program)
			cycle, state := s.Cycles()[0], term.Env{}
			for _, x := range kernel.Readable(s.Program, cycle.Heads[0]) {
				state.Set(x.Term, num.Int{})
			}
			clauses := cycle.Trap(cycle.Heads[0], state, func(kernel.Site) *term.Term { return term.Num(300) }).System()
			if answer := horn.Solve(t.Context(), &clauses, horn.SolveOptions{Z3: testenv.Z3(t)}); answer.Status != c.want {
				t.Errorf("got %s %s, want %s:\n%s", answer.Status, answer.Reason, c.want, &clauses)
			}
		})
	}
}

// A slice leaves out the loops on which no check depends, so to rank its cycles would prove nothing.
func TestASliceHasNoCycles(t *testing.T) {
	p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: "int more(void); int main(void) { while (more()) {} }"}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	l, _ := kernel.NewLedger(encode.New(frontend.Flatten(p, false), false, false)).Sliced(func(*cfg.Check) bool { return true })
	defer func() {
		if recover() == nil {
			t.Error("a slice lists its cycles")
		}
	}()
	l.Cycles()
}
