package kernel

import (
	"cmp"

	"bicorn/frontend/verdict"
	"bicorn/kernel/product"
	"bicorn/logic/chc"
)

// A Verdict is what checked evidence shows of a check, an invariant, a cycle or a shared variable.
// The zero value is UNKNOWN, and only this package makes any other.
type Verdict struct {
	subject any
	says    verdict.Verdict
	run     *Run
	proof   *proof
}

// A proof is clauses beyond the rules of a program, with a model of their own predicates.
type proof struct {
	ledger *Ledger
	chc.System
	model chc.Model
	// A recurrent set may be confined to the points that matter to a product.
	within *product.Product
	// In place of all that, a proof may be a complete exploration.
	exploration *Exploration
	// For threads, the rules and their model stand in place of the ledger.
	threads *threadProof
}

// Says returns the verdict as reports print it.
func (v Verdict) Says() verdict.Verdict { return cmp.Or(v.says, verdict.Unknown) }

// Certifies reports whether v says said of subject: a *cfg.Check, the *cfg.Node of an invariant, a *Cycle, a *cfg.Var or an *ltl.Formula.
func (v Verdict) Certifies(subject any, said verdict.Verdict) bool {
	return v.says != "" && v.says == said && v.subject == subject
}

// Run returns the run that v rests on, or nil. A run that only reaches or passes a check comes with UNKNOWN.
func (v Verdict) Run() *Run { return v.run }
