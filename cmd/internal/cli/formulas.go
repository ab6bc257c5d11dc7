package cli

import (
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
)

// formulaFlag names the flag, and stands for the file in an error about its value.
const formulaFlag = "--ltl"

// parseFormulas adds those of the flag to o.formulas.
func (o *languageOptions) parseFormulas() error {
	for _, text := range o.ltl {
		spec, err := ltl.Parse(formulaFlag, source.Pos{Line: 1, Column: 1}, text)
		if err != nil {
			return err
		}
		o.formulas = append(o.formulas, spec)
	}
	return nil
}

// withFormulas returns a reading for each property and each formula. The formulas in comments count if the property ltl is asked for
// and none is given, and with byDefault also if nothing is asked for.
func (o languageOptions) withFormulas(f *source.File, reading frontend.Options, byDefault bool) (readings []frontend.Options, err error) {
	properties, formulas := distinct(o.properties), o.formulas
	switch {
	case formulas == nil && (slices.Contains(properties, property.Temporal) || byDefault && o.properties == nil):
		formulas, err = ltl.InComments(f)
	case formulas != nil && o.properties == nil:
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
