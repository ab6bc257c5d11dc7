package rely

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/modular"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// These bound the constants of a program that facts mention, the smallest first.
const maxConstants, maxStrides, maxObjects = 6, 3, 12

// A role says what a parameter is compared with.
type role uint8

const (
	number role = iota
	offset
	object
	identity
	mark // with nothing but constants
)

// A vocabulary says which facts to look for.
type vocabulary struct {
	*modular.System
	ids                map[any]bool // the variables and cells that may hold the id of a thread
	constants, strides []num.Int
	objects            []num.Int
}

func newVocabulary(s *modular.System) *vocabulary {
	p := s.Program
	v := &vocabulary{System: s, ids: holdersOfIDs(p)}
	var offsets, objects []*term.Term
	for e := range edges(p) {
		switch {
		case e.Kind == cfg.Memory && e.Mem.IsAccess() && e.Mem.At.Offset != nil:
			if offsets = append(offsets, e.Mem.At.Offset); e.Mem.Value.Object != nil {
				objects = append(objects, e.Mem.Value.Object)
			}
		case e.Kind == cfg.Assign && e.Var.IsObject:
			objects = append(objects, e.Expr)
		case e.Kind == cfg.Assign && e.Var.Object != nil:
			offsets = append(offsets, e.Expr)
		}
		for i, arg := range e.Args {
			if e.Callee != nil && e.Callee.Params[i].IsObject {
				objects, offsets = append(objects, arg), append(offsets, e.Args[i-1])
			}
		}
	}
	for _, x := range offsets {
		for _, part := range term.Linearize(x).Summands {
			if num.Of(1).Less(part.Coeff) {
				v.strides = append(v.strides, part.Coeff)
			}
		}
	}
	for _, site := range p.Objects {
		if len(p.Objects) < maxObjects { // so that facts can describe any set of them
			objects = append(objects, term.Num(int64(site.Object)))
		}
		for _, d := range site.Data {
			objects = append(objects, term.Num(int64(d.Object)))
		}
	}
	v.strides = smallest(v.strides, maxStrides)
	v.constants = smallest(append(constantsIn(p.Conditions()), num.Of(0), num.Of(1)), maxConstants)
	v.objects = append(smallest(append(constantsIn(objects), num.Of(0)), maxObjects), num.Of(int64(len(p.Objects))))
	return v
}

func constantsIn(terms []*term.Term) (values []num.Int) {
	for _, c := range term.Collect(func(t *term.Term) bool { return t.IsConst() && t.Sort == term.Int }, terms...) {
		values = append(values, c.Val)
	}
	return values
}

func smallest(values []num.Int, most int) []num.Int {
	values = num.Ascending(values)
	slices.SortStableFunc(values, func(a, b num.Int) int { return a.Abs().Cmp(b.Abs()) })
	return slices.Clip(values[:min(len(values), most)])
}

func (v *vocabulary) roleOf(p modular.Parameter) role {
	switch {
	case p.IsObject:
		return object
	case p.Kind == modular.Identity || p.Kind == modular.Child || p.Kind == modular.Variable && v.ids[p.Var]:
		return identity
	case p.Kind == modular.LockState || p.Kind == modular.Detached:
		return mark
	case p.Kind == modular.Contents && v.ids[v.Cells[p.Index].Object] && v.Cells[p.Index].Cell == idCell(v.Program):
		return identity
	case p.Kind == modular.Variable && p.Var.Object == nil, p.Kind == modular.Contents && v.Cells[p.Index].Kind != cfg.Address,
		p.Kind == modular.NoteValue && v.Notes[p.Index].Mem.Cell.Kind != cfg.Address:
		return number
	}
	return offset
}

// facts returns those to look for in a view. They have seen no state yet.
func (v *vocabulary) facts(view *modular.View) (facts []*fact) {
	roles := make([]role, len(view.Slots))
	for i, p := range view.Slots {
		roles[i] = v.roleOf(p)
	}
	for x, p := range view.Slots {
		own := v.bounds(p, x, roles[x])
		for y := range roles {
			if x != y && (x > y || roles[x] != roles[y]) {
				own = append(own, v.relations(x, y, roles[x], roles[y])...)
			}
		}
		facts = append(facts, own...)
	}
	return append(facts, guarded(view, roles, facts)...)
}

// bounds compare a parameter with constants.
func (v *vocabulary) bounds(p modular.Parameter, x int, r role) (facts []*fact) {
	constants := map[role][]num.Int{number: v.constants, offset: v.constants, object: v.objects}[r]
	if r != identity {
		facts = append(facts, &fact{x: x, adapts: true})
	}
	if r == offset {
		for _, stride := range v.strides {
			size, _ := stride.Int64()
			facts = append(facts, &fact{x: x, modulus: size, adapts: true, isCoarse: true})
			for _, c := range v.constants {
				constants = append(slices.Clip(constants), c.Mul(stride))
			}
		}
	}
	if r == number && p.Var != nil && p.Var.Range != nil {
		constants = append(slices.Clip(constants), p.Var.Range.Lo, p.Var.Range.Hi)
	}
	if r == identity || r == mark {
		constants = []num.Int{{}}
	}
	for _, c := range num.Ascending(slices.Clone(constants)) {
		facts = append(facts, &fact{x: x, constant: c, isCoarse: r == identity})
	}
	return facts
}

// relations compare two parameters. An offset is compared with an index, at each stride.
func (v *vocabulary) relations(x, y int, first, second role) (facts []*fact) {
	switch {
	case first == mark:
	case first == second && (first == number || first == offset && len(v.Notes) > 0):
		facts = append(facts, &fact{x: x, y: y, factor: 1, adapts: true, isCoarse: true})
		fallthrough
	case first == second:
		facts = append(facts, &fact{x: x, y: y, factor: 1, isCoarse: first == identity})
	case first == offset && second == number:
		facts = append(facts, &fact{x: x, y: y, factor: 1})
		for _, stride := range v.strides {
			size, _ := stride.Int64()
			facts = append(facts, &fact{x: x, y: y, factor: size}, &fact{x: x, y: y, factor: size, constant: stride})
			if len(v.Notes) > 0 {
				facts = append(facts, &fact{x: x, y: y, factor: size, adapts: true, isCoarse: true})
			}
		}
	}
	return facts
}

// guarded returns copies of the facts about the handle of a thread, for the states in which a variable does not have its id.
// They carry a loop over an array of ids from the load to the join, and from the creation to the store.
func guarded(view *modular.View, roles []role, facts []*fact) (copies []*fact) {
	for self, thread := range view.Slots {
		isHandle := func(i int) bool { return view.Slots[i].Kind == modular.Handle && view.Slots[i].Thread == thread.Thread }
		for holder, p := range view.Slots {
			if thread.Kind != modular.Identity || roles[holder] != identity || p.Kind != modular.Variable || p.Thread == thread.Thread {
				continue
			}
			unless := &[2]int{holder, self}
			for _, f := range facts {
				if isHandle(f.x) || f.factor != 0 && isHandle(f.y) {
					copied := *f
					copied.unless, copies = unless, append(copies, &copied)
				}
			}
		}
	}
	return copies
}
