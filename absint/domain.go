package absint

import "bicorn/logic/intset"

// A ValueDomain gives each variable one of a family of sets of integers, as the analyses interval,
// sign, parity and congruence do. Arithmetic, guards, widening and invariants all follow from Round.
// Constant propagation rounds so:
//
//	func(s intset.Set) intset.Set {
//		if _, ok := s.Constant(); ok {
//			return s
//		}
//		return intset.Set{}
//	}
type ValueDomain struct {
	// Name selects it in [Config.Analyses], and stands before its values in a state.
	Name string
	// Round returns the smallest set of the family that contains s, which is not empty.
	// The family holds the set of all integers, and the intersection of any two of its sets that meet.
	Round func(s intset.Set) intset.Set
	// Text prints a set of the family.
	Text func(s intset.Set) string
}
