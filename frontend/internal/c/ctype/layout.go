package ctype

// A Record is the definition of a struct, a union or an enum.
type Record struct {
	Tag      string
	Complete bool
	Standard bool     // a header of the C library declares it
	Fields   []*Field // in order, with unnamed bit-fields
	Base     *Type    // of an enum
	// Variable says that a member is an array of variable length, as gcc allows. The offsets after it are then unknown.
	Variable    bool
	Transparent bool // a parameter of this union takes an argument of any member's type

	size, align int64
	preferred   int64 // the alignment of a variable
	plain       bool  // no attribute aligns it or a part, and each part is as large as some integer
	named       map[string]*Field
}

// A Field is a member of a struct or a union.
type Field struct {
	Name   string // empty for padding, and for a struct or union whose members count as those of the outer one
	Type   *Type
	Offset int64 // in bytes

	// A bit-field has the Width bits from bit Bit of the byte at Offset on, the least significant first.
	BitField   bool
	Bit, Width int
	// Adjacent bit-fields are one memory location (C11 3.14). That has so many bytes Before and After those of this one.
	Before, After int64

	Packed bool
	Align  int64 // what the declaration asks for, or 0; after the layout, what the member has
}

// Field returns the member with a name, or nil. One of an anonymous member has its offset in r.
func (r *Record) Field(name string) *Field { return r.named[name] }

// Enumerate completes an enum.
func (r *Record) Enumerate(base *Type) { r.Base, r.size, r.Complete = base, base.Size(), true }

// Packing is what a program says of the layout of a struct or a union.
type Packing struct {
	Packed bool  // by the attribute
	Align  int64 // by the attribute, or 0
	Most   int64 // the greatest alignment of a member by #pragma pack, or 0
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

// Define completes the struct or union t, by the System V ABI. It reports false if that is too large.
func (m *Target) Define(t *Type, fields []*Field, p Packing) bool {
	r := t.Record
	r.Fields, r.align, r.named = fields, max(p.Align, 1), map[string]*Field{}
	r.plain = p.Align == 0
	var end int64 // in bits
	for _, f := range fields {
		at := end
		if t.Kind == Union {
			at = 0
		}
		f.Packed, r.plain = f.Packed || p.Packed, r.plain && f.Align < f.Type.PreferredAlign() && f.Type.isPlain()
		if f.BitField {
			f.Packed = f.Packed || m.tightBits
			at = f.placeBits(at, p.Most)
			end = max(end, at+int64(f.Width))
		} else {
			f.Align = f.alignment(p.Most)
			at = roundUp(at, 8*f.Align)
			end = max(end, at+8*f.Type.Size())
		}
		if end/8 > m.MaxSize() {
			return false
		}
		if f.Offset, f.Bit = at/8, int(at%8); f.Name != "" || !f.BitField || m.paddingAligns {
			r.align = max(r.align, f.Align)
		}
		r.Variable = r.Variable || f.Type.IsVariable()
		r.name(f)
	}
	if t.Kind != Union {
		locateBits(fields)
	}
	r.size, r.Complete = roundUp(roundUp(end, 8)/8, r.align), true
	// gcc aligns what it can hold as a long long no more than one, which shows on i386 if a member is atomic.
	if r.preferred = r.align; r.plain && r.size == m.scalars[LongLong].size {
		r.align = min(r.align, m.scalars[LongLong].align)
	}
	return true
}

// locateBits sets Before and After.
func locateBits(fields []*Field) {
	end := func(f *Field) int64 { return f.Offset + roundUp(int64(f.Bit+f.Width), 8)/8 }
	for len(fields) > 0 {
		n := 0
		for n < len(fields) && fields[n].BitField && fields[n].Width > 0 {
			n++
		}
		for _, f := range fields[:n] {
			f.Before, f.After = f.Offset-fields[0].Offset, end(fields[n-1])-end(f)
		}
		fields = fields[max(n, 1):]
	}
}

func (t *Type) isPlain() bool {
	return t.aligned == 0 && t.Kind != Vector && t.Size()&(t.Size()-1) == 0 && (!t.HasFields() || t.Record.plain) && (t.Kind != Array || t.Elem.isPlain())
}

func (f *Field) alignment(most int64) int64 {
	align := max(f.Align, 1)
	if !f.Packed {
		align = max(align, f.Type.Align())
	}
	return capped(align, most)
}

func capped(align, most int64) int64 {
	if most > 0 {
		return min(align, most)
	}
	return align
}

// placeBits returns the first bit of a bit-field that may start at the given one, and sets its alignment.
func (f *Field) placeBits(at, most int64) int64 {
	unit, width := 8*f.Type.Align(), int64(f.Width)
	if width == 0 { // no packing affects it
		f.Align = max(f.Align, f.Type.Align())
		return roundUp(at, 8*f.Align)
	}
	if f.Align > 0 {
		at = roundUp(at, 8*capped(f.Align, most))
	}
	// Unless it is packed, it may not touch more units of alignment than its type does.
	if !f.Packed && most == 0 && (at%unit+width+unit-1)/unit > 8*f.Type.Size()/unit {
		at = roundUp(at, unit)
	}
	if most > 0 {
		f.Align = min(max(f.Align, f.Type.Align()), most)
	} else {
		f.Align = f.alignment(0)
	}
	return at
}

func (r *Record) name(f *Field) {
	if f.Name != "" {
		r.named[f.Name] = f
	} else if f.Type.HasFields() {
		for name, inner := range f.Type.Record.named {
			moved := *inner
			moved.Offset, moved.Type = f.Offset+inner.Offset, inner.Type.Qualified(f.Type.Qualifiers)
			r.named[name] = &moved
		}
	}
}
