// Package ctype has the types of C, with the sizes and layouts that gcc gives them on a [Target].
//
// A type is immutable, but for its Record, which is filled in when its definition ends.
// Two types are the same to C if they are [Compatible]; pointers to them need not be equal.
package ctype

import (
	"fmt"
	"strings"
)

// A Kind is a family of types. The integers and the floats are each in the order of their rank.
type Kind uint8

// The kinds of type.
const (
	Void Kind = iota
	Bool
	Char
	Short
	Int
	Long
	LongLong
	Int128
	Float16
	Float
	Double
	LongDouble
	Float128
	Pointer // to Elem
	Enum    // with a Record, whose Base holds its values
	Complex // of two Elem
	Vector  // of Len Elem, by gcc's vector_size
	Array   // of Len Elem
	Struct  // with a Record
	Union   // likewise
	Function
)

// Qualifiers is a set of them.
type Qualifiers uint8

// The qualifiers.
const (
	Const Qualifiers = 1 << iota
	Volatile
	Restrict
	Atomic
)

// A Type is a type of C. The qualifiers of an array are those of its elements.
type Type struct {
	Kind       Kind
	Qualifiers Qualifiers
	Unsigned   bool
	Variant    string // tells char from signed char, and _Float32 from float: the name of the former
	Width      int    // in bits, of the value of a bit-field that is narrower than its type; else 0

	Elem   *Type // for a function, its result
	Len    int64 // -1 if it is not stated or not constant
	Extent int   // of an array of variable length: a number from 1 for the expression that gives it
	Record *Record

	Params               []*Type
	Prototyped, Variadic bool

	scalar  *scalar // of a kind up to Pointer
	aligned int64   // as an attribute has set it, or 0
}

// IsInteger reports whether t is an integer type, _Bool and complete enums included.
func (t *Type) IsInteger() bool {
	return Bool <= t.Kind && t.Kind <= Int128 || t.Kind == Enum && t.Record.Base != nil
}

// IsFloat reports whether t is a real floating type.
func (t *Type) IsFloat() bool { return Float16 <= t.Kind && t.Kind <= Float128 }

// IsArithmetic reports whether t is an integer, floating or complex type.
func (t *Type) IsArithmetic() bool { return t.IsInteger() || t.IsFloat() || t.Kind == Complex }

// IsScalar reports whether a value of t can be a condition.
func (t *Type) IsScalar() bool { return t.IsArithmetic() || t.Kind == Pointer }

// HasFields reports whether t is a struct or a union.
func (t *Type) HasFields() bool { return t.Kind == Struct || t.Kind == Union }

// Base returns the integer type that holds the values of an enum, and any other type as it is.
func (t *Type) Base() *Type {
	if t.Kind == Enum && t.Record.Base != nil {
		return t.Record.Base
	}
	return t
}

// Bits returns the width of an integer type, which is 1 for _Bool.
func (t *Type) Bits() int {
	switch {
	case t.Width > 0:
		return t.Width
	case t.Kind == Bool:
		return 1
	}
	return 8 * int(t.Size())
}

// Precision returns the bits in the significand of a floating type.
func (t *Type) Precision() uint { return t.scalar.precision }

// MaxExponent returns the least n for which 2^n is too large for a floating type.
func (t *Type) MaxExponent() int {
	return map[uint]int{11: 16, 24: 128, 53: 1024, 64: 16384, 113: 16384}[t.Precision()]
}

// IsComplete reports whether the size of t is known, at least once its declaration has been run.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Void, Function:
		return false
	case Array:
		return t.Len >= 0 || t.Extent > 0
	}
	return t.Record == nil || t.Record.Complete
}

// IsVariable reports whether the size of t is known only in a run.
func (t *Type) IsVariable() bool {
	return t.Kind == Array && (t.Extent > 0 || t.Elem.IsVariable()) || t.Record != nil && t.Record.Variable
}

// IsVariablyModified reports whether t is derived from a type that IsVariable.
func (t *Type) IsVariablyModified() bool {
	for ; t != nil; t = t.Elem {
		if t.Extent > 0 || t.Record != nil && t.Record.Variable {
			return true
		}
	}
	return false
}

// Size returns the bytes of a type that is not variable. As in gcc, void and functions have one.
func (t *Type) Size() int64 {
	switch t.Kind {
	case Void, Function:
		return 1
	case Complex:
		return 2 * t.Elem.Size()
	case Array, Vector:
		return max(t.Len, 0) * t.Elem.Size()
	case Struct, Union, Enum:
		return t.Record.size
	}
	return t.scalar.size
}

