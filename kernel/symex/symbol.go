package symex

import (
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// Symbol returns a new symbol, which stands for any value in r. If r is empty, as on a path that no run takes, it gets a value
// all the same: a query states the ranges of its symbols once for all its paths, and an empty one would refute them all.
func (m *Machine) Symbol(r *cfg.Range) *term.Term {
	if r != nil && r.Hi.Less(r.Lo) {
		r = &cfg.Range{Lo: r.Lo, Hi: r.Lo}
	}
	m.symbols, m.marks.of = append(m.symbols, r), append(m.marks.of, 0)
	return term.NewIndexedVar("input", term.Int, len(m.symbols)-1)
}

// Range returns that of a symbol.
func (m *Machine) Range(symbol *term.Term) *cfg.Range { return m.symbols[symbol.Index] }

func (m *Machine) given(symbol *term.Term) intset.Set {
	if r := m.Range(symbol); r != nil {
		return intset.Between(r.Lo, r.Hi)
	}
	return intset.Set{}
}

// within returns a term for any member of r.
func (m *Machine) within(r intset.Set) *term.Term {
	if value, ok := r.Constant(); ok {
		return term.Const(value)
	}
	if !r.HasLo || !r.HasHi {
		return m.Symbol(nil)
	}
	return m.Symbol(&cfg.Range{Lo: r.Lo, Hi: r.Hi})
}

// marks is a map from symbols to small numbers, for one pass over a state. A Go map would cost several times the rest of that pass.
type marks struct {
	of          []int // by Index, counted from base
	base, limit int
}

func (m *marks) clear() { m.base = m.limit + 1 }

// claim returns the mark of a symbol, which becomes mark if it has none.
func (m *marks) claim(symbol *term.Term, mark int) int {
	if !m.has(symbol) {
		m.of[symbol.Index], m.limit = m.base+mark, max(m.limit, m.base+mark)
	}
	return m.of[symbol.Index] - m.base
}

func (m *marks) has(symbol *term.Term) bool { return m.of[symbol.Index] >= m.base }
