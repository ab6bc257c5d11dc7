package syntax

import (
	"strings"

	"modernc.org/cc/v4"

	"bicorn/logic/num"
)

// A Type is an integer type, void (the zero value) or a type that is not supported.
// Integer types of one width and signedness behave alike, and so are equal.
type Type struct {
	Bits     uint // 1 for _Bool; 0 if it is no integer type
	Unsigned bool
	// Other names the family of an unsupported type, such as "pointers".
	Other string
}

const (
	pointers       = "pointers"
	arrays         = "arrays"
	variableArrays = "arrays of variable length"
	resized        = "types with a mode or vector attribute"
	structs        = "structs and unions"
	floats         = "floating-point numbers"
)

// Int returns the type int.
func Int() Type { return Type{Bits: 32} }

// IsInteger reports whether t is an integer type, _Bool and enums included.
func (t Type) IsInteger() bool { return t.Bits > 0 }

// IsPointer reports whether t is a pointer type.
func (t Type) IsPointer() bool { return t.Other == pointers }

// IsBool reports whether t is _Bool.
func (t Type) IsBool() bool { return t.Bits == 1 }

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

// Promoted returns t after the integer promotions.
func (t Type) Promoted() Type {
	if t.IsInteger() && t.Bits < 32 {
		return Int()
	}
	return t
}

// Common returns the type in which the usual arithmetic conversions make a and b meet.
func Common(a, b Type) Type {
	a, b = a.Promoted(), b.Promoted()
	if a.Bits > b.Bits || a.Bits == b.Bits && a.Unsigned {
		return a
	}
	return b
}

// String spells t in a way that is right in both data models.
func (t Type) String() string {
	switch {
	case t.Other != "":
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

func typeOf(t cc.Type) Type {
	if a := t.Attributes(); a != nil && (a.VectorSize() > 0 || a.IsAttrSet("mode") || a.IsAttrSet("__mode__")) {
		return Type{Other: resized}
	}
	if enum, ok := t.(*cc.EnumType); ok {
		return typeOf(enum.UnderlyingType())
	}
	switch t.Kind() {
	case cc.Void:
		return Type{}
	case cc.Bool:
		return Type{Bits: 1, Unsigned: true}
	case cc.Char, cc.SChar, cc.Short, cc.Int, cc.Long, cc.LongLong, cc.Int128:
		return Type{Bits: 8 * uint(t.Size())}
	case cc.UChar, cc.UShort, cc.UInt, cc.ULong, cc.ULongLong, cc.UInt128:
		return Type{Bits: 8 * uint(t.Size()), Unsigned: true}
	case cc.Ptr, cc.Function:
		return Type{Other: pointers}
	case cc.Array:
		return Type{Other: arrays}
	case cc.Struct, cc.Union:
		return Type{Other: structs}
	}
	return Type{Other: floats}
}

// NondetType returns the type that the X of __VERIFIER_nondet_X names, for a long of the given width.
func NondetType(function string, long uint) (Type, bool) {
	name, ok := strings.CutPrefix(function, "__VERIFIER_nondet_")
	if !ok {
		return Type{}, false
	}
	switch name {
	case "bool", "_Bool":
		return Type{Bits: 1, Unsigned: true}, true
	case "unsigned":
		name = "uint"
	case "size_t", "pthread_t":
		name = "ulong"
	case "float", "double":
		return Type{Other: floats}, true
	case "pointer", "pchar", "charp":
		return Type{Other: pointers}, true
	}
	name, unsigned := strings.CutPrefix(strings.Replace(name, "unsigned_", "u", 1), "u")
	bits, ok := map[string]uint{
		"char": 8, "short": 16, "int": 32, "long": long, "longlong": 64, "int128": 128, "8": 8, "16": 16, "32": 32, "64": 64,
	}[name]
	return Type{Bits: bits, Unsigned: unsigned}, ok
}

// literal returns the value of an integer constant, and the first type of C11 6.4.4.1 that holds it.
func literal(text string, long uint) (num.Int, Type, bool) {
	text = strings.ToLower(text)
	digits := strings.TrimRight(text, "ul")
	suffix := text[len(digits):]
	v, ok := parseDigits(digits)
	least := [...]uint{32, long, 64}[min(strings.Count(suffix, "l"), 2)]
	unsigned := strings.Contains(suffix, "u")
	for _, t := range []Type{{Bits: 32}, {Bits: 32, Unsigned: true}, {Bits: 64}, {Bits: 64, Unsigned: true}} {
		if t.Bits >= least && (t.Unsigned == unsigned || t.Unsigned && digits[0] == '0') && t.Holds(v) {
			return v, t, ok
		}
	}
	// gcc gives a decimal constant beyond long long the widest type that it has.
	if long == 64 {
		return v, Type{Bits: 128}, ok
	}
	return v, Type{Bits: 64, Unsigned: true}, ok
}
