package term

import (
	"fmt"
	"math"
	"unique"
)

// A Sort is the type of a term. Sorts are interned, so == compares them.
type Sort struct{ handle unique.Handle[shape] }

// A shape is what a sort is made of. It is comparable.
type shape interface {
	fmt.Stringer
	theory() Theory
	// canonical returns the one form of v in this sort. It makes the sort's first value of the zero Value.
	canonical(v Value) Value
	// size returns the number of values, or countless, and nth each of those that are counted.
	size() int
	nth(i int) Value
}

// A composite is a shape whose values hold other values.
type composite interface {
	components() []Sort
	expand(v Value) *Term
}

// countless stands for any number too large to list, infinite or not.
const countless = math.MaxInt32

func intern(s shape) Sort { return Sort{unique.Make(s)} }

func (s Sort) shape() shape {
	if s == (Sort{}) {
		return intShape{}
	}
	return s.handle.Value()
}

// String returns s as SMT-LIB spells it.
func (s Sort) String() string { return s.shape().String() }

// Theory returns the theory that s belongs to, without those of its components.
func (s Sort) Theory() Theory { return s.shape().theory() }

// Components returns the index and element sorts of an array, or the sorts of all fields of a datatype.
func (s Sort) Components() []Sort {
	if c, ok := s.shape().(composite); ok {
		return c.components()
	}
	return nil
}

// A Theory is a set of the parts of the logic, which an engine takes or a formula uses.
type Theory uint16

// The theories.
const (
	Bools Theory = 1 << iota
	Ints
	Reals
	BitVectors
	Arrays
	Datatypes
	Quantifiers
	Functions    // recursive ones
	LongDistinct // an OpDistinct
	Floats

	// Integers is plain integer arithmetic, which every engine takes.
	Integers = Bools | Ints
)

// Within reports whether t has nothing beyond u.
func (t Theory) Within(u Theory) bool { return t&^u == 0 }

// Has reports whether t has any of u.
func (t Theory) Has(u Theory) bool { return t&u != 0 }

// TheoryOf returns all that roots use, also inside their sorts and under their quantifiers.
func TheoryOf(roots ...*Term) Theory {
	all, seen := Bools, map[Sort]bool{}
	var add func(Sort)
	add = func(s Sort) {
		if !seen[s] {
			seen[s], all = true, all|s.Theory()
			for _, c := range s.Components() {
				add(c)
			}
		}
	}
	WalkBodies(func(t *Term) {
		add(t.Sort)
		switch t.Op {
		case OpForall:
			all |= Quantifiers
		case OpCall:
			all |= Functions
		case OpDistinct:
			all |= LongDistinct
		}
	}, roots...)
	return all
}
