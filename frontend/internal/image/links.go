package image

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/logic/term"
	"strings"
)

// A list that grows at one end has links that all lead to older objects, or all to newer ones. Then it has no cycle, and the
// number of an object bounds the length of the list behind it. The image for termination keeps that fact of each field of pointers.

// A chain has two flags, which stay 0 as long as no cell of a field may lead to an object that is not older, or not newer, than its own.
// Null counts as both.
type chain struct{ notOlder, notNewer *cfg.Var }

// newChain returns that of a field, or nil if it needs none.
func (x *flattener) newChain(r *region, f Field, name string) *chain {
	if x.to.Property != property.Termination || r.isSingle && r.sites[0].Storage != cfg.Heap || f.Cell.Kind != cfg.Address || x.located {
		return nil
	}
	l := &chain{x.newVar(nil, name+"#not-older", term.Int), x.newVar(nil, name+"#not-newer", term.Int)}
	x.next.chains, x.next.counter = append(x.next.chains, l), x.counter
	return l
}

func order(holder, object *term.Term) (older, newer *term.Term) {
	return term.Lt(object, holder), term.Or(term.Le(object, zero), term.Gt(object, holder))
}

// followLinks says what is known of the object of a pointer that has been read.
func (x *flattener) followLinks(targets []target, c cfg.Cell, object *term.Term) {
	for _, t := range targets {
		for _, f := range t.fields {
			if hit, _ := f.locate(t.at, c); f.chain != nil && hit != term.False {
				older, newer := order(t.object, object)
				x.assume(term.Implies(term.And(t.guard, hit), term.And(term.Or(term.AsBool(f.chain.notOlder.Term), older), term.Or(term.AsBool(f.chain.notNewer.Term), newer))))
			}
		}
	}
}

// noteLinks raises the flags before an operation that may write pointers. Numbers that are written over a pointer lead nowhere new.
func (x *flattener) noteLinks(m *cfg.Mem, targets []target, rewrite func(*term.Term) *term.Term) {
	raise := func(l *chain, guard, older, newer *term.Term) {
		x.update(term.And(guard, term.Not(older)), l.notOlder, one)
		x.update(term.And(guard, term.Not(newer)), l.notNewer, one)
	}
	for i := 0; m.Op == cfg.Scramble && i < len(x.next.chains); i++ {
		raise(x.next.chains[i], term.True, term.False, term.False)
	}
	storesPointer := m.Op == cfg.Store && m.Cell.Kind == cfg.Address
	for _, t := range targets {
		for _, f := range t.fields {
			switch {
			case f.chain == nil:
			case m.Op == cfg.Copy, storesPointer && f.mayTear(t.at.set, m.Cell):
				raise(f.chain, t.guard, term.False, term.False)
			case storesPointer:
				hit, _ := f.locate(t.at, m.Cell)
				older, newer := order(t.object, rewrite(m.Value.Object))
				raise(f.chain, term.And(t.guard, hit), older, newer)
			}
		}
	}
}

// Counter returns the variable for the number of the latest object, if the image keeps the order of some list, and else nil.
func (m *Image) Counter() *cfg.Var { return m.counter }

// Guesses returns candidates for invariants at a cut point that keep lists in order. Nothing says that they hold.
func (m *Image) Guesses(n *cfg.Node) (guesses []*term.Term) {
	if m.chains == nil {
		return nil
	}
	var objects, pointers, counters []*term.Term
	isFlag, lastFixed := map[*cfg.Var]bool{}, term.Const(m.counter.Init)
	for _, l := range m.chains {
		isFlag[l.notOlder], isFlag[l.notNewer] = true, true
	}
	for _, v := range m.Program.Signature(n) {
		current := v
		if v.CopyOf != nil {
			current = v.CopyOf
		}
		switch p := m.parts[current]; {
		case isFlag[current]:
			guesses = append(guesses, term.Eq(v.Term, zero))
		case current == m.counter:
			counters, guesses = append(counters, v.Term), append(guesses, term.Le(lastFixed, v.Term))
		case current.IsObject:
			objects, pointers = append(objects, v.Term), append(pointers, v.Term)
		case p.latest == current || strings.HasSuffix(p.label, ".object"):
			objects = append(objects, v.Term)
		}
	}
	for _, counter := range counters {
		for _, other := range counters {
			guesses = append(guesses, term.Le(other, counter))
		}
		for _, object := range objects {
			guesses = append(guesses, term.Le(zero, object), term.Le(object, counter), term.Or(term.Le(object, zero), term.Gt(object, counter)))
		}
	}
	const fewPointers = 6
	for _, a := range pointers[:min(len(pointers), fewPointers)] {
		for _, b := range pointers[:min(len(pointers), fewPointers)] {
			if older, newer := order(a, b); a != b {
				guesses = append(guesses, older, newer)
			}
		}
	}
	return guesses
}
