package claims

import (
	"bicorn/cmd/internal/witness"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// readWitness reads the invariants of a witness of SV-COMP, or the target of its violation.
func (r *Report) readWitness() error {
	w, err := witness.Read(r.file)
	if err != nil {
		return err
	}
	r.probes, r.DataModel = w.Probes, w.DataModel
	for i, probe := range w.Probes {
		r.invariants = append(r.invariants, entry{at: w.Origins[i], pos: probe.Pos, text: probe.Cond})
	}
	for _, t := range w.Targets {
		r.targets = append(r.targets, entry{at: t.Origin, pos: t.Pos})
		// A function with a probe keeps its own check, where a wrapper such as __VERIFIER_assert would have one at each call.
		r.probes = append(r.probes, &cfg.Probe{Pos: t.Pos, Cond: "1", At: cfg.BeforeStatement})
	}
	return nil
}

func (f *fitting) fitTargets() error {
	for _, e := range f.targets {
		found := f.unclaimed(e, func(c *cfg.Check) bool { return c.Kind == cfg.Assertion })
		switch {
		case len(found) == 0:
			return f.misfit(e, "has no check that could be the target")
		case len(found) > 1:
			return f.misfit(e, "has several checks that could be the target")
		}
		f.claimed[found[0]] = verdict.Violated
	}
	return nil
}
