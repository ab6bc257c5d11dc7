package rely

import (
	"iter"
	"reflect"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/modular"
	"bicorn/logic/term"
)

// maxElements is the length up to which all of an array is tracked, if a load may be from any element.
const maxElements = 4

// maxNotes bounds the stores that threads remember. Each adds three or four variables to each thread.
const maxNotes = 3

// A ladder yields abstractions that track more and more:
//
//  1. no shared state, which leaves locksets and the order of creations and joins;
//  2. what addresses and ids are computed from, and the once controls;
//  3. the same, and what a creator has stored for its threads;
//  4. in place of that, the locks and the threads that have ended;
//  5. all this, and what branches and checks depend on.
type ladder struct {
	program  *cfg.Program
	rung     int
	tried    []modular.Abstraction
	accesses []modular.Access // under the last abstraction, which tell the addresses that are constant
}

func newLadder(p *cfg.Program) *ladder { return &ladder{program: p} }

// next returns the next abstraction that differs from those before.
func (l *ladder) next() (_ modular.Abstraction, ok bool) {
	rungs := []func() modular.Abstraction{l.coarsest, l.addresses, l.arguments, l.synchronisation, l.finest}
	for l.rung < len(rungs) {
		a := rungs[l.rung]()
		if l.rung++; !slices.ContainsFunc(l.tried, func(b modular.Abstraction) bool { return reflect.DeepEqual(a, b) }) {
			l.tried = append(l.tried, a)
			return a, true
		}
	}
	return modular.Abstraction{}, false
}

func edges(p *cfg.Program) iter.Seq[*cfg.Edge] {
	return func(yield func(*cfg.Edge) bool) {
		for _, f := range p.Procs {
			for _, n := range f.Order {
				if slices.ContainsFunc(n.Out, func(e *cfg.Edge) bool { return !yield(e) }) {
					return
				}
			}
		}
	}
}

// coarsest pins the locals that are set in one place, so that a lock, a cell or an index stays known when it is passed on.
func (l *ladder) coarsest() modular.Abstraction {
	writes, pinned := map[*cfg.Var]int{}, map[*cfg.Var]bool{}
	for e := range edges(l.program) {
		writes[e.Var]++
	}
	for _, v := range l.program.Vars {
		pinned[v] = v.Proc != nil && (v.IsObject || writes[v] <= 1)
	}
	return modular.Abstraction{Pinned: pinned}
}

func (l *ladder) addresses() modular.Abstraction {
	return withoutNotes(l.arguments())
}

func (l *ladder) arguments() modular.Abstraction {
	return l.tracking(nil, func(lock *cfg.Lock) bool { return lock.Kind == cfg.Once })
}

func (l *ladder) synchronisation() modular.Abstraction { return withoutNotes(l.beyond(nil)) }

func withoutNotes(a modular.Abstraction) modular.Abstraction {
	a.Notes = nil
	return a
}

func (l *ladder) finest() modular.Abstraction { return l.beyond(l.program.Conditions()) }

func (l *ladder) beyond(conditions []*term.Term) modular.Abstraction {
	a := l.tracking(conditions, func(*cfg.Lock) bool { return true })
	for e := range edges(l.program) {
		a.Children = a.Children || isSync(e, cfg.Join) && len(a.Handles) == 0
	}
	return a
}

func isSync(e *cfg.Edge, op cfg.Op) bool { return e.Kind == cfg.Sync && e.Action.Op == op }

