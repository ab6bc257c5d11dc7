// Package unfold reasons about recursive functions with a solver that takes them as uninterpreted. It looks for
// the instances of definitions and laws that make a formula unsatisfiable, each round against the solver's last
// model, as Leon does (Suter, Köksal and Kuncak, SAS 2011). It is a search: the kernel checks what it finds.
package unfold

import (
	"slices"

	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// An Effort bounds a search.
type Effort struct {
	Instances int
	// Depth bounds a chain of case splits and instances of laws, each on the terms that the one before brought in.
	Depth int
}

// Refute decides formula, with the laws of its functions. After Unsat, it contradicts the citations.
func Refute(s *smt.Solver, formula *term.Term, limit Effort) (smt.Result, []term.Citation) {
	var laws []*term.Law
	for _, f := range term.Callees(formula) {
		laws = append(laws, slices.DeleteFunc(slices.Clone(f.Laws), func(l *term.Law) bool { return slices.Contains(laws, l) })...)
	}
	return (&search{solver: s, laws: laws, limit: limit}).refute(formula)
}

// A Prover proves laws by induction.
type Prover struct {
	Solver *smt.Solver
	// Known holds the laws that a proof may cite.
	Known []*term.Law
}

// Prove gives a proof to each of some laws, which share one induction. If it succeeds, they become known.
func (p *Prover) Prove(limit Effort, group ...*term.Law) bool {
	for _, law := range group {
		s := &search{solver: p.Solver, laws: slices.Concat(group, p.Known), limit: limit, group: group, vars: law.Vars}
		result, proof := s.refute(term.Not(law.Claim))
		if result != smt.Unsat {
			return false
		}
		law.Proof = proof
	}
	p.Known = append(p.Known, group...)
	return true
}
