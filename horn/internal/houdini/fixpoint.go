package houdini

import (
	"errors"
	"slices"

	"bicorn/horn/internal/sim"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// An attempt finds the strongest inductive invariant that the templates of one plan can express. Where Houdini drops
// a candidate, a state that refutes an equality, a congruence or a bound only weakens it (Reps, Sagiv and Yorsh,
// "Symbolic implementation of the best transformer", 2004). So the solver's counterexamples also serve as data for
// phases that no plain run reaches. It takes integers and Booleans; formulas of any theory go to [search.tryFormulas].
type attempt struct {
	*search
	spaces  map[*chc.Pred]*space
	tasks   []*task
	joins   map[*chc.Pred][]*task // the tasks that read all cells of a predicate
	touched []*cell               // changed since they last settled
	reached *sim.Run              // the states met so far
	cells   int
	plan    plan
	limit   int // on search.spent
}

// A task is the duty to show that a clause leads from its source only into cells.
type task struct {
	clause  *chc.Clause
	source  *cell   // nil unless the clause has exactly one atom in its body
	targets []*cell // the cells that it was seen to lead into
	done    bool
}

// The ways in which an attempt fails.
var (
	errTooWeak   = errors.New("the inductive candidates do not exclude the queries")
	errBudget    = errors.New("the candidates did not settle within their budget")
	errUndecided = errors.New("the solver could not decide whether the candidates are inductive")
)

// unitsPerClause adds to the budget of the attempts that share their result, which should end on a system of any size.
const unitsPerClause = 12

// fewCells is the number of cells up to which a task expects all of them as its targets.
const fewCells = 3

func (s *search) newAttempt(spaces map[*chc.Pred]*space, pl plan) *attempt {
	a := &attempt{search: s, spaces: spaces, joins: map[*chc.Pred][]*task{}, plan: pl, limit: s.spent + pl.budget}
	if pl.share {
		a.limit += unitsPerClause * len(s.system.Clauses)
	}
	for _, c := range s.system.Clauses {
		if len(c.Body) == 1 {
			continue
		}
		t := &task{clause: c}
		a.tasks = append(a.tasks, t)
		for _, b := range c.Body {
			a.joins[b.Pred] = append(a.joins[b.Pred], t)
		}
	}
	a.reached = s.machine.Start(sim.Style{})
	for _, p := range s.system.Preds {
		for _, state := range s.samples[p] {
			if s.ctx.Err() != nil {
				break
			}
			a.add(p, state)
			if len(a.joins[p]) > 0 {
				a.reached.Add(&sim.Fact{Pred: p, Args: state})
			}
		}
	}
	return a
}

// add makes the candidates hold of a state. It returns the state's cell, and whether that changed.
func (a *attempt) add(p *chc.Pred, state []num.Int) (*cell, bool) {
	s := a.spaces[p]
	values := s.evaluate(state)
	if values == nil {
		return nil, false
	}
	name, create := s.locate(state, values)
	c := s.byKey[name]
	if c == nil {
		c = create()
		c.id = a.cells
		s.byKey[name], s.cells = c, append(s.cells, c)
		a.cells++
		for _, clause := range a.users[p] {
			if len(clause.Body) == 1 {
				c.tasks = append(c.tasks, &task{clause: clause, source: c})
			}
		}
		a.tasks = append(a.tasks, c.tasks...)
	}
	changed := c.add(values)
	if changed && !slices.Contains(a.touched, c) {
		a.touched = append(a.touched, c)
	}
	return c, changed
}

// settle ends a batch of points and reopens the tasks that relied on what it weakened.
func (a *attempt) settle(source *cell) {
	for _, c := range a.touched {
		c.settle(source)
		for _, t := range slices.Concat(c.tasks, a.joins[c.space.pred]) {
			t.done = false
		}
	}
	a.touched = nil
}

// run weakens the candidates until they are inductive. It returns nil if they then satisfy the queries too.
func (a *attempt) run() error {
	a.settle(nil)
	var outcome error
	for t := a.next(forwards); t != nil; t = a.next(forwards) {
		switch {
		case a.ctx.Err() != nil:
			return a.ctx.Err()
		case a.spent > a.limit:
			return errBudget
		case t.clause.IsQuery() && outcome != nil:
			t.done = true
		case t.clause.IsQuery():
			t.done = true
			if result, _ := a.solve(query{t.clause, a.premise(t)}); result != smt.Unsat {
				if outcome = errTooWeak; !a.plan.share {
					return outcome
				}
			}
		default:
			if err := a.step(t); err != nil {
				return err
			}
		}
	}
	return outcome
}

// The directions in which open tasks are taken.
const (
	forwards  = 1 // the oldest source first, so that a phase comes to rest before those that follow it
	backwards = -1
)

// next returns the first open task in a direction.
func (a *attempt) next(direction int) *task {
	var best *task
	for _, t := range a.tasks {
		if !t.done && (best == nil || direction*a.order(t) < direction*a.order(best)) {
			best = t
		}
	}
	return best
}

// order puts facts first. Each source then has three places: its loops, its queries, and its other clauses.
// An attempt that shares its result leaves the queries to the end.
func (a *attempt) order(t *task) int {
	source := a.cells
	switch {
	case len(t.clause.Body) == 0:
		return -1
	case t.source != nil:
		source = t.source.id
	}
	switch {
	case t.clause.IsQuery() && a.plan.share:
		return 3*a.cells + 3
	case t.clause.IsQuery():
		return 3*source + 1
	case t.clause.Head.Pred == t.clause.Body[0].Pred:
		return 3 * source
	}
	return 3*source + 2
}

// premise returns what the candidates say of the body of a task's clause.
func (a *attempt) premise(t *task) *term.Term {
	var parts []*term.Term
	for _, b := range t.clause.Body {
		parts = append(parts, b.Of(term.And(union(a.sources(t, b)), term.And(a.spaces[b.Pred].known...))))
	}
	return term.And(parts...)
}

func (a *attempt) sources(t *task, b chc.Atom) []*cell {
	if t.source != nil {
		return []*cell{t.source}
	}
	return a.spaces[b.Pred].cells
}

// step finishes a task, or finds a state that it leads to outside its targets.
func (a *attempt) step(t *task) error {
	head := t.clause.Head
	if cells := a.spaces[head.Pred].cells; len(cells) <= fewCells || len(t.clause.Body) > 1 {
		t.targets = slices.Clip(cells)
	} else if t.source != nil && t.source.space.pred == head.Pred && !slices.Contains(t.targets, t.source) {
		t.targets = append(t.targets, t.source)
	}
	result, state := a.solve(query{t.clause, term.And(a.premise(t), term.Not(head.Of(union(t.targets))))})
	if result != smt.Sat {
		if t.done = true; result == smt.Unknown {
			return errUndecided
		}
		return nil
	}
	c, changed := a.add(head.Pred, state)
	if c != nil && !slices.Contains(t.targets, c) {
		t.targets = append(t.targets, c)
	} else if !changed {
		return errUndecided // the solver and the evaluator disagree, as they may on bit operations
	}
	if changed {
		if a.simulateFrom(head.Pred, state) && !a.plan.share {
			return errTooWeak
		}
		a.settle(t.source)
	}
	return nil
}

// found returns the candidates that are left.
func (a *attempt) found() chc.Model {
	m := chc.Model{}
	for p, s := range a.spaces {
		m[p] = union(s.cells)
	}
	return m
}

// model adds the invariant that they rest on.
func (a *attempt) model() chc.Model {
	m := a.found()
	for p, s := range a.spaces {
		m[p] = term.And(m[p], term.And(s.known...))
	}
	return m
}
