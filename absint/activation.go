package absint

import (
	"slices"

	"bicorn/absint/internal/equations"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/term"
)

// An Activation is a procedure in one of the contexts in which a result finds it called.
type Activation struct {
	Proc *cfg.Proc
	// Index is its position among the activations of Proc.
	Index int

	result *Result
}

// Activations returns the activations of f, of which there are none if f is never called.
func (r *Result) Activations(f *cfg.Proc) []Activation {
	if r.hasImage() {
		// The copies of a procedure and their contexts count as one.
		if r.LiveCondition(f.Entry) == term.False {
			return nil
		}
		return []Activation{{f, 0, r}}
	}
	all := make([]Activation, len(r.solution.Activations(f)))
	for i := range all {
		all[i] = Activation{f, i, r}
	}
	return all
}

func (a Activation) solved() *equations.Activation {
	return a.result.solution.Activations(a.Proc)[a.Index]
}

// Context returns what tells a from the other activations of its procedure.
func (a Activation) Context() Context {
	if a.result.hasImage() {
		return contextOf(Config{}, &equations.Activation{Proc: a.Proc})
	}
	return contextOf(a.result.Config, a.solved())
}

// State is [Result.State] in this activation alone.
func (a Activation) State(n *cfg.Node) string {
	if a.result.hasImage() {
		return a.result.State(n)
	}
	s := a.result.solution
	return describe(s, []*equations.Activation{a.solved()}, n, s.Shown(n))
}

// Verdict is [Result.Verdict] in this activation alone.
func (a Activation) Verdict(c *cfg.Check) verdict.Verdict {
	if a.result.hasImage() {
		return a.result.Verdict(c)
	}
	return a.result.solution.VerdictIn(a.solved(), c)
}

// Callee returns the activation that a enters at n, if it makes a call there.
func (a Activation) Callee(n *cfg.Node) (Activation, bool) {
	if r, call := a.result, n.Call(); r.hasImage() {
		if call == nil || r.LiveCondition(n) == term.False || r.Activations(call.Callee) == nil {
			return Activation{}, false
		}
		return Activation{call.Callee, 0, r}, true
	}
	s := a.result.solution
	callee := s.Callee(a.solved(), n)
	if callee == nil {
		return Activation{}, false
	}
	return Activation{callee.Proc, slices.Index(s.Activations(callee.Proc), callee), a.result}, true
}
