package memory

import (
	"sort"

	"bicorn/logic/num"
)

const (
	firstAddress = 0x10000
	slotAlign    = 16 // that of malloc
)

// A space gives objects their addresses. Like malloc, it hands out again the slot that was vacated last.
type space struct {
	modulus num.Int
	slots   []slot // by address
	vacant  map[int64][]int32
	end     int64
	largest int64 // of a slot
}

type slot struct {
	base, size int64
	object     int // the last to lie there
}

func newSpace(bits uint8) space {
	s := space{modulus: num.Pow2(uint(bits)), vacant: map[int64][]int32{}, end: firstAddress, largest: 1 << min(bits-8, 40)}
	if bits == 16 { // a microcontroller has few objects, and little room below them
		s.end, s.largest = 1<<8, 1<<14
	}
	return s
}

// place returns a slot with room for an object and the address just past it.
// Only the start of a huge one has a slot, so that the addresses are not used up.
func (s *space) place(object int, size num.Int, align int64) int32 {
	bytes, _ := num.Min(size, num.Of(s.largest)).Int64()
	align = max(align, slotAlign)
	room := (bytes/align + 1) * align
	if free := s.vacant[room]; len(free) > 0 {
		if i := free[len(free)-1]; s.slots[i].base%align == 0 {
			s.vacant[room], s.slots[i].object = free[:len(free)-1], object
			return i
		}
	}
	base := (s.end + align - 1) / align * align
	s.slots, s.end = append(s.slots, slot{base, room, object}), base+room
	return int32(len(s.slots) - 1)
}

func (s *space) vacate(i int32) { s.vacant[s.slots[i].size] = append(s.vacant[s.slots[i].size], i) }

func (m *Memory) base(number int) num.Int {
	if o := m.Object(number); o.Site != nil {
		return num.Of(m.slots[o.slot].base)
	}
	return num.Int{}
}

// Address returns the integer that p converts to.
func (m *Memory) Address(p Pointer) num.Int {
	address := m.base(p.Object).Add(p.Offset)
	if address.Sign() < 0 || !address.Less(m.modulus) {
		return address.Mod(m.modulus)
	}
	return address
}

// Expose lets Locate find an object.
func (m *Memory) Expose(number int) {
	if number != 0 {
		m.Object(number).exposed, m.exposes = true, true
	}
}

// Exposes reports whether some object has been exposed.
func (m *Memory) Exposes() bool { return m.exposes }

// HasExposed reports whether the run has seen an address as a number.
func (m *Memory) HasExposed() bool { return m.exposes }

// Locate returns the pointer that an address converts to.
func (m *Memory) Locate(address num.Int) Pointer {
	if i := sort.Search(len(m.slots), func(i int) bool { return address.Less(num.Of(m.slots[i].base)) }); i > 0 {
		s := m.slots[i-1]
		if o, offset := m.objects[s.object], address.Sub(num.Of(s.base)); o.exposed && !o.Dead && !o.Size.Less(offset) {
			return Pointer{s.object, offset}
		}
	}
	return Pointer{Offset: address}
}
