package fuzz

import (
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A distance says how far a condition is from holding.
type distance struct {
	size num.Int // 0 if it holds
	gap  num.Int // what one of its comparisons lacks
}

// maxNesting is how many connectives deep a condition is measured.
const maxNesting = 4

var one = num.Of(1)

// measure returns the distance of cond in the state of m.
func measure(p *cfg.Program, m *frontend.Machine, cond *term.Term) distance {
	env := term.Env{}
	for _, v := range term.Vars(cond) {
		env.Set(v, m.Value(p.VarOf(v)))
	}
	return ruler(env.IntEvaluator()).to(cond, maxNesting)
}

// A ruler evaluates terms.
type ruler func(*term.Term) (num.Int, error)

// position returns an integer as it is, and a float as its place among all floats.
func (r ruler) position(t *term.Term) num.Int {
	v, _ := r(t) // a term without a value is as near as any
	if t.Sort.IsFloat() {
		return ieee.Number{Format: t.Sort.Format(), Bits: v}.Rank()
	}
	return v
}

func (r ruler) to(cond *term.Term, depth int) (d distance) {
	if !r.position(cond).IsZero() {
		return d
	}
	op, args := cond.Op, cond.Args
	if op == term.OpNot {
		switch inner := args[0]; inner.Op {
		case term.OpAnd:
			op, args = term.OpOr, term.Map(term.Not, inner.Args)
		case term.OpOr:
			op, args = term.OpAnd, term.Map(term.Not, inner.Args)
		case term.OpFloatLe, term.OpFloatLt:
			op, args = inner.Op, inner.Args
		}
	}
	switch op {
	case term.OpEq, term.OpLe, term.OpLt, term.OpFloatEq, term.OpFloatLe, term.OpFloatLt:
		d.gap = r.position(args[0]).Sub(r.position(args[1])).Abs()
		if op == term.OpLt {
			d.gap = d.gap.Add(one)
		}
		return distance{num.Max(d.gap, one), d.gap}
	case term.OpAnd, term.OpOr:
		for i := 0; i < len(args) && depth > 0; i++ {
			switch part := r.to(args[i], depth-1); {
			case op == term.OpAnd && !part.size.IsZero():
				d = distance{d.size.Add(part.size), part.gap}
			case op == term.OpOr && (i == 0 || part.size.Less(d.size)):
				d = part
			}
		}
	}
	return distance{num.Max(d.size, one), d.gap}
}
