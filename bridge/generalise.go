package bridge

import (
	"time"

	"bicorn/bridge/internal/prover"
)

// Two methods prove most accesses of real code: templates and abstract paths. Templates go first, since their proofs have a certificate.
// Either gains from what the other has proved, and both from the checks that runs have failed.

const (
	// From someOpen checks a proof of all at once is worth a turn before the Horn engines. From manyOpen, those would not get through them.
	someOpen, manyOpen = 8, 16
	// lastShare is the part of the time that abstract paths get for fewer.
	lastShare = 6
	// brief is the time for a method that may well fail, while others have yet to have theirs.
	brief = 2 * time.Second
)

func (s *session) generalise(questions []*prover.Question) {
	if !s.options.searchesFirst && !s.options.reduces {
		s.guess(questions, guessCases, s.Left())
		return
	}
	slow := s.guess(questions, guessCases, brief)
	s.abstract(questions, s.Left()/stepShare, someOpen)
	s.abstract(questions, s.Left()-s.Left()/searchShare, manyOpen)
	s.hunt(questions, s.Left()/runShare)
	s.guess(questions, slow, s.Left())
	s.Conclude("smt", questions, s.Left()/stepShare)
	s.abstract(questions, s.Left()/lastShare, 1)
}

// hunt lets guided runs go on alone in a large program, where single paths seldom get far.
func (s *session) hunt(questions []*prover.Question, limit time.Duration) {
	if s.options.searchesFirst {
		s.Hunt(questions, limit)
	}
}

// abstract lets abstract paths go on while at least so many questions are open, if the program has memory.
func (s *session) abstract(questions []*prover.Question, limit time.Duration, least int) {
	if s.Program.UsesMemory && s.choosesFreely() && len(prover.Open(questions)) >= least {
		s.Abstract(questions, limit, least)
	}
}
