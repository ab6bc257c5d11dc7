package playground

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bicorn/bridge"
	"bicorn/cmd/internal/playground/native"
	"bicorn/cmd/internal/report"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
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
	Routine   bool            `json:"routine,omitempty"`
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
	job, err := program.Load(ctx)
	v := &verification{}
	if err == nil {
		err = p.check(ctx, job, v)
	}
	if err != nil {
		v.Error = native.Fail(err)
	}
	return v
}

func (p Playground) options(job native.Job) (o bridge.VerifyOptions, err error) {
	if o.Digests = job.List("digests"); job.HasThreads() {
		return o, nil
	}
	o.Analysis, o.Jobs, o.KeepInvariant = job.Config, p.Jobs, true
	o.NoInvariants, o.SmallBlock = job.Values["no-invariants"] == "true", job.Values["encoding"] == "small-block"
	o.Engines = job.List("engine")
	for _, name := range o.Engines {
		if !slices.Contains(bridge.EngineNames(), name) {
			return o, fmt.Errorf("there is no engine %q", name)
		}
	}
	o.Z3, err = smt.Find(p.Z3)
	return o, err
}

func (p Playground) check(ctx context.Context, job native.Job, v *verification) error {
	options, err := p.options(job)
	if err != nil {
		return err
	}
	checking, cancel := context.WithTimeout(ctx, job.TimeLimit())
	defer cancel()
	reports, err := bridge.Verify(checking, job.Programs, options)
	if err != nil {
		return err
	}
	if v.list(ctx, reports); job.HasThreads() { // which have no facts, clauses or certificate
		return nil
	}
	v.addScripts(reports, options.EncodeOptions)
	explaining, stop := context.WithTimeout(ctx, explainTime)
	defer stop()
	v.Points = []bridge.Point{}
	for i, found := range reports {
		if found.Formula != nil && i > 0 { // whose evidence is in the notes of its verdict
			continue
		}
		points, err := bridge.Explain(explaining, found, bridge.ExplainOptions{EveryLine: true, Z3: options.Z3})
		if err != nil && explaining.Err() == nil {
			return err
		}
		v.Points = append(v.Points, slices.DeleteFunc(points, func(p bridge.Point) bool { return i > 0 && p.Checks == nil })...)
	}
	if explaining.Err() != nil {
		v.Diagnostics = append(v.Diagnostics, diagnostic{Severity: "info", Message: "The time for sequents ran out. bicorn explain FILE:LINE shows those of one line."})
	}
	return nil
}

// list adds the verdicts and diagnostics of reports.
func (v *verification) list(ctx context.Context, reports []*bridge.Report) {
	ctx, cancel := context.WithTimeout(ctx, explainTime)
	defer cancel()
	runs := 0
	stepped := func(c report.Check) *run {
		if c.Counterexample == nil {
			return nil
		}
		p := reports[slices.IndexFunc(reports, func(r *bridge.Report) bool {
			p, x := r.Program, c.Counterexample
			return property.Named(p.Property).Name == x.Property && (p.Formula == nil || p.Formula.Text == x.Formula)
		})].Program
		if runs++; runs > maxRuns && !p.Threads {
			return nil
		}
		return runOf(ctx, p, c)
	}
	remark := func(pos source.Pos, severity, message string) {
		v.Diagnostics = append(v.Diagnostics, diagnostic{Pos: pos, Severity: severity, Message: message})
	}
	r := report.NewVerification(reports, func(*cfg.Program) []string { return nil }, false)
	v.Result, v.Checks, v.Diagnostics = r.Result, []finding{}, []diagnostic{}
	for _, c := range r.Checks {
		shown := finding{c.Pos, c.Title(), c.Verdict, c.Engine, c.Certified, c.IsRoutine(c.Verdict), nil, stepped(c)}
		for _, sentence := range append([]string{c.Reason}, c.Evidence()...) {
			if sentence != "" {
				shown.Notes = append(shown.Notes, strings.TrimSpace(sentence))
			}
		}
		if c.Counterexample != nil && shown.Run == nil {
			shown.Notes = append(shown.Notes, "The run is too long to step through, or one of too many. bicorn check prints it.")
		}
		v.Checks = append(v.Checks, shown)
	}
	for _, d := range r.Diagnostics {
		v.Diagnostics = append(v.Diagnostics, diagnostic{d.Pos, d.Severity, d.Message, stepped(d.Check)})
	}
	for _, w := range r.Warnings {
		remark(w.Pos, "warning", w.Message)
	}
	for _, h := range r.Hints {
		if !h.Proved {
			remark(h.Pos, "warning", h.Warning())
		}
	}
	for _, assumption := range r.Assumptions {
		remark(source.Pos{}, "info", "assumed: "+assumption)
	}
	for _, note := range r.Notes {
		remark(source.Pos{}, "info", note)
	}
}
