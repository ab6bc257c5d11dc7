package kernel

import (
	"errors"
	"fmt"
	"slices"

	"bicorn/internal/scc"
	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
	"bicorn/logic/unfold"
)

// clauseEffort bounds the search for the instances that one clause needs. It may spell out a long list.
var clauseEffort = unfold.Effort{Instances: 1000, Depth: 64}

// recursion is what a Checker has shown of recursive functions. To the solver they are uninterpreted. It learns
// instances of their definitions, which have a solution because each recursion ends, and of laws that follow by
// induction. Both arguments rest on [term.Descends].
type recursion struct {
	functions []*term.Function
	laws      []*term.Law
	proofs    []sideProof
}

// A sideProof is a query of the certificate which shows that a law holds, or else that a function ends.
type sideProof struct {
	law    *term.Law
	denial *linearClause
}

// A citation is an instance that a query may use. An induction hypothesis has the condition under which it counts.
type citation struct {
	term.Citation
	descent *term.Term
}

func conjoin(formula *term.Term, cited []citation) *term.Term {
	all := []*term.Term{formula}
	for _, c := range cited {
		if c.descent == nil {
			all = append(all, c.Formula())
		} else {
			all = append(all, term.Implies(c.descent, c.Formula()))
		}
	}
	return term.And(all...)
}

// requireTotal shows that each function of the well-formed t ends on all arguments.
func (k *Checker) requireTotal(t *term.Term) error {
	for _, group := range scc.Of(term.Callees(t), func(f *term.Function) []*term.Function { return term.Callees(f.Body) }) {
		if slices.Contains(k.functions, group[0]) {
			continue
		}
		for _, f := range group {
			if lemma.IsQuantified(f.Body) || lemma.Needed(f.Body) {
				return fmt.Errorf("the function %s has a quantifier or is not linear", f.Name)
			}
			ends := f.Ends(func(g *term.Function) bool { return slices.Contains(group, g) })
			if !k.shows(nil, ends, nil, "The recursion of "+f.Name+" descends.") {
				return fmt.Errorf("the function %s is not shown to end", f.Name)
			}
		}
		k.functions = append(k.functions, group...)
	}
	return nil
}

// shows reports whether claim follows from the citations, and keeps the query if so.
func (k *Checker) shows(law *term.Law, claim *term.Term, cited []citation, note string) bool {
	result, _ := k.Solver.Solve(conjoin(term.Not(claim), cited))
	if result == smt.Unsat {
		k.proofs = append(k.proofs, sideProof{law, &linearClause{clause: &chc.Clause{Constraint: term.Not(claim), Note: note}, cited: cited}})
	}
	return result == smt.Unsat
}

// requireFitting checks all of a citation but the proof of its law.
func (k *Checker) requireFitting(c term.Citation) error {
	if (c.Law == nil) == (c.Func == nil) || c.Func != nil && (c.Func.Body == nil || c.Func.Body.Sort != c.Func.Result) {
		return errors.New("a citation needs either a law or a definition")
	}
	vars, claim := c.Statement()
	fits := slices.EqualFunc(c.At, vars, func(t, v *term.Term) bool { return t.Sort == v.Sort })
	if !fits || claim.Sort != term.Bool || !isOver(vars, claim) {
		return errors.New("a citation is no instance of a formula over its variables")
	}
	for _, t := range append([]*term.Term{claim}, c.At...) {
		if err := requireWellFormed(t); err != nil {
			return fmt.Errorf("a citation %w", err)
		}
		if err := k.requireTotal(t); err != nil {
			return err
		}
	}
	return nil
}

// requireTrue checks a citation, and proves the laws that it rests on. Those that cite each other share one induction.
func (k *Checker) requireTrue(c term.Citation) error {
	if err := k.requireFitting(c); err != nil || c.Law == nil {
		return err
	}
	for _, group := range scc.Of([]*term.Law{c.Law}, citedLaws) {
		if slices.Contains(k.laws, group[0]) {
			continue
		}
		for _, law := range group {
			if err := k.induct(law, group); err != nil {
				k.proofs = slices.DeleteFunc(k.proofs, func(p sideProof) bool { return slices.Contains(group, p.law) })
				return err
			}
		}
		k.laws = append(k.laws, group...)
	}
	return nil
}

func citedLaws(law *term.Law) (laws []*term.Law) {
	for _, c := range law.Proof {
		if c.Law != nil {
			laws = append(laws, c.Law)
		}
	}
	return laws
}

// induct shows that law holds wherever the laws of its group hold of all smaller values.
func (k *Checker) induct(law *term.Law, group []*term.Law) error {
	if err := k.requireFitting(term.Citation{Law: law, At: law.Vars}); err != nil {
		return err
	}
	cited := make([]citation, len(law.Proof))
	for i, c := range law.Proof {
		if err := k.requireFitting(c); err != nil {
			return err
		}
		if cited[i].Citation = c; slices.Contains(group, c.Law) {
			cited[i].descent = term.Descends(c.At, law.Vars)
		}
	}
	if !k.shows(law, law.Claim, cited, "") {
		return fmt.Errorf("the law %.200s does not follow from its proof", law.Claim)
	}
	return nil
}

// refuteByCitations is the check of a clause whose violation calls recursive functions.
func (k *Checker) refuteByCitations(linear *linearClause, violation *term.Term) error {
	found, hints := unfold.Refute(k.Solver, term.And(violation, linear.Lemmas()), clauseEffort)
	for _, c := range hints {
		if err := k.requireTrue(c); err != nil {
			return err
		}
		linear.cited = append(linear.cited, citation{Citation: c})
	}
	result, _ := linear.Decide(k.Solver, conjoin(violation, linear.cited))
	if result == smt.Sat && found != smt.Sat {
		result = smt.Unknown // more instances might have done
	}
	return k.failure(result)
}
