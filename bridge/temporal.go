package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"bicorn/bridge/internal/temporal"
	"bicorn/bridge/internal/termination"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/kernel"
	"bicorn/kernel/product"
	"bicorn/logic/ltl"
)

type (
	// A Violation is a run of which a temporal formula is false.
	Violation = temporal.Violation
	// A State is the value of each atom at some point of such a run.
	State = temporal.State
)

// A FormulaFinding is the verdict on a temporal formula: PROVED, VIOLATED or UNKNOWN.
type FormulaFinding struct {
	Verdict                verdict.Verdict
	Engine, Reason, Advice string
	// Cycles has the loops and recursions of Product in which a run would break the formula, if it stayed there.
	Cycles  []*Cycle
	Product *product.Product
	// Violation is set for VIOLATED, and Endless too if that run does not end.
	Violation *Violation
	Endless   *Cycle
	// Vacuity is a warning, if the formula holds for a reason that its author will not have meant.
	Vacuity string

	formula         *ltl.Formula
	question        *kernel.Temporal
	finite, endless *Report
	checked         kernel.Verdict
}

// Certified reports whether the kernel gave the verdict.
func (f *FormulaFinding) Certified() bool { return f.checked.Certifies(f.formula, f.Verdict) }

const (
	finiteShare  = 4 // the finite runs get one part in so many of the time, and as much again if they are still open after the cycles
	vacuityShare = 2 // of what is left after a proof
	maxVacuity   = 2 * time.Second
)

// checkFormula is Check for a program that was read with a temporal formula.
func checkFormula(ctx context.Context, p *cfg.Program, o CheckOptions) (*Report, error) {
	switch {
	case p.Threads:
		return nil, cfg.ErrThreads
	case o.Checks != nil || o.Answer != nil:
		return nil, errors.New("a temporal formula is decided as a whole, and takes neither a choice of checks nor an answer")
	}
	o.Found, o.Cache = nil, nil // they are about the checks of the source
	f, err := decideFormula(ctx, p, p.Formula.Formula, o)
	if err != nil {
		return nil, err
	}
	if f.Verdict == verdict.Proved && f.restsOnOverflow(ctx, p, o) {
		f.Verdict, f.Engine, f.checked = verdict.Unknown, "", kernel.Verdict{}
		f.Reason, f.Advice = "the proof rests on a signed overflow, which ends a run that may otherwise break it", "try --integers math, or --property no-overflow"
	}
	r := &Report{Program: p, Result: bestResult(p).With(f.Verdict), Formula: f, Phases: map[string]float64{}}
	for _, part := range f.parts() {
		r.Notes = append(r.Notes, part.Notes...)
		for phase, seconds := range part.Phases {
			r.Phases[phase] += seconds
		}
	}
	switch f.Verdict {
	case verdict.Violated:
		f.tell(context.WithoutCancel(ctx))
	case verdict.Proved:
		start := time.Now()
		f.Vacuity = vacuity(ctx, p, o)
		r.Phases["vacuity"] = time.Since(start).Seconds()
	default:
		if f.Reason == "" {
			f.excuse(o)
		}
	}
	return r, nil
}

func decideFormula(ctx context.Context, p *cfg.Program, formula *ltl.Formula, o CheckOptions) (f *FormulaFinding, err error) {
	f = &FormulaFinding{Verdict: verdict.Unknown, formula: formula}
	if f.question, err = kernel.NewTemporal(p, formula); err != nil {
		return nil, err
	}
	f.Product = f.question.Endless()
	if err = f.decideFinite(ctx, timeLeft(ctx)/finiteShare, o); err != nil || f.conclude() {
		return f, err
	}
	isOpen, limit := f.finite != nil && f.finite.Result != verdict.Safe, timeLeft(ctx)
	if isOpen {
		limit -= limit / (finiteShare - 1)
	}
	if err = f.decideEndless(ctx, limit, o); err != nil || f.conclude() || !isOpen {
		return f, err
	}
	err = f.decideFinite(ctx, timeLeft(ctx), o)
	f.conclude()
	return f, err
}

func (f *FormulaFinding) decideFinite(ctx context.Context, limit time.Duration, o CheckOptions) error {
	p := f.question.Finite().Program
	if len(p.Checks) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	s, err := newSession(ctx, p, o)
	if err != nil {
		return err
	}
	defer s.Close()
	s.settle(p.Checks, s.AskEach(p.Checks, horn.Fails))
	f.finite = s.report(p.Checks)
	return nil
}

func (f *FormulaFinding) decideEndless(ctx context.Context, limit time.Duration, o CheckOptions) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	s, err := newSession(ctx, f.Product.Program, o)
	if err != nil {
		return err
	}
	defer s.Close()
	if f.endless, err = s.checkTermination(ctx, f.Product); err == nil {
		f.Cycles = f.endless.Cycles
	}
	return err
}

