package pointsto

import (
	"strconv"

	"bicorn/logic/term"
)

// A reading turns the terms of one claim into linear ones over symbols. An object becomes its site, counted from 1.
// Symbols are taken in a fixed order, so that like claims come out equal.
type reading struct {
	*claimant
	given   []*term.Term // what the facts say of the symbols
	seen    term.Set
	results []*term.Term // by the number in seen
	taken   int
}

func (r *reading) symbol() *term.Term {
	if r.taken++; r.taken > len(r.symbols) {
		r.symbols = append(r.symbols, term.NewVar("k"+strconv.Itoa(r.taken), term.Int))
	}
	return r.symbols[r.taken-1]
}

// some returns a term that may be any member of set.
func (r *reading) some(set Offsets) *term.Term {
	if !set.Some {
		r.given = append(r.given, term.False)
	}
	return set.member(r.symbol())
}

// read returns a term that can take each value of t. A nil t has all values.
func (r *reading) read(t *term.Term) *term.Term {
	if t == nil {
		return r.symbol()
	}
	i, isNew := r.seen.Add(t)
	if isNew {
		r.results = append(r.results, nil)
		result := r.first(t)
		r.results[i] = result
	}
	return r.results[i]
}

func (r *reading) first(t *term.Term) *term.Term {
	switch {
	case t.Sort == term.Bool:
		return term.Eq(r.symbol(), term.Num(0))
	case t.IsConst():
		return t
	case t.Op == term.OpVar && r.Pointers[t.Index] == nil:
		return r.some(r.Values[t.Index])
	case t.Op == term.OpVar:
		site, offset := r.symbol(), r.symbol()
		if sites := r.Pointers[t.Index].Sites(); len(sites) == 1 && len(r.Pointers[t.Index]) == 1 {
			site = term.Num(int64(sites[0] + 1))
		}
		if v := r.OffsetOf(t); v != nil && r.Values[v.ID].Some {
			offset = r.read(v.Term)
		}
		r.given = append(r.given, r.Pointers[t.Index].contains(site, offset))
		return site
	case t.Op == term.OpAdd, t.Op == term.OpIte, t.Op == term.OpMul && t.Args[0].IsConst() && len(t.Args) == 2, t.Op == term.OpMod && t.Args[1].IsConst() && !t.Args[1].Is(0):
		return t.With(term.Map(r.read, t.Args)...)
	case t.Op == term.OpMul && len(t.Args) == 2:
		a, b := r.Value(t.Args[0]), r.Value(t.Args[1])
		r.number(t.Args[0], a)
		r.number(t.Args[1], b)
		return r.some(a.Mul(b))
	}
	return r.symbol()
}
