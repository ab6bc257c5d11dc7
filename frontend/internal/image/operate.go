package image

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// operate appends the edges that stand for a Memory edge.
func (x *flattener) operate(e *cfg.Edge, rewrite func(*term.Term) *term.Term) {
	m := e.Mem
	var targets []target
	if m.At.Object != nil && m.Op != cfg.AddressOf {
		targets = x.targets(m.At, m.Op <= cfg.Forget, rewrite)
	}
	var length offset
	if m.Length != nil {
		length = newOffset(rewrite(m.Length), x.facts.Value(m.Length))
	}
	x.noteLinks(m, targets, rewrite)
	switch m.Op {
	case cfg.Load:
		x.load(e, targets)
	case cfg.Store:
		v := content{valuePlane: rewrite(m.Value.Offset), initialisedPlane: one}
		if m.Cell.Kind == cfg.Address {
			v[objectPlane] = rewrite(m.Value.Object)
		}
		for _, t := range targets {
			x.store(t, m.Cell, v)
		}
	case cfg.Copy:
		x.overwrite(targets, length, x.copied(x.targets(m.Value, true, rewrite)))
	case cfg.Fill:
		x.overwrite(targets, length, repeated(rewrite(m.Value.Offset)))
	case cfg.Forget:
		x.overwrite(targets, length, uniform(blank(m.Contents)))
	case cfg.Allocate:
		x.allocate(e.Var, m.Site, length.Term)
	case cfg.Free:
		x.free(targets)
	case cfg.Unwind:
		x.unwind(x.regionOf[m.Site.ID])
	case cfg.Scramble:
		x.scramble(m, targets)
	case cfg.Format:
		text := x.chance(&cfg.Range{Hi: far})
		for _, t := range targets {
			for i := range t.fields {
				t.fields[i].tear(term.And(t.guard, t.fields[i].meets(t.at, length)), t.object, one)
			}
			x.format(t, length.Term, text)
		}
		if e.Var != nil {
			x.assign(x.rename(e.Var), text)
		}
	case cfg.Locate:
		object, at := zero, rewrite(m.Value.Offset)
		if x.located {
			object = x.chance(nil)
			at = term.Ite(term.Eq(object, zero), at, x.chance(nil))
		}
		x.assign(x.rename(e.Var), at)
		x.assign(x.rename(e.Var.Object), object)
		x.assumeTargets(e.Var)
	default:
		x.assign(x.rename(e.Var), x.query(e, targets, rewrite))
	}
}

func (x *flattener) allocate(v *cfg.Var, site *cfg.Site, size *term.Term) {
	r := x.regionOf[site.ID]
	if !r.isSingle {
		x.retire(r)
		x.assign(x.counter, term.Add(x.counter.Term, one))
		x.assign(r.latest, x.counter.Term)
	}
	object := r.number
	if x.arrays && !r.isSingle {
		object = x.counter.Term // so that latest is dead
	}
	r.size.reset(term.True, object, size)
	r.isBlock.reset(term.True, object, isBlock(site))
	x.renewBuffers(r, site, size)
	for i := range r.fields {
		r.fields[i].each(func(plane int, t table) { t.reset(term.True, object, blank(site.Contents)[plane]) })
	}
	if site.Storage == cfg.Heap && x.counts() {
		x.assign(x.blocks, term.Add(x.blocks.Term, one))
	}
	x.assign(x.rename(v), zero)
	x.assign(x.rename(v.Object), object)
}

// counts reports whether some query needs the number of live blocks.
func (x *flattener) counts() bool {
	return x.asks[cfg.Blocks] || x.asks[cfg.Lost] || x.asks[cfg.LostAtEnd]
}

// retire makes room for a new object of r. The contents of one that is dead are dropped, since nothing reads them.
func (x *flattener) retire(r *region) {
	size, isRecent := r.size.(recent)
	if !isRecent {
		return
	}
	for i := range r.fields {
		r.fields[i].each(func(_ int, t table) { t.(recent).retire(term.Gt(size.latest.read(term.True, nil, nil), zero)) })
	}
	size.retire(term.Gt(r.number, zero))
	r.isBlock.(recent).retire(term.Gt(r.number, zero))
}

