package memory

import (
	"fmt"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
)

// name returns how C would speak of an object, and whether that is a pointer to it. A block has no name, and gets one such as block3.
func (o *Object) name() (name string, isPointer bool) {
	if o.ordinal > 0 {
		return fmt.Sprint("block", o.ordinal), true
	}
	if pointer, ok := strings.CutPrefix(o.Site.Name, "*"); ok && o.Site.Storage == cfg.Foreign {
		return pointer, true
	}
	return o.Site.Name, false
}

// path returns the selectors that lead from the start of a t to what lies at an offset, as far as an exact place that is wanted.
// The offset may be just past an array.
func path(t *cfg.Type, offset int64, wanted func(*cfg.Type) bool) (selectors string, ok bool) {
	switch {
	case t == nil:
		return "", false
	case offset == 0 && wanted(t):
		return "", true
	case t.Elem != nil && t.Elem.Size > 0 && offset >= 0:
		rest, ok := path(t.Elem, offset%t.Elem.Size, wanted)
		return fmt.Sprintf("[%d]%s", offset/t.Elem.Size, rest), ok
	}
	for _, slack := range []int64{0, 1} {
		for _, f := range t.Fields {
			if inner := offset - f.Offset; inner < 0 || f.Type == nil || f.Type.Size > 0 && inner >= f.Type.Size+slack {
				continue
			} else if rest, ok := path(f.Type, inner, wanted); ok && f.Name == "" {
				return rest, true
			} else if ok {
				return "." + f.Name + rest, true
			}
		}
	}
	return "", false
}

// lvalue returns an expression for a wanted place at p, if the type of its object has one.
func (m *Memory) lvalue(p Pointer, wanted func(*cfg.Type) bool) (string, bool) {
	o := m.Object(p.Object)
	offset, small := p.Offset.Int64()
	if o.Site == nil || o.Site.Type == nil || !small {
		return "", false
	}
	t := o.Site.Type
	name, isPointer := o.name()
	isSingle := t.Size == 0 || o.Size.Less(num.Of(2*t.Size)) || len(t.Fields) > 0 && t.Fields[len(t.Fields)-1].Type.Size == 0
	if isPointer && (!isSingle || t.Fields == nil) {
		t, isPointer = &cfg.Type{Elem: t}, false
	}
	selectors, ok := path(t, offset, wanted)
	if field, isField := strings.CutPrefix(selectors, "."); isPointer && isField {
		return name + "->" + field, ok
	} else if isPointer {
		name = "*" + name
	}
	return name + selectors, ok
}

// Place returns an expression for the cell at p, such as queue.slot[3] or block1->next.
func (m *Memory) Place(p Pointer, c cfg.Cell) string {
	if text, ok := m.lvalue(p, func(t *cfg.Type) bool { return t.Cell == c }); ok {
		return text
	}
	return fmt.Sprintf("the %s at %s", bytes(num.Of(c.Bytes())), m.Spell(p, nil))
}

// Spell returns an expression for a pointer, which is meant to point to a target unless that is nil.
func (m *Memory) Spell(p Pointer, target *cfg.Type) string {
	o := m.Object(p.Object)
	switch {
	case o.Site == nil && p.Offset.IsZero():
		return "NULL"
	case o.Site == nil:
		return fmt.Sprintf("(void *)%#x", m.Address(p).Big())
	}
	start, isPointer := o.name()
	isArray := o.Site.Type != nil && o.Site.Type.Elem != nil
	if !isPointer && !isArray && o.Site.Storage != cfg.Code {
		start = "&" + start
	}
	text, ok := m.lvalue(p, func(t *cfg.Type) bool {
		return target == nil && t.Elem == nil || target != nil && (t.Name == target.Name || t.Cell.Bits > 0 && t.Cell == target.Cell)
	})
	switch name, _ := o.name(); {
	case p.Offset.IsZero() && (!ok || text == name+"[0]" || text == "*"+name):
		return start
	case ok:
		return "&" + text
	case p.Offset.Sign() < 0:
		return fmt.Sprintf("(char *)%s - %s", start, p.Offset.Neg())
	}
	return fmt.Sprintf("(char *)%s + %s", start, p.Offset)
}

