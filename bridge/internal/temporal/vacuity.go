package temporal

import "bicorn/logic/ltl"

// A Mutant is a formula with one part made as hard to satisfy as can be. If the mutant holds too, that part has no bearing,
// and the formula holds vacuously: see Beer, Ben-David, Eisner and Rodeh, "Efficient Detection of Vacuity" (CAV 1997).
type Mutant struct {
	*ltl.Formula
	// Warning says why the formula holds vacuously, if the mutant holds.
	Warning string
}

// Mutants returns first the formula false, and then one for each part that has an alternative, outermost first.
func Mutants(root *ltl.Formula) []Mutant {
	all := []Mutant{{root.With(root, false), "no run counts, since an assumption or undefined behaviour ends each"}}
	type occurrence struct {
		*ltl.Formula
		positive, always bool // it is under an even number of negations, and under G alone
	}
	for work := []occurrence{{root, true, false}}; len(work) > 0; work = work[1:] {
		f := work[0]
		x := occurrence{Formula: f.X, positive: f.positive != (f.Op == ltl.Implies)}
		y := occurrence{Formula: f.Y, positive: f.positive != (f.Op == ltl.Not), always: f.Op == ltl.Always && (f.Formula == root || f.always)}
		mutate := func(part occurrence, cause string) {
			all = append(all, Mutant{root.With(part.Formula, !part.positive), cause + "it would hold with anything in place of " + part.Text})
		}
		switch {
		case f.Op == ltl.Implies && f.positive && f.always:
			mutate(y, x.Text+" is never true, so ")
		case f.Op == ltl.Implies && f.Formula == root:
			mutate(y, "no run satisfies "+x.Text+", so ")
		case f.Op == ltl.Implies && f.positive:
			mutate(y, "")
		case f.Op == ltl.Or && f.positive, f.Op == ltl.And && !f.positive:
			mutate(y, "")
			mutate(x, "")
		case f.Op == ltl.Until && f.positive:
			mutate(x, "")
		}
		for _, operand := range []occurrence{x, y} {
			if operand.Formula != nil {
				work = append(work, operand)
			}
		}
	}
	return all
}
