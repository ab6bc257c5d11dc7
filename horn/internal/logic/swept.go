package logic

import "bicorn/logic/term"

// Writes returns the indices at which t may differ from array, and whether there are no others.
func Writes(t, array *term.Term) ([]*term.Term, bool) {
	var places term.Set
	for work, seen := []*term.Term{t}, map[*term.Term]bool{array: true}; len(work) > 0; work = work[1:] {
		switch t := work[0]; {
		case seen[t]:
		case t.Op == term.OpStore:
			places.Add(t.Args[1])
			work = append(work, t.Args[0])
		case t.Op == term.OpIte:
			work = append(work, t.Args[1:]...)
		default:
			return nil, false
		}
		seen[work[0]] = true
	}
	return places.Terms, true
}

// Swept guesses an array after some rounds of a loop: each has left what it would write to the first array. Written is
// that array after the one round, and places are its Writes. One that does not move by a constant is taken to keep its element.
func Swept(round, first, written *term.Term, places []*term.Term) *term.Term {
	index, _, _ := first.Sort.Array()
	if index != term.Int {
		return first
	}
	at := func(value, t *term.Term) *term.Term { return term.Binding{round: value}.Apply(t) }
	k := term.NewVar("k", term.Int)
	element := term.Select(first, k)
	for _, place := range places {
		slope := term.Linearize(place).Coeff(round)
		if slope.IsZero() {
			continue
		}
		distance, size := term.Mul(term.Num(int64(slope.Sign())), term.Sub(k, at(term.Num(0), place))), term.Const(slope.Abs())
		when, hit := distance, term.And(term.Le(term.Num(0), distance), term.Lt(distance, term.Mul(size, round)))
		if !size.Is(1) {
			when, hit = term.Div(distance, size), term.And(hit, term.Eq(term.Mod(distance, size), term.Num(0)))
		}
		element = term.Ite(hit, term.Select(at(when, written), k), element)
	}
	return term.Lambda(k, NewNormalizer().Normal(element))
}
