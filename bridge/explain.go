package bridge

import (
	"context"
	"fmt"
	"math"

	"bicorn/bridge/internal/explain"
	"bicorn/bridge/internal/symbolic"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

type (
	// A Point is a place in a program, with the facts known there on each Path and the sequents of its checks.
	Point = explain.Point
	// A Path is what is known of some of the runs that reach a point.
	Path = explain.Path
	// A Fact is a formula in source syntax, with the reason why it is known.
	Fact = explain.Fact
	// An Obligation is a check or a loop hint, with a Sequent for each path.
	Obligation = explain.Obligation
	// A Sequent asks whether the facts of a path imply a claim.
	Sequent = explain.Sequent
)

// ExplainOptions says what to explain. The zero value asks for each check that counts
// toward the result, each divisor that may be zero, each loop hint that was not proved, and the start and the steps of each Cycle.
// Under a property that checks nearly each operation, it leaves out the checks that hold.
type ExplainOptions struct {
	// Line, if positive, asks instead for all on that line, or else on the next that has a statement.
	Line int
	// EveryLine asks for all that any line has, up to 100,000 facts.
	EveryLine bool
	// Z3 is the solver, by default the one that Check would find.
	Z3 *smt.Z3
}

// Explain returns the facts and sequents behind r, in order of position. Once ctx ends, points are left out.
func Explain(ctx context.Context, r *Report, o ExplainOptions) (_ []Point, err error) {
	if o.Z3 == nil {
		if o.Z3, err = smt.Find(""); err != nil {
			return nil, err
		}
	}
	if r.Program.Threads {
		return r.explainThreads(ctx, o)
	}
	if o.Line > 0 {
		if o.Line, err = nextLine(r.Program, o.Line); err != nil {
			return nil, err
		}
	}
	q := explain.Question{Program: r.Program, Invariants: withBounds(ctx, r.Program, r.cutInvariants()), Findings: map[*cfg.Check]explain.Finding{}}
	heads, pervasive := r.cycleLines(), property.Named(r.Program.Property).Pervasive
	if q.MaxFacts = math.MaxInt; o.EveryLine {
		q.MaxFacts = 100_000
	}
	q.Lines = func(line int) bool { return o.EveryLine || line == o.Line || o.Line == 0 && heads[line] }
	for _, f := range r.Findings {
		counts := !f.Check.Kind.IsDivisor()
		if q.Lines(f.Check.Pos.OwnLine()) && (counts || f.Check.Cond != term.True) || o.Line == 0 && (counts && !pervasive || !f.Verdict.Holds()) {
			q.Findings[f.Check] = explain.Finding{Verdict: f.Verdict, Engine: f.Engine, Reason: f.Reason, Counterexample: f.Counterexample}
		}
	}
	for _, h := range r.Hints {
		if h.Hint.Kind == cfg.Invariant && (q.Lines(h.Hint.Pos.OwnLine()) || o.Line == 0 && !h.Proved) {
			q.Hints = append(q.Hints, h.Hint)
		}
	}
	q.Steps = r.steps(q.Lines, o.Line == 0)
	points, err := explain.Points(ctx, o.Z3, q)
	if f := r.Formula; err == nil && f != nil && f.finite != nil && f.Verdict == verdict.Proved && o.Line == 0 && !o.EveryLine {
		var finite []Point
		finite, err = Explain(ctx, f.finite, o)
		points = append(points, finite...)
	}
	return points, err
}

// nextLine returns the first line, from line on, that has something to explain.
func nextLine(p *cfg.Program, line int) (int, error) {
	next := math.MaxInt
	offer := func(candidate int) {
		if candidate >= line {
			next = min(next, candidate)
		}
	}
	for _, n := range p.Nodes {
		if explain.IsPoint(n) {
			offer(n.Pos.OwnLine())
		}
	}
	for _, c := range p.Checks {
		if c.Cond != term.True {
			offer(c.Pos.OwnLine())
		}
	}
	for _, h := range p.Hints {
		if h.Kind == cfg.Invariant {
			offer(h.Pos.OwnLine())
		}
	}
	if next == math.MaxInt {
		return 0, fmt.Errorf("%s:%d: there is no statement on this line or after it", p.File.Name, line)
	}
	return next, nil
}

func (r *Report) cutInvariants() symbolic.Invariants {
	all := symbolic.Invariants{}
	for _, n := range r.Program.Nodes {
		for _, i := range r.Invariants(n) {
			all[n] = append(all[n], symbolic.Invariant(i))
		}
	}
	return all
}
