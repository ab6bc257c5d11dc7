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
	// brief is the time for a method that may well fail, while others have yet to have theirs.
	brief = 2 * time.Second
)

// isRealCode reports whether the program is large or has many checks.
func (s *session) isRealCode() bool { return s.options.searchesFirst || s.options.reduces }

func (s *session) generalise(questions []*prover.Question) {
	if !s.isRealCode() {
		s.guess(questions, guessCases[:len(guessCases)-1], s.Left())
		return
	}
	slow := s.guess(questions, guessCases, brief)
	s.abstract(questions, s.Left()/stepShare, someOpen)
	s.abstract(questions, s.Left()-s.Left()/searchShare, manyOpen)
	s.guess(questions, slow, s.Left())
	s.Conclude("smt", questions, s.Left()/stepShare)
	if s.options.searchesFirst { // the clauses with arrays would be large
		s.abstract(questions, s.Left()/searchShare, 1)
	}
}

// mopUp gives the last checks to guided runs and to abstract paths. In real code single paths seldom get far, so these two get more time.
func (s *session) mopUp(questions []*prover.Question) {
	if !s.isRealCode() || !s.Program.UsesMemory {
		s.abstract(questions, s.Left()/lookShare, 1)
		return
	}
	s.abstract(questions, s.Left()/searchShare, 1)
	s.Hunt(questions, s.Left()/runShare)
}

// abstract lets abstract paths go on while at least so many questions are open, if the program has memory.
func (s *session) abstract(questions []*prover.Question, limit time.Duration, least int) {
	if s.Program.UsesMemory && s.choosesFreely() && len(prover.Open(questions)) >= least {
		s.Abstract(questions, limit, least)
	}
}
