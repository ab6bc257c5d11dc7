package bridge

import (
	"slices"
	"time"

	"bicorn/bridge/internal/prover"
	"bicorn/bridge/internal/shape"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/logic/lemma"
	"bicorn/logic/term"
)

// An image forgets what blocks on the heap hold, and what floats are. Runs, paths and memory graphs work on the program itself.

const (
	foldShare   = 2 // for memory graphs alone, after each search
	glanceShare = 5 // before the first analysis, which knows little of the heap
	searchShare = 3 // after it
	// largeProgram is the number of nodes from which the clauses of an image, and the check of their invariants, may take seconds.
	largeProgram = 300
)

// search follows runs and paths of a program with memory, floats or bit operations, unless the options name other methods.
func (s *session) search(questions []*prover.Question, limit time.Duration) {
	s.searchAndFold(questions, limit, s.Left())
}

// searchAndFold is search with a limit for the memory graphs that follow it.
func (s *session) searchAndFold(questions []*prover.Question, limit, most time.Duration) {
	if len(prover.Open(questions)) > 0 && s.choosesFreely() && (s.Program.UsesMemory || s.Program.UsesFloats || s.twiddles()) {
		if s.Search(questions, limit) && len(s.Program.Nodes) < manyPoints && shape.IsLinked(s.Program) {
			s.abstract(questions, min(s.Left()/lookShare, maxGamble), 1) // which suits lists of a bounded length
			s.Fold(questions, min(s.Left()/foldShare, most))             // no other method proves much about longer ones
		}
	}
}

// earlySearchShare returns the part of the time for the search that comes before the Horn engines. Those seldom decide bit operations.
func (s *session) earlySearchShare() time.Duration {
	if !s.Program.UsesMemory && lemma.Twiddles(termsOf(s.Program)...) {
		return firstShare
	}
	return searchShare
}

func termsOf(p *cfg.Program) (terms []*term.Term) {
	for _, n := range p.Nodes {
		terms = append(terms, n.Terms()...)
	}
	return terms
}

// twiddles reports whether the program has bit operations or divides by a variable, which its paths make circuits of.
func (s *session) twiddles() bool {
	if s.Program.Language != "c" {
		return false
	}
	terms := termsOf(s.Program)
	return lemma.Twiddles(terms...) || term.Collect(func(t *term.Term) bool { return t.IsNonlinear() && t.Op != term.OpMul }, terms...) != nil
}

// choosesFreely reports whether the options leave the methods to the session.
func (s *session) choosesFreely() bool { return !s.options.namesMethods() }

func (o *CheckOptions) namesMethods() bool { return len(o.Engines)+len(o.Analysis.Analyses) > 0 }

// searchesFirst reports whether runs and paths have a turn before there are any clauses.
func searchesFirst(p *cfg.Program, o CheckOptions) bool {
	return p.UsesMemory && len(p.Nodes) > largeProgram && p.Property != property.Termination && !o.namesMethods() && !o.KeepInvariant && o.Answer == nil
}

// glance is a search before all else, where the first analysis knows little or takes long. It reports whether that has settled all questions.
func (s *session) glance(questions []*prover.Question) (settled bool) {
	switch {
	case slices.ContainsFunc(s.Program.Sites, func(site *cfg.Site) bool { return site.Storage == cfg.Heap }):
		s.searchAndFold(questions, min(s.Left()/glanceShare, maxGamble), brief)
	case s.options.searchesFirst:
		s.Search(questions, min(s.Left()/lookShare, maxGamble/glanceShare))
	default:
		return false
	}
	if s.options.searchesFirst && len(prover.Open(questions)) > 0 {
		s.Pursue(s.Left() / firstShare)
	}
	return len(questions) > 0 && len(prover.Open(questions)) == 0 && !s.options.KeepInvariant && len(s.Program.Hints) == 0
}
