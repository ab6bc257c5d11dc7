package syntax

import (
	"math/bits"
	"strings"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
)

// A Type is what arithmetic needs of a [ctype.Type]. The zero value is void.
// Integer types of one width and signedness behave alike, and so are equal; so are all pointers.
type Type struct {
	Bits     uint // 1 for _Bool; 0 if it is no integer type
	Unsigned bool
	Format   ieee.Format // of a floating type
	family   family
}

type family uint8

const (
	plain family = iota
	boolean
	pointer
	record
	other // an array, or what the graph cannot express
)

// Int returns a type that holds the int of every target, for the numbers that the lowering makes up.
func Int() Type { return Type{Bits: 32} }

// Bool returns the type _Bool.
func Bool() Type { return Type{Bits: 1, Unsigned: true, family: boolean} }

// Pointer returns the type of all pointers.
func Pointer() Type { return Type{family: pointer} }

// Floating returns a floating type.
func Floating(f ieee.Format) Type { return Type{Format: f} }

// IsFloat reports whether t is a real floating type.
func (t Type) IsFloat() bool { return t.Format.Precision > 0 }

// IsRecord reports whether t is a struct or a union.
func (t Type) IsRecord() bool { return t.family == record }

// IsScalar reports whether t is an integer, a pointer or a real floating type.
func (t Type) IsScalar() bool { return t.IsInteger() || t.IsPointer() || t.IsFloat() }

// IsInteger reports whether t is an integer type, _Bool and enums included.
func (t Type) IsInteger() bool { return t.Bits > 0 }

// IsPointer reports whether t is a pointer type.
func (t Type) IsPointer() bool { return t.family == pointer }

// IsBool reports whether t is _Bool.
func (t Type) IsBool() bool { return t.family == boolean }

// Bounds returns the least and the greatest value of an integer type.
func (t Type) Bounds() (lo, hi num.Int) {
	if t.Unsigned {
		return num.Int{}, power(t.Bits).Sub(num.Of(1))
	}
	half := power(t.Bits - 1)
	return half.Neg(), half.Sub(num.Of(1))
}

func power(n uint) num.Int {
	if n < 63 {
		return num.Of(1 << n)
	}
	return num.Pow2(n)
}

// Holds reports whether v is a value of t.
func (t Type) Holds(v num.Int) bool {
	lo, hi := t.Bounds()
	return !v.Less(lo) && !hi.Less(v)
}

// Promoted returns t after the integer promotions, given the type int.
func (t Type) Promoted(integer Type) Type {
	if t.IsInteger() && t.Bits < integer.Bits {
		return integer
	}
	return t
}

// common returns the type in which the usual arithmetic conversions make two promoted types meet.
func common(a, b Type) Type {
	if a.Bits > b.Bits || a.Bits == b.Bits && a.Unsigned {
		return a
	}
	return b
}

// String spells t in a way that is right in both data models.
func (t Type) String() string {
	switch {
	case t.IsFloat():
		return map[ieee.Format]string{ieee.Half: "_Float16", ieee.Single: "float", ieee.Double: "double", ieee.Extended: "long double", ieee.Quad: "_Float128"}[t.Format]
	case t.IsPointer():
		return "void *"
	case t.family > boolean:
		return "..."
	case t.Bits == 0:
		return "void"
	case t.IsBool():
		return "_Bool"
	}
	name := map[uint]string{8: "char", 16: "short", 32: "int", 64: "long long", 128: "__int128"}[t.Bits]
	if t.Unsigned {
		return "unsigned " + name
	} else if t.Bits == 8 {
		return "signed char"
	}
	return name
}

// TypeOf returns how values of t are computed.
func TypeOf(t *ctype.Type) Type {
	switch {
	case t.Kind == ctype.Bool:
		return Bool()
	case t.IsInteger():
		return Type{Bits: uint(t.Bits()), Unsigned: t.Base().Unsigned}
	case t.IsFloat():
		return Floating(ieee.Format{Exponent: uint8(bits.Len(uint(t.MaxExponent()))), Precision: uint8(t.Precision())})
	case t.Kind == ctype.Void:
		return Type{}
	case t.Kind == ctype.Pointer || t.Kind == ctype.Function:
		return Pointer()
	case t.HasFields():
		return Type{family: record}
	}
	return Type{family: other}
}

// ResultType returns the type of an arithmetic, bit or shift operation.
func (u *Unit) ResultType(op string, a, b Type) Type {
	integer := u.Int()
	if op == "<<" || op == ">>" {
		b = integer
	}
	return common(common(a.Promoted(integer), integer), b.Promoted(integer))
}

// Int returns the type int.
func (u *Unit) Int() Type { return Type{Bits: uint(u.Target.Basic(ctype.Int).Bits())} }

// NondetType returns the type that the X of __VERIFIER_nondet_X names.
func (u *Unit) NondetType(function string) (Type, bool) {
	if t := nondetType(function, u.Target); t != nil {
		return TypeOf(t), true
	}
	return Type{}, false
}

func nondetType(function string, m *ctype.Target) *ctype.Type {
	name, ok := strings.CutPrefix(function, "__VERIFIER_nondet_")
	if !ok {
		return nil
	}
	switch name {
	case "unsigned":
		name = "uint"
	case "size_t":
		return m.SizeT()
	case "pthread_t":
		name = "ulong"
	case "pointer":
		return m.PointerTo(m.Basic(ctype.Void))
	case "pchar", "charp":
		return m.PointerTo(m.Char())
	}
	name, unsigned := strings.CutPrefix(strings.Replace(name, "unsigned_", "u", 1), "u")
	kind, ok := map[string]ctype.Kind{
		"bool": ctype.Bool, "_Bool": ctype.Bool, "char": ctype.Char, "short": ctype.Short, "int": ctype.Int, "long": ctype.Long,
		"longlong": ctype.LongLong, "int128": ctype.Int128, "8": ctype.Char, "16": ctype.Short, "32": ctype.Int, "64": ctype.LongLong,
		"float": ctype.Float, "double": ctype.Double,
	}[name]
	if name == "32" {
		kind = m.Holding(32, false).Kind
	}
	if !ok || !m.Has(kind) {
		return nil
	}
	return m.Integer(kind, unsigned)
}
