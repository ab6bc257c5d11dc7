package ranking

import (
	"cmp"
	"context"
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxPolish bounds the queries that are spent on making a solution simpler.
const maxPolish = 24

// limitBits is the size from which a constant is taken for the limit of a machine integer.
const limitBits = 29

// A template is functions with unknown coefficients, and what Farkas' lemma demands of those.
type template struct {
	nodes    []*Node
	edges    []*Edge
	phases   []map[*Node]affine
	unknowns []*term.Term // the coefficients, then the constants
	demands  []*term.Term
	strict   []*term.Term   // by edge: it lowers the rank
	bounds   [][]*term.Term // by edge: the multipliers that bound the last function
}

// An affine has a coefficient for each variable of its node, and a constant.
type affine struct {
	coeffs   []*term.Term
	constant *term.Term
}

// A sum is a linear form over the atoms of an edge, with coefficients that are linear in the unknowns.
type sum []summand

type summand struct {
	unknown *term.Term
	form    term.Linear
}

func (f affine) at(state []*term.Term, sign int64) sum {
	s := sum{{f.constant, term.Linear{Const: num.Of(sign)}}}
	for i, c := range f.coeffs {
		s = append(s, summand{c, term.Linearize(term.Mul(term.Num(sign), state[i]))})
	}
	return s
}

// newTemplate gives a variable the same coefficient at each node if shared is set.
func newTemplate(nodes []*Node, edges []*Edge, phases int, shared bool) *template {
	t := &template{nodes: nodes, edges: edges}
	var constants []*term.Term
	for range phases {
		functions, coeffs := map[*Node]affine{}, term.Binding{}
		for _, n := range nodes {
			for _, v := range n.Vars {
				if coeffs[v] == nil || !shared {
					coeffs[v] = term.NewVar("a", term.Real)
					t.unknowns = append(t.unknowns, coeffs[v])
				}
			}
			functions[n] = affine{term.Map(coeffs.Apply, n.Vars), term.NewVar("c", term.Real)}
			constants = append(constants, functions[n].constant)
		}
		t.phases = append(t.phases, functions)
	}
	t.unknowns = append(t.unknowns, constants...)
	for _, e := range edges {
		t.demand(e)
	}
	return t
}

// demand says that e raises no function, or else that each falls once all before it are negative.
func (t *template) demand(e *Edge) {
	var weak, falling []*term.Term
	for i, functions := range t.phases {
		drop := slices.Concat(functions[e.From].at(e.Before, 1), functions[e.To].at(e.After, -1))
		margin := term.NewVar("margin", term.Real)
		drops, _ := e.implies(drop, margin)
		weak = append(weak, drops, term.Le(term.Num(0), margin))
		ways := []*term.Term{term.And(drops, term.Le(term.Num(1), margin))}
		for _, earlier := range t.phases[:i] {
			helped, _ := e.implies(slices.Concat(drop, earlier[e.From].at(e.Before, 1)), term.Num(1))
			ways = append(ways, helped)
		}
		falling = append(falling, term.Or(ways...))
	}
	bounded, multipliers := e.implies(t.phases[len(t.phases)-1][e.From].at(e.Before, 1), term.Num(0))
	strict, falls, holds := term.NewVar("strict", term.Bool), term.And(falling...), term.And(weak...)
	if len(t.phases) > 1 {
		holds = term.Or(holds, falls)
	}
	t.demands = append(t.demands, holds, term.Implies(strict, term.And(falls, bounded)))
	t.strict, t.bounds = append(t.strict, strict), append(t.bounds, multipliers)
}

// implies returns a condition under which s >= least on all of e, and the multiplier of each literal in that proof.
func (e *Edge) implies(s sum, least *term.Term) (*term.Term, []*term.Term) {
	var parts, multipliers, constant []*term.Term
	for _, l := range e.literals {
		m := term.NewVar("m", term.Real)
		if multipliers, s = append(multipliers, m), append(slices.Clip(s), summand{m, l.Linear}); !l.equation {
			parts = append(parts, term.Le(term.Num(0), m))
		}
	}
	var atoms term.Set
	var columns [][]*term.Term
	for _, row := range s {
		constant = append(constant, term.Mul(term.Const(row.form.Const), row.unknown))
		for _, entry := range row.form.Summands {
			i, isNew := atoms.Add(entry.Atom)
			if isNew {
				columns = append(columns, nil)
			}
			columns[i] = append(columns[i], term.Mul(term.Const(entry.Coeff), row.unknown))
		}
	}
	for _, column := range columns {
		parts = append(parts, isZero(term.Add(column...)))
	}
	return term.And(append(parts, term.Le(least, term.Add(constant...)))...), multipliers
}

func isZero(t *term.Term) *term.Term { return term.Eq(term.ToReal(t), term.Zero(term.Real)) }

// solve returns whole values that lower all edges from heads, or else as many edges as possible, with few coefficients; or nil.
func (t *template) solve(ctx context.Context, solver *smt.Solver) term.Env {
	lp := &program{solver: solver, wanted: slices.Concat(t.unknowns, t.strict, slices.Concat(t.bounds...))}
	defer lp.close()
	lp.assume(t.demands...)
	var heads []*term.Term
	open := t.strict
	for i, e := range t.edges {
		if e.From.Head {
			heads = append(heads, t.strict[i])
		}
	}
	if lp.tighten(term.And(heads...)) {
		open = nil
	}
	for len(open) > 0 && ctx.Err() == nil && lp.tighten(term.Or(open...)) {
		lp.assume(slices.DeleteFunc(slices.Clone(open), func(s *term.Term) bool { return !lp.values.Holds(s) })...)
		open = slices.DeleteFunc(slices.Clone(open), lp.values.Holds)
	}
	if lp.values == nil {
		return nil
	}
	if cond := t.withoutLimits(); cond != term.True {
		lp.tighten(cond)
	}
	tries := 0
	for _, u := range t.unknowns {
		if zero := isZero(u); lp.values[u].Int.IsZero() {
			lp.assume(zero)
		} else if tries++; tries <= maxPolish && ctx.Err() == nil {
			lp.tighten(zero)
		}
	}
	return lp.values
}

// withoutLimits returns the condition that no bound rests on the limit of a machine integer: n - i reads better than 2147483647 - i.
func (t *template) withoutLimits() *term.Term {
	var unused []*term.Term
	for i, e := range t.edges {
		for k, l := range e.literals {
			if l.Const.BitLen() >= limitBits {
				unused = append(unused, isZero(t.bounds[i][k]))
			}
		}
	}
	return term.And(unused...)
}

// read extends the tuples by the functions under values, and returns the edges that do not lower them.
func (t *template) read(values term.Env, r Ranking) (rest []*Edge) {
	for i, functions := range t.phases {
		for n, form := range t.reduced(functions, values) {
			r[n] = append(r[n], Function{Term: form.Term(), Phase: i < len(t.phases)-1})
		}
	}
	for i, e := range t.edges {
		if !values.Holds(t.strict[i]) {
			rest = append(rest, e)
			continue
		}
		var facts []*term.Term
		for k, l := range e.literals {
			if !values[t.bounds[i][k]].Int.IsZero() {
				facts = append(facts, l.term())
			}
		}
		last := &r[e.From][len(r[e.From])-1]
		last.Because = append(last.Because, cmp.Or(e.Lift(term.And(facts...)), term.Le(term.Num(0), last.Term)))
	}
	return rest
}

// reduced divides the functions by as much as keeps their signs and the order of their values.
func (t *template) reduced(functions map[*Node]affine, values term.Env) map[*Node]term.Linear {
	var divisor num.Int
	for _, f := range functions {
		divisor = num.GCD(divisor, values[f.constant].Int.Sub(values[functions[t.nodes[0]].constant].Int))
		for _, c := range f.coeffs {
			divisor = num.GCD(divisor, values[c].Int)
		}
	}
	divisor = num.Max(divisor, num.Of(1))
	forms := map[*Node]term.Linear{}
	for n, f := range functions {
		form := term.Linear{Const: values[f.constant].Int.Div(divisor)}
		for i, c := range f.coeffs {
			if !values[c].Int.IsZero() {
				form.Summands = append(form.Summands, term.Summand{Coeff: values[c].Int.Quo(divisor), Atom: n.Vars[i]})
			}
		}
		forms[n] = form
	}
	return forms
}
