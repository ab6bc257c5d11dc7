// Package term is the one expression language of edges, invariants and clauses. Its terms
// form an immutable DAG over Booleans, integers, reals, bit-vectors, floats, arrays and datatypes.
//
//	a, i := term.NewVar("a", term.Array(term.Int, term.Int)), term.NewVar("i", term.Int)
//	positive := term.Forall([]*term.Term{i}, term.Lt(term.Num(0), term.Select(a, i)))
//
// Each sort has one file, with its shape and its rows of the table of operators.
//
// A variable is its pointer; its name is only for display, so substitution never
// captures. Other terms are not interned: compare them with [Equal], and memoise
// every traversal by pointer, since a DAG can be exponentially smaller than its tree.
package term

import (
	"math/rand/v2"
	"slices"

	"bicorn/logic/num"
)

// A Term is an expression. Build terms with this package's constructors and never change one.
type Term struct {
	Op    Op
	Field uint16 // of an OpField
	Index int32  // of a variable, a number that its creator chose; of an operator, what its Op says
	Sort  Sort
	Args  []*Term
	Val   num.Int   // of a constant: the Int of its Value
	Name  string    // of a variable
	Func  *Function // of an OpCall or OpForall
	parts *parts
	hash  uint64
}

// The two Boolean constants. No other exists, so == tests for them.
var (
	True  = &Term{Op: OpConst, Sort: Bool, Val: num.Of(1), hash: 1}
	False = &Term{Op: OpConst, Sort: Bool, hash: 2}
)

// NewVar returns a variable that differs from every other.
func NewVar(name string, sort Sort) *Term { return NewIndexedVar(name, sort, 0) }

// NewIndexedVar is NewVar for variables that their creator looks up in a slice.
func NewIndexedVar(name string, sort Sort, index int) *Term {
	return &Term{Op: OpVar, Sort: sort, Name: name, Index: int32(index), hash: rand.Uint64()}
}

// Copies returns a new variable for each of vars, with the same name and sort.
func Copies(vars []*Term) []*Term {
	copies := make([]*Term, len(vars))
	for i, v := range vars {
		copies[i] = NewIndexedVar(v.Name, v.Sort, int(v.Index))
	}
	return copies
}

// Truth returns the Boolean b.
func Truth(b bool) *Term {
	if b {
		return True
	}
	return False
}

// Literal returns the constant of the given sort that v stands for.
func Literal(sort Sort, v Value) *Term {
	switch sort {
	case Int:
		return Const(v.Int)
	case Bool:
		return Truth(v.IsTrue())
	}
	v = sort.shape().canonical(v)
	return &Term{Op: OpConst, Sort: sort, Val: v.Int, parts: v.parts, hash: mix(4, v.hash())}
}

// Zero returns the first constant of a sort: 0, false, an array of zeros, or the smallest value of a datatype.
func Zero(sort Sort) *Term { return Literal(sort, Value{}) }

// Value returns the value of the constant t.
func (t *Term) Value() Value { return Value{t.Val, t.parts} }

// Expand returns a constant array as stores and a constant of a datatype as its constructor, each applied to
// constants. It returns any other term as it is.
func (t *Term) Expand() *Term {
	if s, ok := t.Sort.shape().(composite); ok && t.IsConst() {
		return s.expand(t.Value())
	}
	return t
}

// node applies an operator without indices, and folds nothing.
func node(op Op, sort Sort, args ...*Term) *Term {
	return Term{Op: op, Sort: sort, Args: args}.sealed()
}

// sealed returns the application t with its hash.
func (t Term) sealed() *Term {
	t.hash = uint64(t.Op) | uint64(t.Field)<<8 | uint64(t.Index)<<24
	if t.Op == OpForall || t.Op == OpLambda {
		t.hash = mix(t.hash, t.Func.Body.hash)
	}
	for _, a := range t.Args {
		t.hash = mix(t.hash, a.hash)
	}
	return &t
}

func mix(h, v uint64) uint64 {
	h = (h*0x9e3779b97f4a7c15 + v) * 0xbf58476d1ce4e5b9
	return h ^ h>>29
}

// IsConst reports whether t is a constant.
func (t *Term) IsConst() bool { return t.Op == OpConst }

// Is reports whether t is the integer constant v.
func (t *Term) Is(v int64) bool { return t.Op == OpConst && t.Sort == Int && t.Val.Is(v) }

// Hash returns a value that equal terms share. It differs between runs, so never order by it.
func (t *Term) Hash() uint64 { return t.hash }

// Equal reports whether a and b have the same structure and variables.
func Equal(a, b *Term) bool {
	if a == b || a.hash != b.hash {
		return a == b
	}
	same := map[*Term]*Term{}
	var equal func(a, b *Term) bool
	equal = func(a, b *Term) bool {
		if a == b || same[a] == b {
			return true
		}
		if !sameRoot(a, b) || !slices.EqualFunc(a.Args, b.Args, equal) {
			return false
		}
		same[a] = b
		return true
	}
	return equal(a, b)
}

func sameRoot(a, b *Term) bool {
	return a.Op == b.Op && a.Op != OpVar && a.Sort == b.Sort && a.Index == b.Index && a.Field == b.Field && a.Func == b.Func && a.Value().Eq(b.Value())
}

// A Set holds structurally distinct terms in the order of their insertion. The zero value is empty.
type Set struct {
	Terms  []*Term
	byHash map[uint64][]int // nil while there are fewTerms or less
}

// fewTerms are searched faster than a map is made.
const fewTerms = 8

// Find returns the position of t in s.Terms, or -1.
func (s *Set) Find(t *Term) int {
	if s.byHash == nil {
		return slices.IndexFunc(s.Terms, func(own *Term) bool { return Equal(own, t) })
	}
	for _, i := range s.byHash[t.hash] {
		if Equal(s.Terms[i], t) {
			return i
		}
	}
	return -1
}

// Add returns the position of t in s.Terms, and whether t is new.
func (s *Set) Add(t *Term) (int, bool) {
	if i := s.Find(t); i >= 0 {
		return i, false
	}
	if s.byHash == nil && len(s.Terms) >= fewTerms {
		s.byHash = map[uint64][]int{}
		for i, own := range s.Terms {
			s.byHash[own.hash] = append(s.byHash[own.hash], i)
		}
	}
	if s.byHash != nil {
		s.byHash[t.hash] = append(s.byHash[t.hash], len(s.Terms))
	}
	s.Terms = append(s.Terms, t)
	return len(s.Terms) - 1, true
}
