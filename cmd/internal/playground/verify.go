package playground

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bicorn/bridge"
	"bicorn/cmd/internal/findings"
	"bicorn/cmd/internal/playground/native"
	"bicorn/cmd/internal/report"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
	"bicorn/logic/smt"
)

const (
	// explainTime is how long the sequents, and then the runs, may take after the check.
	explainTime = 10 * time.Second
	maxRuns     = 20
)

// A verification is what the page shows of the full check.
type verification struct {
	Error       *native.Failure `json:"error,omitempty"`
	Result      verdict.Result  `json:"result,omitempty"`
	Checks      []finding       `json:"checks,omitzero"`
	Diagnostics []diagnostic    `json:"diagnostics,omitzero"`
	Points      []bridge.Point  `json:"points,omitzero"`
	Clauses     string          `json:"clauses,omitempty"`
	Certificate string          `json:"certificate,omitempty"`
}

type finding struct {
	source.Pos
	Condition string          `json:"condition"`
	Verdict   verdict.Verdict `json:"verdict"`
	Engine    string          `json:"engine,omitempty"`
	Certified bool            `json:"certified"`
	Notes     []string        `json:"notes,omitempty"`
	Run       *run            `json:"run,omitempty"`
}

type diagnostic struct {
	source.Pos
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Run      *run   `json:"run,omitempty"` // in which a divisor is zero
}

// analyze is native.Analyze with the names of the engines, which are not linked into WebAssembly.
func analyze(ctx context.Context, r native.Request) *native.Analysis {
	a := native.Analyze(ctx, r)
	a.Settings[slices.IndexFunc(a.Settings, func(s native.Setting) bool { return s.Name == "engine" })].Choices = bridge.EngineNames()
	return a
}

func (p Playground) verify(ctx context.Context, program native.Program) *verification {
	job, err := program.Load()
	v := &verification{}
	if err == nil {
		err = p.check(ctx, job, v)
	}
	if err != nil {
		v.Error = native.Fail(err)
	}
	return v
}

func (p Playground) options(job native.Job) (o bridge.CheckOptions, err error) {
	o.Analysis, o.Jobs, o.KeepInvariant = job.Config, p.Jobs, true
	o.NoInvariants, o.SmallBlock = job.Values["no-invariants"] == "true", job.Values["encoding"] == "small-block"
	if engines := job.Values["engine"]; engines != "" {
		o.Engines = strings.Split(engines, ",")
	}
	for _, name := range o.Engines {
		if !slices.Contains(bridge.EngineNames(), name) {
			return o, fmt.Errorf("there is no engine %q", name)
		}
	}
	o.Z3, err = smt.Find(p.Z3)
	return o, err
}

func (p Playground) check(ctx context.Context, job native.Job, v *verification) error {
	if job.Program.Threads {
		return v.checkThreads(ctx, job)
	}
	options, err := p.options(job)
	if err != nil {
		return err
	}
	checking, cancel := context.WithTimeout(ctx, job.TimeLimit())
	defer cancel()
	found, err := bridge.Check(checking, job.Program, options)
	if err != nil {
		return err
	}
	v.Result = found.Result
	v.list(ctx, found)
	v.addScripts(found, options.EncodeOptions)
	explaining, stop := context.WithTimeout(ctx, explainTime)
	defer stop()
	v.Points, err = bridge.Explain(explaining, found, bridge.ExplainOptions{EveryLine: true, Z3: options.Z3})
	if explaining.Err() != nil {
		v.Diagnostics = append(v.Diagnostics, diagnostic{Severity: "info", Message: "The time for sequents ran out. bicorn explain FILE:LINE shows those of one line."})
	}
	return err
}

// list adds the verdicts and diagnostics of found.
func (v *verification) list(ctx context.Context, found *bridge.Report) {
	ctx, cancel := context.WithTimeout(ctx, explainTime)
	defer cancel()
	laidOut, runs, zeroDivisors := findings.New(found, nil), 0, map[source.Pos]*run{}
	v.Checks, v.Diagnostics = []finding{}, []diagnostic{}
	for _, f := range found.Findings {
		var steps *run
		if c := f.Counterexample; c != nil && c.Inputs != nil && runs < maxRuns {
			steps, runs = replay(ctx, found.Program, f.Check, c.Choices()), runs+1
		}
		if !f.Check.Kind.IsDivisor() {
			v.Checks = append(v.Checks, newFinding(f, steps))
		} else if steps != nil {
			zeroDivisors[f.Check.Pos] = steps
		}
	}
	for _, d := range laidOut.Diagnostics {
		v.Diagnostics = append(v.Diagnostics, diagnostic{d.Pos, d.Severity, d.Message, cmp.Or(zeroDivisors[d.Pos], interleaving(d.Counterexample))})
	}
	for _, w := range laidOut.Warnings {
		v.Diagnostics = append(v.Diagnostics, diagnostic{Pos: w.Pos, Severity: "warning", Message: w.Message})
	}
	v.listCycles(ctx, found, laidOut)
	for _, h := range laidOut.Hints {
		if !h.Proved {
			v.Diagnostics = append(v.Diagnostics, diagnostic{Pos: h.Pos, Severity: "warning", Message: h.Warning()})
		}
	}
	for _, assumption := range found.Program.Assumptions {
		v.Diagnostics = append(v.Diagnostics, diagnostic{Severity: "info", Message: "assumed: " + assumption})
	}
}

func newFinding(f bridge.Finding, steps *run) finding {
	shown := finding{f.Check.Pos, report.Condition(f.Check), f.Verdict, f.Engine, f.Verdict != verdict.Unknown, nil, steps}
	if f.Reason != "" {
		shown.Notes = append(shown.Notes, f.Reason)
	}
	if f.Counterexample != nil && steps == nil {
		shown.Notes = append(shown.Notes, "The run is too long to step through, or one of too many. bicorn check prints it.")
	}
	return shown
}
