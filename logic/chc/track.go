package chc

import (
	"slices"

	"bicorn/logic/term"
)

// Track returns the name of the track of CHC-COMP that s belongs to, such as LIA-Lin-Arrays, BV or ADT-LIA.
// Clauses that fit none get a name of the same form: NIA for products of variables, LIRA for mixed arithmetic.
func (s *System) Track() string {
	theory := s.Theory()
	name := "L"
	if slices.ContainsFunc(s.Clauses, func(c *Clause) bool { return len(term.Collect((*term.Term).IsNonlinear, c.Terms()...)) > 0 }) {
		name = "N"
	}
	switch {
	case theory.Has(term.BitVectors):
		name = "BV"
	case theory.Has(term.Reals) && theory.Has(term.Ints):
		name += "IRA"
	case theory.Has(term.Reals):
		name += "RA"
	default:
		name += "IA"
	}
	// Only the tracks of plain arithmetic tell linear clauses from the others.
	if theory.Has(term.Datatypes) {
		name = "ADT-" + name
	} else if !theory.Has(term.BitVectors) && s.IsLinear() {
		name += "-Lin"
	}
	if theory.Has(term.Arrays) {
		name += "-Arrays"
	}
	return name
}
