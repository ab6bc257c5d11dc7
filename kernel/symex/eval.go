package symex

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// An instruction is a subterm, with the positions of its operands among those before it.
type instruction struct {
	*term.Term
	operands []int
}

// An operand is the value of an instruction. Most are constants, which need no term.
type operand struct {
	term  *term.Term // nil, or that of a constant, if there is a value
	value num.Int
	known bool // it is an integer or a truth with that value
}

func operandOf(t *term.Term) operand {
	return operand{t, t.Val, t.IsConst() && (t.Sort == term.Int || t.Sort == term.Bool)}
}

func (o operand) as(sort term.Sort) *term.Term {
	if o.term != nil {
		return o.term
	}
	return term.Literal(sort, term.Value{Int: o.value})
}

// Eval returns the value of a term over the globals and the topmost activation.
func (s *State) Eval(t *term.Term) *term.Term {
	switch t.Op {
	case term.OpConst:
		return t
	case term.OpVar:
		return s.reduce(*s.cell(s.Program.VarOf(t)))
	}
	values := s.values[:0]
	for _, in := range s.compiled(t) {
		if len(in.operands) == 0 {
			values = append(values, operandOf(s.Eval(in.Term)))
		} else if value, ok := in.compute(values); ok {
			values = append(values, operand{value: value, known: true})
		} else {
			values = append(values, operandOf(s.reduce(in.apply(values))))
		}
	}
	s.values = values
	return values[len(values)-1].as(t.Sort)
}

func (m *Machine) compiled(t *term.Term) []instruction {
	code := m.code[t]
	if code == nil {
		position := map[*term.Term]int{}
		term.Walk(func(sub *term.Term) {
			in := instruction{Term: sub}
			for _, a := range sub.Args {
				in.operands = append(in.operands, position[a])
			}
			position[sub], code = len(code), append(code, in)
		}, t)
		m.code[t] = code
	}
	return code
}

// compute applies an operator of integers or truths to constants.
func (in instruction) compute(values []operand) (result num.Int, ok bool) {
	for _, at := range in.operands {
		if !values[at].known {
			return result, false
		}
	}
	switch result = values[in.operands[0]].value; {
	case in.Op == term.OpNot:
		return num.OfBool(result.IsZero()), true
	case in.Op == term.OpIte && result.IsZero():
		return values[in.operands[2]].value, true
	case in.Op == term.OpIte:
		return values[in.operands[1]].value, true
	case (in.Op < term.OpAdd || in.Op > term.OpLt) && in.Op != term.OpEq && in.Op != term.OpAnd && in.Op != term.OpOr:
		return result, false
	}
	for _, at := range in.operands[1:] {
		var err error
		if result, err = term.Apply(in.Op, result, values[at].value); err != nil {
			return result, false
		}
	}
	return result, true
}

func (in instruction) apply(values []operand) *term.Term {
	args := make([]*term.Term, len(in.operands))
	for i, at := range in.operands {
		args[i] = values[at].as(in.Args[i].Sort)
	}
	switch {
	case in.Op == term.OpEq && term.Equal(args[0], args[1]):
		return term.True
	case in.Op == term.OpFloatOfBits && args[0].Op == term.OpIntToBV:
		return term.FloatOf(args[0].Args[0], in.Sort)
	}
	return in.With(args...)
}
