package report

import (
	"slices"

	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
)

// with returns r, which may be nil, made to cover another report on the same file, under another property or from another entry.
// A check that both have is listed once, with the verdict that holds of all those runs.
func (r *Verification) with(other *Verification) *Verification {
	if r == nil {
		return other
	}
	r.Result = r.Result.And(other.Result)
	r.Checks = analysis.Merge(r.Checks, other.Checks, Check.subject, graver)
	r.Diagnostics = analysis.Merge(r.Diagnostics, other.Diagnostics, Diagnostic.subject, func(a, b Diagnostic) Diagnostic {
		if !a.stops && (b.stops || a.Counterexample == nil) {
			return b
		}
		return a
	})
	r.SafeDivisors = slices.DeleteFunc(analysis.Merge(r.SafeDivisors, other.SafeDivisors, Check.subject, graver), func(c Check) bool {
		return slices.ContainsFunc(r.Diagnostics, func(d Diagnostic) bool { return d.subject() == c.subject() })
	})
	r.Properties, r.Hints, r.Invariants = analysis.Union(r.Properties, other.Properties), analysis.Union(r.Hints, other.Hints), analysis.Union(r.Invariants, other.Invariants)
	r.Digests, r.Notes = analysis.Union(r.Digests, other.Digests), analysis.Union(r.Notes, other.Notes)
	if slices.Contains(r.Properties, property.NoOverflow) { // whose checks tell of each overflow
		r.Diagnostics = slices.DeleteFunc(r.Diagnostics, func(d Diagnostic) bool { return d.Kind == string(cfg.NoOverflow) })
	}
	if slices.Contains(r.Properties, property.NoUB) { // and these of all
		r.Diagnostics, r.SafeDivisors = []Diagnostic{}, nil
	}
	for phase, seconds := range other.Phases {
		r.Phases[phase] += seconds
	}
	return r
}

// oncePerOperation makes one of the checks that would read alike, such as those of the accesses within a call of strcpy.
func oncePerOperation(checks []Check) []Check {
	once, place := checks[:0], map[analysis.Subject]int{}
	for _, c := range checks {
		if i, seen := place[c.subject()]; seen {
			once[i] = graver(once[i], c)
			continue
		}
		if _, isOperation := c.Fault(); isOperation {
			place[c.subject()] = len(once)
		}
		once = append(once, c)
	}
	return once
}

func (c Check) subject() analysis.Subject {
	return analysis.Subject{Pos: c.Pos, Kind: c.Kind, Text: c.Condition, Origin: c.Origin}
}

// graver returns the one of two verdicts on a check that tells more against it.
func graver(a, b Check) Check {
	if b.Verdict.Gravity() > a.Verdict.Gravity() || b.Callers == bridge.AllCallers && a.Callers != b.Callers {
		a, b = b, a
	}
	a.Verdict = a.Verdict.Join(b.Verdict)
	a.Certified = a.Verdict == verdict.Violated || a.Verdict != verdict.Unknown && a.Certified && b.Certified
	return a
}
