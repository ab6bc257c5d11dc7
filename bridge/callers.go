package bridge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A violation from an entry other than main may only show that some calls are not meant to be made.
// This file tells that from a bug, by asking whether any call reaches the operation and never fails it.

// Callers says which callers of an entry fail a check. It is empty if that is not known.
type Callers string

// The answers.
const (
	// AllCallers fail it if they reach it, given what the environment does in the counterexample. That has been proved.
	AllCallers Callers = "all"
	// SomeCallers fail it, and a precondition would exclude them: a run shows that others do not.
	SomeCallers Callers = "some"
)

const (
	callersTime  = time.Second // for one violation
	callersSteps = 10_000_000  // of a counterexample that is followed again
)

// examineCallers says of each violation which callers have it.
func (r *Report) examineCallers(ctx context.Context, decide decider) {
	if r.Program.Entry == "" || r.Program.Edited == nil {
		return
	}
	if timeLeft(ctx) < moment {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), moment)
		defer cancel()
	}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Verdict == verdict.Violated && f.Counterexample.Segments == nil && ctx.Err() == nil {
			f.Callers, f.CallersReason = whichCallers(ctx, r.Program, f, decide)
		}
	}
}

func whichCallers(ctx context.Context, p *cfg.Program, f *Finding, decide decider) (Callers, string) {
	const needs = "a missing precondition: "
	run := follow(ctx, p, f)
	switch {
	case run == nil:
		return "", ""
	case run.assumed != nil:
		return SomeCallers, fmt.Sprintf(needs+"nothing says that %s is more than the one object that was assumed", run.assumed.Name)
	case run.pointsNowhere:
		return SomeCallers, needs + "nothing says what a pointer within the arguments points to"
	}
	edited, err := p.Edited(func(g *cfg.Program) { run.pin(g); askWhetherPassed(g, f.Check) })
	if err != nil {
		return "", ""
	}
	answers := decide.findings(ctx, callersTime, edited, edited.Checks)
	switch {
	case slices.ContainsFunc(answers, func(a Finding) bool { return a.Verdict == verdict.Violated }) && !run.varies:
		return SomeCallers, needs + "other arguments reach this and do not fail it"
	case answers == nil || slices.ContainsFunc(answers, func(a Finding) bool { return !a.Verdict.Holds() }):
		return "", ""
	case len(run.outside) > 0:
		return AllCallers, "a bug for all callers: if what the function calls or senses behaves as in this run, no arguments that reach this pass it"
	}
	return AllCallers, "a bug for all callers: no arguments that reach this pass it"
}

// A failingCall is what a counterexample owes to the environment, and to what was assumed of the arguments.
type failingCall struct {
	outside       map[int]num.Int // the inputs that no caller chooses, by the node that takes them, if it always takes the same
	varies        bool            // some node does not
	assumed       *cfg.Site       // the object that the failing operation is on, if its size is only assumed
	pointsNowhere bool            // the operation is on a pointer that was found in an argument
}

// follow repeats the counterexample of f. It returns nil if that takes too long.
func follow(ctx context.Context, p *cfg.Program, f *Finding) *failingCall {
	call, mixed, machine := &failingCall{outside: map[int]num.Int{}}, map[int]bool{}, frontend.NewMachine(p)
	drewPointer, callFailed := false, false
	observe := func(taken *cfg.Edge, m *frontend.Machine) bool {
		switch {
		case taken == nil:
		case taken.Kind == cfg.Memory:
			drewPointer = drewPointer || m.Operation().Drew && taken.Mem.Cell.Kind == cfg.Address
		case taken.Kind == cfg.Havoc && !taken.Argument:
			value, at := m.Value(taken.Var), taken.From.ID
			if before, seen := call.outside[at]; seen && !before.Eq(value) {
				mixed[at] = true
			}
			call.outside[at], callFailed = value, callFailed || taken.Fails && !value.IsZero()
		}
		return true
	}
	out := machine.Run(ctx, frontend.RunOptions{Choices: f.Counterexample.Choices(), Until: f.Check, Observe: observe, MaxSteps: callersSteps})
	if out.End != frontend.Stopped {
		return nil
	}
	for at := range mixed {
		delete(call.outside, at)
	}
	if call.varies = len(mixed) > 0; f.Check.Kind == cfg.ValidAccess || f.Check.Kind == cfg.ValidFree {
		at := machine.Pointer(f.Check.Subject.At)
		call.pointsNowhere = at.Object == 0 && drewPointer && !callFailed
		if at.Object > 0 && at.Object <= len(p.Objects) && p.Objects[at.Object-1].Storage == cfg.Foreign {
			call.assumed = p.Objects[at.Object-1]
		}
	}
	return call
}

// pin makes the environment of g do what it does in the failing call.
func (c *failingCall) pin(g *cfg.Program) {
	for at, value := range c.outside {
		e := g.Nodes[at].Out[0]
		e.Kind, e.Expr, e.Input, e.Fails = cfg.Assign, term.Const(value), nil, false
	}
}

// askWhetherPassed turns the checks of g into those that fail where a run ends which has reached failed and never found it false.
func askWhetherPassed(g *cfg.Program, failed *cfg.Check) {
	const passed, lost = 1, 2
	state := g.NewVar(nil, "the check.state", failed.Pos)
	state.Hidden = true
	notPassed := term.Ne(state.Term, term.Num(passed))
	at := g.Nodes[failed.Node.ID]
	own := at.Checks[slices.Index(failed.Node.Checks, failed)]
	next := term.Ite(term.And(own.Cond, term.Ne(state.Term, term.Num(lost))), term.Num(passed), term.Num(lost))
	after := g.NewNode(at.Proc, at.Pos)
	after.Out, after.Guards, at.Out, at.Guards = at.Out, at.Guards, nil, nil
	for _, e := range after.Out {
		e.From = after
	}
	for _, guard := range after.Guards {
		guard.Node = after
	}
	g.AddEdge(&cfg.Edge{From: at, To: after, Kind: cfg.Assign, Var: state, Expr: next, Pos: at.Pos, Text: "skip"})
	own.Cond = term.True
	for _, c := range g.Checks { // a run that ends at another fault has passed this one
		c.Kind, c.Cond, c.Subject = cfg.OfGuard, term.Or(notPassed, c.Cond), nil
	}
	for _, n := range g.Nodes {
		for _, guard := range n.Guards {
			g.AddCheck(&cfg.Check{Kind: cfg.OfGuard, Node: n, Pos: n.Pos, Cond: term.Or(notPassed, term.Implies(guard.When, guard.Cond))})
		}
		if len(n.Out) == 0 && (n != n.Proc.Exit || n.Proc == g.Main) {
			g.AddCheck(&cfg.Check{Kind: cfg.OfGuard, Node: n, Pos: n.Pos, Cond: notPassed})
		}
	}
}
