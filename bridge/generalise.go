package bridge

import (
	"time"

	"bicorn/bridge/internal/prover"
)

// Two methods prove most accesses of real code: templates and abstract paths. Templates go first, since their proofs have a certificate.
// Either gains from what the other has proved, and both from the checks that runs have failed.

const (
	// manyOpen is the number of open checks from which a proof of all at once is worth more time than the Horn engines.
	manyOpen = 8
	// brief is the time for a method that may well fail, while others have yet to have theirs.
	brief = 2 * time.Second
)

func (s *session) generalise(questions []*prover.Question) {
	if !s.options.searchesFirst && !s.options.reduces {
		s.guess(questions, guessCases, s.Left())
		return
	}
	slow := s.guess(questions, guessCases, brief)
	s.abstract(questions, s.Left()-s.Left()/stepShare, manyOpen)
	s.hunt(questions, s.Left()/runShare)
	s.guess(questions, slow, s.Left())
	s.Conclude("smt", questions, s.Left()/stepShare)
	s.abstract(questions, s.Left()/stepShare, 1)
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