// tracking returns the abstraction with some locks, and with all that addresses, ids and further terms depend on.
func (l *ladder) tracking(terms []*term.Term, tracks func(*cfg.Lock) bool) modular.Abstraction {
	p, a := l.program, l.coarsest()
	for e := range edges(p) {
		if e.Kind == cfg.Sync && e.Action.Op != cfg.Reset {
			terms = append(terms, e.Reads()...)
		} else if e.Kind == cfg.Memory && e.Mem.IsAccess() {
			terms = append(terms, e.Mem.At.Object, e.Mem.At.Offset)
		}
	}
	needed := dependencies(p, slices.DeleteFunc(terms, func(t *term.Term) bool { return t == nil }), l.accesses)
	for _, v := range p.Globals {
		if needed[v] && v.IsShared() {
			a.Variables = append(a.Variables, v)
		}
	}
	for _, lock := range p.Locks {
		if tracks(lock) && !lock.InMemory && lock.Kind != cfg.Section {
			a.Locks = append(a.Locks, lock)
		}
	}
	ids, handles, joiners := holdersOfIDs(p), map[*cfg.Edge]bool{}, map[*cfg.Edge]bool{}
	for _, access := range l.accesses {
		e := access.Edge
		switch isFixed := access.At.Object != nil && access.At.Object.IsConst() && access.At.Offset != nil && access.At.Offset.IsConst(); {
		case e.Kind != cfg.Memory:
		case e.Mem.Op == cfg.Store && e.Mem.Cell == idCell(p) && e.Mem.Value.Offset.Op == term.OpVar && ids[p.VarOf(e.Mem.Value.Offset)]:
			handles[e] = true
		case e.Mem.Op != cfg.Load || !needed[e.Var] && !needed[e.Var.Object]:
		case e.Mem.Cell == idCell(p) && ids[e.Var] && !isFixed:
			handles[e], joiners[access.From.Site] = true, true
		case cellsOf(p, access) == nil:
			a.Notes = l.notesFor(access, a.Notes, ids)
		default:
			a.Cells = append(a.Cells, slices.DeleteFunc(cellsOf(p, access), func(c modular.Cell) bool { return slices.Contains(a.Cells, c) })...)
		}
	}
	if len(joiners) > 0 {
		a.Handles, a.HandleCell, a.Joiners = handles, idCell(p), joiners
	}
	return a
}

// notesFor adds the stores by which a creator may have left what a load finds.
func (l *ladder) notesFor(load modular.Access, notes []*cfg.Edge, ids map[any]bool) []*cfg.Edge {
	creators := map[*cfg.Edge]bool{}
	for _, a := range l.accesses {
		creators[a.From.Site] = creators[a.From.Site] || slices.ContainsFunc(a.Edge.From.Proc.Nodes, func(n *cfg.Node) bool {
			return len(n.Out) == 1 && isSync(n.Out[0], cfg.Spawn)
		})
	}
	for _, a := range l.accesses {
		e := a.Edge
		if e.Kind != cfg.Memory || e.Mem.Op != cfg.Store || e.Mem.Cell != load.Edge.Mem.Cell || !creators[a.From.Site] || load.From.Site == nil {
			continue
		}
		isID := e.Mem.Value.Offset.Op == term.OpVar && ids[l.program.VarOf(e.Mem.Value.Offset)]
		isElsewhere := a.At.Object.IsConst() && load.At.Object.IsConst() && !a.At.Object.Val.Eq(load.At.Object.Val)
		if !isID && !isElsewhere && !e.From.Proc.Model && len(notes) < maxNotes && !slices.Contains(notes, e) {
			notes = append(notes, e)
		}
	}
	return notes
}

// idCell is the shape of a pthread_t.
func idCell(p *cfg.Program) cfg.Cell { return cfg.Cell{Kind: cfg.Unsigned, Bits: p.PointerBits} }

// cellsOf returns the cells that a load may be from, if they are few.
func cellsOf(p *cfg.Program, load modular.Access) (cells []modular.Cell) {
	object, _ := load.At.Object.Val.Int64()
	if !load.At.Object.IsConst() || object == 0 {
		return nil
	}
	sum, size := term.Linearize(load.At.Offset), p.Objects[object-1].Size
	first, _ := sum.Const.Int64()
	stride := size
	if len(sum.Summands) > 0 {
		if stride, _ = sum.Summands[0].Coeff.Abs().Int64(); stride == 1 {
			stride = load.Edge.Mem.Cell.Bytes()
		}
		first = (first%stride + stride) % stride
	}
	for at := first; at >= 0 && at < size && size <= maxElements*stride; at += stride {
		cells = append(cells, modular.Cell{Object: object, Offset: at, Cell: load.Edge.Mem.Cell})
	}
	return cells
}
