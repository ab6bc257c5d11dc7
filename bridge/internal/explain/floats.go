package explain

import (
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/logic/ieee"
	"bicorn/logic/term"
)

var floatOperators = map[term.Op]string{
	term.OpFloatAdd: "+", term.OpFloatSub: "-", term.OpFloatMul: "*", term.OpFloatDiv: "/", term.OpFloatLt: "<", term.OpFloatLe: "<=", term.OpFloatEq: "==",
}

var floatFunctions = map[term.Op]string{term.OpFloatAbs: "fabs", term.OpFloatSqrt: "sqrt", term.OpFloatIsNaN: "isnan", term.OpFloatIsInfinite: "isinf", term.OpFloatNeg: "-"}

// maxSpelled is the size up to which a term has its floats spelled as in C. That repeats the subterms which it shares.
const maxSpelled = 60

// withFloatsSpelled returns t with a variable for each part about floats, which is named as C would write that part.
func (s *speller) withFloatsSpelled(t *term.Term) *term.Term {
	if term.Size(t) > maxSpelled {
		return t
	}
	named := func(text string, sort term.Sort) *term.Term {
		v := term.NewVar(text, sort)
		s.names[v] = text
		return v
	}
	return term.Rewriter(func(t *term.Term) *term.Term {
		operand := func(i int) string {
			text := term.Format(t.Args[i], s.name)
			if strings.Contains(text, " ") {
				return "(" + text + ")"
			}
			return text
		}
		switch operator, function := floatOperators[t.Op], floatFunctions[t.Op]; {
		case operator != "":
			return named(operand(0)+" "+operator+" "+operand(1), t.Sort)
		case function != "":
			return named(function+"("+term.Format(t.Args[0], s.name)+")", t.Sort)
		case t.Op == term.OpFloatOfBits && t.Args[0].Op == term.OpIntToBV && t.Args[0].Args[0].Op == term.OpVar:
			return named(strings.TrimSuffix(s.name(t.Args[0].Args[0]), ".bits"), t.Sort)
		case t.Op == term.OpEq && t.Args[0].Op == term.OpVar && t.Args[1].IsConst() && s.path != nil:
			if v := s.path.Current(t.Args[0]); v != nil && v.Type != nil && v.Type.Cell.Kind == cfg.Floating {
				return named(v.Name+" is "+ieee.Number{Format: v.Type.Cell.Format(), Bits: t.Args[1].Val}.String(), t.Sort)
			}
		}
		return t
	})(t)
}

// withoutFloats returns a function that gives each integer or truth which comes from floats a constant, and notes what that stands for.
// The lemmas of a sequent speak of the same constants, so the query that is shown needs no circuit.
func withoutFloats(meanings map[*term.Term]*term.Term) func(*term.Term) *term.Term {
	var seen term.Set
	var constants []*term.Term
	return term.Rewriter(func(t *term.Term) *term.Term {
		if !t.IsConversion() {
			return t
		}
		i, isNew := seen.Add(t)
		if isNew {
			constants = append(constants, term.NewVar("floats", t.Sort))
			meanings[constants[i]] = t
		}
		return constants[i]
	})
}
