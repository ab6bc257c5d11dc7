package term

import (
	"cmp"
	"math/big"
	"slices"

	"bicorn/logic/num"
)

// A Value is what a term evaluates to. It is read with the sort of that term, and never changes.
// [Literal] turns it into a constant, which constructors such as [Select] take apart.
type Value struct {
	// Int is all of an integer, of a Boolean (0 or 1) and of a bit-vector (unsigned). Of a real it is the floor.
	Int   num.Int
	parts *parts
}

// parts holds what an Int cannot. Equal values have equal parts.
type parts struct {
	sort        Sort
	hash        uint64
	ratio       *big.Rat // of a real that is not whole
	constructor int      // of a datatype
	fields      []Value  // of a datatype; of an array, the one value at all indices without a cell
	cells       *cell    // of an array
}

// value returns the array or datatype that p describes.
func (p parts) value() Value {
	p.hash = mix(uint64(p.constructor), p.cells.hash())
	for _, f := range p.fields {
		p.hash = mix(p.hash, f.hash())
	}
	return Value{parts: &p}
}

// String returns v in the syntax of [Format], with a Boolean as 0 or 1.
func (v Value) String() string {
	if v.parts == nil {
		return v.Int.String()
	}
	return Literal(v.parts.sort, v).String()
}

// IsTrue reports whether the Boolean v is true.
func (v Value) IsTrue() bool { return !v.Int.IsZero() }

// Eq reports whether two values of one sort are equal.
func (v Value) Eq(w Value) bool {
	return v.Int.Eq(w.Int) && (v.parts == w.parts || v.hash() == w.hash() && v.Compare(w) == 0)
}

// Compare orders the values of one sort. Numbers have their usual order.
func (v Value) Compare(w Value) int {
	p, q := v.parts, w.parts
	switch order := v.Int.Cmp(w.Int); {
	case order != 0 || p == q:
		return order
	case p == nil:
		return -1
	case q == nil:
		return 1
	case p.ratio != nil && q.ratio != nil:
		return p.ratio.Cmp(q.ratio)
	case p.constructor != q.constructor:
		return cmp.Compare(p.constructor, q.constructor)
	}
	if order := slices.CompareFunc(p.fields, q.fields, Value.Compare); order != 0 || p.cells == q.cells {
		return order
	}
	return slices.CompareFunc(p.cells.list(nil), q.cells.list(nil), func(a, b *cell) int {
		return cmp.Or(a.index.Compare(b.index), a.element.Compare(b.element))
	})
}

// Hash returns a number that equal values share.
func (v Value) Hash() uint64 { return v.hash() }

func (v Value) hash() uint64 {
	if v.parts != nil {
		return v.parts.hash
	}
	return v.Int.Hash()
}

// of reports whether v has parts of the given sort.
func (v Value) of(sort Sort) bool { return v.parts != nil && v.parts.sort == sort }