func (x *flattener) free(targets []target) {
	for _, t := range targets {
		t.size.reset(t.guard, t.object, zero)
		t.isBlock.reset(t.guard, t.object, zero)
		switch isHeap := func(s *cfg.Site) bool { return s.Storage == cfg.Heap }; {
		case !x.counts():
		case t.all(isHeap):
			x.update(t.guard, x.blocks, term.Sub(x.blocks.Term, one))
		case slices.ContainsFunc(t.sites, isHeap):
			x.update(term.And(t.guard, x.coin()), x.blocks, term.Sub(x.blocks.Term, one))
		}
	}
}

func (x *flattener) unwind(r *region) {
	if r.isSingle {
		r.size.reset(term.True, r.number, zero)
	} else {
		r.size.spread(term.True, nil, zero, zero)
	}
}

// scramble lets all that a pointer leads to hold anything. The object that it points into is initialised afterwards.
func (x *flattener) scramble(m *cfg.Mem, targets []target) {
	seen := map[*region]bool{}
	for _, site := range x.facts.Touched(m).Sites() {
		if r := x.regionOf[site]; !seen[r] && x.facts.Sites[site].Changes {
			seen[r] = true
			for i := range r.fields {
				r.fields[i].tear(term.True, nil, one)
			}
			for _, b := range r.buffers {
				x.setIfAny(term.True, b.nul, nowhere)
			}
		}
	}
	for _, t := range targets {
		if !t.all(func(s *cfg.Site) bool { return !s.ReadOnly }) {
			continue
		}
		for _, f := range t.fields {
			if set := f.tables[initialisedPlane]; set != nil {
				set.reset(t.guard, t.object, one)
			}
		}
		for _, b := range t.buffers {
			x.setIfAny(t.guard, b.filled, term.Const(far))
		}
	}
}

func (x *flattener) query(e *cfg.Edge, targets []target, rewrite func(*term.Term) *term.Term) *term.Term {
	m := e.Mem
	switch {
	case m.Op == cfg.Blocks:
		return x.blocks.Term
	case pointsto.AsksLost(m.Op):
		return term.Ite(x.allHeld(e.From), zero, x.chance(bit))
	case m.Op == cfg.AddressOf:
		modulus := num.Pow2(uint(x.to.PointerBits))
		return term.Ite(term.Eq(rewrite(m.At.Object), zero), term.Mod(rewrite(m.At.Offset), term.Const(modulus)), x.chance(&cfg.Range{Hi: modulus.Sub(num.Of(1))}))
	}
	answer := zero
	for _, t := range slices.Backward(targets) {
		answer = term.Ite(t.guard, x.ask(t, m), answer)
	}
	return answer
}

// ask answers a query about the object of a target.
func (x *flattener) ask(t target, m *cfg.Mem) *term.Term {
	if m.Op == cfg.IsBlock {
		return t.isBlock.read(t.guard, t.object, nil)
	}
	size := t.size.read(t.guard, t.object, nil)
	if t.sizes.IsConst() && !t.isSingle { // an object is whole or dead
		size = term.Ite(term.Gt(size, zero), term.Num(t.sizes.Base), zero)
	}
	switch m.Op {
	case cfg.Readable:
		return size
	case cfg.Writable:
		if t.all(func(s *cfg.Site) bool { return !s.ReadOnly }) {
			return size
		}
		if len(t.sites) == 1 {
			return zero
		}
		return term.Ite(x.coin(), size, zero)
	case cfg.IsInitialised:
		isValid := term.And(term.Le(zero, t.at.Term), term.Le(term.Add(t.at.Term, term.Num(m.Cell.Bytes())), size))
		t.guard = term.And(t.guard, isValid)
		return term.Ite(isValid, x.isSet(t, m.Cell), zero)
	}
	panic("no image of " + m.Op.String())
}

func (x *flattener) mayBeUninitialised(r *region) bool {
	return !r.all(func(s *cfg.Site) bool { return s.Contents != cfg.Uninitialised && !x.facts.Sites[s.ID].Unsets })
}