// Show returns a value of a type as C spells it, or "" if its number says it all.
func (m *Memory) Show(v Pointer, t *cfg.Type) string {
	switch {
	case t == nil:
	case t.Cell.Kind == cfg.Address:
		return m.Spell(v, t.Target)
	case t.Cell.Kind == cfg.Floating:
		return ieee.Number{Format: t.Cell.Format(), Bits: v.Offset}.String()
	}
	return ""
}

// TypeAt returns that of the cell at p, as far as it is known.
func (m *Memory) TypeAt(p Pointer, c cfg.Cell) *cfg.Type {
	found := &cfg.Type{Cell: c}
	m.lvalue(p, func(t *cfg.Type) bool {
		if t.Cell == c {
			found = t
		}
		return t.Cell == c
	})
	return found
}

func bytes(n num.Int) string {
	if n.Is(1) {
		return "1 byte"
	}
	return n.String() + " bytes"
}

// Describe tells of an object: "the 16 bytes allocated at 12:9 and freed at 20:3".
func (m *Memory) Describe(number int) string {
	o := m.Object(number)
	switch {
	case o.Site.Storage == cfg.Code:
		return "the function " + o.Site.Name
	case o.ordinal == 0 && o.Dead:
		return fmt.Sprintf("the %s of %s, whose lifetime ended at %s", bytes(o.Size), o.Site.Name, o.Ended)
	case o.ordinal == 0:
		return fmt.Sprintf("the %s of %s", bytes(o.Size), o.Site.Name)
	case o.Dead:
		return fmt.Sprintf("the %s allocated at %s and freed at %s", bytes(o.Size), o.Site.Pos, o.Ended)
	}
	return fmt.Sprintf("the %s allocated at %s", bytes(o.Size), o.Site.Pos)
}

// WhyInvalid says what is wrong with an access to so many bytes.
func (m *Memory) WhyInvalid(p Pointer, length num.Int, writes bool) string {
	const nullPage = 4096 // so near to null, an address is that of a field or an element of it
	o, does := m.Object(p.Object), "reads "+bytes(length)
	if writes {
		does = "writes " + bytes(length)
	}
	switch {
	case o.Site == nil && p.Offset.Abs().Less(num.Of(nullPage)):
		return "it " + does + " through a null pointer"
	case o.Site == nil:
		return fmt.Sprintf("it %s at %s, where no object lies", does, m.Spell(p, nil))
	case o.Dead || o.Site.Storage == cfg.Code:
		return fmt.Sprintf("it %s of %s", does, m.Describe(p.Object))
	case writes && o.Site.ReadOnly:
		return fmt.Sprintf("it %s of %s, which is constant", does, o.Site.Name)
	}
	return fmt.Sprintf("it %s at offset %s of %s", does, p.Offset, m.Describe(p.Object))
}

// WhyNoBlock says why p may not be freed.
func (m *Memory) WhyNoBlock(p Pointer) string {
	switch o := m.Object(p.Object); {
	case o.Site == nil:
		return "no object lies at " + m.Spell(p, nil)
	case o.IsBlock():
		return fmt.Sprintf("it is given offset %s of %s", p.Offset, m.Describe(p.Object))
	}
	return "it is given " + m.Describe(p.Object)
}

// List tells of the first of some objects, and counts the others.
func (m *Memory) List(numbers []int) string {
	switch len(numbers) {
	case 0:
		return ""
	case 1:
		return m.Describe(numbers[0])
	}
	return fmt.Sprintf("%s, and %d more", m.Describe(numbers[0]), len(numbers)-1)
}
