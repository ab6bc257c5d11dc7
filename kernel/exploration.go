package kernel

import (
	"errors"
	"fmt"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel/symex"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// An Exploration proves checks by following all paths of a program to their ends.
//
// It keeps a set of open states, which at first holds all runs. A search says which of its methods to apply to which
// state, and must not change a state in any other way. No method loses a run. Once no state is open, every run has been
// seen, and a check holds if the solver has cleared each suspicion of it. An exploration serves one goroutine at a time.
type Exploration struct {
	machine *symex.Machine
	// open says of each open state whether it has made a step since the last Cover.
	open     map[*symex.State]bool
	seen     map[symex.Key]bool
	pending  int  // summaries with runs that are in no state
	covers   bool // some state was closed by another, so a run may go round for ever
	overlaps bool // the paths of open states may not exclude each other

	reached  []bool // by Check.ID
	suspects []int  // likewise: how many are not cleared
	checker  Checker
	refuted  []*chc.Clause
}

// A Suspect is a way in which a check may fail.
type Suspect struct {
	Check *cfg.Check
	// Fails is the negation of the check's condition, in a state with this Path and Trail.
	Fails *term.Term
	Path  *symex.Path
	Trail symex.Trail

	of *Exploration // until it is cleared
}

var errClosed = errors.New("the state is not open")

// Explore begins an exploration of p, and returns its one open state.
func Explore(p *cfg.Program) (*Exploration, *symex.State, error) {
	s, err := symex.Start(p)
	if err != nil {
		return nil, nil, err
	}
	return &Exploration{machine: s.Machine, open: map[*symex.State]bool{s: false}, seen: map[symex.Key]bool{},
		reached: make([]bool, len(p.Checks)), suspects: make([]int, len(p.Checks))}, s, nil
}

// Exploration returns the complete one that x amounts to if the program has no other run, and else nil.
func (x *Execution) Exploration() *Exploration {
	if !x.outcome.IsOnly {
		return nil
	}
	all := &Exploration{machine: &symex.Machine{Program: x.program}}
	for id, tally := range x.outcome.Checks {
		if tally.Reached > 0 && x.program.Checks[id].Kind == cfg.Unsupported {
			return nil
		}
		all.reached, all.suspects = append(all.reached, tally.Reached > 0), append(all.suspects, int(min(tally.Failed, 1)))
	}
	return all
}

func (x *Exploration) isOpen(s *symex.State) bool {
	_, ok := x.open[s]
	return ok
}

// Step replaces s by its successors, which it appends to next. It tells suspect of each check at s that may fail.
// After an error, which is that of [symex.State.Step], s is still open.
func (x *Exploration) Step(s *symex.State, next []*symex.State, suspect func(*Suspect)) ([]*symex.State, error) {
	if !x.isOpen(s) {
		return next, errClosed
	}
	if s.IsVoid() {
		delete(x.open, s)
		return next, nil
	}
	for _, c := range s.Node.Checks {
		x.reached[c.ID] = true
		if holds := s.Path.Decide(s.Eval(c.Cond)); holds != term.True {
			x.suspects[c.ID]++
			suspect(&Suspect{c, term.Not(holds), s.Path, s.Trail, x})
		}
		if c.Kind == cfg.Unsupported {
			return next, symex.ErrInexpressible
		}
	}
	first := len(next)
	next, err := s.Step(next)
	if err == nil && len(next) == first {
		delete(x.open, s)
	}
	for _, successor := range next[first:] {
		x.open[successor] = true
	}
	return next, err
}

// Split is [symex.State.Split], after which both states are open. It returns nil unless s is.
func (x *Exploration) Split(s *symex.State, t *term.Term, value num.Int) *symex.State {
	return x.beside(s, func() *symex.State { return s.Split(t, value) })
}

// Divide is [symex.State.Divide], likewise.
func (x *Exploration) Divide(s *symex.State, cond *term.Term) *symex.State {
	return x.beside(s, func() *symex.State { return s.Divide(cond) })
}

func (x *Exploration) beside(s *symex.State, part func() *symex.State) (others *symex.State) {
	if hasMoved, ok := x.open[s]; ok {
		others = part()
		x.open[others] = hasMoved
	}
	return others
}

// Merge replaces two states by one, or returns nil.
func (x *Exploration) Merge(a, b *symex.State) *symex.State {
	if x.overlaps || a == b || !x.isOpen(a) || !x.isOpen(b) {
		return nil
	}
	merged := symex.Merge(a, b)
	if merged != nil {
		x.open[merged] = x.open[a] && x.open[b]
		delete(x.open, a)
		delete(x.open, b)
	}
	return merged
}

// Forget is [symex.State.Forget], after which no states can be merged.
func (x *Exploration) Forget(s *symex.State) {
	if x.isOpen(s) {
		x.overlaps = true
		s.Forget()
	}
}

// Cover closes s if an equal state has been given to Cover before, and also returns the work that this took.
// The runs of that state have made a step before any is closed in turn, so the shortest run to a failure is never lost.
// A blurred state knows more than its key says, and is left open.
func (x *Exploration) Cover(s *symex.State) (closed bool, work int) {
	if !x.open[s] || s.IsBlurred() {
		return false, 0
	}
	key, work := s.Key()
	if closed = x.seen[key]; closed {
		x.covers = true
		delete(x.open, s)
	} else {
		x.seen[key], x.open[s] = true, false
	}
	return closed, work
}

// Prune closes s if no run takes its path. If one does, it returns values for the symbols of the path.
func (x *Exploration) Prune(solver *smt.Solver, s *symex.State) (smt.Result, term.Env) {
	result, model := x.refute(solver, s.Path.Cond, fmt.Sprintf("No run takes this path to %s", s.Node.Pos))
	if result == smt.Unsat {
		delete(x.open, s)
	}
	return result, model
}

// Clear asks whether any of suspects is a failure. If one is, it returns values for the symbols, and clears none.
func (x *Exploration) Clear(solver *smt.Solver, suspects []*Suspect) (smt.Result, term.Env) {
	failures, places := make([]*term.Term, len(suspects)), map[*cfg.Check]bool{}
	note := "On these paths no check fails at"
	for i, s := range suspects {
		if s.of != x {
			return smt.Unknown, nil
		}
		if failures[i] = term.And(s.Path.Cond, s.Fails); !places[s.Check] {
			places[s.Check], note = true, note+" "+s.Check.Pos.String()
		}
	}
	result, model := x.refute(solver, term.Or(failures...), note)
	for _, s := range suspects {
		if result == smt.Unsat && s.of == x {
			s.of = nil
			x.suspects[s.Check.ID]--
		}
	}
	return result, model
}

func (x *Exploration) refute(solver *smt.Solver, cond *term.Term, note string) (smt.Result, term.Env) {
	q := x.machine.Query(cond)
	clause := &chc.Clause{Constraint: q.Formula, Note: note}
	linear := x.checker.linear(clause)
	result, solution := linear.Decide(solver, linear.clause.Constraint, q.Vars...)
	switch result {
	case smt.Unsat:
		x.checker.remember(clause, linear)
		x.refuted = append(x.refuted, clause)
	case smt.Sat:
		return result, q.Model(solution)
	}
	return result, nil
}

// IsComplete reports whether no state is open, and no summary pending.
func (x *Exploration) IsComplete() bool { return len(x.open)+x.pending == 0 }

// Verdict returns DEAD or PROVED for c if the exploration shows that, and else UNKNOWN.
func (x *Exploration) Verdict(c *cfg.Check) Verdict {
	if !x.IsComplete() || x.machine.Program.Checks[c.ID] != c || x.suspects[c.ID] > 0 {
		return Verdict{}
	}
	says := verdict.Dead
	if x.reached[c.ID] {
		says = verdict.Proved
	}
	return Verdict{subject: c, says: says, proof: &proof{exploration: x}}
}

// ProveExplored returns PROVED if x has followed each run of the program of c to its end, and else UNKNOWN.
func (c *Cycle) ProveExplored(x *Exploration) Verdict {
	if !x.IsComplete() || x.covers || x.machine.Program != c.ledger.encoding.Image.Source {
		return Verdict{}
	}
	return Verdict{subject: c, says: verdict.Proved, proof: &proof{exploration: x}}
}

// queries returns what the solver has refuted, and tells k the lemmas that this took.
func (x *Exploration) queries(k *Checker) []*chc.Clause {
	for _, c := range x.refuted {
		k.remember(c, x.checker.linear(c))
	}
	const note = "All paths were followed to their ends. Where no query speaks of a branch or a check, constants decided it"
	return append([]*chc.Clause{{Constraint: term.False, Note: note}}, x.refuted...)
}