// Align returns the alignment of t as a member, which is its _Alignof.
func (t *Type) Align() int64 { return t.alignment(false) }

// PreferredAlign returns the alignment of a variable of type t, which is its __alignof__.
func (t *Type) PreferredAlign() int64 { return t.alignment(true) }

func (t *Type) alignment(preferred bool) (align int64) {
	switch {
	case t.aligned > 0:
		return t.aligned
	case t.Kind == Array || t.Kind == Complex:
		align = t.Elem.alignment(preferred)
	case t.Kind == Enum && t.Record.Base != nil:
		align = t.Record.Base.alignment(preferred)
	case t.Kind == Vector:
		align = t.Size()
	case t.Record != nil && preferred:
		align = t.Record.preferred
	case t.Record != nil:
		align = t.Record.align
	case t.scalar != nil && preferred:
		align = t.scalar.preferred
	case t.scalar != nil:
		align = t.scalar.align
	}
	const widestAtomic = 16
	if t.Qualifiers&Atomic != 0 && t.Size() <= widestAtomic && t.Size()&(t.Size()-1) == 0 {
		align = max(align, t.Size())
	}
	return max(align, 1)
}

// Aligned returns t with another alignment, as an attribute of a typedef gives it.
func (t *Type) Aligned(align int64) *Type {
	u := *t
	u.aligned = align
	return &u
}

// Qualified returns t with further qualifiers.
func (t *Type) Qualified(q Qualifiers) *Type {
	if t.Qualifiers&q == q {
		return t
	}
	u := *t
	if t.Kind == Array {
		u.Elem = t.Elem.Qualified(q)
	} else {
		u.Qualifiers |= q
	}
	return &u
}

// Unqualified returns t without its own qualifiers.
func (t *Type) Unqualified() *Type {
	if t.Qualifiers == 0 {
		return t
	}
	u := *t
	u.Qualifiers = 0
	return &u
}

// Narrowed returns the type of the value of a bit-field of type t.
func (t *Type) Narrowed(width int) *Type {
	if width >= t.Bits() {
		return t
	}
	u := *t
	u.Width = width
	return &u
}

// ArrayOf returns the type of n elements, where n may be -1.
func ArrayOf(elem *Type, n int64) *Type { return &Type{Kind: Array, Elem: elem, Len: n} }

// String spells t as a type name.
func (t *Type) String() string { return t.Declare("") }

// Declare spells a declaration of name with the type t.
func (t *Type) Declare(name string) string {
	qualifiers := ""
	for i, word := range [...]string{"const ", "volatile ", "restrict ", "_Atomic "} {
		if t.Qualifiers&(1<<i) != 0 {
			qualifiers += word
		}
	}
	switch t.Kind {
	case Pointer:
		if name = strings.TrimSpace("*" + qualifiers + name); t.Elem.Kind == Array || t.Elem.Kind == Function {
			name = "(" + name + ")"
		}
		return t.Elem.Declare(name)
	case Array:
		if t.Len < 0 {
			return t.Elem.Declare(name + "[]")
		}
		return t.Elem.Declare(fmt.Sprintf("%s[%d]", name, t.Len))
	case Function:
		return t.Elem.Declare(name + "(" + t.paramList() + ")")
	}
	return strings.TrimSpace(qualifiers + t.specifier() + " " + name)
}

func (t *Type) paramList() string {
	var params []string
	for _, p := range t.Params {
		params = append(params, p.String())
	}
	if t.Variadic {
		params = append(params, "...")
	} else if t.Prototyped && params == nil {
		return "void"
	}
	return strings.Join(params, ", ")
}

func (t *Type) specifier() string {
	name := [...]string{
		"void", "_Bool", "char", "short", "int", "long", "long long", "__int128", "_Float16", "float", "double", "long double", "_Float128",
		Enum: "enum", Struct: "struct", Union: "union",
	}[t.Kind]
	switch {
	case t.Variant != "":
		return t.Variant
	case t.Kind == Complex:
		return "_Complex " + t.Elem.String()
	case t.Kind == Vector:
		return fmt.Sprintf("%s __attribute__((vector_size(%d)))", t.Elem, t.Size())
	case t.Record != nil && t.Record.Tag == "":
		return name + " {...}"
	case t.Record != nil:
		return name + " " + t.Record.Tag
	case t.Unsigned && t.Kind != Bool:
		return "unsigned " + name
	case t.Kind == Char:
		return "signed char"
	}
	return name
}
