package termination

import (
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel"
	"bicorn/logic/term"
)

// A Finding is the verdict on one cycle. Any but UNKNOWN comes from the kernel, and so does the evidence.
//
//   - PROVED: no run goes round it for ever. The loops and calls inside have verdicts of their own.
//   - DEAD: no run reaches it.
//   - VIOLATED: a run enters it, never leaves it and never ends.
type Finding struct {
	*kernel.Cycle
	Verdict verdict.Verdict
	Engine  string // who decided it
	Reason  string // why it is UNKNOWN
	Advice  string // what stood in the way, and what to try

	// Ranks is set for PROVED. The tuple of a state falls from each visit of a head to the next, if the cycle goes on from there.
	Ranks []kernel.Rank
	// AnyOf says instead that some function of the tuple falls between any two visits of the same head.
	AnyOf bool
	// Endless is set for VIOLATED.
	Endless *kernel.Endless
	// Values is set if that run is a lasso. It has what its round reads of the state that it comes back to.
	Values []frontend.Value
	// Image has the graph that the Ranks are about.
	Image *frontend.Image

	checked kernel.Verdict
	// What was checked, at all points of the cycle.
	ranking     kernel.Ranking
	transitions []kernel.TransitionInvariant
	names       map[*cfg.Node]map[*term.Term]string
}

// Certified reports whether the kernel gave the verdict.
func (f *Finding) Certified() bool { return f.checked.Certifies(f.Cycle, f.Verdict) }

// Checked returns the verdict of the kernel.
func (f *Finding) Checked() kernel.Verdict { return f.checked }

// MayRestOnLimits reports whether a proof has no ranking, or one with a number as large as the limit of an int. That may have 16 bits.
func (f *Finding) MayRestOnLimits() bool {
	const leastLimit = 15 // bits
	var terms []*term.Term
	for _, rank := range f.Ranks {
		for _, function := range rank.Tuple {
			terms = append(terms, function.Term, rank.When)
		}
	}
	return f.Engine == "paths" || term.Collect(func(t *term.Term) bool { return t.IsConst() && t.Val.BitLen() >= leastLimit }, terms...) != nil
}

func (f *Finding) isOpen() bool { return f.Verdict == verdict.Unknown }

// submit runs a check of the kernel, and on success takes its verdict on f.
func (s *search) submit(f *task, engine string, check func() (kernel.Verdict, error)) error {
	return s.Checking(s.Left(), func() error {
		v, err := check()
		if err == nil {
			f.checked = v
			s.decide(f, engine)
		}
		return err
	})
}

// decide takes the verdict that f has from the kernel.
func (s *search) decide(f *task, engine string) {
	f.Verdict, f.Engine, f.Reason = f.checked.Says(), engine, ""
	if f.Verdict == verdict.Proved {
		s.nameVariables(f)
	}
	for _, other := range s.tasks {
		if f.Verdict == verdict.Violated && (s.options.Product != nil || other.Source(other.Heads[0]) == f.Source(f.Heads[0])) {
			other.isMoot = true
		}
	}
}
