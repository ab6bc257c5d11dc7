// Package cases takes a formula apart into conjunctions of linear constraints, and applies
// each to an abstract state. It is how the relational domains read terms.
//
// A Boolean variable is an integer that is 0 or 1. A conditional, a quotient, a remainder or a
// non-linear operation gets an auxiliary variable with a definition that some value always satisfies.
package cases

import (
	"slices"

	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

type kind uint8

const (
	all       kind = iota // of args
	some                  // of args
	atom                  // a constraint
	operation             // the result is within what the ranges of the operands allow
)

// A formula is a node of a DAG in negation normal form.
type formula struct {
	kind       kind
	id         int
	args       []*formula
	constraint linear.Constraint
	opposite   *formula // if known
	operation  *application
}

// An application says that result is the value of term, whose operands are a and b.
type application struct {
	term         *term.Term
	result, a, b linear.Expr
}

// A Problem is a condition together with expressions to evaluate under it.
type Problem struct {
	number   func(v *term.Term) int
	first    int // the first variable of which the state before knows nothing
	next     int
	nodes    int
	root     *formula
	outputs  []linear.Expr
	solvable map[int]bool // the variables that some equality gives a value
	ordered  bool         // the states keep bounds

	yes, no *formula
	atoms   map[string]*formula
	truths  map[signed]*formula
	values  map[*term.Term]value
}

type signed struct {
	term     *term.Term
	positive bool
}

// New returns a problem without a condition, for states of the kind of top that know variables below locals only.
// Number returns such a variable for a term's variable, or -1 to have a local one made up.
func New[S Region[S]](top S, locals int, number func(v *term.Term) int) *Problem {
	p := &Problem{
		number: number, first: locals, next: locals, solvable: map[int]bool{},
		ordered: KeepsBounds(top),
		atoms:   map[string]*formula{}, truths: map[signed]*formula{}, values: map[*term.Term]value{},
	}
	p.yes, p.no = p.node(formula{kind: all}), p.node(formula{kind: some})
	p.root = p.yes
	return p
}

// KeepsBounds reports whether states of the kind of top can say that a variable is not negative.
func KeepsBounds[S Region[S]](top S) bool {
	probe := linear.Var(0)
	return top.Meet(linear.Constraint{Expr: probe, Test: linear.NonNegative()}).Range(probe).HasLo
}

// Require adds the Boolean cond to the condition.
func (p *Problem) Require(cond *term.Term) { p.root = p.and(p.root, p.truth(cond, true)) }

// Equate adds the condition that variable v has the value of t.
func (p *Problem) Equate(v int, t *term.Term) {
	x := p.value(t)
	p.root = p.and(p.root, x.defined, p.atom(linear.Constraint{Expr: x.expr.Minus(linear.Var(v))}))
}

// Output asks each case for the value of t.
func (p *Problem) Output(t *term.Term) {
	x := p.value(t)
	p.root, p.outputs = p.and(p.root, x.defined), append(p.outputs, x.expr)
}

// IsLocal reports whether p has made up the variable v.
func (p *Problem) IsLocal(v int) bool { return v >= p.first }

func (p *Problem) node(f formula) *formula {
	f.id = p.nodes
	p.nodes++
	return &f
}

func (p *Problem) and(args ...*formula) *formula { return p.junction(all, p.yes, p.no, args) }

func (p *Problem) or(args ...*formula) *formula { return p.junction(some, p.no, p.yes, args) }

func (p *Problem) junction(k kind, neutral, absorbing *formula, args []*formula) *formula {
	args = slices.DeleteFunc(args, func(f *formula) bool { return f == neutral })
	switch {
	case slices.Contains(args, absorbing):
		return absorbing
	case len(args) == 0:
		return neutral
	case len(args) == 1:
		return args[0]
	}
	return p.node(formula{kind: k, args: args})
}

func (p *Problem) atom(c linear.Constraint) *formula {
	if c = c.Normal(); len(c.Expr.Summands) == 0 {
		if c.Passing().Has(c.Expr.Const) {
			return p.yes
		}
		return p.no
	}
	key := c.Key()
	if p.atoms[key] != nil {
		return p.atoms[key]
	}
	f := p.node(formula{kind: atom, constraint: c})
	p.atoms[key] = f
	for _, s := range c.Expr.Summands {
		if c.IsEquality() && s.Coeff.Abs().Is(1) {
			p.solvable[s.Var] = true
		}
	}
	return f
}

func (p *Problem) equal(a, b linear.Expr) *formula {
	return p.atom(linear.Constraint{Expr: a.Minus(b)})
}

func (p *Problem) nonNegative(e linear.Expr) *formula {
	return p.atom(linear.Constraint{Expr: e, Test: linear.NonNegative()})
}

func (p *Problem) positive(e linear.Expr) *formula { return p.nonNegative(e.Shift(num.Of(-1))) }

// truth returns the formula of t or, unless positive, of its negation.
func (p *Problem) truth(t *term.Term, positive bool) *formula {
	f := p.truths[signed{t, positive}]
	if f == nil {
		f = p.lower(t, positive)
		p.truths[signed{t, positive}] = f
		if g := p.truths[signed{t, !positive}]; g != nil {
			f.opposite, g.opposite = g, f
		}
	}
	return f
}

func (p *Problem) lower(t *term.Term, positive bool) *formula {
	switch {
	case t.IsConst() && (t == term.True) == positive:
		return p.yes
	case t.IsConst():
		return p.no
	case t.Op == term.OpVar:
		return p.equal(p.value(t).expr, linear.Expr{Const: num.OfBool(positive)})
	case t.IsConversion():
		return p.yes
	case t.Op == term.OpNot:
		return p.truth(t.Args[0], !positive)
	case t.IsComparison():
		return p.comparison(t, positive)
	case t.Op == term.OpIte:
		return p.choice(t.Args[0], p.truth(t.Args[1], positive), p.truth(t.Args[2], positive))
	case t.Op == term.OpEq:
		return p.choice(t.Args[0], p.truth(t.Args[1], positive), p.truth(t.Args[1], !positive))
	}
	args := make([]*formula, len(t.Args))
	for i, a := range t.Args {
		args[i] = p.truth(a, positive)
	}
	if (t.Op == term.OpAnd) == positive {
		return p.and(args...)
	}
	return p.or(args...)
}

func (p *Problem) choice(cond *term.Term, then, otherwise *formula) *formula {
	return p.or(p.and(p.truth(cond, true), then), p.and(p.truth(cond, false), otherwise))
}

func (p *Problem) comparison(t *term.Term, positive bool) *formula {
	a, b := t.Args[0], t.Args[1]
	if t.Op == term.OpEq && a.Op == term.OpMod && !a.IsNonlinear() && b.IsConst() ||
		t.Op == term.OpEq && a.Op == term.OpRem && !a.IsNonlinear() && b.Is(0) {
		if f := p.residue(p.value(a.Args[0]), a.Args[1].Val.Abs(), b.Val, positive); f != nil {
			return f
		}
	}
	x, y := p.value(a), p.value(b)
	gap := y.expr.Minus(x.expr)
	if t.Op == term.OpLt {
		gap = gap.Shift(num.Of(-1))
	}
	var f *formula
	switch {
	case t.Op == term.OpEq && positive:
		f = p.atom(linear.Constraint{Expr: gap})
	case t.Op == term.OpEq:
		f = p.or(p.positive(gap), p.positive(gap.Neg()))
	case positive:
		f = p.nonNegative(gap)
	default:
		f = p.positive(gap.Neg())
	}
	return p.and(x.defined, y.defined, f)
}

// MaxResidues is the largest modulus whose residues are worth a case each.
const MaxResidues = 6

// residue returns the formula of "x mod modulus is r" or of its negation, or nil if that has too many cases.
func (p *Problem) residue(x value, modulus, r num.Int, positive bool) *formula {
	is := func(r num.Int) *formula {
		return p.atom(linear.Constraint{Expr: x.expr.Shift(r.Neg()), Test: linear.Test{Modulus: modulus}})
	}
	switch {
	case r.Sign() < 0 || !r.Less(modulus):
		return p.truth(term.False, positive)
	case positive:
		return p.and(x.defined, is(r))
	case num.Of(MaxResidues).Less(modulus):
		return nil
	}
	var others []*formula
	for other := (num.Int{}); other.Less(modulus); other = other.Add(num.Of(1)) {
		if !other.Eq(r) {
			others = append(others, is(other))
		}
	}
	return p.and(x.defined, p.or(others...))
}
