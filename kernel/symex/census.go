package symex

import (
	"maps"
	"slices"
)

// A census numbers the objects that can matter to a state, in the order in which pointers lead to them. Those that exist
// from the start keep their numbers. So two states that differ only in how they number objects get the same numbers.
type census struct {
	statics int
	order   []int       // the other objects, dead ones too
	numbers map[int]int // of those in order
}

// census takes a state that is tidy.
func (s *State) census() *census {
	c := &census{statics: len(s.statics)}
	if s.allocated == c.statics {
		return c
	}
	c.numbers = map[int]int{}
	for v, value := range s.NonZero {
		c.meet(ObjectOf(v, value))
	}
	for number := 1; number <= c.statics; number++ {
		if !s.IsInitial(number) {
			c.meetTargets(s.Objects[number])
		}
	}
	followed := 0
	follow := func() {
		for ; followed < len(c.order); followed++ {
			c.meetTargets(s.Objects[c.order[followed]])
		}
	}
	follow()
	for _, number := range slices.Sorted(maps.Keys(s.Objects)) {
		if s.CountsBlocks || s.Objects[number].Base != nil {
			c.meet(number)
			follow()
		}
	}
	return c
}

func (c *census) meet(object int) {
	if object > c.statics && c.numbers[object] == 0 {
		c.order = append(c.order, object)
		c.numbers[object] = c.statics + len(c.order)
	}
}

func (c *census) meetTargets(o *Object) {
	if o != nil {
		for _, p := range o.Pieces {
			c.meet(p.Object)
		}
	}
}

// numberOf returns 0 for an object that does not matter.
func (c *census) numberOf(object int) int {
	if object <= c.statics {
		return object
	}
	return c.numbers[object]
}

// IsInitial reports whether an object exists from the start and has not changed since.
func (s *State) IsInitial(number int) bool {
	return number <= len(s.statics) && s.Objects[number] == s.statics[number-1]
}
