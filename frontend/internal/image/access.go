package image

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/term"
)

// A target is a region into which a pointer may lead. The guard says that it does.
type target struct {
	*region
	guard, object *term.Term
	at            offset
}

// targets returns those of a pointer. Their guards exclude each other. If the pointer is known to have an object, the last takes what is left.
func (x *flattener) targets(p cfg.Pointer, hasObject bool, rewrite func(*term.Term) *term.Term) (all []target) {
	found, object := x.facts.Targets(p), rewrite(p.Object)
	own, owns := x.facts.OffsetOf(p.Object), map[*region]pointsto.Offsets{}
	for _, site := range found.Sites() {
		r := x.regionOf[site]
		i := slices.IndexFunc(all, func(t target) bool { return t.region == r })
		if i < 0 {
			i, all = len(all), append(all, target{region: r, object: object})
		}
		if all[i].at.set = all[i].at.set.Join(found[site]); own != nil {
			owns[r] = owns[r].Join(x.facts.Pointers[p.Object.Index][site])
		}
	}
	counted := 0
	for _, t := range all {
		if !t.isSingle {
			counted++
		}
	}
	isLeft := term.Gt(object, x.lastFixed)
	for i := range all {
		t := &all[i]
		switch {
		case len(all) == 1 && (hasObject || !found[pointsto.Null].Some):
			t.guard = term.True
		case t.isSingle:
			t.guard = term.Eq(object, t.number)
		case counted == 1:
			t.guard = isLeft
		default: // the number does not tell the region
			coin := x.coin()
			t.guard, isLeft, counted = term.And(isLeft, coin), term.And(isLeft, term.Not(coin)), counted-1
		}
		if at := p.Offset; at != nil {
			if set := owns[t.region]; set.IsConst() {
				at = term.Binding{own.Term: term.Num(set.Base)}.Apply(at)
			}
			if t.at = newOffset(nil, t.at.set); t.at.Term == nil {
				t.at.Term = rewrite(at)
			}
		}
	}
	return all
}

// read returns one plane of the cell at a valid pointer.
func (x *flattener) read(targets []target, c cfg.Cell, plane int) (value *term.Term) {
	for _, t := range slices.Backward(targets) {
		if plane == initialisedPlane {
			value = choose(t.guard, x.isSet(t, c), value)
		} else {
			value = choose(t.guard, x.readIn(t, c, plane), value)
		}
	}
	if value == nil {
		return x.chance(planeRange(plane, c))
	}
	return value
}

// choose is Ite where a missing alternative cannot be needed.
func choose(cond, then, otherwise *term.Term) *term.Term {
	if otherwise == nil {
		return then
	}
	return term.Ite(cond, then, otherwise)
}

func (x *flattener) readIn(t target, c cfg.Cell, plane int) (value *term.Term) {
	var hits, values []*term.Term
	covered, isCertain := map[int64]bool{}, false
	for _, f := range t.fields {
		hit, index := f.locate(t.at, c)
		if hit == term.False || isCertain || f.tables[plane] == nil {
			continue
		}
		v := f.tables[plane].read(term.And(t.guard, hit), t.object, index)
		if plane == valuePlane {
			v = convert(v, f.Cell, c)
		}
		if hits, values, isCertain = append(hits, hit), append(values, v), hit == term.True; f.Count == 1 {
			covered[f.At] = true
		}
	}
	if !isCertain && (len(hits) == 0 || !t.isCoveredBy(covered, c)) {
		value = x.chance(planeRange(plane, c))
	}
	for i, hit := range slices.Backward(hits) {
		value = choose(hit, values[i], value)
	}
	return value
}

// isCoveredBy reports whether each valid offset of a cell at t is one of some.
func (t target) isCoveredBy(offsets map[int64]bool, c cfg.Cell) bool {
	if !t.sizes.IsConst() || t.at.set.Step == 0 {
		return false
	}
	for at := t.at.set.Base; at+c.Bytes() <= t.sizes.Base; at += t.at.set.Step {
		if !offsets[at] {
			return false
		}
	}
	return true
}

func (x *flattener) load(e *cfg.Edge, targets []target) {
	c, v, isNul := e.Mem.Cell, x.rename(e.Var), term.False
	value := x.read(targets, c, valuePlane)
	if isByte(c) {
		isNul = x.readsNul(targets, v)
	}
	if c.Kind == cfg.Address {
		object := x.read(targets, c, objectPlane)
		if x.located {
			isNumber := term.And(term.Eq(object, zero), term.Ne(value, zero))
			object, value = term.Ite(isNumber, x.chance(nil), object), term.Ite(isNumber, x.chance(nil), value)
		}
		x.followLinks(targets, c, object)
		value = x.save(value)
		x.assign(x.rename(e.Var.Object), object)
	}
	x.next.edges[x.assign(v, value)] = x.from.edges[e]
	if x.assume(term.Implies(isNul, term.Eq(v.Term, zero))); c.Kind == cfg.Address {
		x.assumeTargets(e.Var)
	}
}

// assumeTargets says of a pointer that was left to chance what the facts know of it.
func (x *flattener) assumeTargets(v *cfg.Var) {
	const most = 8 // of more targets only the range of their numbers is said
	object, sites := x.rename(v.Object).Term, x.facts.Pointers[v.Object.ID].Sites()
	highest, cases := zero, []*term.Term{term.Eq(object, zero)}
	for _, site := range sites {
		r := x.regionOf[site]
		is := term.Eq(object, r.number)
		if !r.isSingle {
			is, highest = term.Gt(object, x.lastFixed), x.counter.Term
		} else if highest.IsConst() && highest.Val.Less(r.number.Val) {
			highest = r.number
		}
		if at := x.facts.Pointers[v.Object.ID][site]; at.IsConst() && x.facts.OffsetOf(v.Object.Term) == v {
			is = term.And(is, term.Eq(x.rename(v).Term, term.Num(at.Base)))
		}
		if !slices.ContainsFunc(cases, func(t *term.Term) bool { return term.Equal(t, is) }) && len(cases) <= most {
			cases = append(cases, is)
		}
	}
	if x.assume(term.And(term.Le(zero, object), term.Le(object, highest))); len(cases) <= most {
		x.assume(term.Or(cases...))
	}
}

func (x *flattener) store(t target, c cfg.Cell, v content) {
	x.storeInBuffers(t, c, v[valuePlane])
	for i := range t.fields {
		f := &t.fields[i]
		hit, index := f.locate(t.at, c)
		if hit != term.False {
			f.each(func(plane int, table table) {
				value := v[plane]
				if plane == valuePlane {
					value = convert(value, c, f.Cell)
				}
				table.write(term.And(t.guard, hit), t.object, index, value)
			})
		}
		if !f.mayTear(t.at.set, c) {
			continue
		}
		f.tear(term.And(t.guard, f.meets(t.at, fixed(c.Bytes())), term.Not(hit)), t.object, one)
	}
}

// tear lets the cells of an object get any value. Each stays as initialised as it was, or becomes as set says.
func (f *field) tear(guard, object, set *term.Term) {
	f.each(func(plane int, t table) {
		value := content{initialisedPlane: set}[plane]
		t.spread(guard, object, value, value)
	})
}
