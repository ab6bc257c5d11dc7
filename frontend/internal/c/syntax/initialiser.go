package syntax

import (
	"cmp"
	"slices"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

// An initialisation collects the values of one object: C11 6.7.9.
type initialisation struct {
	*parser
	entries []entry
	end     int64             // no entry lies beyond this bit
	members map[unionAt]int64 // which one each union has been given
}

type entry struct {
	Part
	value *Expr
}

type unionAt struct {
	record *ctype.Record
	offset int64
}

// A level is an aggregate that is being filled, with the index of its next element or member.
type level struct {
	Part
	index int64
}

// maxEntries bounds what ranges of designators may expand to.
const maxEntries = 1 << 22

// initialiser reads one for an object of type t, unless it is given. That of an array has the completed type.
func (p *parser) initialiser(t *ctype.Type, name *cpp.Token, given *Expr) *Expr {
	if !t.IsComplete() && t.Kind != ctype.Array || t.IsVariable() {
		rejectf(name, "an object of type %s cannot be initialised", t)
	}
	b, first, whole := &initialisation{parser: p}, p.token, Part{Type: t}
	var length int64
	if given == nil && p.is("{") {
		length = b.braced(whole)
	} else {
		if given == nil {
			given = p.assignment()
		}
		if t.Kind == ctype.Array && !takes(t, given) {
			rejectf(first, "the initialiser of an array must have braces")
		}
		b.store(whole, given)
		length = given.C.Len
	}
	if t.Kind == ctype.Array && !t.IsComplete() {
		t = p.arrayOf(t.Elem, length, name)
	}
	switch {
	case t.IsInteger() && len(b.entries) > 0:
		return b.entries[0].value
	case t.IsInteger():
		return p.integer(num.Int{}, p.Basic(ctype.Int), name)
	}
	slices.SortStableFunc(b.entries, func(x, y entry) int { // gcc evaluates them so, whatever the order of the designators
		first, _ := x.bits()
		second, _ := y.bits()
		return cmp.Compare(first, second)
	})
	e, parts := &Expr{Op: Initial, C: t, Token: name.Text, at: name}, make([]Part, len(b.entries))
	for i, entry := range b.entries {
		parts[i], e.Args = entry.Part, append(e.Args, entry.value)
	}
	e.detail = parts
	return p.node(e, name)
}

func isAggregate(t *ctype.Type) bool {
	return t.Kind == ctype.Array || t.Kind == ctype.Vector || t.HasFields()
}

// takes reports whether e initialises the whole of an object of type t, and not its first element.
func takes(t *ctype.Type, e *Expr) bool {
	switch t.Kind {
	case ctype.Array:
		return e.Op == String && t.Elem.IsInteger() && t.Elem.Size() == e.C.Elem.Size()
	case ctype.Vector:
		return e.C.Kind == ctype.Vector
	}
	return !t.HasFields() || t.Record == e.C.Record
}

// bits returns the first bit of a part and the one after it. An array without a length has no end.
func (part Part) bits() (from, to int64) {
	switch from = 8 * part.Offset; {
	case part.Field != nil:
		return from + int64(part.Field.Bit), from + int64(part.Field.Bit+part.Field.Width)
	case !part.Type.IsComplete():
		return from, 1 << 62
	}
	return from, from + 8*part.Type.Size()
}

// clear drops the values within a part that is initialised again. Like gcc it also drops that of a struct around the part.
func (b *initialisation) clear(part Part) {
	if from, to := part.bits(); from < b.end {
		b.entries = slices.DeleteFunc(b.entries, func(e entry) bool {
			lo, hi := e.bits()
			return from <= lo && hi <= to || e.Type.HasFields() && lo <= from && to <= hi && from < to
		})
	}
}

func (b *initialisation) add(e entry) {
	_, to := e.bits()
	b.entries, b.end = append(b.entries, e), max(b.end, to)
}

func (b *initialisation) store(part Part, e *Expr) {
	if part.Type.Kind != ctype.Array {
		e = b.assignable(part.Type, e)
	} else if !part.Type.IsComplete() {
		part.Type = ctype.ArrayOf(part.Type.Elem, e.C.Len)
	}
	b.clear(part)
	b.add(entry{part, e})
}

// next returns the part at the index of l, which it moves past padding, and reports false if there is none.
func (b *initialisation) next(l *level) (Part, bool) {
	t := l.Type
	switch {
	case !isAggregate(t):
		return l.Part, l.index == 0
	case !t.HasFields():
		return Part{Offset: l.Offset + l.index*t.Elem.Size(), Type: t.Elem}, t.Len < 0 || l.index < t.Len
	}
	for ; l.index < int64(len(t.Record.Fields)); l.index++ {
		f := t.Record.Fields[l.index]
		part := Part{Offset: l.Offset + f.Offset, Type: f.Type}
		if f.BitField && f.Name == "" {
			continue
		} else if f.BitField {
			part.Field = f
		}
		if t.Kind == ctype.Union {
			b.choose(l)
		}
		return part, true
	}
	return Part{}, false
}

// choose forgets what another member of the union l was given.
func (b *initialisation) choose(l *level) {
	if b.members == nil {
		b.members = map[unionAt]int64{}
	}
	key := unionAt{l.Type.Record, l.Offset}
	if index, ok := b.members[key]; ok && index != l.index {
		b.clear(l.Part)
	}
	b.members[key] = l.index
}

func (l *level) advance() {
	if l.index++; l.Type.Kind == ctype.Union {
		l.index = int64(len(l.Type.Record.Fields))
	}
}

// braced reads a list for a part, and returns the length that it gives an array.
func (b *initialisation) braced(whole Part) (length int64) {
	b.nest()
	b.expect("{")
	b.clear(whole)
	for path := []level{{Part: whole}}; !b.is("}"); {
		var ranges []stretch
		if b.is(".") || b.is("[") || b.token.Kind == cpp.Identifier && b.ahead(1).Text == ":" {
			path, ranges = b.designation(path[:1])
		}
		var part Part
		var value *Expr
		if !b.is("{") {
			value = b.assignment()
		}
		if value != nil && len(path) == 1 && path[0].index == 0 && whole.Type.Kind == ctype.Array && takes(whole.Type, value) {
			b.store(whole, value)
			length, path[0].index = value.C.Len, max(value.C.Len, whole.Type.Len)
		} else if path, part = b.descend(path, value); part.Type == nil { // gcc drops what is too much
			if value == nil {
				(&initialisation{parser: b.parser}).braced(Part{Type: b.Basic(ctype.Int)})
			}
		} else {
			if value == nil {
				b.braced(part)
			} else {
				b.store(part, value)
			}
			b.repeat(part, ranges)
			length = max(length, path[0].index+1)
			path[len(path)-1].advance()
		}
		if !b.accept(",") {
			break
		}
	}
	b.expect("}")
	b.depth--
	return length
}

// descend finds the part that takes a value, or a list if that is nil. The part has no type if there is none left.
func (b *initialisation) descend(path []level, value *Expr) ([]level, Part) {
	for entered := false; ; {
		part, ok := b.next(&path[len(path)-1])
		switch {
		case !ok && len(path) == 1:
			return path, Part{}
		case !ok:
			path = path[:len(path)-1]
			if path[len(path)-1].advance(); entered { // an empty aggregate swallows the value
				return path, Part{}
			}
		case value == nil || takes(part.Type, value):
			return path, part
		default:
			path, entered = append(path, level{Part: part}), true
		}
	}
}

// A stretch is a range of elements before the one that is initialised, which get its value too.
type stretch struct{ count, stride int64 }

func (b *initialisation) repeat(part Part, ranges []stretch) {
	if ranges == nil {
		return
	}
	from, to := part.bits()
	copies := slices.DeleteFunc(slices.Clone(b.entries), func(e entry) bool { lo, hi := e.bits(); return lo < from || hi > to })
	parts := []Part{part}
	for _, r := range ranges {
		if r.count > maxEntries || (r.count+1)*int64(len(parts)*max(len(copies), 1))+int64(len(b.entries)) > maxEntries {
			rejectf(b.previous(), "the initialiser has more values than the limit of %d", maxEntries)
		}
		for _, same := range slices.Clone(parts) {
			for range r.count {
				same.Offset -= r.stride
				parts = append(parts, same)
			}
		}
	}
	if len(b.entries) > len(copies) {
		for _, same := range parts[1:] {
			b.clear(same)
		}
	}
	for _, same := range parts[1:] {
		for _, e := range copies {
			e.Offset += same.Offset - part.Offset
			b.add(e)
		}
	}
}

// designation reads designators, and extends the path to the part that they name.
func (b *initialisation) designation(path []level) (_ []level, ranges []stretch) {
	if b.token.Kind == cpp.Identifier { // gcc's old form, name: value
		path = b.designateMember(path, b.take())
		b.take()
		return path, nil
	}
	for {
		if l := &path[len(path)-1]; b.accept(".") {
			path = b.designateMember(path, b.identifier())
		} else {
			at := b.take()
			first := b.count("an index")
			if l.index = first; b.accept("...") {
				l.index = b.count("an index")
			}
			if l.Type.Kind != ctype.Array || l.index < first || l.Type.Len >= 0 && l.index >= l.Type.Len {
				rejectf(at, "the designator names no element of %s", l.Type)
			}
			if b.arrayOf(l.Type.Elem, l.index, at); l.index > first {
				ranges = append(ranges, stretch{l.index - first, l.Type.Elem.Size()})
			}
			b.expect("]")
		}
		if !b.is(".") && !b.is("[") {
			b.accept("=")
			return path, ranges
		}
		part, _ := b.next(&path[len(path)-1])
		path = append(path, level{Part: part})
	}
}

func (b *initialisation) designateMember(path []level, name *cpp.Token) []level {
	l := &path[len(path)-1]
	b.field(l.Type, name)
	fields := l.Type.Record.Fields
	l.index = int64(slices.IndexFunc(fields, func(f *ctype.Field) bool {
		return f.Name == name.Text || f.Name == "" && f.Type.HasFields() && f.Type.Record.Field(name.Text) != nil
	}))
	if fields[l.index].Name != "" {
		return path
	}
	part, _ := b.next(l)
	return b.designateMember(append(path, level{Part: part}), name)
}
