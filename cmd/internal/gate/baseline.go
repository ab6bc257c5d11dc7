package gate

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"bicorn/cmd/internal/fingerprint"
	"bicorn/cmd/internal/report"
	"bicorn/frontend/verdict"
	"bicorn/internal/jsonerr"
	"bicorn/internal/source"
)

// baselineVersion is that of the file's format, and of the fingerprints in it.
const baselineVersion = 1

// A Baseline lists the findings that a project has had so far. The zero value is empty.
type Baseline struct {
	entries map[string]entry // by fingerprint
}

// An entry is one finding. It has no line, so that the file changes only when findings do.
type entry struct {
	Fingerprint string          `json:"fingerprint"`
	Verdict     verdict.Verdict `json:"verdict"`
	Program     string          `json:"program"`
	// The rest is for people.
	File      string `json:"file"`
	Function  string `json:"function,omitempty"`
	Kind      string `json:"kind"`
	Condition string `json:"condition"`
}

type baselineFile struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

// ReadBaseline reads what Write has written.
func ReadBaseline(f *source.File) (*Baseline, error) {
	var stored baselineFile
	start := source.Pos{Line: 1, Column: 1}
	switch err := json.Unmarshal([]byte(f.Text), &stored); {
	case stored.Version > baselineVersion:
		return nil, f.Rejectf(start, "the baseline has version %d, and this release reads version %d", stored.Version, baselineVersion)
	case err != nil:
		at, cause := jsonerr.Explain(start, f.Text, err)
		return nil, f.Syntaxf(at, "this is no baseline: %s", cause)
	case stored.Version != baselineVersion || stored.Findings == nil:
		return nil, f.Syntaxf(start, `this is no baseline: expected "version" and "findings", as --write-baseline writes them`)
	}
	b := &Baseline{entries: map[string]entry{}}
	for i, e := range stored.Findings {
		if e.Fingerprint == "" {
			return nil, f.Syntaxf(start, `finding %d of the baseline has no "fingerprint"`, i+1)
		}
		b.entries[e.Fingerprint] = e
	}
	return b, nil
}

// Write writes b as JSON, in an order that does not depend on the run.
func (b *Baseline) Write(w io.Writer) error {
	entries := slices.AppendSeq([]entry{}, maps.Values(b.entries))
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(baselineFile{baselineVersion, entries})
}

func (b *Baseline) add(program string, f report.Finding) {
	if b.entries == nil {
		b.entries = map[string]entry{}
	}
	b.entries[f.Fingerprint] = entry{f.Fingerprint, f.Verdict, fingerprint.Path(program), fingerprint.Path(f.Shown().File), f.Function, f.Kind, f.Condition}
}

// covers reports whether b lists f. A bug that has been shown is news where there was only a doubt.
func (b *Baseline) covers(f report.Finding) bool {
	e, listed := b.entries[f.Fingerprint]
	return listed && (f.Verdict != verdict.Violated || e.Verdict != verdict.Unknown)
}
