package ranking

import (
	"math/big"
	"strconv"
	"strings"

	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// A program is a linear program with disjunctions, in scopes of a solver. Terms have no
// sort for rationals, so it declares their integer variables as Real.
type program struct {
	solver *smt.Solver
	names  map[*term.Term]string
	wanted []*term.Term
	scopes int
	// values is the last solution, with all numbers scaled by one factor that makes them whole.
	values term.Env
}

func openProgram(solver *smt.Solver, demands, wanted []*term.Term) *program {
	p := &program{solver: solver, names: map[*term.Term]string{}, wanted: wanted, scopes: 1}
	solver.Push()
	for i, v := range term.Vars(append(wanted[:len(wanted):len(wanted)], demands...)...) {
		p.names[v] = "r" + strconv.Itoa(i)
		solver.Send("(declare-const " + p.names[v] + map[term.Sort]string{term.Int: " Real)", term.Bool: " Bool)"}[v.Sort])
	}
	p.assert(demands...)
	return p
}

func (p *program) close() {
	for range p.scopes {
		p.solver.Pop()
	}
}

func (p *program) name(v *term.Term) string { return p.names[v] }

func (p *program) assert(formulas ...*term.Term) {
	p.solver.Send("(assert " + smtlib.Term(term.And(formulas...), p.name) + ")")
}

// tighten adds formula if the program then still has a solution, and reports whether it did.
func (p *program) tighten(formula *term.Term) bool {
	p.solver.Push()
	if p.assert(formula); p.solver.Check() == smt.Sat {
		if values := p.read(); values != nil {
			p.values, p.scopes = values, p.scopes+1
			return true
		}
	}
	p.solver.Pop()
	return false
}

func (p *program) read() term.Env {
	names := make([]string, len(p.wanted))
	for i, v := range p.wanted {
		names[i] = p.names[v]
	}
	reply, _ := p.solver.Ask("(get-value (" + strings.Join(names, " ") + "))") // after an error there is nothing to parse
	parsed, err := smtlib.Parse(&source.File{Text: reply})
	if err != nil || len(parsed) != 1 || len(parsed[0].List) != len(names) {
		return nil
	}
	exact, scale := make([]*big.Rat, len(names)), big.NewRat(1, 1)
	for i, pair := range parsed[0].List {
		if len(pair.List) != 2 {
			return nil
		}
		if exact[i] = rational(pair.List[1]); exact[i] == nil {
			return nil
		}
		scale.Mul(scale, new(big.Rat).SetInt(new(big.Rat).Mul(exact[i], scale).Denom()))
	}
	values := term.Env{}
	for i, v := range p.wanted {
		values.Set(v, num.OfBig(exact[i].Mul(exact[i], scale).Num()))
	}
	return values
}

// rational returns the value of a Real or Bool constant, or nil.
func rational(e *smtlib.Sexp) *big.Rat {
	switch {
	case e.Is("true"):
		return big.NewRat(1, 1)
	case e.Is("false"):
		return new(big.Rat)
	case e.Head() == "-" && len(e.List) == 2:
		if a := rational(e.List[1]); a != nil {
			return a.Neg(a)
		}
	case e.Head() == "/" && len(e.List) == 3:
		if a, b := rational(e.List[1]), rational(e.List[2]); a != nil && b != nil && b.Sign() != 0 {
			return a.Quo(a, b)
		}
	}
	value, _ := new(big.Rat).SetString(e.Text)
	return value
}
