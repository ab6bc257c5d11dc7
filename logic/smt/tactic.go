package smt

import (
	"fmt"
	"time"

	"bicorn/logic/term"
)

// A Tactic is one of Z3's ways to decide a formula.
type Tactic string

// The tactics.
const (
	// Core is the search that Check runs.
	Core Tactic = "smt"
	// Bits simplifies a formula over bit-vectors as a whole, and then hands its circuit to a SAT solver.
	Bits Tactic = "qfbv"
	// Floats does likewise for one that also has floating-point numbers.
	Floats Tactic = "qffp"
)

// SolveBy is Solve with a tactic, and within a time limit unless that is zero.
func (s *Solver) SolveBy(tactic Tactic, limit time.Duration, formula *term.Term, wanted ...*term.Term) (Result, term.Env) {
	if limit > 0 {
		tactic = Tactic(fmt.Sprintf("(or-else (try-for %s %d) skip)", tactic, limit.Milliseconds()))
	}
	s.Push()
	defer s.Pop()
	s.Assert(formula)
	reply, err := s.Ask("(check-sat-using " + string(tactic) + ")")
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
