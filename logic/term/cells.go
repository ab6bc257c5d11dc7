package term

// A cell is the root of a persistent treap from indices to elements. Nil is the empty one.
type cell struct {
	index, element Value
	left, right    *cell
	count          int
	sum            uint64 // of the hashes of all cells, so that it does not depend on the shape
}

func (c *cell) len() int {
	if c == nil {
		return 0
	}
	return c.count
}

func (c *cell) hash() uint64 {
	if c == nil {
		return 0
	}
	return c.sum
}

func (c *cell) priority() uint64 { return mix(1, c.index.hash()) }

// over returns the index and element of c above other subtrees.
func (c *cell) over(left, right *cell) *cell {
	return &cell{c.index, c.element, left, right, left.len() + 1 + right.len(), left.hash() + mix(c.priority(), c.element.hash()) + right.hash()}
}

func (c *cell) find(index Value) *cell {
	for c != nil {
		switch order := index.Compare(c.index); {
		case order < 0:
			c = c.left
		case order > 0:
			c = c.right
		default:
			return c
		}
	}
	return nil
}

// split returns the cells below and above index.
func (c *cell) split(index Value) (below, above *cell) {
	if c == nil {
		return nil, nil
	}
	switch order := index.Compare(c.index); {
	case order < 0:
		below, above = c.left.split(index)
		return below, c.over(above, c.right)
	case order > 0:
		below, above = c.right.split(index)
		return c.over(c.left, below), above
	}
	return c.left, c.right
}

// join requires that all indices in below precede those in above.
func join(below, above *cell) *cell {
	switch {
	case below == nil:
		return above
	case above == nil:
		return below
	case below.priority() > above.priority():
		return below.over(below.left, join(below.right, above))
	}
	return above.over(join(below, above.left), above.right)
}

func (c *cell) without(index Value) *cell {
	if c.find(index) == nil {
		return c
	}
	return join(c.split(index))
}

func (c *cell) with(index, element Value) *cell {
	below, above := c.split(index)
	return join(join(below, (&cell{index: index, element: element}).over(nil, nil)), above)
}

// list appends the cells in the order of their indices.
func (c *cell) list(cells []*cell) []*cell {
	if c == nil {
		return cells
	}
	return c.right.list(append(c.left.list(cells), c))
}
