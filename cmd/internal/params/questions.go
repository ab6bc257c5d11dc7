package params

import (
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
)

// Questions is what is asked of a program.
type Questions struct {
	Properties []string
	// If there are no Formulas and the property ltl is asked for, those in comments count.
	Formulas []*ltl.Spec
	// CommentsByDefault lets them count also if nothing is asked for.
	CommentsByDefault bool
}

// Readings returns reading once for each property and each formula.
func (q Questions) Readings(f *source.File, reading frontend.Options) (readings []frontend.Options, err error) {
	properties, formulas := Distinct(q.Properties), q.Formulas
	switch {
	case formulas == nil && (slices.Contains(properties, property.Temporal) || q.CommentsByDefault && q.Properties == nil):
		formulas, err = ltl.InComments(f)
	case formulas != nil && q.Properties == nil:
		properties = nil
	}
	for _, reading.Property = range properties {
		if reading.Property != property.Temporal || formulas == nil {
			readings = append(readings, reading)
		}
	}
	reading.Property = property.Temporal
	for i, spec := range formulas {
		if reading.Formula = spec; !slices.ContainsFunc(formulas[:i], func(other *ltl.Spec) bool { return other.Text == spec.Text }) {
			readings = append(readings, reading)
		}
	}
	return readings, err
}

// Distinct returns each of names once, or else the one name that stands for the default.
func Distinct(names []string) (once []string) {
	for _, name := range names {
		if !slices.Contains(once, name) {
			once = append(once, name)
		}
	}
	if once == nil {
		return []string{""}
	}
	return once
}
