package domain

import (
	"strings"

	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Product runs a list of analyses as one domain, whose states are the intersections of theirs.
// They cooperate in four ways: a state is empty if any says so; each may ask all for Facts;
// a condition is decided by their answers together; and an assigned value that they know to be
// constant is constant for each.
//
// Unlike other domains, a Product accepts the empty state nil everywhere.
type Product struct {
	analyses []Analysis
	domains  []Domain
	floats   bool // integers may be converted from floats, which only one analysis can bound
}

// NewProduct sets up the analyses for one solve.
func NewProduct(analyses []Analysis, setting *Setting) *Product {
	p := &Product{analyses: analyses, floats: setting.Program != nil && setting.Program.UsesFloats}
	for _, a := range analyses {
		p.domains = append(p.domains, a.New(setting))
	}
	return p
}

// A tuple is the state of several analyses. That of a single one is not wrapped.
type tuple struct{ parts []State }

func (p *Product) part(s State, i int) State {
	if len(p.domains) == 1 {
		return s
	}
	return s.(*tuple).parts[i]
}

// each returns the state whose parts f gives, or nil if one is empty.
func (p *Product) each(f func(i int, d Domain) State) State {
	if len(p.domains) == 1 {
		return f(0, p.domains[0])
	}
	parts := make([]State, len(p.domains))
	for i, d := range p.domains {
		if parts[i] = f(i, d); parts[i] == nil {
			return nil
		}
	}
	return &tuple{parts}
}

// Top returns the state that says nothing.
func (p *Product) Top() State { return p.each(func(_ int, d Domain) State { return d.Top() }) }

// Leq reports whether each analysis sees a below b.
func (p *Product) Leq(a, b State) bool {
	if a == nil || b == nil {
		return a == nil
	}
	for i, d := range p.domains {
		if !d.Leq(p.part(a, i), p.part(b, i)) {
			return false
		}
	}
	return true
}

func either(a, b State) State {
	if a == nil {
		return b
	}
	return a
}

// Join returns a state above a and b.
func (p *Product) Join(a, b State) State {
	if a == nil || b == nil {
		return either(a, b)
	}
	return p.each(func(i int, d Domain) State { return d.Join(p.part(a, i), p.part(b, i)) })
}

// Meet returns a state that contains what a and b share.
func (p *Product) Meet(a, b State) State {
	if a == nil || b == nil {
		return nil
	}
	return p.each(func(i int, d Domain) State { return d.Meet(p.part(a, i), p.part(b, i)) })
}

// Widen extrapolates from prev to next.
func (p *Product) Widen(prev, next State, w Widening) State {
	if prev == nil || next == nil {
		return either(prev, next)
	}
	return p.each(func(i int, d Domain) State { return d.Widen(p.part(prev, i), p.part(next, i), w) })
}

// Narrow returns a state between next and prev.
func (p *Product) Narrow(prev, next State, w Widening) State {
	if next == nil {
		return nil
	}
	return p.each(func(i int, d Domain) State { return d.Narrow(p.part(prev, i), p.part(next, i), w) })
}

// together is the oracle of all analyses in one state.
type together struct {
	Oracle
	product *Product
	state   State
}

func (t together) Facts(e *term.Term) intset.Set {
	return t.product.Facts(t.state, e).Meet(t.Oracle.Facts(e))
}

func (p *Product) oracle(s State, outer Oracle) Oracle {
	if len(p.domains) == 1 {
		return outer
	}
	return together{outer, p, s}
}

// Assign gives v the value of e.
func (p *Product) Assign(s State, v, e *term.Term, o Oracle) State {
	switch {
	case s == nil:
		return nil
	case len(p.domains) == 1:
		return p.domains[0].Assign(s, v, e, o)
	}
	o = p.oracle(s, o)
	known := o.Facts(e)
	if known.IsEmpty() {
		return nil
	}
	c, isConstant := known.Constant()
	after := p.each(func(i int, d Domain) State {
		if isConstant && !p.analyses[i].Relational {
			return d.Assign(p.part(s, i), v, term.Const(c), o)
		}
		after := d.Assign(p.part(s, i), v, e, o)
		if isConstant && after != nil {
			return d.Assume(after, term.Eq(v, term.Const(c)), Alone{})
		}
		return after
	})
	if p.floats && term.Collect((*term.Term).IsConversion, e) != nil {
		return p.Assume(after, known.Formula(v), Alone{})
	}
	return after
}

// Assume keeps the valuations that satisfy cond.
func (p *Product) Assume(s State, cond *term.Term, o Oracle) State {
	switch {
	case s == nil || cond == term.False:
		return nil
	case cond == term.True:
		return s
	case len(p.domains) > 1 && p.excludes(s, cond, map[*term.Term]bool{}):
		return nil
	}
	o = p.oracle(s, o)
	return p.each(func(i int, d Domain) State { return d.Assume(p.part(s, i), cond, o) })
}

// excludes reports whether cond is false throughout s, where each analysis may settle another part of it.
func (p *Product) excludes(s State, cond *term.Term, memo map[*term.Term]bool) bool {
	excluded, ok := memo[cond]
	if ok {
		return excluded
	}
	negated := cond.Op == term.OpNot
	root := cond
	if negated {
		root = cond.Args[0]
	}
	if root.Op == term.OpAnd || root.Op == term.OpOr {
		needsAll := (root.Op == term.OpOr) != negated
		excluded = needsAll
		for _, a := range root.Args {
			if negated {
				a = term.Not(a)
			}
			if p.excludes(s, a, memo) != needsAll {
				excluded = !needsAll
				break
			}
		}
	} else {
		excluded = p.excludesAtom(s, cond)
	}
	memo[cond] = excluded
	return excluded
}

func (p *Product) excludesAtom(s State, cond *term.Term) bool {
	for i, d := range p.domains {
		if d.Assume(p.part(s, i), cond, Alone{}) == nil {
			return true
		}
	}
	negated := cond.Op == term.OpNot
	if negated {
		cond = cond.Args[0]
	}
	if !cond.IsComparison() {
		return false
	}
	gap := p.Facts(s, term.Sub(cond.Args[0], cond.Args[1]))
	switch {
	case negated:
		c, ok := gap.Constant()
		return ok && c.IsZero()
	case cond.Op == term.OpEq:
		return !gap.Has(num.Of(0))
	case cond.Op == term.OpLe:
		return gap.HasLo && gap.Lo.Sign() > 0
	}
	return gap.HasLo && gap.Lo.Sign() >= 0
}

// Forget lets vars have any values.
func (p *Product) Forget(s State, vars []*term.Term) State {
	if s == nil || len(vars) == 0 {
		return s
	}
	return p.each(func(i int, d Domain) State { return d.Forget(p.part(s, i), vars) })
}

// Relational reports whether any of the analyses is.
func (p *Product) Relational() bool {
	for _, a := range p.analyses {
		if a.Relational {
			return true
		}
	}
	return false
}

// Retire is Forget for the relational analyses alone: the others keep dead variables, for display.
func (p *Product) Retire(s State, dead []*term.Term) State {
	if s == nil || len(dead) == 0 {
		return s
	}
	return p.each(func(i int, d Domain) State {
		if !p.analyses[i].Relational {
			return p.part(s, i)
		}
		return d.Forget(p.part(s, i), dead)
	})
}

// AssignDead is Assign for a variable that is kept for display only.
func (p *Product) AssignDead(s State, v, e *term.Term) State {
	return p.onValues(s, func(i int, d Domain) State { return d.Assign(p.part(s, i), v, e, Alone{}) })
}

// CarryDead gives variables that are kept for display only the values that they have in the non-empty from.
func (p *Product) CarryDead(s, from State, dead []*term.Term) State {
	if len(dead) == 0 {
		return s
	}
	return p.onValues(s, func(i int, d Domain) State {
		return d.Meet(d.Forget(p.part(s, i), dead), d.Project(p.part(from, i), dead))
	})
}

// onValues replaces the parts of s that are not relational.
func (p *Product) onValues(s State, f func(i int, d Domain) State) State {
	if s == nil {
		return nil
	}
	return p.each(func(i int, d Domain) State {
		if p.analyses[i].Relational {
			return p.part(s, i)
		}
		return f(i, d)
	})
}

// Project forgets all but vars.
func (p *Product) Project(s State, vars []*term.Term) State {
	if s == nil {
		return nil
	}
	return p.each(func(i int, d Domain) State { return d.Project(p.part(s, i), vars) })
}

// Rename says of each to[i] what s says of from[i].
func (p *Product) Rename(s State, from, to []*term.Term) State {
	if s == nil {
		return nil
	}
	return p.each(func(i int, d Domain) State { return d.Rename(p.part(s, i), from, to) })
}

// Facts returns what the analyses together know of e.
func (p *Product) Facts(s State, e *term.Term) intset.Set {
	if s == nil {
		return intset.Impossible()
	}
	var known intset.Set
	for i, d := range p.domains {
		known = known.Meet(d.Facts(p.part(s, i), e))
	}
	return known
}

// Formula returns the conjunction of what each analysis says.
func (p *Product) Formula(s State, vars []*term.Term) *term.Term {
	if s == nil {
		return term.False
	}
	parts := make([]*term.Term, len(p.domains))
	for i, d := range p.domains {
		parts[i] = d.Formula(p.part(s, i), vars)
	}
	return term.And(parts...)
}

// Describe returns one "name: ..." part for each analysis.
func (p *Product) Describe(s State, vars []*term.Term) string {
	if s == nil {
		return "⊥"
	}
	parts := make([]string, len(p.domains))
	for i, a := range p.analyses {
		parts[i] = a.Name + ": " + p.DescribeOne(s, i, vars)
	}
	return strings.Join(parts, "; ")
}

// DescribeOne returns what the analysis at position i of the list says in the non-empty s.
func (p *Product) DescribeOne(s State, i int, vars []*term.Term) string {
	return p.domains[i].Describe(p.part(s, i), vars)
}

// ValueOf returns the value of v in the non-empty s for the analysis at position i, which is not relational.
func (p *Product) ValueOf(s State, i int, v *term.Term) string {
	return p.domains[i].(Valuer).Value(p.part(s, i), v)
}

// Analyses returns the list that p runs.
func (p *Product) Analyses() []Analysis { return p.analyses }
