package witness

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A witness fixes at most maxWaypoints choices, within the first maxSteps steps. It leaves the rest to its validator.
const (
	maxWaypoints = 10_000
	maxSteps     = 20_000_000
)

// A follower turns the choices of a run into waypoints.
type follower struct {
	*Witness
	inputs  int        // that the run has yet to take
	garbage []*cfg.Var // hold a value of the run's choice that no waypoint has fixed yet
}

// Violation returns the waypoints of the run that the choices determine, which finds c false.
func Violation(ctx context.Context, p *cfg.Program, c *cfg.Check, choices cfg.Choices) *Witness {
	f := &follower{Witness: &Witness{program: p, entryType: violationSequence}, inputs: len(choices.Inputs)}
	for _, v := range p.Vars {
		if v.Arbitrary && p.IsLive(p.Main.Entry, v) {
			f.garbage = append(f.garbage, v)
		}
	}
	frontend.Run(ctx, p, frontend.RunOptions{Choices: choices, Until: c, MaxSteps: maxSteps, Observe: f.observe})
	at := f.at(cmp.Or(c.Failure, c.Pos), "")
	if c.Kind != cfg.Assertion && c.Node.Pos.Line > 0 { // the target of an operation is its statement
		at = f.at(c.Node.Pos, "")
	}
	f.follow(target, at, nil)
	return f.Witness
}

func (f *follower) follow(kind string, at location, c *constraint) {
	f.content = append(f.content, item{Segment: []item{{Waypoint: &waypoint{kind, "follow", at, c}}}})
}

func (f *follower) observe(e *cfg.Edge, m *frontend.Machine) bool {
	if e != nil {
		f.garbage = slices.DeleteFunc(f.garbage, func(v *cfg.Var) bool { return v == e.Var })
	}
	if e != nil && e.Kind == cfg.Havoc {
		if f.inputs--; e.Input == nil && e.Var.Declared != nil {
			f.garbage = append(f.garbage, e.Var)
		} else if e.Input != nil && !e.From.Proc.Model && f.startsWith(e.Input.End, ")") {
			f.follow("function_return", f.at(e.Input.End, e.From.Proc.Name), &constraint{returned(e, m.Value(e.Var)), "acsl_expression"})
		}
	}
	if n := m.Node(); n.Is(cfg.Statement) {
		f.assume(n, m)
	}
	return len(f.content) < maxWaypoints && (f.inputs > 0 || len(f.garbage) > 0)
}

// returned returns the condition that the call of e has the result which an input gives it.
func returned(e *cfg.Edge, input num.Int) string {
	if e.Var.Type == nil {
		result, _ := term.Env{e.Var.Term: {Int: input}}.Eval(e.Input.Result) // it has no other variable
		return `\result == ` + literal(result.Int)
	}
	switch x := (ieee.Number{Format: e.Var.Type.Cell.Format(), Bits: input}); {
	case x.IsNaN():
		return `\result != \result`
	case x.IsInfinite():
		return `\result == ` + strings.Replace(x.String(), "INFINITY", "1.0 / 0.0", 1)
	default:
		return `\result == ` + x.Big().Text('x', -1) + "L"
	}
}

// assume fixes the uninitialised variables that are in scope at the statement n.
func (f *follower) assume(n *cfg.Node, m *frontend.Machine) {
	text := ""
	f.garbage = slices.DeleteFunc(f.garbage, func(v *cfg.Var) bool {
		if v.Pos.Compare(n.Pos) > 0 || !inScope(f.program, n, v) {
			return false
		}
		text += " && " + v.Declared.Name + " == " + literal(m.Value(v))
		return true
	})
	if text != "" {
		f.follow("assumption", f.at(n.Pos, n.Proc.Name), &constraint{text[len(" && "):], cExpression})
	}
}

// literal spells v so that its type holds it.
func literal(v num.Int) string {
	switch {
	case v.BitLen() != 64:
		return v.String()
	case v.Sign() > 0:
		return v.String() + "ULL"
	}
	return "(" + v.Add(num.Of(1)).String() + " - 1)"
}
