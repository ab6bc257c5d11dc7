package horn

import (
	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
)

// Read parses clauses in CHC-COMP format or in the looser forms that Z3 accepts.
// It refuses theories such as strings, and formulas that are not Horn, by name.
func Read(f *source.File) (*chc.System, error) {
	script, err := chcio.ReadScript(f)
	if err != nil {
		return nil, err
	}
	return script.System, nil
}
