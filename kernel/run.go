package kernel

import (
	"context"
	"errors"
	"fmt"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxReplay is the length past which a run with segments rests on their check by SMT.
const maxReplay = 10_000_000

// A Run is a run of the program that answers a question.
type Run struct {
	Initial map[string]num.Int `json:"initial"`
	// Inputs is nil if there are more than a million. Segments stands for them then.
	Inputs []num.Int `json:"inputs,omitzero"`
	// Segments is set if the run is too long for the interpreter.
	Segments []encode.Segment `json:"segments,omitempty"`
	// Schedule is set if the program has threads.
	Schedule []cfg.Turn      `json:"schedule,omitempty"`
	Trace    []frontend.Step `json:"trace,omitempty"`
}

// Choices returns what makes the interpreter repeat r.
func (r *Run) Choices() cfg.Choices {
	return cfg.Choices{Initial: r.Initial, Inputs: r.Inputs, Schedule: r.Schedule}
}

func newRun(c cfg.Choices, trace []frontend.Step) *Run {
	return &Run{Initial: c.Initial, Inputs: c.Inputs, Schedule: c.Schedule, Trace: trace}
}

// answeredBy returns the verdict of a run that answers q.
func (q Question) answeredBy(run *Run) Verdict {
	if q.goal() != encode.Fails {
		return Verdict{run: run}
	}
	return Verdict{subject: q.subject(), says: verdict.Violated, run: run}
}

// An Execution is a run that the kernel has seen the interpreter make.
type Execution struct {
	program *cfg.Program
	outcome frontend.Outcome
}

// Outcome returns what the run did.
func (x *Execution) Outcome() frontend.Outcome { return x.outcome }

// Runner returns a function that makes any run of p, on one machine.
func Runner(p *cfg.Program) func(context.Context, frontend.RunOptions) *Execution {
	machine := frontend.NewMachine(p)
	return func(ctx context.Context, o frontend.RunOptions) *Execution {
		return &Execution{p, *machine.Run(ctx, o)}
	}
}

// Verdict returns the run, without a trace, if it met the goal at c.
func (x *Execution) Verdict(c *cfg.Check, goal encode.Goal) Verdict {
	tally := x.outcome.Checks[c.ID]
	met := [...]bool{encode.Fails: tally.Failed > 0, encode.Passes: tally.Reached > tally.Failed, encode.Reached: tally.Reached > 0}
	if !met[goal] || x.program.Checks[c.ID] != c {
		return Verdict{}
	}
	run := newRun(x.outcome.Choices, nil)
	if goal == encode.Fails {
		run.Inputs = run.Inputs[:tally.Inputs]
	}
	return Question{Check: c, Goal: goal}.answeredBy(run)
}

// Replay makes the run of choices until it answers q, for at most limit steps if that is positive.
// The verdict has no Run if it never does.
func Replay(ctx context.Context, p *cfg.Program, q Question, choices cfg.Choices, limit int64) (Verdict, *Execution) {
	o := frontend.RunOptions{Choices: choices, MaxSteps: limit}
	switch {
	case q.Check == nil:
		o.Observe = stopWhere(p, q.Node, term.Not(q.Invariant))
	case q.Goal == encode.Fails:
		o.Until = q.Check
	case q.Goal == encode.Passes:
		o.Observe = stopWhere(p, q.Check.Node, q.Check.Cond)
	default:
		o.Observe = stopWhere(p, q.Check.Node, term.True)
	}
	trace, outcome := frontend.Trace(ctx, p, o)
	if outcome.End != frontend.Stopped {
		return Verdict{}, &Execution{p, *outcome}
	}
	return q.answeredBy(newRun(outcome.Choices, trace)), &Execution{p, *outcome}
}

// stopWhere returns an observer that stops a run at n if cond, which may mention entry copies, holds there.
func stopWhere(p *cfg.Program, n *cfg.Node, cond *term.Term) func(*cfg.Edge, *frontend.Machine) bool {
	vars := term.Vars(cond)
	var activations []term.Env
	if n.Proc == p.Main {
		activations = append(activations, term.Env{})
	}
	return func(taken *cfg.Edge, m *frontend.Machine) bool {
		if taken != nil && taken.Callee == n.Proc && m.Node() != n.Proc.Entry {
			activations = activations[:len(activations)-1]
		} else if taken != nil && taken.Callee == n.Proc {
			entry := term.Env{}
			for _, x := range vars {
				if input := p.VarOf(x).CopyOf; input != nil {
					entry.Set(x, m.Value(input))
				}
			}
			activations = append(activations, entry)
		}
		if m.Node() != n {
			return true
		}
		env := activations[len(activations)-1]
		for _, x := range vars {
			if variable := p.VarOf(x); variable.CopyOf == nil {
				env.Set(x, m.Value(variable))
			}
		}
		return !env.Holds(cond)
	}
}

// ReplayRace makes the run of choices. If that ends at a data race on v, the verdict is VIOLATED and the outcome has the race.
func ReplayRace(ctx context.Context, p *cfg.Program, v *cfg.Var, choices cfg.Choices) (Verdict, *frontend.Outcome) {
	trace, outcome := frontend.Trace(ctx, p, frontend.RunOptions{Choices: choices})
	if outcome.Race != nil {
		if accessed, _ := p.Access(outcome.Race.Edges[0]); accessed == v {
			return Verdict{subject: v, says: verdict.Violated, run: newRun(outcome.Choices, trace)}, outcome
		}
	}
	return Verdict{}, outcome
}

// Refute answers q with the run that a refutation of its queries describes. The interpreter makes that run,
// and then there is an Execution. Only if the run has segments and is too long for that does the check of d suffice.
func (l *Ledger) Refute(ctx context.Context, z3 *smt.Z3, q Question, d *chc.Derivation) (Verdict, *Execution, error) {
	if l.rest != nil {
		return Verdict{}, nil, errPart
	}
	if err := CheckRefutation(ctx, z3, l.encoding.With(l.Queries(q)...), d); err != nil {
		return Verdict{}, nil, err
	}
	if l.encoding.Image.Source != l.encoding.Program {
		return l.follow(ctx, q, d)
	}
	choices, err := l.encoding.Choices(d)
	long := &Run{Initial: choices.Initial, Segments: l.encoding.Segments(d)}
	if err == nil {
		limit := int64(0)
		if long.Segments != nil {
			limit, long.Inputs = maxReplay, choices.Inputs
		}
		v, x := Replay(ctx, l.encoding.Program, q, choices, limit)
		if v.run != nil {
			return v, x, nil
		}
		o := x.outcome
		if err = replayError(o); o.End != frontend.OutOfSteps && o.End != frontend.Interrupted && !errors.Is(o.Err, frontend.ErrStack) {
			return Verdict{}, nil, err
		}
	}
	if long.Segments == nil {
		return Verdict{}, nil, err
	}
	return q.answeredBy(long), nil, nil
}

func replayError(outcome frontend.Outcome) error {
	if outcome.Err != nil {
		return fmt.Errorf("a counterexample could not be replayed: %w", outcome.Err)
	}
	return fmt.Errorf("a counterexample did not replay: its run was %s at %s", outcome.End, outcome.Node.Pos)
}
