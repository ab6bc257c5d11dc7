package kernel

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel/product"
	"bicorn/logic/ltl"
)

// A Temporal is the question whether every run of a program satisfies a formula. Package product makes
// of it one question about checks and one about cycles, so its verdict is put together from verdicts on those.
type Temporal struct {
	formula         *ltl.Formula
	finite, endless *product.Product
}

// NewTemporal returns the question for a formula over the atoms of p.
func NewTemporal(p *cfg.Program, f *ltl.Formula) (t *Temporal, err error) {
	t = &Temporal{formula: f}
	if t.finite, err = product.New(p, f, product.Finite); err == nil {
		t.endless, err = product.New(p, f, product.Endless)
	}
	return t, err
}

// Finite returns the product whose checks must hold.
func (t *Temporal) Finite() *product.Product { return t.finite }

// Endless returns the product whose cycles must end, as far as they matter.
func (t *Temporal) Endless() *product.Product { return t.endless }

// Matters reports whether c is a cycle of the Endless product, and a run that stays in it breaks the formula.
func (t *Temporal) Matters(c *Cycle) bool {
	return c.ledger.encoding.Image.Source == t.endless.Program && t.endless.Matters(c.Source(c.Heads[0]))
}

// Prove returns PROVED if verdicts say that each check holds, and that each cycle which matters ends. Those are the cycles of l.
func (t *Temporal) Prove(l *Ledger, verdicts []Verdict) Verdict {
	isOpen := func(isSubject func(any) bool) bool {
		return !slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.says.Holds() && isSubject(v.subject) })
	}
	isOpenCheck := func(c *cfg.Check) bool { return isOpen(func(subject any) bool { return subject == c }) }
	isOpenCycle := func(c *Cycle) bool {
		return t.Matters(c) && isOpen(func(subject any) bool {
			proved, _ := subject.(*Cycle)
			return proved != nil && proved.ledger == l && proved.Heads[0] == c.Heads[0]
		})
	}
	if l.encoding.Image.Source != t.endless.Program || slices.ContainsFunc(t.finite.Program.Checks, isOpenCheck) || slices.ContainsFunc(l.Cycles(), isOpenCycle) {
		return Verdict{}
	}
	return Verdict{subject: t.formula, says: verdict.Proved}
}

// Refute returns VIOLATED if v says so of a check, or of a cycle that matters. Its run is one of that product.
// A lasso comes back to its head, but a recurrent set must have been confined.
func (t *Temporal) Refute(v Verdict) Verdict {
	check, _ := v.subject.(*cfg.Check)
	cycle, _ := v.subject.(*Cycle)
	isAccepted := cycle != nil && t.Matters(cycle) && (v.proof == nil || v.proof.within == t.endless)
	if v.says != verdict.Violated || !slices.Contains(t.finite.Program.Checks, check) && !isAccepted {
		return Verdict{}
	}
	return Verdict{subject: t.formula, says: verdict.Violated, run: v.run}
}
