package c

import (
	"cmp"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// With VolatileInput, something outside the program writes the volatile objects, and so each read of one is an input.

// senses reports whether a read of a t is an input. One of a pointer is not: nearly each value would be an invalid one.
func (l *lowering) senses(t *ctype.Type) bool {
	return l.VolatileInput && t.Qualifiers&ctype.Volatile != 0 && t.Kind != ctype.Pointer
}

// sense returns an input for a read of e, which has the type t.
func (f *function) sense(e *syntax.Expr, t syntax.Type) value {
	if f.quiet {
		f.impure = cmp.Or[error](f.impure, f.File.Rejectf(e.Pos, "the volatile %s must not be read here", e.Brief()))
		return zero(t)
	}
	v := f.temporary(t)
	f.step(&cfg.Edge{Kind: cfg.Havoc, Var: v, Pos: e.Pos, Text: v.Name + " := the volatile " + e.Brief()})
	f.bound(f.fitsSign(v, t))
	return held(v, t)
}

// senseAt is fetch for a volatile scalar.
func (f *function) senseAt(p place) value {
	t, c := syntax.TypeOf(p.typ), cellOf(p.typ, p.field)
	f.unlessRegister(p, func() { f.access(p, term.Num(c.Bytes()), false) })
	if p.field != nil && p.field.BitField && !t.IsBool() {
		return f.cast(p.e, f.sense(p.e, syntax.Type{Bits: uint(p.field.Width), Unsigned: t.Unsigned}), t)
	}
	return f.sense(p.e, t)
}

// senseParts lets the volatile parts of a struct or a union change, before the whole of it is copied.
func (f *function) senseParts(e *syntax.Expr, at cfg.Pointer, t *ctype.Type) {
	switch {
	case !f.VolatileInput || !hasVolatile(t):
	case t.HasFields() && t.Qualifiers&ctype.Volatile == 0:
		for _, field := range t.Record.Fields {
			f.senseParts(e, moved(at, term.Num(field.Offset)), field.Type)
		}
	default:
		f.operateOn(e, nil, &cfg.Mem{Op: cfg.Forget, At: at, Length: f.sizeOf(t), Contents: cfg.Unknown}, "the volatile "+e.Brief()+" changes")
	}
}

func hasVolatile(t *ctype.Type) bool {
	switch {
	case t.Kind == ctype.Array:
		return hasVolatile(t.Elem)
	case t.Qualifiers&ctype.Volatile != 0:
		return t.Kind != ctype.Pointer
	case t.HasFields():
		for _, field := range t.Record.Fields {
			if hasVolatile(field.Type) {
				return true
			}
		}
	}
	return false
}

// firstRegister is the least address that counts as a device's when it is computed. Below it lie the members of a null pointer.
const firstRegister = 4096

// unlessRegister lowers an access to p. It leaves out one to a register of a device: a volatile place at an address that no object has.
func (f *function) unlessRegister(p place, access func()) {
	if !f.senses(p.typ) || p.inside || f.quiet || f.named[p.at.Object] != nil {
		access()
		return
	}
	least := int64(firstRegister)
	if p.at.Object.Is(0) {
		least = 1
	}
	f.assumption("a volatile access at an address that is written as a number is to a register of a device, and is valid")
	register, other := f.fork(term.And(term.Eq(p.at.Object, term.Num(0)), term.Le(term.Num(least), p.at.Offset)), p.e.Brief()+" is a register")
	if f.pending = other; other != nil {
		access()
	}
	f.join(register)
}
