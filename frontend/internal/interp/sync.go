package interp

import (
	"cmp"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/memory"
	"bicorn/logic/num"
)

// The ids of threads are distinct and otherwise arbitrary, and no proof may take more for granted. A run gives them as
// the GNU C library does: addresses that fall by whole pages. They are small enough for a pthread_t that is an int.
const (
	idBase   = 0x77d9a740
	idStride = 0x1000
)

func idOf(number int) num.Int { return num.Of(idBase - idStride*int64(number)) }

// numberOf returns that of the thread with an id, or 0.
func (w *World) numberOf(id num.Int) int {
	value, _ := id.Int64()
	if number := (idBase - value) / idStride; number >= 1 && number <= int64(len(w.threads)) && id.Eq(idOf(int(number))) {
		return int(number)
	}
	return 0
}

var intCell = cfg.Cell{Kind: cfg.Signed, Bits: 32}

// sync carries out the action of e and returns its result, unless the thread must wait or the action is undefined.
func (w *World) sync(number int, e *cfg.Edge, operands []num.Int) (result num.Int, ok bool) {
	t := w.threads[number-1]
	switch a := e.Action; a.Op {
	case cfg.Spawn:
		if len(w.threads) >= maxThreads {
			return result, !w.doubts(errThreads)
		}
		child := w.spawn(e.Callee)
		for i, value := range operands {
			child.top().locals[e.Callee.Params[i].Slot] = value
		}
		if next := e.To.Out; len(next) == 1 && storesID(next[0], e.Var) && w.eager == nil {
			child.parent = number
		}
		return idOf(len(w.threads)), true
	case cfg.Join, cfg.Detach:
		return result, w.reclaim(number, w.numberOf(operands[0]), a.Op == cfg.Join)
	case cfg.Collect:
		left := w.threads[w.numberOf(operands[0])-1].result
		*w.cell(t, e.Var.Object) = num.Of(int64(left.Object))
		return left.Offset, true
	case cfg.Quit:
		if w.end(t); len(operands) > 0 {
			t.result = pointer(operands[1], operands[0])
		}
		return result, true
	case cfg.Self:
		return idOf(number), true
	case cfg.Await:
		now, _ := w.Memory().Peek(pointer(operands[1], operands[0]), intCell)
		return result, !now.Offset.Eq(operands[2])
	default:
		code, ok := w.useLock(number, a, operands)
		return num.Of(code), ok
	}
}

// reclaim has one thread join or detach another.
func (w *World) reclaim(number, other int, waits bool) bool {
	if other == 0 || w.threads[other-1].detached || waits && other == number {
		return !w.doubts(errJoin)
	}
	if waits && !w.threads[other-1].ended {
		return false
	}
	w.change(other).detached = true
	return true
}

type lock struct {
	address
	kind          cfg.LockKind
	holder, depth int
	readers       []int // in ascending order; the slice is shared between worlds
	done          bool
}

// An address is that of a lock in memory. Any other has the object 0, and its ID as the offset.
type address struct{ object, offset int }

func addressOf(l *cfg.Lock, operands []num.Int) address {
	if !l.InMemory {
		return address{0, l.ID}
	}
	at := pointer(operands[1], operands[0])
	offset, _ := at.Offset.Int64()
	return address{at.Object, int(offset)}
}

// ordinaryLock returns the lock that a thread is about to use, unless there is none or it stops all other threads.
func (w *World) ordinaryLock(number int) *address {
	a := w.Next(number).Action
	if a == nil || a.Lock == nil || a.Lock.Kind == cfg.Section {
		return nil
	}
	return new(addressOf(a.Lock, w.operands(w.threads[number-1])))
}

// useLock keeps a lock in memory in the list only as long as it is in use, so that equal states look alike.
func (w *World) useLock(number int, a *cfg.Action, operands []num.Int) (result int64, ok bool) {
	at, named := addressOf(a.Lock, operands), len(w.machine.program.Locks)
	if !a.Lock.InMemory {
		l := &w.locks[a.Lock.ID]
		if result, ok = w.apply(l, number, a, operands); ok && l.kind == cfg.Section {
			w.section = l.holder
		}
		return result, ok
	}
	i, found := slices.BinarySearchFunc(w.locks[named:], at, func(l lock, at address) int {
		return cmp.Or(l.object-at.object, l.offset-at.offset)
	})
	if i += named; !found {
		w.locks = slices.Insert(w.locks, i, lock{address: at, kind: w.kindAt(a.Lock, at)})
	}
	l := &w.locks[i]
	if result, ok = w.apply(l, number, a, operands); l.holder == 0 && len(l.readers) == 0 && !l.done {
		w.locks = slices.Delete(w.locks, i, i+1)
	}
	return result, ok
}

func (w *World) kindAt(l *cfg.Lock, at address) cfg.LockKind {
	stored, _ := w.Memory().Peek(memory.Pointer{Object: at.object, Offset: num.Of(int64(at.offset) + l.KindAt)}, intCell)
	for _, kind := range []cfg.LockKind{cfg.Recursive, cfg.Checked} {
		if l.KindAt != 0 && stored.Offset.Is(int64(kind)) {
			return kind
		}
	}
	return l.Kind
}

func (w *World) apply(l *lock, number int, a *cfg.Action, operands []num.Int) (result int64, ok bool) {
	switch a.Op {
	case cfg.Acquire:
		return w.acquire(l, number, a)
	case cfg.Release:
		return w.giveUp(l, number)
	case cfg.Reset:
		if l.holder != 0 {
			return 0, !w.doubts(errLock)
		}
		kind, _ := operands[0].Int64()
		l.kind = cfg.LockKind(kind)
		return 0, true
	case cfg.LeaveOnce:
		l.holder, l.done = 0, true
		return 0, true
	}
	if l.holder != 0 || l.done {
		return 0, l.done
	}
	l.holder = number
	return 1, true
}

func (w *World) acquire(l *lock, number int, a *cfg.Action) (result int64, ok bool) {
	switch at, reads := slices.BinarySearch(l.readers, number); {
	case l.holder == 0 && a.Reader:
		l.readers = slices.Insert(slices.Clone(l.readers), at, number)
	case l.holder == 0 && len(l.readers) == 0, l.holder == number && (l.kind == cfg.Recursive || l.kind == cfg.Section):
		l.holder = number
		l.depth++
	case l.holder == number && l.kind == cfg.Checked && (a.Timed || !a.Try):
		return cfg.Deadlock, true
	case a.Try:
		return cfg.Busy, true
	case l.holder == number || reads:
		return 0, !w.doubts(errLock)
	default:
		return 0, false
	}
	return 0, true
}

func (w *World) giveUp(l *lock, number int) (result int64, ok bool) {
	switch at, reads := slices.BinarySearch(l.readers, number); {
	case reads:
		l.readers = slices.Delete(slices.Clone(l.readers), at, at+1)
	case l.holder != number:
		return cfg.NotOwner, l.kind == cfg.Recursive || l.kind == cfg.Checked || !w.doubts(errLock)
	default:
		if l.depth--; l.depth == 0 {
			l.holder = 0
		}
	}
	return 0, true
}
