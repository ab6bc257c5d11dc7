package termination

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A task is the work on one cycle.
type task struct {
	*Finding
	// steering has at each point the parameters on which it depends whether a run stays in the cycle.
	steering        map[*chc.Pred][]*term.Term
	seeds, suspects uint64                          // how many have been tried
	learned         map[*cfg.Node][]kernel.Function // from lassos
	// isMoot says that an endless run has settled the question: in another copy of the same loop, or anywhere in a product.
	isMoot bool
}

// findSteering spreads the variables of the constraints and the calls backwards over the steps.
func (s *search) findSteering(c *task) {
	c.steering = map[*chc.Pred][]*term.Term{}
	for work := slices.Clone(c.Steps()); len(work) > 0; work = work[1:] {
		step, point := work[0], kernel.Origin(work[0])
		roots := append(c.steered(*step.Head), step.Constraint)
		for _, summary := range step.Body[1:] {
			roots = append(roots, summary.Args...)
		}
		roots = term.Vars(append(roots, c.steered(step.Body[0])...)...)
		var found []*term.Term
		for i, v := range step.Body[0].Args {
			if slices.Contains(roots, v) {
				found = append(found, point.Params[i])
			}
		}
		if len(found) > len(c.steering[point]) {
			c.steering[point] = found
			work = append(work, slices.DeleteFunc(slices.Clone(s.Into(point)), func(rule *chc.Clause) bool { return !c.has(rule) })...)
		}
	}
}

// steered returns the arguments of a for the steering parameters of its point.
func (c *task) steered(a chc.Atom) []*term.Term {
	return term.Map(term.Bind(a.Pred.Params, a.Args).Apply, c.steering[a.Pred])
}

func (c *task) has(rule *chc.Clause) bool {
	return len(rule.Body) > 0 && c.Contains(kernel.Origin(rule)) && c.Contains(rule.Head.Pred)
}