// parts returns the reports on the products so far.
func (f *FormulaFinding) parts() []*Report {
	return slices.DeleteFunc([]*Report{f.finite, f.endless}, func(r *Report) bool { return r == nil })
}

// conclude takes the verdicts so far to the kernel, and reports whether they decide the formula.
func (f *FormulaFinding) conclude() bool {
	var verdicts []kernel.Verdict
	var engines []string
	for _, r := range f.parts() {
		for _, c := range r.Findings {
			verdicts, engines = append(verdicts, c.checked), append(engines, c.Engine)
		}
		for _, c := range r.Cycles {
			verdicts, engines = append(verdicts, c.Checked()), append(engines, c.Engine)
		}
	}
	for i, v := range verdicts {
		if f.checked = f.question.Refute(v); f.checked.Says() == verdict.Violated {
			f.Verdict, f.Engine = verdict.Violated, engines[i]
			return true
		}
	}
	if f.endless != nil {
		f.checked = f.question.Prove(f.endless.prover.Ledger, verdicts)
	}
	if f.Verdict = f.checked.Says(); f.Verdict == verdict.Proved {
		f.Engine = "product"
	}
	return f.Verdict == verdict.Proved
}

// tell finds the run of the source behind a violation.
func (f *FormulaFinding) tell(ctx context.Context) {
	if i := slices.IndexFunc(f.Cycles, func(c *Cycle) bool { return c.Checked().Run() == f.checked.Run() }); i >= 0 {
		f.Endless = f.Cycles[i]
		f.Violation = temporal.Tell(ctx, f.Product, f.checked.Run(), f.Endless.Endless)
	} else {
		f.Violation = temporal.Tell(ctx, f.question.Finite(), f.checked.Run(), nil)
	}
}

// excuse says which part is open.
func (f *FormulaFinding) excuse(o CheckOptions) {
	for _, r := range f.parts() {
		for _, c := range r.Findings {
			if c.Reason != "" {
				f.Reason, f.Advice = "whether a finite run breaks it: "+c.Reason, advice(c.Reason, c.Check.Node, nil, o)
			}
		}
		for _, c := range r.Cycles {
			if c.Reason != "" {
				f.Reason, f.Advice = fmt.Sprintf("whether a run breaks it by coming to %s for ever: %s", c.Pos(), c.Reason), advice(c.Reason, c.Heads[0], nil, o)
				return
			}
		}
	}
	f.Reason = cmp.Or(f.Reason, "timeout")
}

// restsOnOverflow reports whether a proof has counted up to the limit of a type, and is not found again without that limit.
// Such a proof is right, since an overflow ends a run. But no user would take a loop that counts its tries to end for that reason.
func (f *FormulaFinding) restsOnOverflow(ctx context.Context, p *cfg.Program, o CheckOptions) bool {
	if p.Variant == nil || !slices.ContainsFunc(f.Cycles, (*Cycle).MayRestOnLimits) {
		return false
	}
	unbounded, err := p.Variant(cfg.Unbounded)
	if err == nil {
		f, err = decideFormula(ctx, unbounded, f.formula, o)
	}
	return err != nil || f.Verdict != verdict.Proved
}

// vacuity returns the warning of the first mutant that is proved in a short time, or "".
func vacuity(ctx context.Context, p *cfg.Program, o CheckOptions) string {
	ctx, cancel := context.WithTimeout(ctx, min(timeLeft(ctx)/vacuityShare, maxVacuity))
	defer cancel()
	mutants := temporal.Mutants(p.Formula.Formula)
	for i, m := range mutants {
		part, stop := context.WithTimeout(ctx, timeLeft(ctx)/time.Duration(min(len(mutants)-i, vacuityShare)))
		f, err := decideFormula(part, p, m.Formula, o)
		if stop(); err == nil && f.Verdict == verdict.Proved {
			return m.Warning
		} else if ctx.Err() != nil {
			break
		}
	}
	return ""
}

func (f *FormulaFinding) writeCertificate(w io.Writer, p *cfg.Program) error {
	property := "the formula " + p.Formula.Text + ", on the product with the automaton of its negation"
	if f.finite != nil {
		about := append([]string{"Program: " + p.File.Name, "Property: " + property + ": finite runs"}, p.Assumptions...)
		if err := f.finite.prover.WriteCertificate(w, about, f.finite.proofs); err != nil || f.endless == nil {
			return err
		}
		fmt.Fprint(w, "\n(reset)\n") // the next write fails if this one does
	}
	return termination.WriteCertificate(w, f.endless.prover, property+": endless runs", f.Cycles)
}
