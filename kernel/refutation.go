package kernel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxNesting bounds how deep segments may lie within each other.
const maxNesting = 32

// CheckRefutation returns nil only if d derives false from the clauses of system.
// It evaluates ground steps, and starts Z3 only for those that have no value and for the steps
// within segments, which it proves for every value of the indices. Nothing about d is assumed.
func CheckRefutation(ctx context.Context, z3 *smt.Z3, system *chc.System, d *chc.Derivation) error {
	return newRefuter(ctx, z3, system).refute(d)
}

func newRefuter(ctx context.Context, z3 *smt.Z3, system *chc.System) *refuter {
	r := &refuter{ctx: ctx, z3: z3, vars: map[*chc.Clause][]*term.Term{}, facts: map[place]*chc.Atom{}}
	for _, c := range system.Clauses {
		r.vars[c] = nil
	}
	return r
}

func (r *refuter) refute(d *chc.Derivation) error {
	defer func() {
		if r.solver != nil {
			r.solver.Close()
		}
	}()
	root := place{node: d}
	if err := r.walk(root); err != nil {
		return err
	}
	if fact := r.facts[root]; fact != nil {
		return fmt.Errorf("the derivation ends in %s, not in a query", fact)
	}
	return nil
}

// A segment is the body of a Repeat within the segments around it. Nil is the top level.
type segment struct {
	*chc.Repeat
	outer *segment
	depth int
}

// A place is a node within segments. To check it is to show that, for all indices
// in their ranges, its fact follows from the current states of those segments.
type place struct {
	node *chc.Derivation
	in   *segment
}

type refuter struct {
	ctx    context.Context
	z3     *smt.Z3
	solver *smt.Solver
	vars   map[*chc.Clause][]*term.Term // has a key for each clause of the system
	facts  map[place]*chc.Atom          // of the places checked; nil is false
	// record, if set, is told each claim that was shown within a segment, with what it takes as given.
	record func(s *segment, note string, given, claim *term.Term)
}

