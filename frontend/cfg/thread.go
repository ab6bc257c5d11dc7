package cfg

import (
	"errors"
	"fmt"

	"bicorn/internal/source"
	"bicorn/logic/term"
)

// In a program with Threads, a run interleaves the edges of its threads. A shared variable
// occurs only in a load, local := shared, and in a store, shared := a term over others.
// So an edge makes at most one shared access. A data race is a state in which two threads
// are about to access one variable that is not atomic, and at least one of them to store it.
//
// Threads are numbered from 1, which is Main, in the order of their creation. Their ids are distinct, and mean nothing else.
// Liveness and signatures know nothing of threads, and hold for locals only.

// ErrThreads is the answer of an engine for sequential programs to one with Threads.
var ErrThreads = errors.New("threads are not supported here")

// An Op is what a Sync edge does. The Var of the edge is local, and nil if the result is not used.
type Op uint8

// The operations.
const (
	Spawn     Op = iota // starts Callee, which has no parameters; Var := the id of the new thread
	Join                // waits for the end of the thread Expr; Var := 0
	Detach              // forbids joining the thread Expr
	Quit                // ends the thread, and not the run even if it is the first
	Self                // Var := the id of the thread
	Acquire             // takes Lock; Var := 0 or an error
	Release             // gives Lock up; Var := 0 or an error
	Reset               // gives the mutex Lock the kind Expr
	EnterOnce           // waits while another thread is within Lock; Var := 1 if this one is the first, else 0
	LeaveOnce           // completes Lock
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
	case e.Kind != Assign:
	case e.Var.IsShared():
		return e.Var, true
	case e.Expr.Op == term.OpVar && p.VarOf(e.Expr).IsShared():
		return p.VarOf(e.Expr), false
	}
	return nil, false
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
			if v, stores := p.Access(e); v == nil || stores {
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
