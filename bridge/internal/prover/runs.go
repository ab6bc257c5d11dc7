package prover

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	// maxReplay is the length past which a run with segments rests on their check by SMT.
	maxReplay = 10_000_000
	// maxTraced bounds the steps spent on telling runs that are evidence already.
	maxTraced = 20_000_000
	maxSteps  = 200 // of a trace
)

// A Run is a run of the program that answers a question.
type Run struct {
	Initial map[string]num.Int `json:"initial"`
	// Inputs is nil if there are more than a million. Segments stands for them then.
	Inputs []num.Int `json:"inputs,omitzero"`
	// Segments is set if the run is too long for the interpreter.
	Segments []horn.Segment `json:"segments,omitempty"`
	// Schedule is set if the program has threads.
	Schedule []cfg.Turn      `json:"schedule,omitempty"`
	Trace    []frontend.Step `json:"trace,omitempty"`
}

// Choices returns what makes the interpreter repeat r.
func (r *Run) Choices() cfg.Choices {
	return cfg.Choices{Initial: r.Initial, Inputs: r.Inputs, Schedule: r.Schedule}
}

// Sample makes random runs, short ones first, until none of wanted is open. They answer questions about any check.
func (v *Prover) Sample(wanted []*Question, limit time.Duration) {
	if wanted = Open(wanted); len(wanted) == 0 {
		return
	}
	defer v.phase("runs")()
	v.progress("random runs")
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	machine, random, seed := frontend.NewMachine(v.Program), frontend.Random(v.Program), uint64(0)
	for _, round := range []struct{ runs, steps int64 }{{300, 1000}, {12, 20_000}, {2, 1_000_000}} {
		cutShort := false
		for range round.runs {
			outcome := machine.Run(ctx, frontend.RunOptions{Draw: random(seed), MaxSteps: round.steps})
			v.record("run", outcome)
			seed, cutShort = seed+1, cutShort || outcome.End == frontend.OutOfSteps
			if wanted = Open(wanted); len(wanted) == 0 || ctx.Err() != nil {
				return
			}
			if len(outcome.Choices.Initial)+len(outcome.Choices.Inputs) == 0 {
				break
			}
		}
		if !cutShort {
			return
		}
	}
}

// record answers each open question about a check whose goal the run met.
func (v *Prover) record(engine string, outcome *frontend.Outcome) {
	for id, tally := range outcome.Checks {
		for goal, met := range [3]bool{horn.Fails: tally.Failed > 0, horn.Passes: tally.Reached > tally.Failed, horn.Reached: tally.Reached > 0} {
			q := &v.questions[id][goal]
			if !met || q.Run != nil {
				continue
			}
			if q.Never {
				// The encoding and the interpreter disagree, and the interpreter defines the language.
				v.Notes = append(v.Notes, fmt.Sprintf("a run contradicts the proof by %s for the check at %s", q.Engine, q.Check.Pos))
			}
			q.Never, q.Engine, q.Run = false, engine, &Run{Initial: outcome.Choices.Initial, Inputs: outcome.Choices.Inputs}
			if q.Goal == horn.Fails {
				q.Run.Inputs = q.Run.Inputs[:tally.Inputs]
				v.Tell(q)
			}
		}
	}
}

// Tell gives the run that answers q its trace, and drops the inputs that it takes later, unless too much has been told.
func (v *Prover) Tell(q *Question) {
	if q.Run.Trace != nil || q.Run.Segments != nil || v.traced > maxTraced {
		return
	}
	if run, outcome := v.replay(q, q.Run.Choices(), 0); run != nil {
		q.Run, v.traced = run, v.traced+outcome.Steps
	}
}

// replay makes the run of choices, and returns it if it meets the goal of q.
func (v *Prover) replay(q *Question, choices cfg.Choices, limit int64) (*Run, *frontend.Outcome) {
	o := frontend.RunOptions{Choices: choices, MaxSteps: limit}
	switch {
	case q.Check == nil:
		o.Observe = v.stopWhere(q.Node, term.Not(q.Invariant))
	case q.Goal == horn.Fails:
		o.Until = q.Check
	case q.Goal == horn.Passes:
		o.Observe = v.stopWhere(q.Node, q.Check.Cond)
	default:
		o.Observe = v.stopWhere(q.Node, term.True)
	}
	trace, outcome := frontend.Trace(v.evidence, v.Program, o)
	if outcome.End != frontend.Stopped {
		return nil, outcome
	}
	return &Run{Initial: outcome.Choices.Initial, Inputs: outcome.Choices.Inputs, Trace: frontend.Shorten(trace, maxSteps)}, outcome
}

// stopWhere returns an observer that stops a run at n if cond, which may mention entry copies, holds there.
func (v *Prover) stopWhere(n *cfg.Node, cond *term.Term) func(*cfg.Edge, *frontend.Machine) bool {
	vars := term.Vars(cond)
	var activations []term.Env
	if n.Proc == v.Program.Main {
		activations = append(activations, term.Env{})
	}
	return func(taken *cfg.Edge, m *frontend.Machine) bool {
		if taken != nil && taken.Callee == n.Proc && m.Node() != n.Proc.Entry {
			activations = activations[:len(activations)-1]
		} else if taken != nil && taken.Callee == n.Proc {
			entry := term.Env{}
			for _, x := range vars {
				if input := v.Program.VarOf(x).CopyOf; input != nil {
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
			if variable := v.Program.VarOf(x); variable.CopyOf == nil {
				env.Set(x, m.Value(variable))
			}
		}
		return !env.Holds(cond)
	}
}

// witness answers q with the run of a checked refutation of its queries.
func (v *Prover) witness(q *Question, engine string, refutation *chc.Derivation) error {
	defer v.phase("replay")()
	choices, err := v.Encoding.Choices(refutation)
	segments := v.Encoding.Segments(refutation)
	long := &Run{Initial: choices.Initial, Segments: segments}
	if err == nil {
		limit := int64(0)
		if segments != nil {
			limit, long.Inputs = maxReplay, choices.Inputs
		}
		run, outcome := v.replay(q, choices, limit)
		if run != nil {
			q.Run, q.Engine = run, engine
			v.record(engine, outcome)
			return nil
		}
		if err = replayError(outcome); outcome.End != frontend.OutOfSteps && outcome.End != frontend.Interrupted && !errors.Is(err, frontend.ErrStack) {
			return err
		}
	}
	if segments == nil {
		return err
	}
	q.Run, q.Engine = long, engine
	return nil
}

func replayError(outcome *frontend.Outcome) error {
	if outcome.Err != nil {
		return fmt.Errorf("a counterexample could not be replayed: %w", outcome.Err)
	}
	return fmt.Errorf("a counterexample did not replay: its run was %s at %s", outcome.End, outcome.Node.Pos)
}
