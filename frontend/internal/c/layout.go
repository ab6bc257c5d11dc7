package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// A layoutKey tells types apart: a record by its definition, and any other by its name and what it is derived from.
type layoutKey struct {
	record *ctype.Record
	name   string
	elem   *cfg.Type
}

// layout returns a type as the graph knows it, which is nil for void and for a function.
func (l *lowering) layout(t *ctype.Type) *cfg.Type {
	if t == nil || t.Kind == ctype.Void || t.Kind == ctype.Function {
		return nil
	}
	key := layoutKey{t.Record, t.Unqualified().String(), l.layout(t.Elem)}
	if known := l.layouts[key]; known != nil {
		return known
	}
	made := &cfg.Type{Name: key.name, Size: t.Size(), Cell: cellOf(t, nil)}
	switch l.layouts[key] = made; {
	case t.Kind == ctype.Pointer:
		made.Target = key.elem
	case t.HasFields():
		for _, field := range t.Record.Fields {
			if member := l.layout(field.Type); !field.BitField {
				made.Fields = append(made.Fields, cfg.Field{Name: field.Name, Offset: field.Offset, Type: member})
			} else if c := cellOf(field.Type, field); field.Name != "" {
				made.Fields = append(made.Fields, cfg.Field{Name: field.Name, Offset: field.Offset, Type: &cfg.Type{Name: member.Name, Size: c.Bytes(), Cell: c}})
			}
		}
	default:
		made.Elem = key.elem
	}
	return made
}

// cellOf returns how a value of type t lies in memory, as a member if field is not nil.
func cellOf(t *ctype.Type, field *ctype.Field) cfg.Cell {
	c := cfg.Cell{Bits: uint8(8 * t.Size())}
	switch {
	case t.Kind == ctype.Pointer:
		c.Kind = cfg.Address
	case t.IsFloat():
		c = cfg.FloatCell(syntax.TypeOf(t).Format)
	case !t.IsInteger():
		return cfg.Cell{}
	case !t.Base().Unsigned:
		c.Kind = cfg.Signed
	}
	if field != nil && field.BitField {
		c.Bit, c.Bits = uint8(field.Bit), uint8(field.Width)
	}
	return c
}

// voidPointer returns the type void *.
func (l *lowering) voidPointer() *ctype.Type {
	return l.unit.Target.PointerTo(l.unit.Target.Basic(ctype.Void))
}

func (l *lowering) sizeType() syntax.Type { return syntax.TypeOf(l.unit.Target.SizeT()) }

// sizeOf returns the bytes of a type, which may be variable.
func (f *function) sizeOf(t *ctype.Type) *term.Term {
	switch {
	case t.Kind != ctype.Array:
		return term.Num(t.Size())
	case t.Extent > 0:
		return term.Mul(f.length(t.Extent).Term, f.sizeOf(t.Elem))
	}
	return term.Mul(term.Num(max(t.Len, 0)), f.sizeOf(t.Elem))
}

// length returns the variable for the length of the arrays with an extent.
func (f *function) length(extent int) *cfg.Var {
	if f.lengths[extent] == nil {
		f.lengths[extent] = f.hidden("length", syntax.Type{Bits: f.sizeType().Bits}, f.pos)
	}
	return f.lengths[extent]
}

// measure evaluates the length of an array, which must be positive if that is checked.
func (f *function) measure(s *syntax.Stmt) {
	if f.begin(s.Pos); s.Extent == 0 {
		f.effect(s.Expr)
		return
	}
	length := f.length(int(s.Extent))
	f.store(length, f.cast(s.Expr, f.value(s.Expr), syntax.Type{Bits: f.sizeType().Bits}), s.Expr.Brief())
	if f.checks(cfg.Defined) && !s.OfParameter {
		f.demand(cfg.Defined, &syntax.Expr{Op: syntax.Known, Pos: s.Pos, Token: "an array of length " + s.Expr.Brief()}, term.Lt(term.Num(0), length.Term), nil)
	}
}
