// Package memory holds the objects of a concrete run, byte by byte. It gives the Memory edges of a graph their meaning.
//
// It is sparse: an object costs only the pages that are touched. The bytes of a pointer are
// those of its address, and each remembers the object, so a pointer survives any copy.
package memory

import (
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// These keep a run within about a gigabyte.
const (
	maxObjects = 1 << 22 // dead ones included
	maxBytes   = 1 << 26 // in the touched pages of live objects
)

// The reasons for which an operation does not take place.
var (
	ErrInvalid = errors.New("an operation on memory is invalid")
	ErrFull    = errors.New("the run outgrew the interpreter's memory")
)

// A Pointer is the value of a [cfg.Pointer]. A number has only the Offset.
type Pointer struct {
	Object int
	Offset num.Int
}

// An Object is what an allocation made.
type Object struct {
	Site  *cfg.Site
	Size  num.Int
	Dead  bool
	Ended source.Pos // if it is dead

	contents cfg.Contents // of the pages that are absent
	exposed  bool
	ordinal  int // among the objects without a name, from 1; else 0
	slot     int32
	first    []octet // page 0
	pages    map[int64][]octet
}

// A Memory is all objects of one run.
type Memory struct {
	objects []*Object // by number; the first is dead from the start
	blocks  map[int]bool
	blanks  []blank
	far     []Pointer // the stored pointers whose offsets an address cannot tell
	touched int
	unnamed int
	exposes bool // some object has been exposed
	space
}

// New returns the memory with which p starts.
func New(p *cfg.Program) *Memory {
	m := &Memory{objects: []*Object{{Dead: true}}, blocks: map[int]bool{}, blanks: []blank{{}}, space: newSpace(p.PointerBits)}
	for _, s := range p.Objects {
		m.add(s, num.Of(s.Size))
	}
	for _, s := range p.Objects {
		for _, d := range s.Data {
			m.write(m.objects[s.Object], d.At, d.Cell, Pointer{d.Object, d.Value})
		}
	}
	return m
}

// Object returns the object with a number. That of 0 has no Site.
func (m *Memory) Object(number int) *Object {
	if number < 0 || number >= len(m.objects) {
		number = 0
	}
	return m.objects[number]
}

// Allocate returns the number of a new object.
func (m *Memory) Allocate(s *cfg.Site, size num.Int) (int, error) {
	if len(m.objects) > maxObjects {
		return 0, ErrFull
	}
	number := m.add(s, size)
	if !s.Named {
		m.unnamed++
		m.objects[number].ordinal = m.unnamed
	}
	return number, nil
}

func (m *Memory) add(s *cfg.Site, size num.Int) int {
	number := len(m.objects)
	m.objects = append(m.objects, &Object{Site: s, Size: size, contents: s.Contents, slot: m.place(number, size, s.Align)})
	if s.Storage == cfg.Heap {
		m.blocks[number] = true
	}
	return number
}

// Free ends an object at a position of the source.
func (m *Memory) Free(number int, pos source.Pos) error {
	o := m.Object(number)
	switch {
	case number == 0:
		return nil
	case o.Dead:
		return ErrInvalid
	}
	o.Dead, o.Ended = true, pos
	m.reset(o, cfg.Uninitialised)
	m.vacate(o.slot)
	delete(m.blocks, number)
	return nil
}

// Extent returns how many bytes of o may be read, or written.
func (o *Object) Extent(writes bool) num.Int {
	if o.Dead || writes && o.Site.ReadOnly {
		return num.Int{}
	}
	return o.Size
}

// IsBlock reports whether o may be freed.
func (o *Object) IsBlock() bool {
	return !o.Dead && (o.Site.Storage == cfg.Heap || o.Site.Storage == cfg.Foreign)
}

// resolve returns the place of a positive number of bytes, if they are valid.
func (m *Memory) resolve(p Pointer, length num.Int, writes bool) (o *Object, at int64, err error) {
	o = m.Object(p.Object)
	end := p.Offset.Add(length)
	if p.Offset.Sign() < 0 || o.Extent(writes).Less(end) {
		return nil, 0, ErrInvalid
	}
	if _, small := end.Int64(); !small || m.touched > maxBytes || len(m.blanks) > maxBytes {
		return nil, 0, ErrFull
	}
	at, _ = p.Offset.Int64()
	return o, at, nil
}

// Blocks returns how many heap objects are alive.
func (m *Memory) Blocks() int { return len(m.blocks) }

// Touched returns the bytes that live objects take up.
func (m *Memory) Touched() int { return m.touched }

// Unfreed returns the numbers of the live heap objects, in order.
func (m *Memory) Unfreed() []int { return m.unfreed(nil) }

func (m *Memory) unfreed(except map[int]bool) (numbers []int) {
	for number := range m.blocks {
		if !except[number] {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// Lost returns those of Unfreed to which no pointers lead from the roots, nor from an object that is not on the heap.
// An integer that Locate takes into an object counts as a pointer, be it a root or an aligned word in memory.
func (m *Memory) Lost(roots []Pointer) []int {
	var work []int
	for _, p := range roots {
		work = append(work, p.Object, m.Locate(p.Offset).Object)
	}
	for _, s := range m.slots {
		if o := m.objects[s.object]; !o.Dead && o.Site.Storage != cfg.Heap {
			work = append(work, s.object)
		}
	}
	return m.unfreed(m.reach(work))
}

// reach returns the objects to which pointers lead from the given ones, and those.
func (m *Memory) reach(work []int) map[int]bool {
	seen := map[int]bool{}
	for ; len(work) > 0; work = work[1:] {
		if seen[work[0]] {
			continue
		}
		seen[work[0]] = true
		for page := range m.Object(work[0]).touchedPages {
			for _, b := range page {
				if target := m.target(b); target != 0 && work[len(work)-1] != target {
					work = append(work, target)
				}
			}
			if m.exposes {
				work = append(work, m.disguised(page)...)
			}
		}
	}
	return seen
}

// disguised returns the objects whose addresses lie in a page as integers.
func (m *Memory) disguised(page []octet) (numbers []int) {
	word := cfg.Cell{Bits: uint8(m.modulus.BitLen() - 1)}
	for chunk := range slices.Chunk(page, int(word.Bytes())) {
		var bytes image
		for i, b := range chunk {
			bytes[i] = b.value
		}
		if p := m.Locate(decode(word, bytes)); p.Object != 0 {
			numbers = append(numbers, p.Object)
		}
	}
	return numbers
}

// Scramble makes all but pointers unknown, in the objects that can be reached from one and may be written.
func (m *Memory) Scramble(number int) {
	for number := range m.reach([]int{number}) {
		o := m.Object(number)
		if o.Extent(true).IsZero() {
			continue
		}
		o.contents = cfg.Unknown
		for page := range o.touchedPages {
			for i, b := range page {
				if m.target(b) == 0 {
					page[i] = fresh(cfg.Unknown)
				}
			}
		}
	}
}
