package bridge

import (
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// withUnsupported returns a selection of checks, or nil for all, with those that any verdict on them depends on.
func withUnsupported(p *cfg.Program, selected []*cfg.Check) []*cfg.Check {
	if selected == nil {
		return nil
	}
	isSelected := setOf(selected)
	return slices.DeleteFunc(slices.Clone(p.Checks), func(c *cfg.Check) bool { return c.Kind != cfg.Unsupported && !isSelected[c] })
}

func setOf(checks []*cfg.Check) map[*cfg.Check]bool {
	set := map[*cfg.Check]bool{}
	for _, c := range checks {
		set[c] = true
	}
	return set
}

// allowForUnsupported makes UNKNOWN what a run might reach through something that the graph cannot express,
// unless a run has violated it already. It then keeps only the selected findings.
func (r *Report) allowForUnsupported(selected []*cfg.Check) {
	through := map[*cfg.Check]*cfg.Check{}
	for _, f := range r.Findings {
		if c := f.Check; c.Kind == cfg.Unsupported && !f.Verdict.Holds() {
			through[c] = c
			for _, later := range r.Program.Beyond(c.Node) {
				if through[later] == nil {
					through[later] = c
				}
			}
		}
	}
	isSelected := setOf(selected)
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return selected != nil && !isSelected[f.Check] })
	if len(through) == 0 {
		return
	}
	for i := range r.Hints {
		r.Hints[i].Proved = false
	}
	r.proofs = slices.DeleteFunc(r.proofs, func(q *prover.Question) bool { return through[q.Check] != nil })
	r.Result = bestResult(r.Program)
	for i, f := range r.Findings {
		switch gap := through[f.Check]; {
		case gap == f.Check && f.Verdict == verdict.Violated:
			f = Finding{Check: gap, Verdict: verdict.Unknown, Reason: "a run reaches it"}
		case gap == f.Check:
			f = Finding{Check: gap, Verdict: verdict.Unknown, Reason: "a run may reach it"}
		case gap != nil && f.Verdict != verdict.Violated:
			f = Finding{Check: f.Check, Verdict: verdict.Unknown, Reason: "a run may come here through " + gap.Pos.String() + ", and " + gap.Text}
		}
		if r.Findings[i] = f; !f.Check.Kind.IsDivisor() {
			r.Result = r.Result.With(f.Verdict)
		}
	}
}
