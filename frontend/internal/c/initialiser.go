package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// partsOf returns where an initialiser of an object of type t puts which values. It may be nil.
func partsOf(t *ctype.Type, init *syntax.Expr) ([]syntax.Part, []*syntax.Expr) {
	switch {
	case init == nil:
		return nil, nil
	case init.Op == syntax.Initial:
		return init.Parts(), init.Args
	}
	return []syntax.Part{{Type: t}}, []*syntax.Expr{init}
}

// scalarInit returns the one value in the initialiser of a scalar.
func scalarInit(init *syntax.Expr) *syntax.Expr {
	switch {
	case init.Op != syntax.Initial:
		return init
	case len(init.Args) == 0:
		return &syntax.Expr{Op: syntax.Const, Type: syntax.Int(), Pos: init.Pos, Token: "0"}
	}
	return init.Args[0]
}

func typeOfPart(part syntax.Part) *ctype.Type {
	if part.Field != nil {
		return part.Type.Narrowed(part.Field.Width)
	}
	return part.Type
}

// textOf returns as much of the string e as fits a part.
func textOf(part syntax.Part, e *syntax.Expr) []byte {
	return e.Bytes()[:min(int64(len(e.Bytes())), part.Type.Size())]
}

// fillStatic adds constant values to the data of a site, from an offset on.
func (f *function) fillStatic(s *cfg.Site, base int64, parts []syntax.Part, values []*syntax.Expr) {
	for i, part := range parts {
		switch at, e := base+part.Offset, values[i]; {
		case part.Type.Kind == ctype.Array:
			s.Data = append(s.Data, characters(at, textOf(part, e), part.Type.Elem)...)
		case e.Op == syntax.Literal && part.Type.HasFields():
			f.fillStatic(s, at, e.Args[0].Parts(), e.Args[0].Args)
		case e.Op == syntax.Name && part.Type.HasFields() && isConst(e.C) && e.Var.Static && e.Var.Init != nil && !mentions(e.Var.Init, e.Var):
			f.fillStatic(s, at, e.Var.Init.Parts(), e.Var.Init.Args)
		case part.Type.HasFields():
			f.refusef(e.Pos, "%s is not a constant", e.Brief())
		default:
			c, t := cellOf(part.Type, part.Field), syntax.TypeOf(typeOfPart(part))
			if inner := e.Uncast(); inner.Type.IsPointer() && c.Bits == f.PointerBits && !t.IsFloat() && inner.Op != syntax.Const {
				e, t, c.Kind = f.keepingPointer(e), syntax.Pointer(), cfg.Address
			}
			v, _ := f.fold(e, t)
			d := cfg.Datum{At: at, Cell: c, Value: v.term.Val}
			if v.object != nil {
				number, _ := v.object.Val.Int64()
				d.Object = int(number)
			}
			if d.Object == 0 {
				d.Cell = cellOf(part.Type, part.Field)
			}
			s.Data = append(s.Data, d)
		}
	}
}

// initialise gives an object the value of an initialiser.
func (f *function) initialise(o *object, t *ctype.Type, init *syntax.Expr) {
	parts, values := partsOf(t, init)
	if !covers(parts, values, t) {
		f.operateOn(init, nil, &cfg.Mem{Op: cfg.Fill, At: o.start(), Value: cfg.Pointer{Offset: term.Num(0)}, Length: o.size}, o.site.Name+" := zeros")
	}
	uses, repeated := map[*syntax.Expr]int{}, map[*syntax.Expr]value{} // a range repeats a value, which is computed once
	for _, e := range values {
		uses[e]++
	}
	for i, part := range parts {
		e := values[i]
		p := place{at: moved(o.start(), term.Num(part.Offset)), typ: typeOfPart(part), field: part.Field, inside: true, e: e, name: o.site.Name}
		switch v, known := repeated[e]; {
		case part.Type.Kind == ctype.Array:
			p.typ = ctype.ArrayOf(f.unit.Target.Char(), int64(len(textOf(part, e))))
			f.write(p, pointerValue(f.place(e).at), e.Brief())
		case known:
			f.write(p, v, e.Brief())
		case uses[e] > 1:
			repeated[e] = f.save(f.valueAs(e, p.typ), e.Brief())
			f.write(p, repeated[e], e.Brief())
		default:
			f.write(p, f.valueAs(e, p.typ), e.Brief())
		}
	}
}

// covers reports whether the parts leave out nothing of an object of type t but padding, which gcc then does not clear.
func covers(parts []syntax.Part, values []*syntax.Expr, t *ctype.Type) bool {
	var end, bits int64
	for i, part := range parts {
		from, length, filled := 8*part.Offset, 8*part.Type.Size(), dataBits(part.Type)
		if part.Field != nil {
			from, length, filled = from+int64(part.Field.Bit), int64(part.Field.Width), int64(part.Field.Width)
		} else if part.Type.Kind == ctype.Array {
			filled = 8 * int64(len(textOf(part, values[i])))
		}
		if from < end {
			return false
		}
		end, bits = from+length, bits+filled
	}
	return bits >= dataBits(t)
}

// dataBits returns how many bits of a t are not the padding of a struct.
func dataBits(t *ctype.Type) (bits int64) {
	switch {
	case t.Kind == ctype.Array:
		return max(t.Len, 0) * dataBits(t.Elem)
	case t.Kind != ctype.Struct:
		return 8 * t.Size()
	}
	for _, field := range t.Record.Fields {
		if !field.BitField {
			bits += dataBits(field.Type)
		} else if field.Name != "" {
			bits += int64(field.Width)
		}
	}
	return bits
}
