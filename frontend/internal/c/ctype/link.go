package ctype

import "slices"

// Linkable reports whether a and b, which two units declare, are one type: C11 6.2.7. Those have a Record each for one struct.
// Like the machine it does not mind qualifiers, the sign of plain char, or the names of integer types of one size.
func Linkable(a, b *Type) bool { return matching{}.types(a, b) }

// A matching holds the pairs of records that are taken to be one, which ends the comparison of recursive types.
type matching map[[2]*Record]bool

func (m matching) types(a, b *Type) bool {
	switch {
	case a.IsInteger() && b.IsInteger():
		return a.Bits() == b.Bits() && (a.Base().Unsigned == b.Base().Unsigned || a.Variant == "char" && b.Variant == "char")
	case a.Kind != b.Kind:
		return false
	case a.Record != nil:
		return m.records(a.Record, b.Record)
	case a.Kind == Function && a.Prototyped && b.Prototyped && (a.Variadic != b.Variadic || !slices.EqualFunc(a.Params, b.Params, m.parameters)):
		return false
	case (a.Kind == Array || a.Kind == Vector) && a.Len != b.Len && a.Len >= 0 && b.Len >= 0:
		return false
	}
	return a.Elem == nil || m.types(a.Elem, b.Elem)
}

func (m matching) parameters(a, b *Type) bool {
	return a.Kind == Union && a.Record.Transparent || b.Kind == Union && b.Record.Transparent || m.types(a, b)
}

func (m matching) records(a, b *Record) bool {
	switch pair := [2]*Record{a, b}; {
	case a.Standard && b.Standard: // one unit may have our headers, and the other the system's
		return a.size == b.size || !a.Complete || !b.Complete
	case a.Tag != b.Tag:
		return false
	case m[pair] || !a.Complete || !b.Complete:
		return true
	default:
		m[pair] = true
	}
	return a.size == b.size && slices.EqualFunc(a.Fields, b.Fields, func(f, g *Field) bool {
		return f.Name == g.Name && f.Offset == g.Offset && f.Bit == g.Bit && f.Width == g.Width && m.types(f.Type, g.Type)
	})
}
