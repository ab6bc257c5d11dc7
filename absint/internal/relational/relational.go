// Package relational offers the domains that relate variables: octagons, affine equalities with
// congruences, polyhedra, and phases, which keeps several states of the last two apart.
//
// Its subpackages are layers. A shape.Shape is a domain over a few numbered variables, pack
// extends it to any number of them, and cases turns terms into linear constraints.
package relational

import (
	"slices"
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/relational/affine"
	"bicorn/absint/internal/relational/cases"
	"bicorn/absint/internal/relational/octagon"
	"bicorn/absint/internal/relational/pack"
	"bicorn/absint/internal/relational/polyhedra"
	"bicorn/absint/internal/relational/reduced"
	"bicorn/absint/internal/relational/shape"
	"bicorn/logic/term"
)

// The names of the analyses.
const (
	Octagon   = "octagon"
	Affine    = "affine"
	Polyhedra = "polyhedra"
	Phases    = "phases"
)

// Family returns the one family of shapes that does the work of all the named analyses, if there is one.
func Family(names ...string) (shape.Family, bool) {
	switch strings.Join(slices.Sorted(slices.Values(names)), ",") {
	case Octagon:
		return octagon.Family(), true
	case Affine:
		return affine.Family(), true
	case Polyhedra:
		return polyhedra.Family(), true
	case Affine + "," + Octagon:
		return reduced.Family(octagon.Family()), true
	case Affine + "," + Polyhedra, Phases:
		return reduced.Family(polyhedra.Family()), true
	}
	return shape.Family{}, false
}

// Analysis returns the analysis with one of this package's names.
func Analysis(name string) domain.Analysis {
	return domain.Analysis{Name: name, Relational: true, New: func(setting *domain.Setting) domain.Domain {
		family, _ := Family(name)
		d := &convex{top: pack.Top(family), program: setting.Program, problems: map[*term.Term]*cases.Problem{}, loops: loops{}}
		if name == Phases {
			return phases{d}
		}
		return d
	}}
}

func number(v *term.Term) int { return int(v.Index) }

// among returns the test for the numbers of vars.
func among(vars []*term.Term) func(v int) bool {
	numbers := make([]int, len(vars))
	for i, v := range vars {
		numbers[i] = number(v)
	}
	slices.Sort(numbers)
	return func(v int) bool { _, ok := slices.BinarySearch(numbers, v); return ok }
}
