package image

import (
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A table keeps one integer for each cell of a field in each object of a region, or knows something of them.
// Its operations take effect only if their guard holds. A value that is nil stands for any, and an object that is nil for all.
type table interface {
	read(guard, object, index *term.Term) *term.Term
	write(guard, object, index, value *term.Term)
	// reset gives all cells of an object the value.
	reset(guard, object, value *term.Term)
	// spread lets each cell of an object keep its value or get one from lo to hi.
	spread(guard, object, lo, hi *term.Term)
}

// A constant is the one cell of a table that never changes.
type constant struct{ value *term.Term }

func (c constant) read(_, _, _ *term.Term) *term.Term { return c.value }
func (constant) write(_, _, _, _ *term.Term)          {}
func (constant) reset(_, _, _ *term.Term)             {}
func (constant) spread(_, _, _, _ *term.Term)         {}

// A variable is the one cell of a table.
type variable struct {
	*flattener
	v *cfg.Var
}

func (t variable) read(_, _, _ *term.Term) *term.Term  { return t.v.Term }
func (t variable) write(guard, _, _, value *term.Term) { t.reset(guard, nil, value) }

func (t variable) reset(guard, _, value *term.Term) {
	if value == nil && guard != term.False {
		value = t.chance(t.v.Range)
	}
	t.update(guard, t.v, value)
}

func (t variable) spread(guard, _, lo, hi *term.Term) {
	if lo == nil || lo != hi {
		t.reset(guard, nil, nil)
	} else if guard != term.False {
		t.update(term.And(guard, t.coin()), t.v, lo)
	}
}

// An array is a table as a variable of that sort, indexed by the object, by the cell, or by one and then the other.
type array struct {
	*flattener
	v                *cfg.Var
	byObject, byCell bool
	values           *cfg.Range
}

func (t array) row(object *term.Term) *term.Term {
	if t.byObject {
		return term.Select(t.v.Term, object)
	}
	return t.v.Term
}

func (t array) setRow(guard, object, row *term.Term) {
	if row = term.Ite(guard, row, t.row(object)); t.byObject {
		row = term.Store(t.v.Term, object, row)
	}
	t.assign(t.v, row)
}

func (t array) read(guard, object, index *term.Term) *term.Term {
	value := t.row(object)
	if t.byCell {
		value = term.Select(value, index)
	}
	t.assume(term.Implies(guard, t.values.Contains(value)))
	return value
}

func (t array) write(guard, object, index, value *term.Term) {
	if guard == term.False {
		return
	}
	if value == nil {
		value = t.chance(t.values)
	}
	if row := t.row(object); t.byCell {
		guard, value = term.True, term.Store(row, index, term.Ite(guard, value, term.Select(row, index)))
	}
	t.setRow(guard, object, value)
}

func (t array) reset(guard, object, value *term.Term) {
	switch {
	case guard == term.False:
	case !t.byCell:
		t.write(guard, object, nil, value)
	case value == nil:
		t.setRow(guard, object, t.havoc(t.row(object).Sort, nil))
	default:
		t.setRow(guard, object, term.ConstArray(term.Int, value))
	}
}

func (t array) spread(guard, object, _, _ *term.Term) {
	if object == nil && guard != term.False {
		t.update(guard, t.v, t.havoc(t.v.Term.Sort, nil))
	} else {
		t.reset(guard, object, nil)
	}
}

// A hull knows only that the cells of a table lie from lo to hi.
// If it has filled, it knows that of the cells below that index alone, which suits an array that a loop initialises.
type hull struct {
	*flattener
	lo, hi, filled *cfg.Var
	values         *cfg.Range
	// blank, if not nil, is the value of a cell that was never written. It is better not known than let into the bounds.
	blank *term.Term
}

// far lies beyond each index, and beyond the values that a table without a range is likely to hold.
var far = num.Pow2(64)

// nothing returns bounds between which nothing lies.
func (t hull) nothing() (lo, hi num.Int) {
	if t.values == nil {
		return far, far.Neg()
	}
	return t.values.Hi, t.values.Lo
}

func (t hull) anything() (lo, hi *term.Term) {
	if t.values == nil {
		return t.chance(nil), t.chance(nil)
	}
	return term.Const(t.values.Lo), term.Const(t.values.Hi)
}

func (t hull) read(guard, _, index *term.Term) *term.Term {
	value := t.chance(t.values)
	if t.filled != nil {
		guard = term.And(guard, term.Lt(index, t.filled.Term))
	}
	t.assume(term.Implies(guard, term.And(term.Le(t.lo.Term, value), term.Le(value, t.hi.Term))))
	return value
}

func (t hull) write(guard, _, index, value *term.Term) {
	if t.spread(guard, nil, value, value); t.filled != nil {
		t.update(term.And(guard, term.Eq(index, t.filled.Term)), t.filled, term.Add(t.filled.Term, term.Num(1)))
	}
}

func (t hull) reset(guard, _, value *term.Term) {
	lo, hi, filled := value, value, far
	switch {
	case guard == term.False:
		return
	case t.filled != nil && (value == nil || t.blank != nil && term.Equal(value, t.blank)):
		least, most := t.nothing()
		lo, hi, filled = term.Const(least), term.Const(most), num.Int{}
	case value == nil:
		lo, hi = t.anything()
	}
	t.update(guard, t.lo, lo)
	if t.update(guard, t.hi, hi); t.filled != nil {
		t.update(guard, t.filled, term.Const(filled))
	}
}

func (t hull) spread(guard, _, lo, hi *term.Term) {
	if guard == term.False {
		return
	}
	if lo == nil || hi == nil {
		lo, hi = t.anything()
	}
	t.update(term.And(guard, term.Lt(lo, t.lo.Term)), t.lo, lo)
	t.update(term.And(guard, term.Gt(hi, t.hi.Term)), t.hi, hi)
}

// A recent keeps the latest object of a region apart from a hull of all older ones, so that a new object
// can be initialised before it joins them (Balakrishnan and Reps, "Recency-abstraction for heap-allocated storage", 2006).
type recent struct {
	number *term.Term // of the latest
	latest table
	older  hull
}

func (t recent) guards(guard, object *term.Term) (latest, older *term.Term) {
	if object == nil {
		return guard, guard
	}
	isLatest := term.Eq(object, t.number)
	return term.And(guard, isLatest), term.And(guard, term.Not(isLatest))
}

func (t recent) read(guard, object, index *term.Term) *term.Term {
	latest, older := t.guards(guard, object)
	if older == term.False {
		return t.latest.read(latest, object, index)
	}
	return term.Ite(term.Eq(object, t.number), t.latest.read(latest, object, index), t.older.read(older, object, index))
}

func (t recent) write(guard, object, index, value *term.Term) {
	latest, older := t.guards(guard, object)
	t.latest.write(latest, object, index, value)
	t.older.spread(older, object, value, value)
}

func (t recent) reset(guard, object, value *term.Term) {
	latest, older := t.guards(guard, object)
	t.latest.reset(latest, object, value)
	t.older.spread(older, object, value, value)
}

func (t recent) spread(guard, object, lo, hi *term.Term) {
	latest, older := t.guards(guard, object)
	t.latest.spread(latest, object, lo, hi)
	t.older.spread(older, object, lo, hi)
}

// retire lets the latest object join the older ones.
func (t recent) retire(guard *term.Term) {
	cell := func() *term.Term { return t.latest.read(guard, nil, t.older.chance(nil)) }
	if v, isVariable := t.latest.(variable); isVariable {
		t.older.spread(guard, nil, v.v.Term, v.v.Term)
	} else {
		t.older.spread(guard, nil, cell(), cell())
	}
}
