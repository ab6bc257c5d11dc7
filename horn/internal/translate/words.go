package translate

import (
	"context"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

// WordsAsIntegers makes each bit-vector an integer within its range, and spells out where it wraps. It loses nothing.
var WordsAsIntegers = &Translation{From: term.BitVectors, Translate: func(_ context.Context, source *chc.System, z3 *smt.Z3) Image {
	if !source.Theory().Within(term.Integers | term.BitVectors) {
		return nil
	}
	n := words.AsIntegers(termsOf(source)...)
	return integerImage{reading: n, Changed: Change{
		Parts: func(v *term.Term) []*term.Term {
			if v.Sort.Width() > 0 {
				v = words.Value(v, n.Type(v.Sort).Signed)
			}
			return []*term.Term{v}
		},
		Whole: func(sort term.Sort, parts []*term.Term) *term.Term {
			if sort.Width() > 0 {
				return term.Resize(term.OpIntToBV, parts[0], sort.Width())
			}
			return parts[0]
		},
		Apply: func(t *term.Term, operands [][]*term.Term, _ func(*term.Term)) []*term.Term {
			return []*term.Term{n.Apply(t, slices.Concat(operands...))}
		},
		Range: func(sort term.Sort, parts []*term.Term) *term.Term {
			if sort.Width() > 0 {
				return n.Type(sort).Range().Holds(parts[0])
			}
			return term.True
		},
	}.Of(source, z3)}
}}

func termsOf(system *chc.System) (terms []*term.Term) {
	for _, c := range system.Clauses {
		terms = append(terms, c.Terms()...)
	}
	return terms
}

type integerImage struct {
	*Changed
	reading *words.Integers
}

// Model implements Image. It computes with words that are wide enough not to wrap, since solvers are slow to mix words and integers.
func (m integerImage) Model(_ context.Context, image chc.Model) (chc.Model, error) {
	model := chc.Model{}
	for _, p := range m.source.Preds {
		w, q := words.AsWords(), m.Counterpart(p)
		for i, v := range p.Params {
			if v.Sort.Width() > 0 {
				w.Let(q.Params[i], v, m.reading.Type(v.Sort).Range())
			}
		}
		model[p] = w.Formula(image.Def(q))
	}
	return model, nil
}
