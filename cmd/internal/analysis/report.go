// Package analysis presents a native analysis: as tables in Voblint's layout, as JSON, and as a trace of the solver's steps.
// It needs no Z3, so it also runs in the browser. What rests on a solver is in package report.
package analysis

import (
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
	Warnings    []Warning      `json:"warnings,omitempty"`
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
	Reason    string          `json:"reason,omitempty"` // why it is DEAD, if that is by an assumption
	Question
}

// A Diagnostic is a divisor that may be zero, or an operation that is undefined whenever it is reached.
type Diagnostic struct {
	source.Pos
	Point     string `json:"point"`
	Severity  string `json:"severity"`  // warning or error
	Operation string `json:"operation"` // division, remainder or another kind of guard
	Message   string `json:"message"`
	Question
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

// Cover returns one report on the results for the graphs of a file.
func Cover(results []*absint.Result, withInvariants bool) *Report {
	var graphs []*cfg.Program
	out := New(results[0])
	for i, r := range results {
		if graphs = append(graphs, r.Program); i > 0 {
			out.add(New(r))
		}
		if withInvariants {
			out.Invariants = Union(out.Invariants, invariants(r))
		}
	}
	out.Warnings, out.Assumptions = Warnings(graphs...), Assumptions(graphs...)
	return out
}

// New returns the report of r, without invariants.
func New(r *absint.Result) *Report {
	p, engine := r.Program, strings.Join(r.Config.Analyses, ",")
	out := &Report{
		Version: 1, File: p.File.Name, Analysis: r.Config.Analyses, Result: verdict.Safe,
		Checks: []Check{}, Diagnostics: []Diagnostic{}, Assumptions: p.Assumptions, Warnings: Warnings(p),
	}
	if property.Named(p.Property).Subject != property.Checks {
		out.Result = verdict.Undecided
	}
	for _, c := range p.Checks {
		v := r.Verdict(c)
		if !c.Kind.IsDivisor() {
			out.Result = out.Result.With(v)
			out.Checks = append(out.Checks, Check{c.Pos, c.Node.String(), Condition(p, c), v, engine, false, r.StateOf(c), "", QuestionOf(p, c)})
		} else if d, found := Diagnose(c, v); found {
			d.Question = QuestionOf(p, c)
			out.Diagnostics = append(out.Diagnostics, d)
		}
	}
	out.addGuards(r)
	return out
}

// addGuards tells of the guards that no run gets past: as diagnostics if they exclude undefined behaviour, and at the checks that they make DEAD.
func (out *Report) addGuards(r *absint.Result) {
	p, rows := r.Program, map[*cfg.Check]*Check{}
	for i, c := range p.Obligations() {
		rows[c] = &out.Checks[i]
	}
	for _, g := range p.Guards {
		if broken, kept := g.Checks(); r.Decide(kept) != verdict.Proved || r.Decide(broken).Holds() {
			continue
		}
		for _, c := range g.Behind() {
			if row := rows[c]; row != nil && row.Verdict == verdict.Dead && row.Reason == "" {
				row.Reason = "unreachable by the assumption at " + g.Pos.String() + " that " + g.Assumption()
			}
		}
		if g.Kind == cfg.Assumed {
			continue
		}
		if !property.Named(p.Property).Excuses(g) {
			out.Result = out.Result.With(verdict.Unknown)
		}
		d := Diagnostic{Pos: g.Pos, Question: QuestionIn(p, string(g.Kind), g.Pos), Point: g.Node.String(), Operation: string(g.Kind)}
		d.Severity, d.Message = Undefined(p, g)
		out.Diagnostics = Merge(out.Diagnostics, []Diagnostic{d}, Diagnostic.subject, func(divisor, _ Diagnostic) Diagnostic { return divisor })
	}
}

func (d Diagnostic) subject() Subject { return Subject{Pos: d.Pos, Kind: d.Kind} }

// add makes out cover another on the same file, under another property or from another entry.
func (out *Report) add(other *Report) {
	out.Result = out.Result.And(other.Result)
	out.Checks = Merge(out.Checks, other.Checks, func(c Check) Subject { return Subject{c.Pos, c.Kind, c.Condition, c.Origin} }, func(a, b Check) Check {
		if b.Verdict.Gravity() > a.Verdict.Gravity() {
			a, b = b, a
		}
		a.Verdict = a.Verdict.Join(b.Verdict)
		return a
	})
	out.Diagnostics = Merge(out.Diagnostics, other.Diagnostics, Diagnostic.subject, func(a, b Diagnostic) Diagnostic {
		if b.Severity == "error" {
			return b
		}
		return a
	})
}

// Condition returns what a check that is not of a divisor asks for.
func Condition(p *cfg.Program, c *cfg.Check) string {
	if p.Property == property.NoOverflow && c.Kind == cfg.Overflow {
		return "no overflow in " + c.Text
	}
	return QuestionOf(p, c).Phrase(verdict.Proved, c.Text)
}

// Diagnose returns the diagnostic for a divisor check with the verdict v, if there is one.
func Diagnose(c *cfg.Check, v verdict.Verdict) (Diagnostic, bool) {
	d := Diagnostic{Pos: c.Pos, Point: c.Node.String(), Severity: "warning", Operation: "division"}
	if c.Kind == cfg.RemainderDivisor {
		d.Operation = "remainder"
	}
	switch v {
	case verdict.Refuted:
		d.Severity, d.Message = "error", d.Operation+" by zero whenever this operation is evaluated: "+c.Text
	case verdict.Violated:
		d.Message = d.Operation + " by zero in some runs: " + c.Text
	default:
		d.Message = "possible " + d.Operation + " by zero: " + c.Text
	}
	return d, !v.Holds()
}

// invariants returns the state at each loop head, at the start of each block and at the end of each procedure.
func invariants(r *absint.Result) (all []Invariant) {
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
