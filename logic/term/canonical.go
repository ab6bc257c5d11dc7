package term

import "encoding/binary"

// A Canon spells terms as bytes that are the same in each run of one build. Lists of terms with the same bytes
// are equal but for a one-to-one renaming of their variables. The zero value is empty.
type Canon struct {
	Bytes []byte
	// Partial says that a recursive function or a datatype was met. The bytes then do not determine the terms.
	Partial bool

	numbers map[*Term]int // in the order of spelling
	sorts   map[Sort]string
}

// Reset empties c, and keeps its memory.
func (c *Canon) Reset() {
	const large = 1 << 10 // clearing a map takes as long as it once was large
	if c.Bytes, c.Partial = c.Bytes[:0], false; len(c.numbers) > large {
		c.numbers = nil
	}
	clear(c.numbers)
}

// Add appends a list of terms, which may share variables with those before.
func (c *Canon) Add(terms ...*Term) {
	if c.numbers == nil {
		c.numbers = map[*Term]int{}
	}
	c.Number(len(terms))
	for _, t := range terms {
		c.add(t)
	}
}

// add spells t in prefix form, or by its number from 1 if it has been spelled. An integer has no number, so it may be shared or not.
func (c *Canon) add(t *Term) {
	if t.Sort == Int && t.IsConst() {
		c.Number(-1)
		c.constant(t)
		return
	}
	n := c.numbers[t]
	if c.Number(n); n > 0 {
		return
	}
	c.numbers[t] = len(c.numbers) + 1
	c.Number(int(t.Op))
	c.sort(t.Sort)
	switch {
	case t.Op == OpVar:
	case t.IsConst():
		c.constant(t)
	case t.Op == OpCall:
		c.Partial = true
	default:
		c.Number(int(t.Field))
		c.Number(int(t.Index))
		if c.Add(t.Args...); t.Func != nil {
			c.Add(t.Func.Params...)
			c.Add(t.Func.Body)
		}
	}
}

func (c *Canon) constant(t *Term) {
	switch small, isSmall := t.Val.Int64(); {
	case t.parts != nil && t.Sort != Real:
		c.Number(-1)
		c.Add(t.Expand())
	case t.parts != nil:
		c.Text(t.parts.ratio.String())
	case isSmall:
		c.Text("")
		c.Bytes = binary.AppendVarint(c.Bytes, small)
	default:
		c.Text(t.Val.String())
	}
}

func (c *Canon) sort(s Sort) {
	switch s { // the commonest need no name
	case Int:
		c.Number(-1)
		return
	case Bool:
		c.Number(-2)
		return
	}
	name, known := c.sorts[s]
	if !known && !TheoryOf(NewVar("", s)).Has(Datatypes) {
		if name = s.String(); c.sorts == nil {
			c.sorts = map[Sort]string{}
		}
		c.sorts[s] = name
	}
	c.Partial = c.Partial || name == ""
	c.Text(name)
}

// Number appends integers.
func (c *Canon) Number(numbers ...int) {
	for _, n := range numbers {
		c.Bytes = binary.AppendVarint(c.Bytes, int64(n))
	}
}

// Text appends strings, each after its length.
func (c *Canon) Text(texts ...string) {
	for _, s := range texts {
		c.Number(len(s))
		c.Bytes = append(c.Bytes, s...)
	}
}
