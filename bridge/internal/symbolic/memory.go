package symbolic

import (
	"cmp"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// What is read from memory is a symbol that is named as the source reads it, such as r->count@12:7.
// A path remembers such answers until something may change them.

// An answer is what a Load or a query gives at a place.
type answer struct {
	op    cfg.MemOp
	cell  cfg.Cell
	at    cfg.Pointer
	value cfg.Pointer // a number has only the Offset
}

func same(a, b *term.Term) bool { return a == b || a != nil && b != nil && term.Equal(a, b) }

func (a *answer) asks(b *answer) bool {
	return a.op == b.op && a.cell == b.cell && same(a.at.Object, b.at.Object) && same(a.at.Offset, b.at.Offset)
}

// apart reports whether two cells certainly share no byte.
func (a *answer) apart(b *answer) bool {
	if !same(a.at.Object, b.at.Object) {
		return term.Eq(a.at.Object, b.at.Object) == term.False
	}
	distance := term.Linearize(term.Sub(a.at.Offset, b.at.Offset)).Term()
	return term.Or(term.Le(term.Num(b.cell.Bytes()), distance), term.Le(distance, term.Num(-a.cell.Bytes()))) == term.True
}

func (p *Path) pointer(at cfg.Pointer) cfg.Pointer {
	for _, t := range []**term.Term{&at.Object, &at.Offset} {
		if *t != nil {
			*t = p.Now(*t)
		}
	}
	return at
}

func (p *Path) remember(a *answer) { p.answers = append(slices.Clip(p.answers), a) }

// forget drops the answers that e may change. Stored is the cell that it writes, if that is known.
func (p *Path) forget(e *cfg.Edge, stored *answer) {
	if e.Kind != cfg.Call && (e.Kind != cfg.Memory || e.Mem.Op == cfg.Load || e.Mem.Op == cfg.Allocate || e.Mem.Op.IsQuery()) {
		return
	}
	ends := e.Kind == cfg.Call || e.Mem.Op == cfg.Free || e.Mem.Op == cfg.Unwind
	p.answers = slices.DeleteFunc(slices.Clone(p.answers), func(a *answer) bool {
		return ends || a.op == cfg.Load && (stored == nil || !a.apart(stored))
	})
}

// operate takes a Memory edge, whose text is that of an assignment if it has a result or is a Store.
func (p *Path) operate(e *cfg.Edge) {
	m := e.Mem
	left, right, _ := strings.Cut(e.Text, " := ")
	a := &answer{op: m.Op, cell: m.Cell, at: p.pointer(m.At)}
	switch m.Op {
	case cfg.Store:
		if a.op, a.value = cfg.Load, p.pointer(m.Value); a.value.Object == nil {
			value := a.value.Offset
			a.value.Offset = symbol(left, e.Pos)
			p.know(term.Eq(a.value.Offset, value), Assignment, e.Pos)
		}
		p.forget(e, a)
		p.remember(a)
		return
	case cfg.Allocate:
		a.value = cfg.Pointer{Object: symbol(m.Site.Name, e.Pos), Offset: term.Num(0)}
		p.know(term.Lt(term.Num(0), a.value.Object), Implicit, e.Pos)
		isBlock := term.Num(0)
		if m.Site.Storage == cfg.Heap || m.Site.Storage == cfg.Foreign {
			isBlock = term.Num(1)
		}
		for op, value := range map[cfg.MemOp]*term.Term{cfg.Readable: p.Now(m.Length), cfg.Writable: p.Now(m.Length), cfg.IsBlock: isBlock} {
			if op != cfg.Writable || !m.Site.ReadOnly {
				p.remember(&answer{op: op, at: cfg.Pointer{Object: a.value.Object}, value: cfg.Pointer{Offset: value}})
			}
		}
	default:
		p.forget(e, nil)
		p.ask(e, a, cmp.Or(right, left))
	}
	for i, v := range e.Writes() {
		p.assign(v, []*term.Term{a.value.Offset, a.value.Object}[i], Assignment, e.Pos)
	}
}

// ask gives a its value: one that is known, or else a symbol with a name.
func (p *Path) ask(e *cfg.Edge, a *answer, name string) {
	if i := slices.IndexFunc(p.answers, a.asks); i >= 0 {
		a.value = p.answers[i].value
		return
	}
	if s := p.fixedObject(a.at.Object); s != nil && (a.op == cfg.Readable || a.op == cfg.Writable && !s.ReadOnly) {
		a.value.Offset = term.Num(s.Size)
		return
	}
	a.value = cfg.Pointer{Object: symbol(name+".object", e.Pos), Offset: symbol(name, e.Pos)}
	if a.cell.Kind == cfg.Address && a.op == cfg.Load {
		a.value.Offset = symbol(name+".offset", e.Pos)
	} else if a.op == cfg.Load {
		p.know(a.cell.Range().Contains(a.value.Offset), Implicit, e.Pos)
	}
	if slices.Contains([]cfg.MemOp{cfg.Load, cfg.Readable, cfg.Writable, cfg.IsBlock}, a.op) {
		p.remember(a)
	}
}

// fixedObject returns the site of an object that lives as long as anything can use it, or nil.
func (p *Path) fixedObject(object *term.Term) *cfg.Site {
	if object == nil || !object.IsConst() {
		return nil
	}
	objects := p.frame.program.Objects
	if n, _ := object.Val.Int64(); n > 0 && n <= int64(len(objects)) && objects[n-1].Storage != cfg.Foreign {
		return objects[n-1]
	}
	return nil
}
