// Package term is the one expression language of edges, invariants and clauses:
// unbounded integers and Booleans, shared as an immutable DAG.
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

// A Sort is the type of a term.
type Sort uint8

// The sorts. A Boolean's value is the integer 0 or 1.
const (
	Int Sort = iota
	Bool
)

func (s Sort) String() string { return [...]string{"Int", "Bool"}[s] }

// An Op is the operator at the root of a term.
type Op uint8

// The operators. There is no subtraction: a - b is a + -1*b.
const (
	OpConst  Op = iota // Val
	OpVar              // Name, Index
	OpAdd              // two or more operands; a constant stands last
	OpMul              // two operands; a constant stands first
	OpQuo              // truncating and total: a/0 is 0
	OpRem              // the sign of the dividend, and total: a%0 is a
	OpDiv              // Euclidean, as in SMT-LIB: unspecified for a zero divisor
	OpMod              // Euclidean, likewise
	OpBitAnd           // two's complement of unbounded width
	OpBitOr            // likewise
	OpBitXor           // likewise
	OpIte              // condition, then, else; of either sort
	OpEq               // two operands of either sort
	OpLe               // two integers
	OpLt               // two integers
	OpNot              // never of OpLe, OpLt or OpNot
	OpAnd              // two or more operands
	OpOr               // two or more operands
)

// A Term is an expression. Build terms with this package's constructors and never change one.
type Term struct {
	Op    Op
	Sort  Sort
	Index int32 // of a variable: a number that its creator chose
	Args  []*Term
	Val   num.Int
	Name  string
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

// Const returns the integer v.
func Const(v num.Int) *Term { return &Term{Op: OpConst, Val: v, hash: mix(3, v.Hash())} }

// Num returns the integer v.
func Num(v int64) *Term { return Const(num.Of(v)) }

// Truth returns the Boolean b.
func Truth(b bool) *Term {
	if b {
		return True
	}
	return False
}

// Value returns the constant of the given sort that v stands for.
func Value(sort Sort, v num.Int) *Term {
	if sort == Bool {
		return Truth(!v.IsZero())
	}
	return Const(v)
}

func node(op Op, sort Sort, args ...*Term) *Term {
	h := uint64(op)
	for _, a := range args {
		h = mix(h, a.hash)
	}
	return &Term{Op: op, Sort: sort, Args: args, hash: h}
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
		if a.Op != b.Op || a.Sort != b.Sort || a.Op == OpVar || !a.Val.Eq(b.Val) || !slices.EqualFunc(a.Args, b.Args, equal) {
			return false
		}
		same[a] = b
		return true
	}
	return equal(a, b)
}

// A Set holds structurally distinct terms in the order of their insertion. The zero value is empty.
type Set struct {
	Terms  []*Term
	byHash map[uint64][]int
}

// Find returns the position of t in s.Terms, or -1.
func (s *Set) Find(t *Term) int {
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
	if s.byHash == nil {
		s.byHash = map[uint64][]int{}
	}
	s.byHash[t.hash] = append(s.byHash[t.hash], len(s.Terms))
	s.Terms = append(s.Terms, t)
	return len(s.Terms) - 1, true
}
