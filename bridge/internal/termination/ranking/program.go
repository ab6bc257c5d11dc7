package ranking

import (
	"math/big"

	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A program is a linear program with disjunctions, in scopes of a solver.
type program struct {
	solver *smt.Solver
	wanted []*term.Term
	scopes int
	// values is the last solution, with all numbers scaled by one factor that makes them whole.
	values term.Env
}

func (p *program) close() {
	for range p.scopes {
		p.solver.Pop()
	}
}

// assume adds formulas until the program is closed.
func (p *program) assume(formulas ...*term.Term) {
	p.solver.Push()
	p.solver.Assert(formulas...)
	p.scopes++
}

// tighten adds formula if the program then still has a solution, and reports whether it did.
func (p *program) tighten(formula *term.Term) bool {
	if p.assume(formula); p.solver.Check() == smt.Sat {
		if values := p.solver.Values(p.wanted...); values != nil {
			p.values = scaled(values)
			return true
		}
	}
	p.solver.Pop()
	p.scopes--
	return false
}

// scaled multiplies the reals of env by their common denominator.
func scaled(env term.Env) term.Env {
	scale := num.Of(1)
	for _, value := range env {
		scale = num.LCM(scale, num.OfBig(value.Rat().Denom()))
	}
	for v, value := range env {
		if v.Sort == term.Real {
			env.Set(v, num.OfBig(new(big.Rat).Mul(value.Rat(), new(big.Rat).SetInt(scale.Big())).Num()))
		}
	}
	return env
}
