package report

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"bicorn/bridge"
	"bicorn/cmd/internal/replay"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
)

const (
	maxCommand = 4000                   // bytes of values that a command spells out
	maxSteps   = 20                     // of a trace in text
	replayTime = 300 * time.Millisecond // far below the time limit of the command
	indent     = "      "
)

// A Counterexample is a run with the means to replay it.
type Counterexample struct {
	*bridge.Run
	// Until names the check that the run finds false, for the flag of that name.
	Until string `json:"until,omitempty"`
	// Steps is the length of the run if it is the stem of an endless one, or breaks a temporal formula.
	Steps int64 `json:"steps,omitempty"`
	// Command replays the run, unless its values are too many for one, or it would not finish.
	Command string `json:"command,omitempty"`

	// Property, Entry and Formula say how the program was read.
	Property string `json:"property,omitempty"`
	Entry    string `json:"entry,omitempty"`
	Formula  string `json:"formula,omitempty"`

	prefix  []string
	endless bool // the interpreter does not get to its end in a reasonable time
}

// newCounterexample adds to the words of command, which start one that runs the program, those that replay run.
func newCounterexample(p *cfg.Program, run *bridge.Run, command []string, until string) *Counterexample {
	c := &Counterexample{Run: run, Until: until, Property: property.Named(p.Property).Name, Entry: p.Entry, prefix: command}
	c.endless = run.Inputs == nil || run.Segments != nil && !c.ends(p)
	words := slices.Clone(command)
	initial, inputs, schedule := replay.FormatInitial(run.Initial), replay.FormatInputs(run.Inputs), replay.FormatSchedule(run.Schedule)
	for _, flag := range [][2]string{{"--initial", initial}, {"--inputs", inputs}, {"--schedule", schedule}, {"--until", until}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	if !c.endless && len(initial)+len(inputs)+len(schedule) < maxCommand {
		c.Command = shellquote.Join(words...)
	}
	return c
}

// Options returns those with which the interpreter repeats c, a run of p.
func (c *Counterexample) Options(p *cfg.Program) frontend.RunOptions {
	o := frontend.RunOptions{Choices: c.Choices(), MaxSteps: c.Steps, Leap: true}
	if i := slices.IndexFunc(p.Checks, func(check *cfg.Check) bool { return p.Place(check) == c.Until }); i >= 0 {
		o.Until = p.Checks[i]
	}
	return o
}

// ends reports whether the interpreter, which leaps over counting loops, soon comes to the end of a long run.
func (c *Counterexample) ends(p *cfg.Program) bool {
	ctx, cancel := context.WithTimeout(context.Background(), replayTime)
	defer cancel()
	end := frontend.Run(ctx, p, c.Options(p)).End
	return end != frontend.Interrupted && end != frontend.Failed
}

// Print writes the values of the run, its trace and how to replay it.
func (c *Counterexample) Print(out terminal.Printer) {
	if len(c.Initial) > 0 {
		out.Printf("%sinitial: %s\n", indent, terminal.Plain(replay.FormatInitial(c.Initial)))
	}
	if len(c.Inputs) > 0 {
		out.Printf("%sinputs: %s\n", indent, terminal.Plain(replay.FormatInputs(c.Inputs)))
	}
	out.Trace(indent+"  ", frontend.Shorten(c.Trace, maxSteps))
	if c.Segments != nil {
		c.printSegments(out)
	}
	switch {
	case c.Command != "":
		out.Printf("%sreplay: %s\n", indent, c.Command)
	case !c.endless:
		words := append(slices.Clone(c.prefix), "--replay", "report.json")
		if c.Until != "" {
			words = append(words, "--until", c.Until)
		}
		out.Printf("%sreplay: save the output of --json as report.json, then %s\n", indent, shellquote.Join(words...))
	}
}

func (c *Counterexample) printSegments(out terminal.Printer) {
	out.Printf("%sthe run is too long for the interpreter, so each of its rounds was checked by SMT:\n", indent)
	for _, s := range c.Segments[:min(len(c.Segments), maxSteps)] {
		var state []string
		for _, name := range slices.Sorted(maps.Keys(s.State)) {
			state = append(state, name+" = "+s.State[name])
		}
		out.Printf("%s  %s  repeat %s times; after %s: %s\n", indent, s.Pos, s.Repeat, s.Index, terminal.Plain(strings.Join(state, ", ")))
		if s.Inputs != nil {
			out.Printf("%s    inputs: %s\n", indent, terminal.Plain(strings.Join(s.Inputs, ", ")))
		}
	}
}
