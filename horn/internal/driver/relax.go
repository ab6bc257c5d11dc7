package driver

import (
	"bicorn/logic/chc"
	"bicorn/logic/instances"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A relaxation is a system in which variables under lemmas stand for the operations that Spacer
// cannot take. It derives more facts than the original, and each spurious step adds lemmas.
type relaxation struct {
	original                 *chc.System
	keepProducts             bool
	clauses                  map[*chc.Clause]*relaxedClause
	exactWraps, relaxedWraps bool
	instances                int // how many the last system had
}

type relaxedClause struct {
	lemma.Abstraction
	clause *chc.Clause
}

func relax(system *chc.System, exact bool) *relaxation {
	r := &relaxation{original: system, keepProducts: exact, exactWraps: exact, clauses: map[*chc.Clause]*relaxedClause{}}
	for _, c := range system.Clauses {
		relaxed := &relaxedClause{clause: c}
		if lemma.Needed(c.Terms()...) {
			relaxed.clause = c.Map(relaxed.Abstract)
		}
		r.clauses[c] = relaxed
	}
	return r
}

func (r *relaxation) system() *chc.System {
	system := &chc.System{Preds: r.original.Preds}
	for _, c := range r.original.Clauses {
		relaxed := r.clauses[c]
		d := *relaxed.clause
		if d.Constraint = term.And(d.Constraint, relaxed.Lemmas()); r.keepProducts {
			d.Constraint = term.And(d.Constraint, relaxed.Products())
		}
		for _, instance := range relaxed.Instantiations {
			d.Constraint = term.And(d.Constraint, instance.Formula())
		}
		system.Clauses = append(system.Clauses, &d)
	}
	r.instances = r.count()
	return system
}

func (r *relaxation) count() (n int) {
	for _, relaxed := range r.clauses {
		n += len(relaxed.Instances) + len(relaxed.Instantiations)
	}
	return n
}

// wraps returns system with each wrap-around by more than one modulus left to chance, until that has proved too coarse.
func (r *relaxation) wraps(system *chc.System) *chc.System {
	if r.relaxedWraps = false; r.exactWraps {
		return system
	}
	relaxed := &chc.System{Preds: system.Preds}
	for _, c := range system.Clauses {
		var ranges []*term.Term
		d := c.Map(term.Rewriter(func(t *term.Term) *term.Term {
			if !term.IsWrap(t) {
				return t
			}
			far := term.NewVar("wrapped", term.Int)
			ranges, r.relaxedWraps = append(ranges, term.Le(term.Num(0), far), term.Lt(far, t.Args[1])), true
			return term.WrapOnce(t, far)
		}))
		d.Constraint = term.And(append(ranges, d.Constraint)...)
		relaxed.Clauses = append(relaxed.Clauses, d)
	}
	return relaxed
}

// instantiated returns system with a few instances in place of each quantifier in a body, which Spacer cannot take.
func instantiated(system *chc.System) *chc.System {
	weaker := &chc.System{Preds: system.Preds}
	for _, c := range system.Clauses {
		d := *c
		d.Constraint = instances.Weaken(c.Constraint, c.Terms()...)
		weaker.Clauses = append(weaker.Clauses, &d)
	}
	return weaker
}

// tighten follows a spurious refutation, and reports whether the next system will differ from the last.
func (r *relaxation) tighten() bool {
	r.exactWraps = true
	return r.relaxedWraps || r.count() > r.instances
}

// decider decides steps of the original clauses, and keeps the lemmas that rule one out.
func (r *relaxation) decider(s *smt.Solver) decider {
	return func(c *chc.Clause, condition *term.Term) (smt.Result, term.Env) {
		relaxed := r.clauses[c]
		if relaxed.clause != c {
			condition = relaxed.Abstract(condition)
		}
		return relaxed.Decide(s, term.And(relaxed.clause.Constraint, condition), c.Vars()...)
	}
}