// walk checks each place after its parts, on a stack of its own.
func (r *refuter) walk(root place) error {
	open := map[place][]place{}
	for stack := []place{root}; len(stack) > 0; {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		p := stack[len(stack)-1]
		if _, done := r.facts[p]; done {
			stack = stack[:len(stack)-1]
			continue
		}
		parts, isOpen := open[p]
		var err error
		if isOpen {
			delete(open, p)
			r.facts[p], err = r.check(p, parts)
		} else {
			parts, err = p.parts()
			open[p] = parts
			if slices.ContainsFunc(parts, func(q place) bool { _, above := open[q]; return above }) {
				return errors.New("the derivation rests on itself")
			}
			stack = append(stack, parts...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// parts returns the premises of a step, or the start and the body of a segment.
func (p place) parts() ([]place, error) {
	switch d := p.node; {
	case d == nil:
		return nil, errors.New("a part of the derivation is missing")
	case d.Clause != nil && d.Repeat == nil && d.Hole == nil:
		parts := make([]place, len(d.Premises))
		for i, premise := range d.Premises {
			parts[i] = place{premise, p.in}
		}
		return parts, nil
	case d.Clause == nil && d.Repeat == nil && d.Hole != nil:
		return nil, nil
	case d.Clause == nil && d.Repeat != nil && d.Hole == nil:
		body, err := p.in.enter(d.Repeat)
		return []place{{d.Repeat.Start, p.in}, {d.Repeat.Body, body}}, err
	}
	return nil, errors.New("a node must be exactly one of a step, a segment and a hole")
}

// enter returns the body of a well-formed Repeat that lies in s.
func (s *segment) enter(r *chc.Repeat) (*segment, error) {
	body := &segment{Repeat: r, outer: s, depth: 1}
	if s != nil {
		body.depth += s.depth
	}
	switch {
	case body.depth > maxNesting:
		return nil, fmt.Errorf("segments lie more than %d deep", maxNesting)
	case r.Index == nil || r.Index.Op != term.OpVar || r.Index.Sort != term.Int || s.binds(r.Index):
		return nil, errors.New("a segment needs an integer variable of its own as its index")
	case !s.admits(r.Count, term.Int):
		return nil, errors.New("the count of a segment is not an integer over the enclosing indices")
	case r.State.Pred == nil || !slices.EqualFunc(r.State.Args, r.State.Pred.Params, func(a, p *term.Term) bool { return body.admits(a, p.Sort) }):
		return nil, errors.New("the state of a segment is not a fact over its indices")
	}
	return body, nil
}

func (s *segment) binds(v *term.Term) bool { return s != nil && (s.Index == v || s.outer.binds(v)) }

// ranges bounds the indices of s and of the segments around it.
func (s *segment) ranges() *term.Term {
	if s == nil {
		return term.True
	}
	return term.And(s.outer.ranges(), term.Le(term.Num(0), s.Index), term.Lt(s.Index, s.Count))
}

// admits reports whether t is a term of the given sort over the indices of s. At the top level it has no variable,
// but need not be a constant: it may be a value that SMT-LIB leaves unspecified.
func (s *segment) admits(t *term.Term, sort term.Sort) bool {
	return t != nil && t.Sort == sort && (t.IsConst() && t.IsWellSorted() ||
		requireWellFormed(t) == nil && term.Callees(t) == nil && !slices.ContainsFunc(term.Vars(t), func(v *term.Term) bool { return !s.binds(v) }))
}

// check returns the fact of a place whose parts have been checked.
func (r *refuter) check(p place, parts []place) (*chc.Atom, error) {
	switch d := p.node; {
	case d.Hole != nil:
		for s := p.in; s != nil; s = s.outer {
			if s.Repeat == d.Hole {
				return &s.State, nil
			}
		}
		return nil, errors.New("a hole lies outside its segment")
	case d.Repeat != nil:
		return r.checkRepeat(d.Repeat, parts[0], parts[1])
	}
	return r.checkStep(p, parts)
}

// checkRepeat is induction over the index, from 0 up to the count.
func (r *refuter) checkRepeat(loop *chc.Repeat, start, body place) (*chc.Atom, error) {
	zero := term.Num(0)
	for _, part := range []struct {
		name  string
		in    *segment
		claim *term.Term
	}{
		{"the start", start.in, term.And(term.Le(zero, loop.Count), r.derives(start, loop.StateAt(zero)))},
		{"a round", body.in, r.derives(body, loop.StateAt(term.Add(loop.Index, term.Num(1))))},
	} {
		if err := r.prove(part.in, part.claim); err != nil {
			return nil, fmt.Errorf("%s of the segment %s: %w", part.name, loop.State, err)
		}
		if r.record != nil {
			r.record(part.in, fmt.Sprintf("By induction, %.200s for %s rounds: %s", loop.State, loop.Count, part.name), term.True, part.claim)
		}
	}
	last := loop.StateAt(loop.Count)
	return &last, nil
}

func (r *refuter) checkStep(p place, premises []place) (*chc.Atom, error) {
	c := p.node.Clause
	vars, known := r.vars[c]
	if !known {
		return nil, errors.New("a step uses a clause that is not in the system")
	}
	if vars == nil {
		vars = c.Vars()
		r.vars[c] = vars
	}
	if len(premises) != len(c.Body) {
		return nil, fmt.Errorf("a step has %d premises for %d atoms", len(premises), len(c.Body))
	}
	for _, v := range vars {
		if !p.in.admits(p.node.Values[v], v.Sort) {
			return nil, fmt.Errorf("a step gives %s no value of sort %s", v.Name, v.Sort)
		}
	}
	// Substitution folds constants, so it evaluates a ground step.
	instance := c.Map(p.node.Values.Substituter())
	claims := []*term.Term{instance.Constraint}
	for i, premise := range premises {
		claims = append(claims, r.derives(premise, instance.Body[i]))
	}
	if err := r.prove(p.in, term.And(claims...)); err != nil {
		return nil, fmt.Errorf("the step %.200s %w", c, err)
	}
	if r.record != nil {
		r.recordStep(p, premises, instance.Head)
	}
	return instance.Head, nil
}

// derives returns the condition under which the fact of p is want.
func (r *refuter) derives(p place, want chc.Atom) *term.Term {
	fact := r.facts[p]
	if fact == nil || fact.Pred != want.Pred {
		return term.False
	}
	return term.AllEq(fact.Args, want.Args)
}

// prove shows claim for all indices of s. Z3 knows nothing of bit operations on integers, of division
// by zero or of the fields of another constructor, so what it proves holds whatever their values are.
func (r *refuter) prove(s *segment, claim *term.Term) error {
	if claim == term.True {
		return nil
	}
	if claim == term.False && s == nil {
		return errors.New("does not hold")
	}
	if r.solver == nil {
		solver, err := r.z3.Start(r.ctx)
		if err != nil {
			return err
		}
		r.solver = solver
	}
	solve, broken := r.solver.Solve, term.And(s.ranges(), term.Not(claim))
	if lemma.IsQuantified(broken) || term.TheoryOf(broken).Has(term.BitVectors) {
		solve = func(t *term.Term, _ ...*term.Term) (smt.Result, term.Env) { return lemma.Solve(r.solver, t) }
	}
	switch result, _ := solve(broken); {
	case result == smt.Unsat:
		return nil
	case r.solver.Err() != nil:
		return r.solver.Err()
	case s == nil:
		return errors.New("does not hold")
	}
	return errors.New("could not be shown for every round")
}
