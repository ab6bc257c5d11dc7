// Package gate decides which findings fail a build: those that no comment waives and no baseline lists.
// It never changes a verdict or a result.
package gate

import (
	"bicorn/cmd/internal/fingerprint"
	"bicorn/cmd/internal/report"
	"bicorn/frontend/verdict"
)

// A Gate looks at the reports of one command.
type Gate struct {
	// Baseline may be nil. With Recording, each finding is added to it.
	Baseline  *Baseline
	Recording bool

	files map[string]bool // that have been looked at
	met   map[string]bool // the fingerprints of their findings
}

// Pass marks the findings of r that are suppressed, and returns what its result would be without them.
// A report on only some of the checks is not whole.
func (g *Gate) Pass(r *report.Verification, isWhole bool) verdict.Result {
	if g.files == nil {
		g.files, g.met = map[string]bool{}, map[string]bool{}
	}
	waive(r, isWhole)
	g.files[fingerprint.Path(r.File)] = isWhole
	all, fresh := verdict.Safe, verdict.Safe
	for _, f := range r.Findings() {
		if g.met[f.Fingerprint] = true; f.Suppression == nil && g.Baseline != nil {
			g.consult(r.File, f)
		}
		if all = all.And(f.Result); f.Suppression == nil {
			fresh = fresh.And(f.Result)
		}
	}
	if len(r.Unread) > 0 {
		all, fresh = all.And(verdict.Undecided), fresh.And(verdict.Undecided)
	}
	if all != r.Result {
		return r.Result // the findings do not account for it
	}
	return fresh
}

func (g *Gate) consult(program string, f report.Finding) {
	if g.Recording {
		g.Baseline.add(program, f)
	}
	if g.Baseline.covers(f) {
		f.Suppression = &report.Suppression{Kind: report.ByBaseline}
	}
}

// Gone counts the findings of the baseline that the files no longer have.
func (g *Gate) Gone() (n int) {
	if g.Baseline != nil {
		for _, e := range g.Baseline.entries {
			if g.files[e.Program] && !g.met[e.Fingerprint] {
				n++
			}
		}
	}
	return n
}
