// Package report presents a native analysis as tables, in Voblint's layout, and as JSON.
package report

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/absint"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// A Report is what "analyze --json" prints.
type Report struct {
	Version     int            `json:"version"`
	File        string         `json:"file"`
	Analysis    []string       `json:"analysis"`
	Result      verdict.Result `json:"result"`
	Checks      []Check        `json:"checks"`
	Diagnostics []Diagnostic   `json:"diagnostics"`
	Invariants  []Invariant    `json:"invariants,omitempty"`
	Assumptions []string       `json:"assumptions,omitempty"`
}

// A Check is the verdict on one check. It is never certified: only "bicorn check" runs a solver.
type Check struct {
	source.Pos
	Point     string          `json:"point"`
	Condition string          `json:"condition"`
	Verdict   verdict.Verdict `json:"verdict"`
	Engine    string          `json:"engine"`
	Certified bool            `json:"certified"`
	State     string          `json:"state"`
}

// A Diagnostic is a divisor that may be zero.
type Diagnostic struct {
	source.Pos
	Point     string `json:"point"`
	Severity  string `json:"severity"`  // warning or error
	Operation string `json:"operation"` // division or remainder
	Message   string `json:"message"`
}

// An Invariant is the state at one point.
type Invariant struct {
	source.Pos
	Point     string `json:"point"`
	Procedure string `json:"procedure"`
	Kind      string `json:"kind"` // loop, block or end
	Reachable bool   `json:"reachable"`
	State     string `json:"state"`
	Formula   string `json:"formula"` // in the syntax of C, over unbounded integers
}

// New returns the report of r, without invariants.
func New(r *absint.Result) *Report {
	p, engine := r.Program, strings.Join(r.Config.Analyses, ",")
	report := &Report{
		Version: 1, File: p.File.Name, Analysis: r.Config.Analyses, Result: verdict.Safe,
		Checks: []Check{}, Diagnostics: []Diagnostic{}, Assumptions: p.Assumptions,
	}
	if property.Named(p.Property).Subject != property.Checks {
		report.Result = verdict.Undecided
	}
	for _, c := range p.Checks {
		v := r.Verdict(c)
		if !c.Kind.IsDivisor() {
			report.Result = report.Result.With(v)
			report.Checks = append(report.Checks, Check{c.Pos, c.Node.String(), Condition(c), v, engine, false, r.StateOf(c)})
		} else if d, found := Diagnose(c, v); found {
			report.Diagnostics = append(report.Diagnostics, d)
		}
	}
	return report
}

// Condition returns what a check that is not of a divisor asks for.
func Condition(c *cfg.Check) string {
	if c.Kind == cfg.Overflow {
		return "no overflow in " + c.Text
	}
	return c.Text
}

// Diagnose returns the diagnostic for a divisor check with the verdict v, if there is one.
func Diagnose(c *cfg.Check, v verdict.Verdict) (Diagnostic, bool) {
	d := Diagnostic{Pos: c.Pos, Point: c.Node.String(), Severity: "warning", Operation: "division"}
	if c.Kind == cfg.RemainderDivisor {
		d.Operation = "remainder"
	}
	d.Message = fmt.Sprintf("possible %s by zero: %s", d.Operation, c.Text)
	if v == verdict.Refuted {
		d.Severity, d.Message = "error", fmt.Sprintf("%s by zero whenever this operation is evaluated: %s", d.Operation, c.Text)
	}
	return d, !v.Holds()
}

// Invariants returns the state at each loop head, at the start of each block and at the end of each procedure.
func Invariants(r *absint.Result) (all []Invariant) {
	for _, n := range r.Program.Nodes {
		var kind string
		switch {
		case n.Is(cfg.SourceLoop | cfg.LoopHead):
			kind = "loop"
		case n.Is(cfg.BlockStart):
			kind = "block"
		case n == n.Proc.Exit:
			kind = "end"
		default:
			continue
		}
		state := r.State(n)
		all = append(all, Invariant{n.Pos, n.String(), n.Proc.Name, kind, state != "", state, r.Condition(n).String()})
	}
	slices.SortStableFunc(all, func(a, b Invariant) int { return a.Compare(b.Pos) })
	return all
}
