package replay

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/jsonerr"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
)

// version is the newest format of reports.
const version = 1

// A Stored is a counterexample as the JSON of "bicorn check" holds it.
type Stored struct {
	cfg.Choices
	// Until is the check that the run finds false, as the flag of that name spells it.
	Until string `json:"until"`
	// Steps stands in place of Until for the stem of an endless run.
	Steps    int64           `json:"steps"`
	Segments json.RawMessage `json:"segments"`
	// Property and Entry say how the program was read. The first reports of this version lack them.
	Property string `json:"property"`
	Entry    string `json:"entry"`
	Formula  string `json:"formula"`
}

// Reading returns the first of the given ways to read the program under which s was found, with what that leaves open filled in.
func (s *Stored) Reading(given []frontend.Options) (frontend.Options, bool) {
	for _, o := range given {
		if s.Property == "" {
			return o, true
		}
		o.Property, o.Entry = cmp.Or(o.Property, s.Property), cmp.Or(o.Entry, s.Entry)
		if o.Formula == nil && s.Formula != "" {
			o.Formula, _ = ltl.Parse("the formula of the report", source.Pos{Line: 1, Column: 1}, s.Formula) // reading then says that there is none
		}
		if o.Property == s.Property && (o.Formula == nil || o.Formula.Text == s.Formula) && cmp.Or(o.Entry, "main") == cmp.Or(s.Entry, "main") {
			return o, true
		}
	}
	return frontend.Options{}, false
}

type report struct {
	Version             int
	File                string
	Checks, Diagnostics []struct{ Counterexample *Stored }
}

// Read returns the counterexamples that f, the JSON of "bicorn check", has for a program:
// those of checks first. If f reports on one file only, that file's name does not matter.
func Read(f *source.File, program string) ([]*Stored, error) {
	var reports []report
	for rest, at := f.Text, (source.Pos{Line: 1, Column: 1}); strings.TrimSpace(rest) != ""; {
		var r report
		text := strings.TrimLeft(rest, " \t\r\n")
		at = at.After(rest[:len(rest)-len(text)])
		decoder := json.NewDecoder(strings.NewReader(text))
		if err := decoder.Decode(&r); err != nil {
			at, cause := jsonerr.Explain(at, text, err)
			return nil, f.Syntaxf(at, "this is not the JSON of 'bicorn check': %s", cause)
		}
		if r.Version != version {
			return nil, f.Rejectf(at, "the report has version %d, and this release reads version %d", r.Version, version)
		}
		end := decoder.InputOffset()
		reports, rest, at = append(reports, r), text[end:], at.After(text[:end])
	}
	var stored []*Stored
	for _, r := range reports {
		for _, finding := range slices.Concat(r.Checks, r.Diagnostics) {
			if finding.Counterexample != nil && (len(reports) == 1 || filepath.Clean(r.File) == filepath.Clean(program)) {
				stored = append(stored, finding.Counterexample)
			}
		}
	}
	return stored, nil
}
