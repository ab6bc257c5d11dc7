package memory

import (
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

const pageSize = 256

// An octet is one byte of an object.
type octet struct {
	value   uint8
	written uint8 // a mask; the other bits are those of a blank
	unknown bool  // the other bits count as initialised
	// Of a byte of a pointer, ref is the object, or the complement of an index of Memory.far.
	// Unless all bits are written, it is an index of Memory.blanks, or 0 while none is needed.
	ref int32
}

const allBits = 0xff

// A blank is what a byte held before it was written. Copies of the byte share it, so that they read alike.
type blank struct {
	value uint8
	drawn uint8 // a mask
}

func fresh(c cfg.Contents) octet {
	if c == cfg.Zeros {
		return octet{written: allBits}
	}
	return octet{unknown: c == cfg.Unknown}
}

// target returns the object that b helps to point to, or 0.
func (m *Memory) target(b octet) int {
	switch {
	case b.written != allBits:
		return 0
	case b.ref < 0:
		return m.far[^b.ref].Object
	}
	return int(b.ref)
}

// blank returns that of a byte which is not all written.
func (m *Memory) blank(b *octet) *blank {
	if b.ref == 0 {
		b.ref, m.blanks = int32(len(m.blanks)), append(m.blanks, blank{})
	}
	return &m.blanks[b.ref]
}

func (o *Object) page(index int64) []octet {
	if index == 0 {
		return o.first
	}
	return o.pages[index]
}

func (o *Object) touchedPages(yield func([]octet) bool) {
	if !yield(o.first) {
		return
	}
	for _, page := range o.pages {
		if !yield(page) {
			return
		}
	}
}

// peek returns a byte without touching its page.
func (o *Object) peek(at int64) octet {
	if page := o.page(at / pageSize); page != nil {
		return page[at%pageSize]
	}
	return fresh(o.contents)
}

// touch returns a byte that may be changed.
func (m *Memory) touch(o *Object, at int64) *octet {
	index := at / pageSize
	page := o.page(index)
	if page != nil {
		return &page[at%pageSize]
	}
	size, _ := num.Min(o.Size, num.Of(pageSize)).Int64()
	page = make([]octet, size)
	for i := range page {
		page[i] = fresh(o.contents)
	}
	switch m.touched += len(page); {
	case index == 0:
		o.first = page
	case o.pages == nil:
		o.pages = map[int64][]octet{index: page}
	default:
		o.pages[index] = page
	}
	return &page[at%pageSize]
}

// reset gives all of o new contents.
func (m *Memory) reset(o *Object, c cfg.Contents) {
	m.touched -= len(o.first) + pageSize*len(o.pages)
	o.contents, o.first, o.pages = c, nil, nil
}

// Fill sets each of some bytes to a value.
func (m *Memory) Fill(p Pointer, length num.Int, value uint8) error {
	return m.spread(p, length, octet{value: value, written: allBits})
}

// Forget gives some bytes new contents.
func (m *Memory) Forget(p Pointer, length num.Int, c cfg.Contents) error {
	return m.spread(p, length, fresh(c))
}

func (m *Memory) spread(p Pointer, length num.Int, b octet) error {
	if length.Sign() <= 0 {
		return nil
	}
	o, at, err := m.resolve(p, length, true)
	if err != nil {
		return err
	}
	for _, c := range []cfg.Contents{cfg.Uninitialised, cfg.Zeros, cfg.Unknown} {
		if b == fresh(c) && length.Eq(o.Size) {
			m.reset(o, c)
			return nil
		}
	}
	n, _ := length.Int64()
	if n > maxBytes {
		return ErrFull
	}
	for i := range n {
		if o.peek(at+i) != b {
			*m.touch(o, at+i) = b
		}
	}
	return nil
}

// Copy copies bytes between ranges that may overlap.
func (m *Memory) Copy(to, from Pointer, length num.Int) error {
	if length.Sign() <= 0 {
		return nil
	}
	source, start, err := m.resolve(from, length, false)
	if err != nil {
		return err
	}
	o, at, err := m.resolve(to, length, true)
	if err != nil {
		return err
	}
	n, _ := length.Int64()
	if n > maxBytes {
		return ErrFull
	}
	for k := range n {
		i := k
		if at > start {
			i = n - 1 - k
		}
		b := source.peek(start + i)
		if b.written != allBits {
			shared := m.touch(source, start+i)
			m.blank(shared)
			b = *shared
		}
		if o.peek(at+i) != b {
			*m.touch(o, at+i) = b
		}
	}
	return nil
}
