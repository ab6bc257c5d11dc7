package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The two ways in which a model fails a clause.
var (
	ErrBroken    = errors.New("the model breaks a clause")
	ErrUndecided = errors.New("the solver could not check a clause")
)

// A Checker checks models against clauses, and remembers the lemma instances that
// this took, for the certificate. It serves one goroutine at a time.
type Checker struct {
	// Solver holds no assertions. It may be replaced between calls.
	Solver *smt.Solver
	// Receipts may be nil.
	Receipts *Receipts

	abstracted map[*chc.Clause]*linearClause
	closed     map[*chc.Pred]*term.Term // the last definition found to mention only its parameters
	recursion
	clerk
	propagator
}

// A linearClause is a clause with its non-linear operations abstracted.
type linearClause struct {
	lemma.Abstraction
	clause *chc.Clause
	cited  []citation
}

// CheckModel returns nil if m satisfies every clause of system.
func CheckModel(s *smt.Solver, system *chc.System, m chc.Model) error {
	return (&Checker{Solver: s}).Check(system.Clauses, nil, m)
}

// Check returns nil if each clause holds when its body is read under both known
// and m, and its head under m. So if known satisfies the clauses, known.And(m) does.
func (k *Checker) Check(clauses []*chc.Clause, known, m chc.Model) error {
	for chunk := range slices.Chunk(clauses, 256) {
		for i, err := range k.CheckEach(chunk, known, m) {
			if err != nil {
				return fmt.Errorf("%w: %.200s", err, cmp.Or(chunk[i].Note, chunk[i].String()))
			}
		}
	}
	return nil
}

// CheckEach is Check with an answer for each clause.
func (k *Checker) CheckEach(clauses []*chc.Clause, known, m chc.Model) []error {
	errs, digests := make([]error, len(clauses)), make([]*digest, len(clauses))
	var batch []*term.Term
	var batched []int
	for i, c := range clauses {
		if !c.IsQuery() && m.Def(c.Head.Pred) == term.True {
			continue
		}
		if errs[i] = cmp.Or(k.Solver.Err(), k.requireClosed(c, known), k.requireClosed(c, m)); errs[i] != nil {
			continue
		}
		if len(clauses) >= manyQueries && k.functions == nil && k.refutesViolation(c, known, m) {
			continue
		}
		if digests[i] = k.digest(c, known, m); k.honour(digests[i]) {
			continue
		}
		linear := k.linear(c)
		violation := []*term.Term{m.Violation(linear.clause)}
		for _, a := range linear.clause.Body {
			violation = append(violation, known.At(a))
		}
		if formula := term.And(violation...); k.functions != nil && term.Callees(formula) != nil {
			k.remember(c, linear)
			errs[i] = k.refuteByCitations(linear, formula)
		} else if len(linear.Operations) == 0 && lemma.IsPlain(formula) {
			batch, batched = append(batch, formula), append(batched, i)
		} else {
			k.remember(c, linear)
			result, _ := linear.Decide(k.Solver, formula)
			errs[i] = k.failure(result)
			k.issue(digests[i], ofQueryWithLemmas, errs[i])
		}
	}
	for j, result := range k.solveEach(batch) {
		i := batched[j]
		errs[i] = k.failure(result)
		k.issue(digests[i], ofQuery, errs[i])
	}
	return errs
}

// With manyQueries at once, what each costs the solver matters more than how hard it is.
const manyQueries = 32

// solveEach is Solver.SolveEach for formulas that are expected to be unsatisfiable.
// Most of the cost of a small query is overhead, so many small ones are first asked in disjunctions.
func (k *Checker) solveEach(formulas []*term.Term) []smt.Result {
	const group, small = 8, 100
	if len(formulas) < manyQueries {
		return k.Solver.SolveEach(formulas)
	}
	formulas = slices.Clone(formulas)
	var groups [][]*term.Term
	var disjunctions []*term.Term
	for g := range slices.Chunk(formulas, group) {
		if term.Size(g...) < group*small {
			groups, disjunctions = append(groups, g), append(disjunctions, term.Or(g...))
		}
	}
	for i, result := range k.Solver.SolveEach(disjunctions) {
		if result == smt.Unsat {
			for j := range groups[i] {
				groups[i][j] = term.False
			}
		}
	}
	return k.Solver.SolveEach(formulas)
}

func (k *Checker) failure(result smt.Result) error {
	switch result {
	case smt.Unsat:
		return nil
	case smt.Sat:
		return ErrBroken
	}
	return cmp.Or(k.Solver.Err(), ErrUndecided)
}

func (k *Checker) linear(c *chc.Clause) *linearClause {
	linear := k.abstracted[c]
	if linear != nil {
		return linear
	}
	if linear = (&linearClause{clause: c}); lemma.Needed(c.Terms()...) {
		linear.clause = c.Map(linear.Abstract)
	}
	return linear
}

func (k *Checker) remember(c *chc.Clause, linear *linearClause) {
	if k.abstracted == nil {
		k.abstracted = map[*chc.Clause]*linearClause{}
	}
	k.abstracted[c] = linear
}

// requireClosed rejects a definition with a stray variable, which a clause could capture.
func (k *Checker) requireClosed(c *chc.Clause, m chc.Model) error {
	atoms := c.Body
	if c.Head != nil {
		atoms = append(slices.Clip(atoms), *c.Head)
	}
	for _, a := range atoms {
		def := m.Def(a.Pred)
		if def == term.True || def != nil && k.closed[a.Pred] == def {
			continue
		}
		if def == nil || def.Sort != term.Bool || len(term.Vars(append(slices.Clip(a.Pred.Params), def)...)) > len(a.Pred.Params) {
			return fmt.Errorf("the definition of %s is not a formula over its parameters", a.Pred.Name)
		}
		if err := requireWellFormed(def); err != nil {
			return fmt.Errorf("the definition of %s %w", a.Pred.Name, err)
		}
		if err := k.requireTotal(def); err != nil {
			return err
		}
		if k.closed == nil {
			k.closed = map[*chc.Pred]*term.Term{}
		}
		k.closed[a.Pred] = def
	}
	return nil
}
