// Package analyses is the table of domains. An entry makes a domain selectable
// by name and enrols it in this package's tests of the laws that all must obey.
package analyses

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/floats"
	"bicorn/absint/internal/order"
	"bicorn/absint/internal/relational"
	"bicorn/absint/internal/value"
)

// A Table is a list of analyses with distinct names.
type Table []domain.Analysis

// All returns every analysis, in the order of the help.
func All() Table {
	return Table{
		// Values.
		value.Intervals().Analysis("interval"),
		value.Signs().Analysis("sign"),
		value.Parities().Analysis("parity"),
		value.Congruences().Analysis("congruence"),
		{Name: "int", New: value.Integers},
		{Name: "float", New: floats.New},

		// Relations.
		{Name: "order", Relational: true, New: order.New},
		relational.Analysis(relational.Octagon),
		relational.Analysis(relational.Affine),
		relational.Analysis(relational.Polyhedra),
		relational.Analysis(relational.Phases),
	}
}

// Names returns the names of the analyses.
func (t Table) Names() []string {
	var names []string
	for _, a := range t {
		names = append(names, a.Name)
	}
	return names
}

// Find returns the analyses with the given distinct names.
func (t Table) Find(names ...string) ([]domain.Analysis, error) {
	known := t.Names()
	found := make([]domain.Analysis, len(names))
	for i, name := range names {
		at := slices.Index(known, name)
		switch {
		case at < 0:
			return nil, fmt.Errorf("there is no analysis %q; choose from %s", name, strings.Join(known, ", "))
		case slices.Contains(names[:i], name):
			return nil, fmt.Errorf("the analysis %q is listed twice", name)
		}
		found[i] = t[at]
	}
	return found, nil
}
