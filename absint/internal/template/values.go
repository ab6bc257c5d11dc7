package template

import (
	"slices"

	"bicorn/logic/linear"
)

const pageSize = 16

// values has an expression for some variables, by ID. Its pages are immutable, so that copies share them.
type values []*[pageSize]*linear.Expr

func (m values) at(id int) *linear.Expr {
	if id/pageSize >= len(m) || m[id/pageSize] == nil {
		return nil
	}
	return m[id/pageSize][id%pageSize]
}

func (m *values) put(id int, e linear.Expr) {
	if missing := id/pageSize + 1 - len(*m); missing > 0 {
		*m = append(slices.Grow(*m, missing), make(values, missing)...)
	}
	page := new([pageSize]*linear.Expr)
	if old := (*m)[id/pageSize]; old != nil {
		*page = *old
	}
	page[id%pageSize], (*m)[id/pageSize] = &e, page
}
