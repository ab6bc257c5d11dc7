package fuzz

import (
	"bicorn/frontend"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A distance says how far a condition is from holding.
type distance struct {
	size num.Int // 0 if it holds
	lack
}

// A lack is a comparison that does not hold.
type lack struct {
	sides [2]num.Int
	gap   num.Int
}

// maxNesting is how many connectives deep a condition is measured.
const maxNesting = 4

var one = num.Of(1)

// A ruler measures the distance of a condition.
type ruler struct {
	cond *term.Term
	// op is the connective of parts, or the comparison of sides.
	op    term.Op
	parts []ruler
	sides []*term.Term
}

func newRuler(cond *term.Term, depth int) ruler {
	r, args := ruler{cond: cond, op: cond.Op}, cond.Args
	if r.op == term.OpNot {
		switch inner := args[0]; inner.Op {
		case term.OpAnd:
			r.op, args = term.OpOr, term.Map(term.Not, inner.Args)
		case term.OpOr:
			r.op, args = term.OpAnd, term.Map(term.Not, inner.Args)
		case term.OpFloatLe, term.OpFloatLt:
			r.op, args = inner.Op, inner.Args
		}
	}
	switch r.op {
	case term.OpEq, term.OpLe, term.OpLt, term.OpFloatEq, term.OpFloatLe, term.OpFloatLt:
		r.sides = args
	case term.OpAnd, term.OpOr:
		for i := 0; i < len(args) && depth > 0; i++ {
			r.parts = append(r.parts, newRuler(args[i], depth-1))
		}
	}
	return r
}

// position returns an integer as it is, and a float as its place among all floats.
func position(m *frontend.Machine, t *term.Term) num.Int {
	v := m.Eval(t) // a term without a value is as near as any
	if t.Sort.IsFloat() {
		return ieee.Number{Format: t.Sort.Format(), Bits: v}.Rank()
	}
	return v
}

// measure returns the distance in the state of m.
func (r *ruler) measure(m *frontend.Machine) (d distance) {
	if !m.Eval(r.cond).IsZero() {
		return d
	}
	if r.sides != nil {
		d.sides = [...]num.Int{position(m, r.sides[0]), position(m, r.sides[1])}
		d.gap = d.sides[0].Sub(d.sides[1]).Abs().Add(num.OfBool(r.op == term.OpLt))
		d.size = d.gap
	}
	for i := range r.parts {
		switch part := r.parts[i].measure(m); {
		case r.op == term.OpAnd && !part.size.IsZero():
			d = distance{d.size.Add(part.size), part.lack}
		case r.op == term.OpOr && (i == 0 || part.size.Less(d.size)):
			d = part
		}
	}
	return distance{num.Max(d.size, one), d.lack}
}
