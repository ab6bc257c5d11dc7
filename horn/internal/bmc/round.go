package bmc

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/horn/internal/sim"
	"bicorn/logic/chc"
	"bicorn/logic/implicant"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxRoundSteps bounds the steps of one round, those inside calls included.
const maxRoundSteps = 512

// A lap is the ground steps that lead from a fact to a later one of the same predicate.
type lap struct {
	start *sim.Fact
	steps []*sim.Fact // premises first
	given []*sim.Fact // the start, then the older facts that the steps use
	links [][]int     // the premises of each step: a position in steps, or the complement of one in given
}

// lapBetween returns nil if the lap is too long.
func lapBetween(start, end *sim.Fact) *lap {
	l := &lap{start: start, given: []*sim.Fact{start}}
	position := map[*sim.Fact]int{start: ^0}
	visits := 0
	var visit func(*sim.Fact) int
	visit = func(f *sim.Fact) int {
		if _, seen := position[f]; seen || visits > maxRoundSteps {
			return position[f]
		}
		if f.Age < start.Age {
			position[f], l.given = ^len(l.given), append(l.given, f)
			return position[f]
		}
		visits++
		links := make([]int, len(f.Premises))
		for i, premise := range f.Premises {
			links[i] = visit(premise)
		}
		position[f], l.steps, l.links = len(l.steps), append(l.steps, f), append(l.links, links)
		return position[f]
	}
	if visit(end); visits > maxRoundSteps {
		return nil
	}
	return l
}

// shape is the same for laps that apply the same clauses in the same way.
func (l *lap) shape() string {
	var b strings.Builder
	for i, f := range l.steps {
		fmt.Fprintf(&b, "%p%v", f.Clause, l.links[i])
	}
	return b.String()
}

// A round is the shape of a lap, with variables for its values.
type round struct {
	steps   []step
	given   []chc.Atom   // over variables; the first is the state before the round
	after   []*term.Term // variables for the state after it
	formula *term.Term   // holds if the values make a lap
	finder  implicant.Finder
	linear  []*segment // the shortcuts over this round
}

// A step is an instance of a clause over variables of its own.
type step struct {
	clause *chc.Clause
	vars   []*term.Term // for clause.Vars()
	head   chc.Atom
	links  []int
}

func newRound(l *lap) *round {
	r := &round{after: term.Copies(l.start.Pred.Params)}
	for _, f := range l.given {
		r.given = append(r.given, chc.Atom{Pred: f.Pred, Args: term.Copies(f.Pred.Params)})
	}
	var parts []*term.Term
	for i, f := range l.steps {
		instance, renaming := f.Clause.Fresh()
		parts = append(parts, instance.Constraint)
		for k, link := range l.links[i] {
			parts = append(parts, term.AllEq(instance.Body[k].Args, r.fact(link).Args))
		}
		r.steps = append(r.steps, step{f.Clause, term.Map(renaming.Apply, f.Clause.Vars()), *instance.Head, l.links[i]})
	}
	r.formula = term.And(append(parts, term.AllEq(r.after, r.fact(len(r.steps)-1).Args))...)
	return r
}

func (r *round) fact(link int) chc.Atom {
	if link < 0 {
		return r.given[^link]
	}
	return r.steps[link].head
}

// values returns what the variables of r are in a lap of its shape.
func (r *round) values(l *lap) term.Env {
	env := term.Env{}
	set := func(vars []*term.Term, values []num.Int) {
		for i, v := range vars {
			env.Set(v, values[i])
		}
	}
	for i, f := range l.given {
		set(r.given[i].Args, f.Args)
	}
	for i, f := range l.steps {
		set(r.steps[i].vars, f.Values)
	}
	set(r.after, l.steps[len(l.steps)-1].Args)
	return env
}

// A trend extrapolates some laps: each value is a polynomial in the number of the lap.
type trend struct {
	*round
	first *lap
	cube  implicant.Cube // implies the formula
	forms map[*term.Term]linear.Poly
	count num.Int // the cube holds in this many laps, from the first on
}

// extrapolate returns nil unless the laps, which have the shape of r, follow a trend.
func (r *round) extrapolate(laps []*lap) *trend {
	evals := make([]func(*term.Term) (num.Int, error), len(laps))
	for i, l := range laps {
		evals[i] = r.values(l).IntEvaluator()
	}
	sample := func(t *term.Term) (linear.Poly, bool) {
		samples := make([]num.Int, len(laps))
		for i, eval := range evals {
			samples[i], _ = eval(t) // any guess will do, since the trend is measured against the cube
		}
		return linear.Fit(samples)
	}
	t := &trend{round: r, first: laps[0], forms: map[*term.Term]linear.Poly{}, count: horizon}
	t.cube = r.finder.Find(r.formula, r.values(laps[0]), func(operand *term.Term) bool {
		form, ok := sample(operand)
		return ok && len(form) <= 1
	})
	roots := slices.Concat(r.after, []*term.Term{t.cube.Term()})
	for _, a := range r.given {
		roots = append(roots, a.Args...)
	}
	for _, v := range term.Vars(roots...) {
		form, ok := sample(r.finder.Quotients.Apply(v))
		if t.forms[v] = form; !ok || v.Sort == term.Bool && len(form) > 1 {
			return nil
		}
	}
	for _, l := range t.cube.Literals {
		form, ok := t.formOf(l.Expr)
		if !ok || l.Equation && len(form) > 0 {
			return nil
		}
		t.count = form.FirstPositive(t.count)
	}
	return t
}

// formOf returns false if e is not a polynomial of modest degree.
func (t *trend) formOf(e *term.Term) (linear.Poly, bool) {
	form, ok := t.forms[e]
	if ok || e.IsConst() {
		return form.Add(linear.Poly{e.Val}), true
	}
	if e.Op != term.OpAdd && e.Op != term.OpMul {
		return nil, false
	}
	for i, a := range e.Args {
		operand, ok := t.formOf(a)
		switch {
		case !ok || len(operand) > 2*maxDegree+1:
			return nil, false
		case e.Op == term.OpMul && i > 0:
			form = form.Mul(operand)
		default:
			form = form.Add(operand)
		}
	}
	t.forms[e] = form
	return form, true
}

// stateAfter returns the arguments of the fact after that many laps.
func (t *trend) stateAfter(laps num.Int) []num.Int {
	state := make([]num.Int, len(t.after))
	for i, v := range t.given[0].Args {
		state[i] = t.forms[v].At(laps)
	}
	return state
}
