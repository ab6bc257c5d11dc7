package prover

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/num"
)

const (
	// maxTraced bounds the steps spent on telling runs that are evidence already.
	maxTraced = 20_000_000
	maxLines  = 200 // of a trace
	// spuriousShare is the part of the time for a run that is likely to show nothing.
	spuriousShare = 40
)

// sampleRounds has many short runs and few long ones. A round follows only if the last one cut some run short.
// In the last uniform runs of a round, each value of a type is as likely as any other, so that sums and products wrap.
var sampleRounds = []struct{ runs, uniform, steps int64 }{{runs: 360, uniform: 60, steps: 1000}, {runs: 12, steps: 20_000}, {runs: 2, steps: 1_000_000}}

// uniformly returns values from all of each range, and those of draw where there is none.
func uniformly(seed uint64, draw func(*cfg.Var) num.Int) func(*cfg.Var) num.Int {
	rng := rand.New(rand.NewPCG(seed, 2))
	return func(v *cfg.Var) num.Int {
		if v.Range == nil {
			return draw(v)
		}
		return v.Range.Lo.Add(num.OfBig(new(big.Int).SetUint64(rng.Uint64())).Mod(v.Range.Hi.Sub(v.Range.Lo).Add(num.Of(1))))
	}
}

// A Run is a run of the program that answers a question.
type Run = kernel.Run

// Shorten leaves out the middle of a long trace.
func Shorten(r *Run) { r.Trace = frontend.Shorten(r.Trace, maxLines) }

// Sample makes random runs, short ones first, until none of wanted is open. They answer questions about any check.
func (v *Prover) Sample(wanted []*Question, limit time.Duration) {
	if wanted = Open(wanted); len(wanted) == 0 {
		return
	}
	defer v.phase("runs")()
	v.progress("random runs")
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	run, random, seed := kernel.Runner(v.Program), frontend.Random(v.Program), uint64(0)
	for _, round := range sampleRounds {
		cutShort := false
		for i := range round.runs {
			draw, isUniform := random(seed), i >= round.runs-round.uniform
			if isUniform {
				draw = uniformly(uint64(i), draw)
			} else {
				seed++
			}
			x := run(ctx, frontend.RunOptions{Draw: draw, MaxSteps: round.steps})
			v.record("run", x)
			outcome := x.Outcome()
			cutShort = cutShort || !isUniform && outcome.End == frontend.OutOfSteps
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
func (v *Prover) record(engine string, x *kernel.Execution) {
	for id, tally := range x.Outcome().Checks {
		for goal := range v.questions[id] {
			q := &v.questions[id][goal]
			if tally.Reached == 0 || q.Run != nil {
				continue
			}
			before := *q
			if !q.answer(engine, x.Verdict(q.Check, q.Goal)) {
				continue
			}
			if before.Never {
				// The encoding and the interpreter disagree, and the interpreter defines the language.
				v.Notes = append(v.Notes, fmt.Sprintf("a run contradicts the proof by %s for the check at %s", before.Engine, q.Check.Pos))
			}
			if q.Goal == horn.Fails {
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
	if told, x := kernel.Replay(v.evidence, v.Program, q.Question, q.Run.Choices(), 0); q.answer(q.Engine, told) {
		v.traced += x.Outcome().Steps
	}
}

// witness answers q with the run of a refutation of its queries.
func (v *Prover) witness(q *Question, engine string, refutation *chc.Derivation) error {
	defer v.phase("replay")()
	ctx := v.evidence
	if v.Encoding.Image.Summarises { // most refutations are then spurious, and their runs may be long
		limited, cancel := context.WithTimeout(ctx, max(v.Left()/spuriousShare, grace))
		defer cancel()
		ctx = limited
	}
	found, x, err := v.Refute(ctx, v.options.Z3, q.Question, refutation)
	if q.answer(engine, found); x != nil {
		v.record(engine, x)
	}
	return err
}
