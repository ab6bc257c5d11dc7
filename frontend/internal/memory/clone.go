package memory

import (
	"hash/maphash"
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

// Clone returns a copy of m, in time that grows with the objects and their touched bytes.
func (m *Memory) Clone() *Memory {
	c := *m
	c.objects, c.blocks, c.blanks, c.far = slices.Clone(m.objects), maps.Clone(m.blocks), slices.Clone(m.blanks), slices.Clip(m.far)
	c.slots, c.vacant = slices.Clone(m.slots), cloneRows(m.vacant)
	for i, o := range c.objects {
		if !o.Dead {
			copied := *o
			if c.objects[i] = &copied; !o.Site.ReadOnly {
				copied.first, copied.pages = slices.Clone(o.first), cloneRows(o.pages)
			}
		}
	}
	return &c
}

func cloneRows[T any](rows map[int64][]T) map[int64][]T {
	copied := maps.Clone(rows)
	for key, row := range copied {
		copied[key] = slices.Clone(row)
	}
	return copied
}

// IsSettled reports whether a Load of a cell would change nothing, so that it needs no clone.
func (m *Memory) IsSettled(p Pointer, c cfg.Cell) bool {
	o, at, err := m.resolve(p, num.Of(c.Bytes()), false)
	if err != nil {
		return true
	}
	r := m.read(o, at, c)
	return !r.undrawn && !r.mixed && (r.ref == 0 || c.Kind == cfg.Address)
}

// Size returns about how many words a clone takes.
func (m *Memory) Size() int {
	const wordsPerObject = 16
	return m.touched + wordsPerObject*len(m.objects)
}

// Hash returns a fingerprint of the live objects and what has been written to them.
func (m *Memory) Hash(seed maphash.Seed) (sum uint64) {
	type position struct {
		object, site int
		size         uint64
		contents     cfg.Contents
		page         int64
	}
	add := func(at position, page []octet) {
		var h maphash.Hash
		h.SetSeed(seed)
		maphash.WriteComparable(&h, at)
		for _, b := range page {
			_ = h.WriteByte(b.value) // it never fails
			if b.written != allBits || b.ref != 0 {
				maphash.WriteComparable(&h, [2]int{int(b.written), m.target(b)})
			}
		}
		sum += h.Sum64()
	}
	for number, o := range m.objects {
		if !o.Dead && !o.Site.ReadOnly {
			at := position{number, o.Site.ID, o.Size.Hash(), o.contents, 0}
			add(at, o.first)
			for index, page := range o.pages {
				at.page = index
				add(at, page)
			}
		}
	}
	return sum
}
