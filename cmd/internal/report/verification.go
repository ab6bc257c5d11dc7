package report

import (
	"slices"

	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// A Verification is what "bicorn check" found in one file.
type Verification struct {
	Version int            `json:"version"`
	File    string         `json:"file"`
	Result  verdict.Result `json:"result"`
	Checks  []Check        `json:"checks"`
	// Diagnostics has the operations that are certainly undefined and the divisors that were not shown safe, and SafeDivisors the others.
	Diagnostics  []Diagnostic          `json:"diagnostics"`
	SafeDivisors []Check               `json:"safe_divisors,omitempty"`
	Warnings     []analysis.Warning    `json:"warnings,omitempty"`
	Unread       []Unread              `json:"unread,omitempty"`
	Hints        []Hint                `json:"hints,omitempty"`
	Invariants   []Invariant           `json:"invariants,omitempty"`
	Answer       *bridge.AnswerFinding `json:"answer,omitempty"`
	Assumptions  []string              `json:"assumptions,omitempty"`
	Digests      []string              `json:"digests,omitzero"`
	Notes        []string              `json:"notes,omitempty"`
	Phases       map[string]float64    `json:"phases"`
	// Properties names those that the result is about.
	Properties []string  `json:"properties"`
	Cache      *CacheUse `json:"cache,omitempty"`
	// ListAll gives a line of the text to each check of an operation that holds, where they are otherwise counted.
	ListAll bool `json:"-"`

	source *source.File
}

// A CacheUse counts the kernel's queries that the solver has refuted in this run, and those that it had before.
type CacheUse struct {
	Solved int `json:"solved"`
	Reused int `json:"reused"`
}

// A Check is the verdict on one check.
type Check struct {
	source.Pos
	Condition      string          `json:"condition"`
	Verdict        verdict.Verdict `json:"verdict"`
	Engine         string          `json:"engine"`
	Certified      bool            `json:"certified"`
	Reason         string          `json:"reason,omitempty"`
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	Termination    *Termination    `json:"termination,omitempty"`
	Temporal       *Temporal       `json:"temporal,omitempty"`
	Variable       *Variable       `json:"variable,omitempty"`
	analysis.Question
	// Callers says of a violation from an entry other than main whether it is a bug or a missing precondition.
	Callers       bridge.Callers `json:"callers,omitempty"`
	CallersReason string         `json:"callers_reason,omitempty"`
	// Calls lead to a finding in a header or another unit, the outermost first.
	Calls []frontend.Frame `json:"calls,omitempty"`
	// Only what does not hold has a fingerprint, and may have a suppression.
	Fingerprint string       `json:"fingerprint,omitempty"`
	Suppression *Suppression `json:"suppression,omitempty"`

	advice string // the end of Reason
}

// advised returns c with advice at the end of its reason.
func (c Check) advised(advice string) Check {
	if c.advice = advice; advice != "" {
		c.Reason += "; " + advice
	}
	return c
}

// A Diagnostic is a divisor that may be zero, or an operation that is undefined whenever it is reached.
type Diagnostic struct {
	Check
	Severity  string `json:"severity"`
	Operation string `json:"operation"`
	Message   string `json:"message"`

	stops bool // no run gets past it
}

// An Unread is a translation unit that could not be read, with the place of the fault.
type Unread struct {
	Unit string `json:"unit"`
	analysis.Warning
}

// A Hint says whether a hint was proved.
type Hint struct {
	source.Pos
	Kind      cfg.HintKind `json:"kind"`
	Condition string       `json:"condition"`
	Proved    bool         `json:"proved"`
	TimedOut  bool         `json:"timed_out,omitempty"`
}

// An Invariant is a checked fact about a loop head or an end of a procedure.
type Invariant struct {
	source.Pos
	At        string `json:"at"`
	Condition string `json:"condition"`
	Engine    string `json:"engine"`
}

// A Replayer returns the words that start a command which runs a graph.
type Replayer func(*cfg.Program) []string

// NewVerification lays out the reports on the graphs of one file as one.
func NewVerification(reports []*bridge.Report, command Replayer, withInvariants bool) (out *Verification) {
	var graphs []*cfg.Program
	for _, r := range reports {
		part := layOut(r, command(r.Program))
		if graphs = append(graphs, r.Program); withInvariants {
			part.addInvariants(r)
		}
		out = out.with(part)
	}
	out.Warnings, out.Assumptions = append(analysis.Warnings(graphs...), vacuityWarnings(reports...)...), analysis.Assumptions(graphs...)
	for _, u := range graphs[0].Unread {
		out.Unread = append(out.Unread, Unread{u.Unit, analysis.Warning{File: u.Fault.File, Pos: u.Fault.Pos, End: u.Fault.End, Message: u.Fault.Message}})
	}
	out.addFingerprints()
	return out
}

// NewCheck lays out one finding about p. The words of command start one that replays a run.
func NewCheck(p *cfg.Program, f bridge.Finding, command []string) Check {
	c := Check{Pos: f.Check.Pos, Question: analysis.QuestionOf(p, f.Check), Condition: f.Check.Text,
		Verdict: f.Verdict, Engine: f.Engine, Certified: f.Certified(), Reason: f.Reason, Calls: callsTo(p, f),
		Callers: f.Callers, CallersReason: f.CallersReason}.advised(f.Advice)
	if f.Counterexample != nil {
		c.Counterexample = newCounterexample(p, f.Counterexample, command, p.Place(f.Check))
	}
	return c
}

func layOut(r *bridge.Report, command []string) *Verification {
	p := r.Program
	out := &Verification{Version: 1, File: p.File.Name, Result: r.Result, Checks: make([]Check, 0, len(r.Findings)), Diagnostics: []Diagnostic{},
		Answer: r.Answer, Assumptions: p.Assumptions, Notes: r.Notes, Phases: r.Phases, source: p.File,
		Properties: []string{property.Named(p.Property).Name}, Digests: r.Digests}
	for _, f := range r.Findings {
		c := NewCheck(p, f, command)
		switch {
		case !f.Check.Kind.IsDivisor():
			out.Checks = append(out.Checks, c)
		case !f.Verdict.Holds():
			if f.AlwaysFalse {
				f.Verdict = verdict.Refuted
			}
			d, _ := analysis.Diagnose(f.Check, f.Verdict)
			out.Diagnostics = append(out.Diagnostics, Diagnostic{Check: c, Severity: d.Severity, Operation: d.Operation, Message: d.Message})
		case !f.Check.IsTrivial():
			out.SafeDivisors = append(out.SafeDivisors, c)
		}
	}
	out.Checks = oncePerOperation(out.Checks)
	for _, u := range r.Undefined {
		out.addUndefined(p, u, command)
	}
	out.Checks = append(out.Checks, newCycles(p, r.Cycles, command)...)
	if r.Formula != nil {
		out.Checks = append(out.Checks, newFormula(p, r.Formula, command))
	}
	for _, h := range r.Hints {
		out.Hints = append(out.Hints, Hint{h.Hint.Pos, h.Hint.Kind, h.Hint.Text, h.Proved, h.TimedOut})
	}
	if p.Threads {
		out.addThreads(r, command)
	}
	return out
}

// addUndefined tells of u, in place of what the check of a divisor says of the same operation.
func (out *Verification) addUndefined(p *cfg.Program, u bridge.Undefined, command []string) {
	g := u.Guard
	d := Diagnostic{Operation: string(g.Kind), stops: true,
		Check: Check{Pos: g.Pos, Question: analysis.QuestionIn(p, string(g.Kind), g.Pos), Condition: g.Text, Verdict: verdict.Refuted, Engine: u.Engine}}
	if d.Severity, d.Message = analysis.Undefined(p, g); u.Presumed {
		d.Verdict, d.Message = verdict.Unknown, "undefined in each run found to reach it, so nothing after it is verified: "+g.Breach()
	}
	if u.Counterexample != nil {
		d.Verdict, d.Certified, d.Counterexample = verdict.Violated, u.Certified(), newCounterexample(p, u.Counterexample, command, "")
	}
	operation := func(d Diagnostic) analysis.Subject {
		return analysis.Subject{Pos: d.Pos, Kind: d.Kind, Text: d.Condition}
	}
	out.Diagnostics = analysis.Merge(out.Diagnostics, []Diagnostic{d}, operation, func(divisor, _ Diagnostic) Diagnostic {
		if divisor.Counterexample == nil {
			divisor.Check = d.Check
		}
		divisor.Severity, divisor.Message, divisor.stops = d.Severity, divisor.Operation+" by zero whenever this operation is evaluated: "+g.Text, true
		return divisor
	})
}

// addInvariants adds what r knows of each loop head and each end of a procedure.
func (out *Verification) addInvariants(r *bridge.Report) {
	for _, n := range r.Program.Nodes {
		if at := describe(n); at != "" {
			for _, i := range r.Invariants(n) {
				out.Invariants = append(out.Invariants, Invariant{n.Pos, at, spell(r.Program, i.Term), i.Engine})
			}
		}
	}
	slices.SortStableFunc(out.Invariants, func(a, b Invariant) int { return a.Compare(b.Pos) })
}

// describe names a loop head or an end of a procedure, and returns "" for any other node.
func describe(n *cfg.Node) string {
	switch {
	case n == n.Proc.Entry:
		return "entry of " + n.Proc.Name
	case n == n.Proc.Exit:
		return "end of " + n.Proc.Name
	case n.Is(cfg.LoopHead):
		return "loop in " + n.Proc.Name
	}
	return ""
}

// spell returns an invariant in source syntax, each conjunct once, with "result" for the value of a procedure.
func spell(p *cfg.Program, invariant *term.Term) string {
	return term.Format(term.And(term.Conjuncts(invariant)...), func(t *term.Term) string {
		if v := p.VarOf(t); v.Proc != nil && v == v.Proc.Result {
			return "result"
		}
		return t.Name
	})
}
