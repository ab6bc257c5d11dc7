package cfg

import (
	"errors"
	"fmt"
	"slices"

	"bicorn/internal/source"
	"bicorn/logic/term"
)

// In a program with Threads, a run interleaves the edges of its threads. A shared variable
// occurs only in a load, local := shared, and in a store, shared := a term over others.
// So an edge makes at most one shared access. A data race is a state in which two threads
// are about to access one variable that is not atomic, and at least one of them to store it.
//
// All of memory is shared. To Access and Conflict it is the one variable Program.AllMemory; a race also needs
// two [Span]s that clash and have a byte in common.
//
// Threads are numbered from 1, which is Main, in the order of their creation. Their ids are distinct, and mean nothing else.
// Liveness and signatures know nothing of threads, and hold for locals only.

// ErrThreads is the answer of an engine for sequential programs to one with Threads.
var ErrThreads = errors.New("threads are not supported here")

// An Op is what a Sync edge does. The Var of the edge is local, and nil if the result is not used.
type Op uint8

// The operations.
const (
	Spawn     Op = iota // starts Callee, on Args, or on zeros if there are none; Var := the id of the new thread
	Join                // waits for the end of the thread Expr; Var := 0
	Detach              // forbids joining the thread Expr
	Quit                // ends the thread, and not the run even if it is the first; Args, if any, are the pointer that is its result
	Self                // Var := the id of the thread
	Acquire             // takes Lock; Var := 0 or an error
	Release             // gives Lock up; Var := 0 or an error
	Reset               // gives the mutex Lock, which is not InMemory, the kind Expr
	EnterOnce           // waits while another thread is within Lock; Var := 1 if this one is the first, else 0
	LeaveOnce           // completes Lock
	Collect             // Var := the pointer that is the result of the thread Expr, which has been joined
	Await               // waits while the int at the pointer in Args equals the third of them. What follows must not rely on that
)

// The errors of Acquire and Release, numbered as on Linux.
const (
	NotOwner = 1
	Busy     = 16
	Deadlock = 35
)

// An Action says what a Sync edge does.
type Action struct {
	Op   Op
	Lock *Lock
	// Reader acquires a lock together with other readers. Try fails with Busy where it would wait.
	Reader, Try bool
	// Timed marks a Try that stands for a wait. A Checked mutex refuses that with Deadlock, as it does any wait.
	Timed bool
}

// A LockKind says how a lock treats a thread that takes it twice, or gives it up without holding it.
type LockKind uint8

// The kinds of lock. The first three are those of mutexes, numbered as on Linux.
const (
	Plain     LockKind = iota // both are undefined; also a spin lock
	Recursive                 // it counts, and refuses with NotOwner
	Checked                   // it refuses with Deadlock, and with NotOwner
	ReadWrite                 // it counts readers, and all else is undefined
	Section                   // it counts, and while a thread holds it no other makes a step
	Once                      // for EnterOnce and LeaveOnce
)

// A Lock is an object by which threads synchronise.
type Lock struct {
	ID   int
	Name string
	Pos  source.Pos
	Kind LockKind // at the start
	// InMemory says that it stands for the lock to which the Args of an edge point: an offset and an object.
	// The kind of a mutex is then the int that lies KindAt bytes further, unless that is 0.
	InMemory bool
	KindAt   int64
}

// NewLock adds a lock.
func (p *Program) NewLock(name string, pos source.Pos, kind LockKind) *Lock {
	l := &Lock{ID: len(p.Locks), Name: name, Pos: pos, Kind: kind}
	p.Locks = append(p.Locks, l)
	return l
}

// IsShared reports whether v is one variable for all threads.
func (v *Var) IsShared() bool { return v.Proc == nil && !v.PerThread }

// Access returns the shared variable that e, an edge of a program with Threads, loads or stores, or nil.
func (p *Program) Access(e *Edge) (v *Var, stores bool) {
	switch {
	case e.Kind == Memory && e.Mem.IsAccess():
		return p.AllMemory, e.Mem.Op != Load
	case e.Kind != Assign:
	case e.Var.IsShared():
		return e.Var, true
	case e.Expr.Op == term.OpVar && p.VarOf(e.Expr).IsShared():
		return p.VarOf(e.Expr), false
	}
	return nil, false
}

