package term

import (
	"fmt"
	"math"
	"slices"
)

// The operators on datatypes. The Index of each is the number of a constructor.
const (
	OpConstruct Op = firstDatatype + iota // one operand for each field
	OpField                               // Field of that constructor; unspecified for a value of another
	OpIs                                  // whether that constructor made the operand
)

func init() {
	define(map[Op]operator{
		OpConstruct: {"", construction, construct, nil},
		OpField:     {"", access, fieldOf, foldField},
		OpIs:        {"", test, func(t *Term, a []Value) (Value, error) { return truth(a[0].parts.constructor == int(t.Index)), nil }, foldIs},
	})
}

// A Datatype is an algebraic datatype. It is its pointer: another with the same name is another sort.
// Fill it in, with [Datatype.Sort] for the fields that recur, pass it to [Close], and never change it again.
type Datatype struct {
	Name         string
	Args         []Sort // of an instance of a parametric datatype; they serve only to spell it
	Constructors []Constructor

	first Value
	count int
}

// A Constructor is one form of the values of a datatype.
type Constructor struct {
	Name   string
	Fields []Field
}

// A Field is one part of a constructor's values.
type Field struct {
	Name string
	Sort Sort
}

// Sort returns the sort of d's values.
func (d *Datatype) Sort() Sort { return intern(d) }

// Datatype returns the datatype that s is, or nil.
func (s Sort) Datatype() *Datatype {
	d, _ := s.shape().(*Datatype)
	return d
}

// Close finishes datatypes that may mention each other and closed ones. It fails unless each has a finite value.
func Close(group ...*Datatype) error {
	for open := slices.Clone(group); len(open) > 0; {
		before := len(open)
		if open = slices.DeleteFunc(open, (*Datatype).findFirst); len(open) == before {
			return fmt.Errorf("the datatype %q has no finite value", open[0].Name)
		}
	}
	for _, d := range group {
		if slices.ContainsFunc(d.Constructors, func(c Constructor) bool { return len(c.Fields) > math.MaxUint16 }) {
			return fmt.Errorf("a constructor of %q has more fields than the limit of %d", d.Name, math.MaxUint16)
		}
		d.size()
	}
	return nil
}

// findFirst reports whether some constructor of d needs only values that are known to exist.
func (d *Datatype) findFirst() bool {
	for i, c := range d.Constructors {
		if !slices.ContainsFunc(c.Fields, func(f Field) bool { return !inhabited(f.Sort) }) {
			fields := make([]Value, len(c.Fields))
			for j, f := range c.Fields {
				fields[j] = Zero(f.Sort).Value()
			}
			d.first = parts{sort: d.Sort(), constructor: i, fields: fields}.value()
			return true
		}
	}
	return false
}

func inhabited(s Sort) bool {
	if d := s.Datatype(); d != nil {
		return d.first.parts != nil
	}
	return !slices.ContainsFunc(s.Components(), func(c Sort) bool { return !inhabited(c) })
}

func (d *Datatype) String() string {
	if len(d.Args) == 0 {
		return d.Name
	}
	text := "(" + d.Name
	for _, a := range d.Args {
		text += " " + a.String()
	}
	return text + ")"
}

func (*Datatype) theory() Theory { return Datatypes }

func (d *Datatype) components() (sorts []Sort) {
	for _, c := range d.Constructors {
		for _, f := range c.Fields {
			sorts = append(sorts, f.Sort)
		}
	}
	return sorts
}

func (d *Datatype) canonical(v Value) Value {
	if !v.of(d.Sort()) {
		return d.first
	}
	return Value{parts: v.parts}
}

func (d *Datatype) size() int {
	if d.count == 0 {
		d.count = countless // which is right if the sum below comes back here
		sum := 0
		for _, c := range d.Constructors {
			sum = min(sum+c.size(), countless)
		}
		d.count = sum
	}
	return d.count
}

