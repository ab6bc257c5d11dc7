package c

import (
	"fmt"
	"math/bits"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// An object is what the lowering knows of the one that a name denotes. It is alive wherever the name can be used.
type object struct {
	site     *cfg.Site
	number   *term.Term
	size     *term.Term
	holder   *cfg.Var // of its address, unless the number is constant
	linked   *cfg.Var // see ifLinked
	isString bool
}

func (o *object) start() cfg.Pointer { return cfg.Pointer{Object: o.number, Offset: term.Num(0)} }

// openSize stands for the size of an array that is defined elsewhere, and declared without a length.
func (l *lowering) openSize() int64 { return 1 << min(30, l.PointerBits-2) }

// constantObject adds an object that exists from the start.
func (l *lowering) constantObject(s *cfg.Site) *object {
	l.NewObject(s)
	o := &object{site: s, number: term.NewConst(num.Of(int64(s.Object))), size: term.Num(s.Size)}
	if s.Storage != cfg.Foreign {
		l.named[o.number] = o
	}
	return o
}

// object returns that of a variable in memory.
func (f *function) object(v *syntax.Var) *object {
	f.noteVariable(v)
	if !v.Static {
		return f.automatic(v, false)
	}
	if o := f.statics[v]; o != nil {
		return o
	}
	s := &cfg.Site{Name: v.Name, Pos: v.Pos, Type: f.layout(v.C), Contents: cfg.Zeros, ReadOnly: isConst(v.C), Size: v.C.Size(), Align: alignment(v)}
	if v.Extern {
		if s.Contents = cfg.Unknown; !v.C.IsComplete() {
			s.Size = f.openSize()
		}
	}
	parts, values := partsOf(v.C, v.Init)
	for _, part := range parts { // a flexible array member lies beyond its struct
		if part.Field == nil {
			s.Size = max(s.Size, part.Offset+part.Type.Size())
		}
	}
	if f.Threads && v.PerThread {
		f.statics[v] = f.threadLocal(s)
	} else {
		f.statics[v] = f.constantObject(s)
	}
	f.fillStatic(s, 0, parts, values)
	return f.statics[v]
}

func alignment(v *syntax.Var) int64 { return max(v.Align, v.C.Align()) }

func isConst(t *ctype.Type) bool {
	return t.Qualifiers&ctype.Const != 0 || t.Kind == ctype.Array && isConst(t.Elem)
}

// automatic returns the object of a local. If its block is entered at most once, it exists from the start.
func (f *function) automatic(v *syntax.Var, once bool) *object {
	if o := f.objects[v]; o != nil {
		return o
	}
	s := &cfg.Site{Name: v.Name, Pos: v.Pos, Type: f.layout(v.C), Storage: cfg.Stack, Named: true, Align: alignment(v)}
	if once {
		s.Size = v.C.Size()
		f.objects[v] = f.constantObject(s)
		return f.objects[v]
	}
	holder := f.hidden("&"+v.Name, syntax.Pointer(), v.Pos)
	o := &object{site: f.NewSite(s), number: holder.Object.Term, size: f.sizeOf(v.C), holder: holder}
	f.objects[v], f.named[o.number] = o, o
	return o
}

// literal returns the object of a string literal. Equal ones share it, as they do in gcc.
func (l *lowering) literal(text []byte, elem *ctype.Type, name string, pos source.Pos) *object {
	key := elem.Unqualified().String() + " " + string(text)
	if l.literals[key] == nil {
		size := int64(len(text))
		t := l.layout(ctype.ArrayOf(elem, size/elem.Size()))
		l.literals[key] = l.constantObject(&cfg.Site{Name: name, Pos: pos, Type: t, Contents: cfg.Zeros, ReadOnly: true, Size: size, Align: elem.Align(), Data: characters(0, text, elem)})
	}
	l.literals[key].isString = true
	return l.literals[key]
}

// characters returns the elements of a string that are not zero.
func characters(at int64, text []byte, elem *ctype.Type) (data []cfg.Datum) {
	c := cellOf(elem, nil)
	for ; int64(len(text)) >= c.Bytes(); at, text = at+c.Bytes(), text[c.Bytes():] {
		var v int64
		for i, b := range text[:c.Bytes()] {
			v |= int64(b) << (8 * i)
		}
		if c.Kind == cfg.Signed {
			v = v << (64 - c.Bits) >> (64 - c.Bits)
		}
		if v != 0 {
			data = append(data, cfg.Datum{At: at, Cell: c, Value: num.Of(v)})
		}
	}
	return data
}

// code returns the object of a function.
func (l *lowering) code(g *syntax.Func) *object {
	if l.codes[g] == nil {
		l.codes[g] = l.constantObject(&cfg.Site{Name: g.Name, Pos: g.Pos, Storage: cfg.Code, ReadOnly: true, Align: 1})
	}
	return l.codes[g]
}

// ifLinked returns the address of a weak symbol. It is null unless another file defines that, which an initial value says.
func (l *lowering) ifLinked(name string, pos source.Pos, o *object) value {
	if o.linked == nil {
		o.linked = l.NewVar(nil, name+".linked", pos)
		o.linked.Arbitrary, o.linked.Range = true, l.rangeOf(syntax.Bool())
	}
	return choose(term.AsBool(o.linked.Term), pointerValue(o.start()), zero(syntax.Pointer()))
}

// foreign returns a pointer to an object of its own, for a pointer variable that is set outside the program.
func (l *lowering) foreign(v *syntax.Var) value {
	size, _ := l.foreignSize(v)
	s := &cfg.Site{Name: "*" + v.Name, Pos: v.Pos, Type: l.layout(v.C.Elem), Storage: cfg.Foreign, Contents: cfg.Unknown, Size: size}
	return pointerValue(l.constantObject(s).start())
}

// foreignSize returns the size of that object, and how the report says it. A pointer to a number may well be one to an array.
// Where accesses are only assumed to be valid, a short one would end in silence each run that goes beyond it.
func (l *lowering) foreignSize(v *syntax.Var) (int64, string) {
	if t := v.C.Elem; t.IsComplete() && !t.IsVariable() && (t.Size() != 1 || !v.Static) && (!t.IsArithmetic() || l.checks(cfg.ValidAccess)) {
		return t.Size(), "a single " + t.Unqualified().String() + " of its own"
	}
	return l.openSize(), fmt.Sprintf("2^%d bytes of its own", bits.Len64(uint64(l.openSize()))-1)
}