// IsAccess reports whether m has Spans. To free a block is to write all of it, but the end of a variable is no access.
func (m *Mem) IsAccess() bool {
	return slices.Contains([]MemOp{Load, Store, Copy, Fill, Forget, Format}, m.Op) || m.Op == Free && m.Site == nil
}

// A Span is bytes that an edge reads or writes.
type Span struct {
	At             Pointer
	Length         *term.Term // nil for all of the object
	Writes, Atomic bool
}

// Spans returns those of m.
func (m *Mem) Spans() []Span {
	own := Span{m.At, m.Length, m.Op != Load, m.Atomic}
	switch {
	case !m.IsAccess():
		return nil
	case m.Op == Copy:
		return []Span{own, {At: m.Value, Length: m.Length}}
	case m.Op == Load || m.Op == Store:
		own.Length = term.Num(m.Cell.Bytes())
	}
	return []Span{own}
}

// Clashes reports whether it is a data race for two threads to be about to access one byte by s and t.
func (s Span) Clashes(t Span) bool { return (s.Writes || t.Writes) && (!s.Atomic || !t.Atomic) }

// Overlaps returns the condition that s and t have a byte in common.
func (s Span) Overlaps(t Span) *term.Term {
	cond := term.And(term.Eq(s.At.Object, t.At.Object), term.Ne(s.At.Object, term.Num(0)))
	for _, pair := range [][2]Span{{s, t}, {t, s}} {
		if a, b := pair[0], pair[1]; a.Length != nil {
			cond = term.And(cond, term.Lt(term.Num(0), a.Length))
			if b.Length != nil {
				cond = term.And(cond, term.Lt(b.At.Offset, term.Add(a.At.Offset, a.Length)))
			}
		}
	}
	return cond
}

// Conflict reports whether it is a data race for two threads to be about to take a and b.
func (p *Program) Conflict(a, b *Edge) bool {
	v, first := p.Access(a)
	w, second := p.Access(b)
	return v != nil && v == w && !v.Atomic && (first || second)
}

// A Turn is a number of steps that one thread makes in a row.
type Turn struct {
	Thread int   `json:"thread"`
	Steps  int64 `json:"steps"`
}

// Extend returns the schedule with further steps of a thread. It may change the last turn in place.
func Extend(schedule []Turn, thread int, steps int64) []Turn {
	if last := len(schedule) - 1; last >= 0 && schedule[last].Thread == thread {
		schedule[last].Steps += steps
		return schedule
	}
	return append(schedule, Turn{thread, steps})
}

// Conditions returns those of the checks and of the Assume edges that the source spells out.
func (p *Program) Conditions() (conditions []*term.Term) {
	for _, c := range p.Checks {
		conditions = append(conditions, c.Cond)
	}
	for _, n := range p.Nodes {
		for _, e := range n.Out {
			if e.Kind == Assume && !e.Implicit {
				conditions = append(conditions, e.Expr)
			}
		}
	}
	return conditions
}

// CheckAccesses returns an error unless shared variables occur only in loads and stores.
func (p *Program) CheckAccesses() error {
	for _, n := range p.Nodes {
		var terms []*term.Term
		for _, c := range n.Checks {
			terms = append(terms, c.Cond)
		}
		for _, e := range n.Out {
			if v, stores := p.Access(e); v == nil || stores || e.Kind == Memory {
				terms = append(terms, e.Reads()...)
			}
			if e.Var != nil && e.Kind != Assign {
				terms = append(terms, e.Var.Term)
			}
		}
		for _, t := range term.Vars(terms...) {
			if p.VarOf(t).IsShared() && n.Is(Reachable) {
				return fmt.Errorf("%s: %s is used outside a load or a store", n.Pos, t.Name)
			}
		}
	}
	return nil
}
