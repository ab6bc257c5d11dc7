// Package inductive finds the part of some guesses that Horn clauses preserve. It is the loop of
// Flanagan and Leino, "Houdini, an annotation assistant for ESC/Java" (2001).
//
// The loop never looks into a candidate, which may be a formula of any theory.
// Its caller says where candidates come from, and how a step is proved.
package inductive

import (
	"maps"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// batchSize bounds the rules of one call of a Prover. A solver takes many queries at once faster than one by one.
const batchSize = 256

// A Prover reports for each rule whether it has proved that premises at the body imply goals at the head.
// One that has run out of time proves nothing, which soon ends the loop.
type Prover func(rules []*chc.Clause, premises, goals chc.Model) []bool

// Subset returns the conjunction of those candidates that the clauses preserve together. It ignores queries.
func Subset(clauses []*chc.Clause, candidates map[*chc.Pred][]*term.Term, prove Prover) chc.Model {
	return subset(clauses, candidates, prove, func(rule *chc.Clause, premises chc.Model, goals []*term.Term) []*term.Term {
		return slices.DeleteFunc(goals, func(goal *term.Term) bool {
			return !prove([]*chc.Clause{rule}, premises, chc.Model{rule.Head.Pred: goal})[0]
		})
	})
}

// A sieve returns those of goals that it has proved at the head of a rule, and may change the slice.
type sieve func(rule *chc.Clause, premises chc.Model, goals []*term.Term) []*term.Term

// subset sifts the candidates at the head of each rule that prove fails on.
func subset(clauses []*chc.Clause, candidates map[*chc.Pred][]*term.Term, prove Prover, sift sieve) chc.Model {
	m, kept := chc.Model{}, maps.Clone(candidates)
	for p, all := range candidates {
		m[p] = term.And(all...)
	}
	work := slices.DeleteFunc(slices.Clone(clauses), func(c *chc.Clause) bool { return c.IsQuery() || m.Def(c.Head.Pred) == term.True })
	users := (&chc.System{Clauses: work}).ByBody()
	for len(work) > 0 {
		batch := work[:min(len(work), batchSize)]
		work = work[len(batch):]
		for i, proved := range prove(batch, m, m) {
			if proved {
				continue
			}
			p := batch[i].Head.Pred
			if left := sift(batch[i], m, slices.Clone(kept[p])); len(left) < len(kept[p]) {
				kept[p], m[p], work = left, term.And(left...), append(work, users[p]...)
			}
		}
	}
	return m
}
