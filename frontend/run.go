package frontend

import (
	"context"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/interp"
	"bicorn/logic/num"
)

type (
	// Choices is all that determines a run: initial values by name, and inputs in order.
	Choices = cfg.Choices
	// RunOptions says which run to make and when to stop it.
	RunOptions = interp.Options
	// An Outcome is what a run did.
	Outcome = interp.Outcome
	// A Machine runs one program any number of times, and shows its state to an observer.
	Machine = interp.Machine
	// A World is a state of a program with threads, in which any thread can make the next step.
	World = interp.World
)

// The reasons for which a run ends.
const (
	Finished    = interp.Finished    // at the exit of main
	Halted      = interp.Halted      // at an abort or a false assumption
	Stopped     = interp.Stopped     // by RunOptions.Until or Observe
	OutOfInputs = interp.OutOfInputs // it needs an input, and there is no RunOptions.Draw
	OutOfSteps  = interp.OutOfSteps  // by RunOptions.MaxSteps
	Interrupted = interp.Interrupted // by the context
	Failed      = interp.Failed      // see Outcome.Err
	Raced       = interp.Raced       // two threads are about to make conflicting accesses: see Outcome.Race
	OutOfTurns  = interp.OutOfTurns  // at the end of the schedule
)

// NewMachine returns a machine for p, which compiles each point once for all its runs.
func NewMachine(p *cfg.Program) *Machine { return interp.New(p) }

// NewWorld returns the state in which a program with threads starts.
func NewWorld(p *cfg.Program) *World { return interp.NewWorld(p) }

// Run makes one concrete run of p.
func Run(ctx context.Context, p *cfg.Program, o RunOptions) *Outcome {
	return NewMachine(p).Run(ctx, o)
}

// Random returns, for each seed, a RunOptions.Draw that makes up the kinds of value that tend to expose bugs in p.
func Random(p *cfg.Program) func(seed uint64) func(*cfg.Var) num.Int {
	return interp.NewSampler(p).Draw
}

// ErrStack is the Outcome.Err of a run with more calls in progress than the interpreter can hold.
var ErrStack = interp.ErrStack
