package smt

import (
	"fmt"
	"time"

	"bicorn/logic/term"
)

// SolveWords is Solve for a formula over bit-vectors, within a time limit unless that is zero. It lets Z3 simplify
// the formula as a whole before it turns to bits, which an incremental check does not, and is often twenty times faster.
func (s *Solver) SolveWords(limit time.Duration, formula *term.Term, wanted ...*term.Term) (Result, term.Env) {
	tactic := "qfbv"
	if limit > 0 {
		tactic = fmt.Sprintf("(or-else (try-for qfbv %d) skip)", limit.Milliseconds())
	}
	s.Push()
	defer s.Pop()
	s.Assert(formula)
	reply, err := s.Ask("(check-sat-using " + tactic + ")")
	if err != nil {
		return Unknown, nil
	}
	if result := s.result(reply); result != Sat {
		return result, nil
	}
	if env := s.Values(wanted...); env != nil {
		return Sat, env
	}
	return Unknown, nil
}
