package bridge_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

var cyclicPrograms = flag.Int("cyclic-programs", 20, "how many random programs the test of termination decides")

// requireEndless makes the run that a finding describes, and requires that it goes on and keeps to its set.
func requireEndless(t *testing.T, p *cfg.Program, c *bridge.Cycle) {
	t.Helper()
	e, machine := c.Endless, frontend.NewMachine(p)
	if e.Period > 0 {
		const rounds = 5
		choices, steps := e.Stem.Choices(), e.Steps+rounds*e.Period
		choices.Inputs = slices.Concat(choices.Inputs, slices.Repeat(e.Round, rounds))
		if outcome := machine.Run(t.Context(), frontend.RunOptions{Choices: choices, MaxSteps: steps}); outcome.Steps != steps || outcome.Node != e.At {
			t.Fatalf("the lasso is %s at %s after %d steps", outcome.End, outcome.Node.Pos, outcome.Steps)
		}
		return
	}
	var steps int64
	var depth int
	from, values := map[int]*cfg.Node{}, map[int]term.Env{}
	observe := func(*cfg.Edge, *frontend.Machine) bool {
		n, level := machine.Node(), len(machine.Calls())
		if n.Is(cfg.Cut) {
			from[level], values[level] = n, term.Env{}
			for _, v := range p.Signature(n) {
				if v.CopyOf == nil {
					values[level].Set(v.Term, machine.Value(v))
				} else if n == n.Proc.Entry {
					values[level].Set(v.Term, machine.Value(v.CopyOf))
				}
			}
		}
		if steps == e.Steps {
			if depth = level; n != e.At {
				t.Fatalf("the stem ends at %s, not at %s", n.Pos, e.At.Pos)
			}
		}
		if steps++; steps > e.Steps && n == e.At && (level == depth || !c.IsLoop()) {
			if holds, err := values[level].Eval(e.Set); err == nil && holds.Int.IsZero() {
				t.Fatalf("the run leaves the set %s", e.Set)
			}
		}
		return level >= depth
	}
	draw := func(*cfg.Var) (value num.Int) {
		level := len(machine.Calls())
		for _, choice := range e.Choices {
			if choice.From == from[level] && choice.Havoc.From == machine.Node() {
				value, _ = values[level].IntEvaluator()(choice.Value)
			}
		}
		return value
	}
	outcome := machine.Run(context.Background(), frontend.RunOptions{Choices: e.Stem.Choices(), Draw: draw, Observe: observe, MaxSteps: e.Steps + 50_000})
	if outcome.End != frontend.OutOfSteps && !errors.Is(outcome.Err, term.ErrTooLarge) {
		t.Fatalf("the endless run is %s after %d steps", outcome.End, outcome.Steps)
	}
}

// repeatsState reports whether a run comes to a head of c in a state that it had there
// before, in the same stay in that loop, or in a call that is still in progress.
func repeatsState(p *cfg.Program, c *bridge.Cycle, seed uint64) bool {
	var seen [][]string // by depth
	machine := frontend.NewMachine(p)
	outcome := machine.Run(context.Background(), frontend.RunOptions{Draw: frontend.Random(p)(seed), MaxSteps: 400, Observe: func(taken *cfg.Edge, m *frontend.Machine) bool {
		n, level := m.Node(), len(m.Calls())
		if seen = append(seen, nil)[:level+1]; !slices.Contains(c.Heads, n) {
			return true
		}
		state := n.String()
		for _, v := range slices.Concat(p.Globals, n.Proc.Locals) {
			state += " " + m.Value(v).String()
		}
		earlier := slices.Concat(seen...)
		if c.IsLoop() {
			if slices.Index(n.Proc.Order, taken.From) < slices.Index(n.Proc.Order, n) {
				seen[level] = nil
			}
			earlier = seen[level]
		}
		seen[level] = append(seen[level], state)
		return !slices.Contains(earlier, state)
	}})
	return outcome.End == frontend.Stopped
}

// cyclicProgram draws a small program of which some loops and calls end and others do not.
func cyclicProgram(t *rapid.T) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "choice") }
	variable := func() string { return pick("x", "y", "g") }
	operand := func() string { return pick(variable(), "1", "2", "0", "5") }
	value := func(v string) string {
		return pick(v, v, variable(), "0") + pick(" - ", " + ", " - ", " / ", " % ") + operand()
	}
	condition := func() string { return variable() + pick(" > ", " < ", " != ", " >= ", " == ") + operand() }
	var block func(depth int) string
	loop := func(depth int) string {
		v := variable()
		progress := pick(v+" > 0", v+" > "+operand(), v+" != 0", condition())
		return fmt.Sprintf("while (%s) { %s%s = %[3]s - %s; } ", progress, block(depth), v, pick("1", "1", "2", operand()))
	}
	block = func(depth int) string {
		var b strings.Builder
		for range rapid.IntRange(1, 2).Draw(t, "length") {
			switch v, kind := variable(), rapid.IntRange(0, 4+2*depth).Draw(t, "kind"); {
			case kind == 3:
				fmt.Fprintf(&b, "%s = %s; ", v, pick("input()", "f(x, y)"))
			case kind < 5:
				fmt.Fprintf(&b, "%s = %s; ", v, value(v))
			case kind < 8:
				fmt.Fprintf(&b, "if (%s) { %s} else { %s} ", condition(), block(depth-1), block(depth-1))
			default:
				b.WriteString(loop(depth - 1))
			}
		}
		return b.String()
	}
	callee := "x = " + value("x") + "; " + pick("", "", "x = f(x, y); ", "y = f(y, x); ")
	return fmt.Sprintf("global g; fun f(x, y) { if (%s) { %s} return x; }\nfun main() { g = input(); %s}", pick("x > 0", condition()), callee, loop(2))
}

func TestTerminationAgreesWithRuns(t *testing.T) {
	programs := rapid.Custom(cyclicProgram)
	for seed := range *cyclicPrograms {
		text := programs.Example(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(text)
			report := cyclesOf(t, text, 2*time.Second) // whatever is decided by then must be right
			for _, c := range report.Cycles {
				t.Log(c, c.Verdict, c.Reason)
				if c.Verdict == verdict.Violated {
					requireEndless(t, report.Program, c)
				}
				for run := uint64(0); run < 60 && c.Verdict.Holds(); run++ {
					if repeatsState(report.Program, c, run) {
						t.Fatalf("%s at %s is %s, but run %d repeats a state", c, c.Pos(), c.Verdict, run)
					}
				}
			}
		})
	}
}
