package memory

import (
	"encoding/binary"
	"maps"
	"slices"

	"bicorn/logic/num"
)

// A snapshot numbers objects and blanks in the order in which it meets them.
type snapshot struct {
	*Memory
	text           []byte
	queue          []int
	objects, blank map[int]int
}

// Snapshot appends to text all that a run can find out about memory from some objects, and from the first fixed ones.
// Two memories with the same text differ only in the numbers of objects, in garbage, and in addresses that nothing has looked at.
func (m *Memory) Snapshot(text []byte, fixed int, roots []int) []byte {
	s := &snapshot{Memory: m, text: text, objects: map[int]int{}, blank: map[int]int{}}
	if m.exposes { // an integer may lead to any object, and tell where the next one comes to lie
		fixed = len(m.objects) - 1
		s.number(fixed)
	}
	for number := range fixed + 1 {
		s.object(number)
	}
	for _, number := range roots {
		s.object(number)
	}
	for i := 0; i < len(s.queue); i++ {
		s.contents(m.Object(s.queue[i]))
	}
	return s.text
}

func (s *snapshot) number(n int) { s.text = binary.AppendVarint(s.text, int64(n)) }

func (s *snapshot) integer(n num.Int) { s.text = append(append(s.text, n.String()...), ' ') }

func (s *snapshot) flag(set bool) { s.integer(num.OfBool(set)) }

func (s *snapshot) object(number int) {
	if _, met := s.objects[number]; !met {
		s.objects[number], s.queue = len(s.queue), append(s.queue, number)
	}
	s.number(s.objects[number])
}

func (s *snapshot) contents(o *Object) {
	if s.flag(o.Dead); o.Dead {
		return
	}
	s.flag(o.exposed)
	s.integer(o.Size)
	s.number(o.Site.ID)
	s.number(int(o.contents))
	s.number(len(o.pages))
	for _, index := range append(slices.Sorted(maps.Keys(o.pages)), 0) {
		s.integer(num.Of(index))
		s.number(len(o.page(index)))
		for _, b := range o.page(index) {
			s.octet(b)
		}
	}
}

func (s *snapshot) octet(b octet) {
	var kind byte
	if b.unknown {
		kind = 1
	}
	switch s.text = append(s.text, b.value, b.written, kind+byte(2*(1+min(max(b.ref, -1), 1)))); {
	case b.ref == 0:
	case b.written != allBits:
		if s.blank[int(b.ref)] == 0 {
			s.blank[int(b.ref)] = len(s.blank) + 1
		}
		s.number(s.blank[int(b.ref)])
		s.text = append(s.text, s.blanks[b.ref].value, s.blanks[b.ref].drawn)
	case b.ref < 0:
		s.object(s.target(b))
		s.integer(s.far[^b.ref].Offset)
	default: // the offset is the difference of two addresses
		s.object(s.target(b))
		s.integer(s.base(s.target(b)))
	}
}
