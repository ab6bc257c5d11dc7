package cfg

import (
	"reflect"
	"slices"

	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Spell adds to c all of p but what only serves a reader. Programs that are spelled alike have the same runs, and their checks the same IDs.
// It goes by reflection, so that a new field counts without further ado.
func (p *Program) Spell(c *term.Canon) {
	s := speller{Canon: c, numbers: map[any]int{}, fields: map[reflect.Type][]int{}}
	for s.spell(reflect.ValueOf(p)); len(s.waiting) > 0; s.waiting = s.waiting[1:] {
		s.spell(s.waiting[0])
	}
}

type speller struct {
	*term.Canon
	numbers map[any]int     // of the pointers met, from 1
	waiting []reflect.Value // what those point to, as far as it is not spelled yet
	fields  map[reflect.Type][]int
}

func (s *speller) spell(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		s.pointer(v)
	case v.Type() == reflect.TypeFor[num.Int]():
		n, _ := reflect.TypeAssert[num.Int](v)
		s.Add(term.Const(n))
	case kind == reflect.Struct:
		for _, i := range s.fieldsOf(v.Type()) {
			s.spell(v.Field(i))
		}
	case kind == reflect.Slice:
		s.Number(v.Len())
		for i := range v.Len() {
			s.spell(v.Index(i))
		}
	case kind == reflect.String:
		s.Text(v.String())
	case kind == reflect.Bool:
		s.Add(term.Truth(v.Bool()))
	case v.CanInt():
		s.Add(term.Num(v.Int()))
	case kind == reflect.Uint8:
		s.Number(int(v.Uint()))
	default:
		s.Partial = true
	}
}

func (s *speller) pointer(v reflect.Value) {
	p := v.Interface()
	switch t, isTerm := p.(*term.Term); {
	case v.IsNil():
		s.Number(0)
	case isTerm:
		s.Add(t)
	default:
		if s.numbers[p] == 0 {
			s.numbers[p], s.waiting = len(s.numbers)+1, append(s.waiting, v.Elem())
		}
		s.Number(s.numbers[p])
	}
}

// forReaders has the fields that no run depends on, besides positions.
var forReaders = []string{"File", "Name", "Text", "Declared", "Assumptions", "Warnings", "LeftOut", "Unread", "Includes", "Variant", "Edited"}

// fieldsOf returns the numbers of those that count. What this package does not export follows from the rest.
func (s *speller) fieldsOf(t reflect.Type) []int {
	fields, known := s.fields[t]
	if known {
		return fields
	}
	for f := range t.Fields() {
		switch {
		case f.Type == reflect.TypeFor[source.Pos]() || f.Type == reflect.TypeFor[source.Span]():
		case t.PkgPath() == reflect.TypeFor[Program]().PkgPath() && (!f.IsExported() || slices.Contains(forReaders, f.Name)):
		case f.IsExported():
			fields = append(fields, f.Index[0])
		default:
			s.Partial = true
		}
	}
	s.fields[t] = fields
	return fields
}
