package explore

import (
	"context"
	"slices"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/kernel/symex"
	"bicorn/logic/lemma"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	// quick limits a query while there is other work. A path that is not decided by then counts as feasible.
	quick = 250 * time.Millisecond
	// batch is how many suspects make it worth asking. Fewer wait until the steps so far have doubled.
	batch = 64
	// small is the range from which an offset or a length gets its value, if it can.
	small = 16
	// maxBeyond is how far a run goes on from where a path was given up.
	maxBeyond = 100_000
)

// asking is the part of a search that deals with the solver.
type asking struct {
	*kernel.Exploration
	machine *symex.Machine
	start   func() *smt.Solver
	wanted  func(*cfg.Check) bool
	// fail is told of a suspect that is a failure, with values for its symbols.
	fail func(*kernel.Suspect, term.Env)

	ctx     context.Context // of the turn at hand
	session *smt.Solver

	fresh     []*kernel.Suspect // not yet asked about
	satisfied bool              // no check is wanted any more
}

// solver returns one whose queries end after limit.
func (a *asking) solver(limit time.Duration) *smt.Solver {
	a.session = a.start()
	a.session.SetTimeout(limit)
	return a.session
}

// isOver reports whether the turn has ended, so that an Unknown says nothing of its query.
func (a *asking) isOver() bool {
	return a.ctx.Err() != nil || a.session != nil && a.session.Err() != nil
}

// clear tells of those of suspects that are failures, and clears the others. It returns those that the solver has not decided.
func (a *asking) clear(suspects []*kernel.Suspect, limit time.Duration) []*kernel.Suspect {
	for {
		if suspects = slices.DeleteFunc(suspects, func(x *kernel.Suspect) bool { return !a.wanted(x.Check) }); len(suspects) == 0 {
			return nil
		}
		var failures []*term.Term
		for _, x := range suspects {
			failures = append(failures, term.And(x.Path.Cond, x.Fails))
		}
		result, model := a.Clear(a.solver(limit), suspects)
		if result == smt.Unsat {
			return nil
		}
		if result == smt.Unknown {
			return suspects
		}
		eval := a.machine.Evaluator(model)
		i := slices.IndexFunc(failures, func(t *term.Term) bool { return !eval(t).IsZero() })
		if i < 0 {
			return suspects
		}
		a.fail(suspects[i], model)
		suspects = slices.Delete(suspects, i, i+1)
	}
}

// solve is for the queries on which no proof rests.
func (s *Search) solve(cond *term.Term) (smt.Result, term.Env) {
	if cond == term.True {
		return smt.Sat, term.Env{}
	}
	q := s.machine.Query(cond)
	result, solution := lemma.Solve(s.solver(quick), q.Formula, q.Vars...)
	return result, q.Model(solution)
}

// isFree reports whether cond compares a constant with a symbol of which a path has lately said nothing. Most such branches can be taken.
func isFree(cond *term.Term, path *symex.Path) bool {
	const lately = 8
	if cond.Op == term.OpNot {
		cond = cond.Args[0]
	}
	if cond.Op != term.OpEq || cond.Args[0].Op != term.OpVar || !cond.Args[1].IsConst() {
		return false
	}
	for i := 0; i < lately && path != symex.Everywhere; i, path = i+1, path.Before {
		if mayMention(path.Last, cond.Args[0], lately/2) {
			return false
		}
	}
	return true
}

func mayMention(t, symbol *term.Term, depth int) bool {
	return t == symbol || slices.ContainsFunc(t.Args, func(a *term.Term) bool { return depth == 0 || mayMention(a, symbol, depth-1) })
}

// isFeasible closes a state that no run gets to.
func (s *Search) isFeasible(it *item) bool {
	it.doubtful = false
	if it.Path == symex.Everywhere {
		return true
	}
	result, _ := s.Prune(s.solver(quick), it.State)
	return result != smt.Unsat
}

// valueOf returns one that t has in some run of a state, or closes the state.
func (s *Search) valueOf(it *item, t *term.Term) (num.Int, smt.Result) {
	result, model := s.solve(term.And(it.Path.Cond, term.Le(term.Num(0), t), term.Le(t, term.Num(small))))
	if result != smt.Sat {
		result, model = s.Prune(s.solver(quick), it.State)
	}
	return s.machine.Evaluator(model)(t), result
}

func (s *Search) suspect(suspect *kernel.Suspect) {
	if s.Wanted(suspect.Check) {
		s.fresh = append(s.fresh, suspect)
	}
}

func (s *Search) isDue() bool {
	const leastSteps = 500
	return len(s.fresh) > 0 && (s.steps > 2*s.examined+leastSteps || s.strategy == Paths && len(s.fresh) >= batch)
}

// examine asks about the fresh suspects.
func (s *Search) examine() {
	suspects := s.fresh
	s.fresh, s.examined = nil, s.steps
	if left := s.clear(suspects, quick); s.isOver() {
		s.fresh = left
	} else {
		s.hard = append(s.hard, left...)
	}
}

// conclude gives the suspects that are left the rest of the turn. It reports whether none is left.
func (s *Search) conclude() bool {
	deadline, _ := s.ctx.Deadline()
	s.fresh, s.hard = nil, s.clear(append(s.hard, s.fresh...), max(time.Until(deadline), quick))
	return len(s.hard) == 0
}

// replay has the interpreter make a run of a trail in which cond holds, until it fails a check. The model is tried first.
func (s *Search) replay(trail symex.Trail, cond *term.Term, model term.Env, until *cfg.Check) {
	cond = term.And(trail.Cond, cond)
	eval := s.machine.Evaluator(model)
	if eval(cond).IsZero() {
		result, model := s.solve(cond)
		if eval = s.machine.Evaluator(model); result != smt.Sat {
			return
		}
	}
	readings := trail.Readings(func(t *term.Term) bool { return !eval(t).IsZero() })
	o := frontend.RunOptions{Choices: cfg.Choices{Initial: map[string]num.Int{}}, Until: until, MaxSteps: int64(s.steps + maxBeyond)}
	for _, v := range slices.Concat(s.machine.Program.Globals, s.machine.Program.Main.Locals) {
		if v.Arbitrary {
			o.Choices.Initial[v.Name], readings = eval(readings[0].Value), readings[1:]
		}
	}
	// The interpreter draws a value for some loads only, so the readings are counted off step by step.
	var current *term.Term
	beyond := 0
	o.Observe = func(_ *cfg.Edge, m *frontend.Machine) bool {
		if out := m.Node().Out; len(out) == 1 && (out[0].Kind == cfg.Havoc || out[0].Kind == cfg.Memory && out[0].Mem.Op == cfg.Load) {
			if current = nil; len(readings) > 0 {
				current, readings = readings[0].Value, readings[1:]
			}
		}
		if len(readings) == 0 && until == nil {
			beyond++
		}
		return beyond < maxBeyond
	}
	o.Draw = func(v *cfg.Var) (value num.Int) {
		if current != nil {
			value = eval(current)
		}
		if !v.Range.Has(value) {
			return v.Range.Lo
		}
		return value
	}
	s.Ran(s.run(context.WithoutCancel(s.ctx), o))
	s.satisfied = !slices.ContainsFunc(s.machine.Program.Checks, s.Wanted)
}
