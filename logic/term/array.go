package term

import "slices"

// The operators on arrays, which are total maps.
const (
	OpSelect     Op = firstArray + iota // array, index
	OpStore                             // array, index, element
	OpConstArray                        // the element at every index
)

func init() {
	define(map[Op]operator{
		OpSelect:     {"select", selection, func(_ *Term, a []Value) (Value, error) { return a[0].At(a[1]), nil }, foldSelect},
		OpStore:      {"store", storage, func(_ *Term, a []Value) (Value, error) { return a[0].Put(a[1], a[2]), nil }, foldStore},
		OpConstArray: {"const", filling, func(t *Term, a []Value) (Value, error) { return filled(t.Sort, a[0]), nil }, nil},
	})
}

type arrayShape struct{ index, element Sort }

// Array returns the sort of maps from index to element.
func Array(index, element Sort) Sort { return intern(arrayShape{index, element}) }

// Array returns the two sorts of an array, and whether s is one.
func (s Sort) Array() (index, element Sort, ok bool) {
	a, ok := s.shape().(arrayShape)
	return a.index, a.element, ok
}

func (a arrayShape) String() string {
	return "(Array " + a.index.String() + " " + a.element.String() + ")"
}
func (arrayShape) theory() Theory       { return Arrays }
func (a arrayShape) components() []Sort { return []Sort{a.index, a.element} }

func (a arrayShape) canonical(v Value) Value {
	if sort := intern(a); !v.of(sort) {
		return filled(sort, a.element.shape().canonical(Value{}))
	}
	return Value{parts: v.parts}
}

func (a arrayShape) size() int {
	n, base := 1, a.element.shape().size()
	for i := a.index.shape().size(); i > 0 && base > 1 && n < countless; i-- {
		n = min(n*base, countless)
	}
	return n
}

func (a arrayShape) nth(n int) Value {
	index, element := a.index.shape(), a.element.shape()
	v := filled(intern(a), element.nth(0))
	for i := 0; n > 0; i, n = i+1, n/element.size() {
		v = v.Put(index.nth(i), element.nth(n%element.size()))
	}
	return v
}

func (a arrayShape) expand(v Value) *Term {
	sort := intern(a)
	t := node(OpConstArray, sort, Literal(a.element, v.parts.fields[0]))
	for _, c := range v.parts.cells.list(nil) {
		t = node(OpStore, sort, t, Literal(a.index, c.index), Literal(a.element, c.element))
	}
	return t
}

func filled(sort Sort, element Value) Value {
	return parts{sort: sort, fields: []Value{element}}.value()
}

// At returns the element of the array v at index.
func (v Value) At(index Value) Value {
	if c := v.parts.cells.find(index); c != nil {
		return c.element
	}
	return v.parts.fields[0]
}

// Put returns the array v with element at index.
func (v Value) Put(index, element Value) Value {
	p := *v.parts
	if p.cells = p.cells.without(index); !element.Eq(p.fields[0]) {
		p.cells = p.cells.with(index, element)
	}
	if indices, _, _ := p.sort.Array(); 2*p.cells.len() >= indices.shape().size() {
		return rebased(p.value(), indices.shape())
	}
	return p.value()
}

// rebased gives an array with few indices its one form, in which the commonest element, or the least of those, has no cells.
func rebased(v Value, indices shape) Value {
	elements := make([]Value, indices.size())
	for i := range elements {
		elements[i] = v.At(indices.nth(i))
	}
	sorted := slices.SortedFunc(slices.Values(elements), Value.Compare)
	commonest, most := sorted[0], 0
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end].Eq(sorted[start]) {
			end++
		}
		if end-start > most {
			commonest, most = sorted[start], end-start
		}
	}
	p := parts{sort: v.parts.sort, fields: []Value{commonest}}
	for i, e := range elements {
		if !e.Eq(commonest) {
			p.cells = p.cells.with(indices.nth(i), e)
		}
	}
	return p.value()
}

func selection(t Term) (Sort, bool) {
	if len(t.Args) != 2 {
		return t.Sort, false
	}
	index, element, ok := t.Args[0].Sort.Array()
	return element, ok && t.Args[1].Sort == index
}

func storage(t Term) (Sort, bool) {
	if len(t.Args) != 3 {
		return t.Sort, false
	}
	element, ok := selection(Term{Args: t.Args[:2]})
	return t.Args[0].Sort, ok && t.Args[2].Sort == element
}

func filling(t Term) (Sort, bool) {
	_, element, ok := t.Sort.Array()
	return t.Sort, ok && len(t.Args) == 1 && t.Args[0].Sort == element
}

// maxSkipped bounds the stores at other constant indices that a read looks past, to keep its time constant.
const maxSkipped = 64

func foldSelect(t Term) *Term {
	array, index := t.Args[0], t.Args[1]
	for i := 0; i < maxSkipped && array.Op == OpStore && Eq(array.Args[1], index) == False; i++ {
		array = array.Args[0]
	}
	switch {
	case array.Op == OpStore && Equal(array.Args[1], index):
		return array.Args[2]
	case array.Op == OpLambda:
		return array.Instance(index)
	case array.Op == OpConstArray:
		return array.Args[0]
	case array.IsConst() && (index.IsConst() || array.parts.cells == nil):
		return Literal(t.Sort, array.Value().At(index.Value()))
	}
	return node(OpSelect, t.Sort, array, index)
}

func foldStore(t Term) *Term {
	if t.Args[0].Op == OpLambda {
		k := NewVar("k", t.Args[1].Sort)
		return Lambda(k, Ite(Eq(k, t.Args[1]), t.Args[2], Select(t.Args[0], k)))
	}
	if array := t.Args[0]; array.Op == OpStore && Equal(array.Args[1], t.Args[1]) {
		return Store(array.Args[0], t.Args[1], t.Args[2])
	}
	return nil
}

// Select returns the element of array at index.
func Select(array, index *Term) *Term { return Make(OpSelect, array, index) }

// Store returns array with element at index.
func Store(array, index, element *Term) *Term { return Make(OpStore, array, index, element) }

// ConstArray returns the array that has element at every index.
func ConstArray(index Sort, element *Term) *Term {
	return Term{Op: OpConstArray, Sort: Array(index, element.Sort), Args: []*Term{element}}.build()
}
