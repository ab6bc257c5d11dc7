package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// To write an object and to use it again with no sequence point between is undefined (C11 6.5p2). For a variable the text shows that,
// and order.go refuses it. In memory it depends on the run: in *p = (*q)++ each access notes its place, and a check then compares the two.

// A touch is an lvalue in memory that an expression reads or writes, outside the bodies of functions and of statement expressions.
type touch struct {
	*syntax.Expr
	writes bool
	isLate bool // no sequence point lies between a write and the value of the whole
}

// A collision is two touches that must not overlap.
type collision [2]touch

// touches returns those of e.
func touches(e *syntax.Expr) (found []touch) {
	var visit func(e *syntax.Expr, isUsed, isLate bool)
	visit = func(e *syntax.Expr, isUsed, isLate bool) {
		if e == nil || e.Traits&(syntax.Loads|syntax.Stores) == 0 || e.Op == syntax.Compound || e.Op == syntax.SizeOf {
			return
		}
		if isUsed && e.IsLvalue() && inMemory(e) {
			found = append(found, touch{Expr: e})
		}
		isCall := e.Op == syntax.Call || e.Op == syntax.CallThrough
		if isWrite(e) && inMemory(e.Target) {
			found = append(found, touch{e.Target, true, isLate})
		}
		visit(e.Target, isCall, isLate && !isCall)
		for i, operand := range e.Args {
			isEarly := isCall || e.Op == syntax.Comma && i < len(e.Args)-1 || i == 0 && (e.Op == syntax.Logical || e.Op == syntax.Choice || e.Op == syntax.Default)
			visit(operand, e.Op != syntax.Decay && e.Op != syntax.Member, isLate && !isEarly)
		}
	}
	visit(e, true, true)
	return found
}

func isWrite(e *syntax.Expr) bool {
	return e.Op == syntax.Assign || e.Op == syntax.Prefix || e.Op == syntax.Postfix
}

// collisions returns those between the operands of e, and of its own write with theirs.
func collisions(e *syntax.Expr, operands []*syntax.Expr) (found []collision) {
	var earlier []touch
	add := func(a, b touch) {
		if (a.writes || b.writes) && mayOverlap(a.Expr, b.Expr) {
			found = append(found, collision{a, b})
		}
	}
	for _, operand := range operands {
		own := touches(operand)
		if isWrite(e) && operand == e.Target {
			own = slices.DeleteFunc(own, func(t touch) bool { return t.Expr == operand })
		}
		for _, t := range own {
			for _, other := range earlier {
				add(other, t)
			}
			if isWrite(e) && t.isLate {
				add(touch{Expr: e.Target}, t)
			}
		}
		earlier = append(earlier, own...)
	}
	return found
}

// mayOverlap reports false for lvalues in two variables or in two members of one type of struct, and for those whose size is not fixed.
func mayOverlap(a, b *syntax.Expr) bool {
	if x, y := variableAround(a), variableAround(b); x != nil && y != nil && x != y || a.C.IsVariable() || b.C.IsVariable() {
		return false
	}
	for _, x := range membersAround(a) {
		for _, y := range membersAround(b) {
			if record := x.Args[0].C; record.Kind == ctype.Struct && record.Record == y.Args[0].C.Record && !mayShare(x.Field(), y.Field()) {
				return false
			}
		}
	}
	return true
}

// mayShare reports whether two members of one struct have bits in common, as those of an anonymous union do.
func mayShare(a, b *ctype.Field) bool {
	bits := func(field *ctype.Field) (from, to int64) {
		from = 8*field.Offset + int64(field.Bit)
		if field.BitField {
			return from, from + int64(field.Width)
		}
		return from, from + 8*field.Type.Size()
	}
	aFrom, aTo := bits(a)
	bFrom, bTo := bits(b)
	return aFrom == bFrom || aFrom < bTo && bFrom < aTo
}

// enclosing returns the lvalue of which e is a member or an element, or nil.
func enclosing(e *syntax.Expr) *syntax.Expr {
	switch {
	case e.Op == syntax.Member:
		return e.Args[0]
	case e.Op == syntax.Index && e.Args[0].Op == syntax.Decay:
		return e.Args[0].Args[0]
	}
	return nil
}

// variableAround returns the variable that e is, or is a part of. It is nil if a pointer leads to e.
func variableAround(e *syntax.Expr) *syntax.Var {
	for enclosing(e) != nil {
		e = enclosing(e)
	}
	if e.Op != syntax.Name {
		return nil
	}
	return e.Var
}

func membersAround(e *syntax.Expr) (members []*syntax.Expr) {
	for ; e != nil; e = enclosing(e) {
		if e.Op == syntax.Member {
			members = append(members, e)
		}
	}
	return members
}

// watch makes the touches of e and its operands note their places. It returns what demands, afterwards, that none collide.
func (f *function) watch(e *syntax.Expr, operands []*syntax.Expr) (demandApart func()) {
	stores := func(operand *syntax.Expr) bool { return operand.Traits&syntax.Stores != 0 }
	if !f.checks(cfg.Defined) || f.quiet || f.caller != nil || !slices.ContainsFunc(operands, stores) {
		return func() {}
	}
	found, cleared := collisions(e, operands), map[*syntax.Expr]bool{}
	if f.spots == nil {
		f.spots = map[*syntax.Expr]*cfg.Var{}
	}
	for _, c := range found {
		for _, t := range c {
			if f.spots[t.Expr] == nil {
				f.spots[t.Expr] = f.temporary(syntax.Pointer())
			}
			if !cleared[t.Expr] { // a run may not come to it
				cleared[t.Expr] = true
				f.store(f.spots[t.Expr], zero(syntax.Pointer()), "NULL")
			}
		}
	}
	return func() {
		ok := term.True
		for _, c := range found {
			a, b := f.spots[c[0].Expr], f.spots[c[1].Expr]
			ok = term.And(ok, term.Or(term.Ne(a.Object.Term, b.Object.Term), term.Eq(a.Object.Term, term.Num(0)),
				term.Le(term.Add(a.Term, extent(c[0].Expr)), b.Term), term.Le(term.Add(b.Term, extent(c[1].Expr)), a.Term)))
		}
		f.demand(cfg.Defined, e, ok, nil)
	}
}

// extent returns the bytes of an lvalue.
func extent(e *syntax.Expr) *term.Term {
	if e.Op == syntax.Member && e.Field().BitField {
		return term.Num(cellOf(e.C, e.Field()).Bytes())
	}
	return term.Num(e.C.Size())
}

// spot notes where an access lies, if it is watched.
func (f *function) spot(p place) {
	if v := f.spots[p.e]; v != nil && !f.quiet {
		f.store(v, pointerValue(p.at), "&"+p.e.Brief())
	}
}