func (c Constructor) size() int {
	n := 1
	for _, f := range c.Fields {
		n = min(n*f.Sort.shape().size(), countless)
	}
	return n
}

func (d *Datatype) nth(n int) Value {
	p := parts{sort: d.Sort()}
	for ; n >= d.Constructors[p.constructor].size(); p.constructor++ {
		n -= d.Constructors[p.constructor].size()
	}
	for _, f := range d.Constructors[p.constructor].Fields {
		s := f.Sort.shape()
		p.fields, n = append(p.fields, s.nth(n%s.size())), n/s.size()
	}
	return p.value()
}

func (d *Datatype) expand(v Value) *Term {
	t := Term{Op: OpConstruct, Sort: d.Sort(), Index: int32(v.parts.constructor)}
	for i, f := range d.Constructors[t.Index].Fields {
		t.Args = append(t.Args, Literal(f.Sort, v.parts.fields[i]))
	}
	return t.sealed()
}

// Construct applies the numbered constructor of d.
func (d *Datatype) Construct(constructor int, fields ...*Term) *Term {
	return Term{Op: OpConstruct, Sort: d.Sort(), Index: int32(constructor), Args: fields}.build()
}

// FieldOf returns a field of t, provided that the numbered constructor made it.
func FieldOf(t *Term, constructor, field int) *Term {
	return Term{Op: OpField, Index: int32(constructor), Field: uint16(field), Args: []*Term{t}}.build()
}

// MadeBy returns the condition that the numbered constructor made t.
func MadeBy(t *Term, constructor int) *Term {
	return Term{Op: OpIs, Index: int32(constructor), Args: []*Term{t}}.build()
}

// Constructor returns the constructor that an operator on datatypes speaks of, or nil if there is none.
func (t *Term) Constructor() *Constructor {
	d := t.Sort.Datatype()
	if t.Op != OpConstruct {
		if len(t.Args) != 1 {
			return nil
		}
		d = t.Args[0].Sort.Datatype()
	}
	if d == nil || t.Index < 0 || int(t.Index) >= len(d.Constructors) {
		return nil
	}
	return &d.Constructors[t.Index]
}

func construction(t Term) (Sort, bool) {
	c := t.Constructor()
	return t.Sort, c != nil && slices.EqualFunc(t.Args, c.Fields, func(a *Term, f Field) bool { return a.Sort == f.Sort })
}

func access(t Term) (Sort, bool) {
	if c := t.Constructor(); c != nil && int(t.Field) < len(c.Fields) {
		return c.Fields[t.Field].Sort, true
	}
	return t.Sort, false
}

func test(t Term) (Sort, bool) { return Bool, t.Constructor() != nil }

func construct(t *Term, args []Value) (Value, error) {
	return parts{sort: t.Sort, constructor: int(t.Index), fields: slices.Clone(args)}.value(), nil
}

func fieldOf(t *Term, args []Value) (Value, error) {
	if p := args[0].parts; p.constructor == int(t.Index) {
		return p.fields[t.Field], nil
	}
	return Value{}, ErrUnspecified
}

func foldField(t Term) *Term {
	if a := t.Args[0]; a.Op == OpConstruct && a.Index == t.Index {
		return a.Args[t.Field]
	}
	return nil
}

func foldIs(t Term) *Term {
	switch a := t.Args[0]; {
	case a.Op == OpConstruct:
		return Truth(a.Index == t.Index)
	case len(a.Sort.Datatype().Constructors) == 1:
		return True
	}
	return nil
}

// sameConstruction returns a == b for two applications of constructors. It looks one level deep, as every fold does.
func sameConstruction(a, b *Term) *Term {
	if a.Index != b.Index {
		return False
	}
	each := make([]*Term, len(a.Args))
	for i, x := range a.Args {
		if y := b.Args[i]; x.Op == OpConstruct || y.Op == OpConstruct {
			each[i] = node(OpEq, Bool, x, y)
		} else {
			each[i] = Eq(x, y)
		}
	}
	return And(each...)
}
