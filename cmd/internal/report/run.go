package report

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bicorn/cmd/internal/replay"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// A Run is what "bicorn run" prints.
type Run struct {
	Version    int    `json:"version"`
	File       string `json:"file"`
	End        string `json:"end"`
	source.Pos        // where the run ended
	Steps      int64  `json:"steps"`
	cfg.Choices
	Checks   []Tally          `json:"checks"`
	Divisors []Tally          `json:"divisors"`
	Trace    []frontend.Step  `json:"trace,omitempty"`
	Race     *[2]RacingAccess `json:"race,omitempty"`
	// Breach is set if the run ends at undefined behaviour or a false assumption.
	Breach *Breach `json:"breach,omitempty"`
	// Output is the start of what the program printed, unless the run was given a writer for that.
	Output string `json:"output,omitempty"`
	// Err is set if the run passed a limit, met what is not supported, or a value was out of its range.
	Err error `json:"-"`

	file *source.File
}

// A Breach is a guard that a run finds false.
type Breach struct {
	source.Pos
	Kind    cfg.GuardKind `json:"kind"`
	Message string        `json:"message"`
}

// A Tally counts how often the run reached a check, and how often it found it false.
type Tally struct {
	source.Pos
	Condition string `json:"condition"`
	Reached   int64  `json:"reached"`
	Failed    int64  `json:"failed"`
	// Cause says why a check about memory was false the first time.
	Cause string `json:"cause,omitempty"`
}

// NewRun runs p.
func NewRun(ctx context.Context, p *cfg.Program, o frontend.RunOptions, traced bool) *Run {
	r := &Run{Version: 1, File: p.File.Name, Checks: []Tally{}, Divisors: []Tally{}, file: p.File}
	var outcome *frontend.Outcome
	var output excerpt
	if o.Output == nil {
		o.Output, o.Errors = &output, &output
	}
	if traced {
		r.Trace, outcome = frontend.Trace(ctx, p, o)
	} else {
		outcome = frontend.Run(ctx, p, o)
	}
	r.End, r.Pos, r.Steps, r.Choices, r.Err = string(outcome.End), outcome.Node.Pos, outcome.Steps, outcome.Choices, outcome.Err
	r.Output = string(output)
	if g := outcome.Broken; g != nil {
		r.Breach = &Breach{g.Pos, g.Kind, explained(g.Breach(), outcome.Cause)}
	}
	if race := outcome.Race; race != nil {
		r.Race = new(racingAccesses(p, race.Threads, race.Edges))
	}
	for _, c := range p.Checks {
		if c.Kind == cfg.Unsupported {
			if outcome.Checks[c.ID].Failed > 0 {
				r.Pos, r.Err = c.Pos, errors.New(c.Text)
			}
			continue
		}
		list := &r.Checks
		if c.Kind.IsDivisor() {
			list = &r.Divisors
		}
		tally := outcome.Checks[c.ID]
		*list = append(*list, Tally{c.Pos, c.Text, tally.Reached, tally.Failed, tally.Cause})
	}
	return r
}

// An excerpt keeps the first megabyte that is written to it.
type excerpt []byte

func (e *excerpt) Write(text []byte) (int, error) {
	const most = 1 << 20
	*e = append(*e, text[:min(len(text), most-len(*e))]...)
	return len(text), nil
}

func explained(what, cause string) string {
	if cause == "" {
		return what
	}
	return what + ": " + cause
}

// Print writes the report for people.
func (r *Run) Print(out terminal.Printer) {
	out.Trace("", r.Trace)
	failed := r.printFailures(out, r.Checks, paint(out, verdict.Violated))
	r.printFailures(out, r.Divisors, out.Paint(terminal.Open, "zero divisor"))
	if b := r.Breach; b != nil {
		label := "undefined"
		if b.Kind == cfg.Assumed {
			label = "assumption"
		}
		headline(out, r.File, b.Pos, out.Paint(terminal.Open, label), terminal.Plain(b.Message))
	}
	if r.Race != nil {
		a, b := r.Race[0], r.Race[1]
		headline(out, r.File, a.Pos, paint(out, verdict.Violated), fmt.Sprintf("data race on %s: %s, and %s", a.Variable, a, b))
		out.Quote(r.file, a.Pos)
		out.Quote(r.file, b.Pos)
	}
	if len(r.Initial) > 0 {
		out.Printf("initial: %s\n", replay.FormatInitial(r.Initial))
	}
	if len(r.Inputs) > 0 {
		out.Printf("inputs: %s\n", terminal.Plain(replay.FormatInputs(r.Inputs)))
	}
	if len(r.Schedule) > 0 {
		out.Printf("schedule: %s\n", terminal.Plain(replay.FormatSchedule(r.Schedule)))
	}
	reached := slices.DeleteFunc(slices.Clone(r.Checks), func(t Tally) bool { return t.Reached == 0 })
	out.Printf("%s: %s at %s after %s; %d of %s reached, %d false\n",
		r.File, r.End, r.Pos, terminal.Count(r.Steps, "step"), len(reached), terminal.Count(len(r.Checks), "check"), failed)
}

func (r *Run) printFailures(out terminal.Printer, tallies []Tally, label string) (count int) {
	for _, t := range tallies {
		if t.Failed > 0 {
			count++
			out.Printf("%s: %s: %s (%d of %s)\n", t.From(r.File), label, explained(terminal.Plain(t.Condition), terminal.Plain(t.Cause)), t.Failed, terminal.Count(t.Reached, "visit"))
			out.Quote(r.file, t.Pos)
		}
	}
	return count
}
