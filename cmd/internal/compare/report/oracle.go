package report

import (
	"context"
	"errors"
	"time"

	"bicorn/cmd/internal/compare/results"
	"bicorn/internal/source"
	"bicorn/logic/smt"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// queryLimit bounds one implication, of which a report has thousands.
const queryLimit = 2 * time.Second

// An oracle decides implications between recorded invariants. After its first error it decides no more.
type oracle struct {
	ctx    context.Context
	find   func() (*smt.Z3, error)
	solver *smt.Solver
	known  map[[2]string]smt.Result
	err    error
}

// exceeds asks for a state that a allows and b does not.
func (o *oracle) exceeds(a, b results.Invariant) smt.Result {
	if a.Formula == b.Formula || a.Formula == "false" || b.Formula == "true" {
		return smt.Unsat
	}
	key := [2]string{a.Formula, b.Formula}
	result, ok := o.known[key]
	if !ok {
		if result = smt.Unknown; o.err == nil {
			result, o.err = o.ask(a, b)
		}
		o.known[key] = result
	}
	return result
}

func (o *oracle) ask(a, b results.Invariant) (smt.Result, error) {
	vars := map[string]*term.Term{}
	first, firstErr := parseInvariant(a, vars)
	second, secondErr := parseInvariant(b, vars)
	if err := errors.Join(firstErr, secondErr); err != nil {
		return smt.Unknown, err
	}
	if o.solver == nil {
		z3, err := o.find()
		if err != nil {
			return smt.Unknown, err
		}
		if o.solver, err = z3.Start(o.ctx); err != nil {
			return smt.Unknown, err
		}
		o.solver.SetTimeout(queryLimit)
	}
	result, _ := o.solver.Solve(term.And(first, term.Not(second)))
	return result, o.solver.Err()
}

// parseInvariant reads a formula over vars, to which it adds the names that are new.
// A results file may come from anyone, so its text never reaches the solver.
func parseInvariant(inv results.Invariant, vars map[string]*term.Term) (*term.Term, error) {
	f := &source.File{Name: "the invariant at " + inv.Point, Text: inv.Formula}
	reader := smtlib.NewReader(f)
	for _, name := range inv.Vars {
		if vars[name] == nil {
			vars[name] = term.NewVar(name, term.Int)
		}
		if err := reader.Declare(&smtlib.Sexp{Text: name}, smtlib.Constant(vars[name])); err != nil {
			return nil, err
		}
	}
	items, err := smtlib.Parse(f)
	if err != nil {
		return nil, err
	}
	if len(items) != 1 {
		return nil, f.Syntaxf(source.Pos{Line: 1, Column: 1}, "expected one formula")
	}
	return reader.TermOf(term.Bool, items[0])
}

func (o *oracle) close() {
	if o.solver != nil {
		o.solver.Close()
	}
}
