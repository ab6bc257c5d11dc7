package houdini

import (
	"context"
	"strconv"
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// Work is counted in units of about one small query, so that the course of a search does not depend on the machine.
const (
	nodesPerUnit  = 150 // a query of this size costs about twice an empty one
	stepsPerUnit  = 30_000
	baseSteps     = 60_000 // Z3's resource limit for a query, on top of stepsPerUnit for each unit of its size
	plainFactor   = 10     // on that limit, for candidates on which Z3 is slow at worst
	productFactor = 4      // for non-linear queries, whose steps are quick
	stuckUnits    = 100    // the charge for a query that runs into that limit
)

// patience is how long a query may ignore its resource limit, as non-linear ones can, before its solver is replaced.
const patience = 15 * time.Second

// An oracle answers queries about one clause at a time.
type oracle struct {
	ctx    context.Context
	z3     *smt.Z3
	solver *smt.Solver
	kill   context.CancelFunc
	loaded *chc.Clause          // its constraint is asserted, in a scope of its own
	coarse map[*chc.Clause]bool // their non-linear operations are read as unknown values under a few lemmas
	spent  int
}

// A query asks whether a formula can hold together with the constraint of a clause.
type query struct {
	clause  *chc.Clause
	formula *term.Term
}

func newOracle(ctx context.Context, z3 *smt.Z3) (*oracle, error) {
	o := &oracle{ctx: ctx, z3: z3, coarse: map[*chc.Clause]bool{}}
	return o, o.start()
}

func (o *oracle) start() error {
	ctx, kill := context.WithCancel(o.ctx)
	solver, err := o.z3.Start(ctx)
	if err != nil {
		kill()
		return err
	}
	o.solver, o.kill, o.loaded = solver, kill, nil
	return nil
}

func (o *oracle) close() {
	o.kill()
	o.solver.Close()
}

// watch replaces the solver if use takes too long or breaks it.
func (o *oracle) watch(use func()) {
	defer time.AfterFunc(patience, o.kill).Stop()
	if use(); o.solver.Err() != nil && o.ctx.Err() == nil {
		o.close()
		o.spent += stuckUnits
		_ = o.start() // on failure the dead solver stays, and tells its error
	}
}

// load asserts the constraint of c, which may be nil, in place of the last one.
func (o *oracle) load(c *chc.Clause) {
	if o.loaded == c {
		return
	}
	if o.loaded != nil {
		o.solver.Pop()
	}
	if o.loaded = c; c != nil {
		o.solver.Push()
		o.solver.Assert(c.Constraint)
	}
}

// within calls use while q is asserted. It passes a function that checks under assumptions,
// and the arguments of the head as the solver knows them.
func (o *oracle) within(q query, use func(check func(...*term.Term) smt.Result, head []*term.Term)) {
	formula, head := q.formula, headArgs(q.clause)
	if o.coarse[q.clause] {
		var a lemma.Abstraction
		formula, head = a.Abstract(term.And(q.clause.Constraint, formula)), term.Map(a.Abstract, head)
		formula = term.And(formula, a.Lemmas())
		o.load(nil)
	} else {
		o.load(q.clause)
	}
	units := 1 + term.Size(formula, q.clause.Constraint)/nodesPerUnit
	limit := baseSteps + units*stepsPerUnit
	if len(term.Collect(isTreacherous, formula)) == 0 {
		limit *= plainFactor
	} else if lemma.Needed(formula) {
		limit *= productFactor
	}
	check := func(assumptions ...*term.Term) smt.Result {
		// A limit that is in force at a push would cover all queries of that scope together.
		o.solver.Send("(set-option :rlimit " + strconv.Itoa(limit) + ")")
		defer o.solver.Send("(set-option :rlimit 0)")
		result := o.solver.Check(assumptions...)
		if o.spent += units; result == smt.Unknown {
			o.spent += stuckUnits
		}
		return result
	}
	o.watch(func() {
		o.solver.Push()
		defer o.solver.Pop()
		o.solver.Assert(formula)
		use(check, head)
	})
}

// solve decides q, and after Sat returns values for the arguments of the head.
// A Sat may be spurious if the clause is not linear.
func (o *oracle) solve(q query) (result smt.Result, state []num.Int) {
	if q.formula == term.False {
		return smt.Unsat, nil
	}
	o.within(q, func(check func(...*term.Term) smt.Result, head []*term.Term) {
		if result = check(); result == smt.Sat {
			result, state = valuesOf(head, o.solver.Values(head...))
		}
	})
	if result == smt.Unknown && !o.coarse[q.clause] && lemma.Needed(q.clause.Terms()...) && !lemma.Needed(q.formula) {
		o.coarse[q.clause] = true
		return o.solve(q)
	}
	return result, state
}

// refutes reports whether q is unsatisfiable. Where Z3 alone will not do, it spends
// all the effort that the checker of models does on non-linear operations.
func (o *oracle) refutes(q query) bool {
	terms, result := append(q.clause.Terms(), q.formula), smt.Unknown
	isOpaque := func(t *term.Term) bool { return t.IsNonlinear() && t.Op != term.OpMul }
	if len(term.Collect(isOpaque, terms...)) == 0 {
		result, _ = o.solve(q)
		if result == smt.Unsat || result == smt.Sat && !o.coarse[q.clause] || !lemma.Needed(terms...) {
			return result == smt.Unsat
		}
	}
	o.load(nil)
	o.spent++
	o.watch(func() { result, _ = lemma.Solve(o.solver, term.And(q.clause.Constraint, q.formula)) })
	return result == smt.Unsat
}

// core returns few of the switches that make q unsatisfiable.
func (o *oracle) core(q query, switches []*term.Term) (core []*term.Term, ok bool) {
	o.within(q, func(check func(...*term.Term) smt.Result, _ []*term.Term) {
		if ok = check() == smt.Unsat; !ok && check(switches...) == smt.Unsat {
			core, ok = o.solver.Core(), true
		}
	})
	return core, ok
}

// isTreacherous reports whether Z3 may never finish a query with t.
func isTreacherous(t *term.Term) bool { return isDivision(t) || t.IsNonlinear() }

func headArgs(c *chc.Clause) []*term.Term {
	if c.IsQuery() {
		return nil
	}
	return c.Head.Args
}

func valuesOf(terms []*term.Term, env term.Env) (smt.Result, []num.Int) {
	if env == nil {
		return smt.Unknown, nil
	}
	values := make([]num.Int, len(terms))
	for i, t := range terms {
		values[i] = env[t].Int
	}
	return smt.Sat, values
}
