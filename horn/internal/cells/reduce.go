package cells

import (
	"slices"

	"bicorn/logic/instances"
	"bicorn/logic/term"
)

// maxPlaces bounds the places of one clause that are compared with each other, which takes quadratic space.
// What is read elsewhere is left to chance.
const maxPlaces = 24

// A place is an index for each dimension of an array.
type place []*term.Term

// A reducer takes the arrays out of the terms of one clause, as in Kapur and Zarba, "A reduction approach to decision
// procedures" (2005). Each element that is read becomes a variable, and so does each equation between arrays.
type reducer struct {
	reduced   map[*term.Term]*term.Term
	accesses  term.Set     // the reads of arrays that are not built from others
	reads     []read       // for each of accesses
	equations term.Set     // between arrays
	truths    []*term.Term // for each of equations
	places    []place
	facts     []*term.Term
}

type read struct {
	array   *term.Term
	at      place
	element *term.Term
}

func newReducer() *reducer { return &reducer{reduced: map[*term.Term]*term.Term{}} }

// anyPlace returns new variables for the indices of an array.
func anyPlace(sort term.Sort) (at place) {
	for index, element, ok := sort.Array(); ok; index, element, ok = element.Array() {
		at = append(at, term.NewVar("k", index))
	}
	return at
}

func (at place) fits(sort term.Sort) bool {
	return slices.EqualFunc(at, anyPlace(sort), func(a, b *term.Term) bool { return a.Sort == b.Sort })
}

func (at place) in(array *term.Term) *term.Term {
	for _, index := range at {
		array = term.Select(array, index)
	}
	return array
}

// reduce returns t, which is no array, without arrays.
func (r *reducer) reduce(t *term.Term) *term.Term {
	u, done := r.reduced[t]
	switch {
	case done:
		return u
	case len(t.Args) == 0:
		return t
	case t.Op == term.OpSelect:
		u = r.element(t, nil, map[*term.Term]*term.Term{})
	case t.Op == term.OpEq && instances.IsArray(t.Args[0]):
		u = r.equation(t)
	case slices.ContainsFunc(t.Args, instances.IsArray):
		u = term.NewVar("any", t.Sort)
	default:
		u = t.With(term.Map(r.reduce, t.Args)...)
	}
	r.reduced[t] = u
	return u
}

// element returns what array holds at a place. Known holds the results so far for that same place.
func (r *reducer) element(array *term.Term, at place, known map[*term.Term]*term.Term) *term.Term {
	if e, ok := known[array]; ok {
		return e
	}
	inner := func(t *term.Term) *term.Term {
		if len(at) == 1 {
			return r.reduce(t)
		}
		return r.element(t, at[1:], map[*term.Term]*term.Term{})
	}
	var e *term.Term
	switch t := array.Expand(); {
	case t.Op == term.OpSelect && !instances.IsArray(t.Args[1]):
		longer := slices.Concat(place{r.reduce(t.Args[1])}, at)
		r.note(longer)
		e = r.element(t.Args[0], longer, map[*term.Term]*term.Term{})
	case t.Op == term.OpStore && !instances.IsArray(t.Args[1]):
		index := r.reduce(t.Args[1])
		r.note(slices.Concat(place{index}, at[1:]))
		e = term.Ite(term.Eq(index, at[0]), inner(t.Args[2]), r.element(t.Args[0], at, known))
	case t.Op == term.OpConstArray:
		e = inner(t.Args[0])
	case t.Op == term.OpIte:
		e = term.Ite(r.reduce(t.Args[0]), r.element(t.Args[1], at, known), r.element(t.Args[2], at, known))
	default:
		e = r.read(array, at)
	}
	known[array] = e
	return e
}

func (r *reducer) note(at place) {
	same := func(other place) bool { return slices.EqualFunc(at, other, term.Equal) }
	if len(r.places) < maxPlaces && !slices.ContainsFunc(r.places, same) {
		r.places = append(r.places, at)
	}
}

// read returns the variable for an element, which equals each earlier one that has the same place.
func (r *reducer) read(array *term.Term, at place) *term.Term {
	access := at.in(array)
	i, isNew := r.accesses.Add(access)
	if !isNew {
		return r.reads[i].element
	}
	element, compared := term.NewVar("element", access.Sort), 0
	for _, old := range r.reads {
		if compared < maxPlaces && len(at) > 0 && term.Equal(old.array, array) {
			r.facts, compared = append(r.facts, term.Implies(term.AllEq(old.at, at), term.Eq(old.element, element))), compared+1
		}
	}
	r.reads = append(r.reads, read{array, at, element})
	return element
}

// equation returns the variable for an equation between arrays. If it is false, they differ somewhere.
func (r *reducer) equation(t *term.Term) *term.Term {
	i, isNew := r.equations.Add(t)
	if !isNew {
		return r.truths[i]
	}
	truth, witness := term.NewVar("same", term.Bool), anyPlace(t.Args[0].Sort)
	if r.truths = append(r.truths, truth); !slices.ContainsFunc(witness, instances.IsArray) {
		r.note(witness)
		agree := r.agree(t, witness)
		r.facts = append(r.facts, term.Eq(truth, agree))
	}
	return truth
}

func (r *reducer) agree(equation *term.Term, at place) *term.Term {
	known := map[*term.Term]*term.Term{}
	return term.Eq(r.element(equation.Args[0], at, known), r.element(equation.Args[1], at, known))
}

// axioms returns what is known of the new variables, once every term has been reduced.
func (r *reducer) axioms() *term.Term {
	for i, equation := range r.equations.Terms[:min(len(r.equations.Terms), maxPlaces)] {
		for _, at := range r.places {
			if at.fits(equation.Args[0].Sort) {
				agree := r.agree(equation, at)
				r.facts = append(r.facts, term.Implies(r.truths[i], agree))
			}
		}
	}
	return term.And(r.facts...)
}
