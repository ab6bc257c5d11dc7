package report

import (
	"cmp"
	"fmt"
	"strings"

	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/fingerprint"
	"bicorn/frontend/verdict"
)

// A Suppression says why a finding does not fail the build. It changes no verdict and no result.
type Suppression struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason,omitempty"` // of a waiver
}

// The kinds of suppression.
const (
	ByBaseline = "baseline"
	ByWaiver   = "waiver"
)

// A Finding is a check that does not hold, or a diagnostic.
type Finding struct {
	*Check
	// Result is that of a report with this finding alone.
	Result verdict.Result
}

// Findings returns those of r, which the caller may change.
func (r *Verification) Findings() (all []Finding) {
	for i, c := range r.Checks {
		if !c.Verdict.Holds() {
			all = append(all, Finding{&r.Checks[i], verdict.Safe.With(c.Verdict)})
		}
	}
	for i, d := range r.Diagnostics {
		f := Finding{&r.Diagnostics[i].Check, verdict.Safe}
		if d.stops && d.Severity == "error" {
			f.Result = verdict.Undecided
		}
		all = append(all, f)
	}
	return all
}

// Shown returns the place of c that people are shown.
func (c *Check) Shown() analysis.Place {
	return cmp.Or(c.Origin, analysis.Place{File: c.File, Pos: c.Plain()})
}

// Files returns the texts that r speaks of.
func (r *Verification) Files() fingerprint.Files { return fingerprint.Files{r.File: r.source} }

func (r *Verification) addFingerprints() {
	namer := fingerprint.Namer{Files: r.Files()}
	for _, f := range r.Findings() {
		f.Fingerprint = namer.Name(f.Question, f.Pos, f.Condition)
	}
}

// suppressions returns "; 2 in the baseline, 1 waived, 0 new", or "" if nothing is suppressed.
func (r *Verification) suppressions() string {
	counts, fresh := map[string]int{}, 0
	for _, f := range r.Findings() {
		if f.Suppression != nil {
			counts[f.Suppression.Kind]++
		} else if f.Result != verdict.Safe {
			fresh++
		}
	}
	if len(counts) == 0 {
		return ""
	}
	var parts []string
	for _, kind := range [][2]string{{ByBaseline, "in the baseline"}, {ByWaiver, "waived"}} {
		if n := counts[kind[0]]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", kind[1]))
		}
	}
	return fmt.Sprintf("; %s, %d new", strings.Join(parts, ", "), fresh)
}
