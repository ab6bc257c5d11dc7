package octagon

import "bicorn/logic/num"

// A bound is an integer or, as the zero value, +∞.
type bound struct {
	value  num.Int
	finite bool
}

func finite(value num.Int) bound { return bound{value, true} }

func (b bound) less(c bound) bool { return b.finite && (!c.finite || b.value.Less(c.value)) }

func (b bound) plus(c bound) bound {
	if b.finite && c.finite {
		return finite(b.value.Add(c.value))
	}
	return bound{}
}

// times multiplies by k, which is not negative.
func (b bound) times(k num.Int) bound { return bound{b.value.Mul(k), b.finite} }

// over divides by the positive k and rounds down.
func (b bound) over(k num.Int) bound { return bound{b.value.Div(k), b.finite} }
