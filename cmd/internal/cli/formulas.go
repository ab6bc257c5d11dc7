package cli

import (
	"bicorn/cmd/internal/params"
	"bicorn/frontend"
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

// withFormulas returns a reading for each property and each formula, as params.Questions does.
func (o languageOptions) withFormulas(f *source.File, reading frontend.Options, byDefault bool) ([]frontend.Options, error) {
	return params.Questions{Properties: o.properties, Formulas: o.formulas, CommentsByDefault: byDefault}.Readings(f, reading)
}
