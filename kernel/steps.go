package kernel

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// WriteRefutation checks d as [CheckRefutation] does, and writes a certificate with one query for each of its steps.
// A query gives the clause's variables their values, and denies that the step then follows.
func WriteRefutation(ctx context.Context, w io.Writer, z3 *smt.Z3, about []string, system *chc.System, d *chc.Derivation) error {
	steps := &chc.System{}
	r := newRefuter(ctx, z3, system)
	r.record = func(s *segment, note string, given, claim *term.Term) {
		steps.Clauses = append(steps.Clauses, &chc.Clause{Constraint: term.And(s.ranges(), given, term.Not(claim)), Note: note})
	}
	if err := r.refute(d); err != nil {
		return err
	}
	solver, err := z3.Start(ctx)
	if err != nil {
		return err
	}
	defer solver.Close()
	k := Checker{Solver: solver}
	if err := k.Check(steps.Clauses, nil, nil); err != nil {
		return err
	}
	return k.Write(w, append(about, "The clauses derive false. Each query denies one step of that derivation."), steps, nil)
}

// recordStep states a checked step over the variables of its clause, so that a solver evaluates it and not our constructors.
func (r *refuter) recordStep(p place, premises []place, fact *chc.Atom) {
	// An array that is given by a rule takes the place of its variable, since no query may have a lambda.
	rules := maps.Clone(p.node.Values)
	maps.DeleteFunc(rules, func(_, value *term.Term) bool { return value.Op != term.OpLambda })
	c := p.node.Clause.Map(rules.Substituter())
	vars := slices.DeleteFunc(slices.Clone(r.vars[p.node.Clause]), func(v *term.Term) bool { return rules[v] != nil })
	note, claims := fmt.Sprintf("%s derives false", c.Note), []*term.Term{c.Constraint}
	if fact != nil {
		note, claims = fmt.Sprintf("%s derives %.200s", c.Note, fact), append(claims, term.AllEq(c.Head.Args, fact.Args))
	}
	for i, premise := range premises {
		claims = append(claims, r.derives(premise, c.Body[i]))
	}
	r.record(p.in, "The clause at "+note, term.AllEq(vars, term.Map(p.node.Values.Substituter(), vars)), term.And(claims...))
}
