package interp

import (
	"encoding/binary"
	"hash/maphash"
	"iter"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/memory"
	"bicorn/logic/num"
)

// A World is a state of a program with threads, in which any thread can make the next step.
// Worlds that stem from one share its machine, and so one goroutine.
//
// A thread that aborts, meets a false assumption or undefined behaviour, or returns from main
// makes no further step. The others still may: that is a run in which it has yet to get there.
type World struct {
	machine *Machine
	globals []num.Int // by Var.Slot; of those that are per thread, the value with which each thread starts
	threads []*thread // by their number, less one
	locks   []lock    // by Lock.ID, and then those in memory that are in use
	section int       // the thread that is in an atomic section, or 0
	owner   *byte     // marks the threads that no other world has

	memory     *memory.Memory
	ownsMemory bool
	eager      *eager // see Eager
}

type thread struct {
	owner  *byte
	node   *cfg.Node
	frames []frame
	own    []num.Int // the globals that are per thread, by Var.Slot
	result memory.Pointer
	// parent, unless 0, has yet to store the id of this thread. Like the GNU C library, we start the thread after that.
	parent          int
	ended, detached bool // a thread that was joined counts as detached
}

// A frame is an activation. Only the locals of the topmost one are not shared between worlds.
type frame struct {
	call   *cfg.Edge
	locals []num.Int // by Var.Slot
}

// NewWorld returns the state in which p starts. Its Arbitrary variables are yet to be set.
func NewWorld(p *cfg.Program) *World {
	w := &World{machine: New(p), globals: initialValues(p.Globals), owner: new(byte)}
	for _, l := range p.Locks {
		w.locks = append(w.locks, lock{kind: l.Kind})
	}
	w.spawn(p.Main)
	return w
}

func initialValues(vars []*cfg.Var) []num.Int {
	values := make([]num.Int, len(vars))
	for i, v := range vars {
		values[i] = v.Init
	}
	return values
}

func (w *World) spawn(f *cfg.Proc) *thread {
	t := &thread{owner: w.owner, node: f.Entry, frames: []frame{{locals: initialValues(f.Locals)}}}
	if globals := w.machine.program.Globals; slices.ContainsFunc(globals, func(v *cfg.Var) bool { return v.PerThread }) {
		t.own = make([]num.Int, len(globals))
		for i, v := range globals {
			if v.PerThread {
				t.own[i] = w.globals[i]
			}
		}
	}
	w.threads = append(w.threads, t)
	return t
}

// Arbitrary returns the variables whose initial value a run chooses, and may read.
func (w *World) Arbitrary() []*cfg.Var {
	p := w.machine.program
	return slices.DeleteFunc(slices.Concat(p.Globals, p.Main.Locals), func(v *cfg.Var) bool {
		return !v.Arbitrary || v.Proc != nil && !p.IsLive(p.Main.Entry, v)
	})
}

// Set gives one of the Arbitrary variables its value, before the first step.
func (w *World) Set(v *cfg.Var, value num.Int) {
	if *w.cell(w.change(1), v) = value; v.PerThread {
		w.globals[v.Slot] = value
	}
}

// Clone returns a copy of w. It costs little for each thread that makes no further step.
func (w *World) Clone() *World {
	w.owner, w.ownsMemory = new(byte), false
	return &World{w.machine, slices.Clone(w.globals), slices.Clone(w.threads), slices.Clone(w.locks), w.section, new(byte), w.memory, false, w.eager}
}

// change returns a thread that may be modified.
func (w *World) change(number int) *thread {
	if t := w.threads[number-1]; t.owner != w.owner {
		copied := *t
		copied.owner, copied.frames, copied.own = w.owner, slices.Clone(t.frames), slices.Clone(t.own)
		copied.top().locals = slices.Clone(t.top().locals)
		w.threads[number-1] = &copied
	}
	return w.threads[number-1]
}

func (t *thread) top() *frame { return &t.frames[len(t.frames)-1] }

func (w *World) cell(t *thread, v *cfg.Var) *num.Int {
	switch {
	case v.Proc != nil:
		return &t.top().locals[v.Slot]
	case v.PerThread:
		return &t.own[v.Slot]
	}
	return &w.globals[v.Slot]
}

// Threads returns how many threads have been created. They are numbered from 1.
func (w *World) Threads() int { return len(w.threads) }

// Size returns about how many values a clone of w comes to hold on its own, once a thread has moved.
func (w *World) Size() int {
	largest := 0
	for _, t := range w.threads {
		largest = max(largest, len(t.top().locals)+len(t.own)+2*len(t.frames))
	}
	if w.ownsMemory {
		largest += w.memory.Size()
	}
	return len(w.globals) + 2*len(w.locks) + len(w.threads) + largest
}

// Node returns the point at which a thread is.
func (w *World) Node(number int) *cfg.Node { return w.threads[number-1].node }

// Points yields where each activation of a thread goes on, from the topmost down.
func (w *World) Points(number int) iter.Seq[*cfg.Node] {
	return func(yield func(*cfg.Node) bool) {
		t := w.threads[number-1]
		for i, n := len(t.frames)-1, t.node; yield(n) && i > 0; i-- {
			n = t.frames[i].call.To
		}
	}
}

// Depth returns how many calls a thread has in progress.
func (w *World) Depth(number int) int { return len(w.threads[number-1].frames) - 1 }

// Value returns the value of a global, or of a local of a thread's current activation.
func (w *World) Value(number int, v *cfg.Var) num.Int { return *w.cell(w.threads[number-1], v) }

// Next returns the one edge that leaves the point of a thread, or nil if there are none or several.
func (w *World) Next(number int) *cfg.Edge {
	if t := w.threads[number-1]; len(t.node.Out) == 1 && !t.ended {
		return t.node.Out[0]
	}
	return nil
}

// HasEnded reports whether a thread has returned or quit.
func (w *World) HasEnded(number int) bool { return w.threads[number-1].ended }

// A Race is two threads, the lower number first, that are about to make conflicting accesses.
type Race struct {
	Threads [2]int
	Edges   [2]*cfg.Edge
	Place   string // where they meet, if that is in memory
}

// Race returns the race of a thread's next step with that of the first thread that is in one with it, or nil.
func (w *World) Race(number int) *Race {
	p, own := w.machine.program, w.Next(number)
	if own == nil || own.Kind != cfg.Assign && own.Kind != cfg.Memory {
		return nil
	}
	for other := 1; other <= len(w.threads); other++ {
		if e := w.Next(other); other != number && e != nil && p.Conflict(own, e) {
			a, b := min(number, other), max(number, other)
			race := &Race{Threads: [2]int{a, b}, Edges: [2]*cfg.Edge{w.Next(a), w.Next(b)}}
			if own.Kind == cfg.Memory {
				race.Place = w.collision(a, b)
			}
			if own.Kind != cfg.Memory || race.Place != "" {
				return race
			}
		}
	}
	return nil
}

// IsPrivate reports whether the next step of a thread takes no input, and is one that no other can notice.
func (w *World) IsPrivate(number int) bool {
	t := w.threads[number-1]
	e := w.Next(number)
	if e == nil {
		return t.node != t.node.Proc.Exit || len(t.frames) > 1
	}
	v, _ := w.machine.program.Access(e)
	return v == nil && e.Kind != cfg.Sync && e.Kind != cfg.Havoc && (e.Kind != cfg.Memory || e.Mem.Op != cfg.Free)
}

// Hash returns a fingerprint of all in w that can affect a later step.
func (w *World) Hash(seed maphash.Seed) uint64 {
	b := make([]byte, 0, 512)
	put := func(values ...int) {
		for _, v := range values {
			b = binary.AppendUvarint(b, uint64(v))
		}
	}
	number := func(v num.Int) { b = binary.LittleEndian.AppendUint64(b, v.Hash()) }
	flag := func(set bool) { b = append(b, byte(num.OfBool(set).Sign())) }
	for _, v := range w.globals {
		number(v)
	}
	put(len(w.locks), len(w.threads))
	for _, l := range w.locks {
		put(int(l.kind), l.holder, l.depth, l.object, l.offset, len(l.readers))
		put(l.readers...)
		flag(l.done)
	}
	for _, t := range w.threads {
		put(t.parent, len(t.frames), t.result.Object)
		number(t.result.Offset)
		flag(t.ended)
		flag(t.detached)
		for _, v := range t.own {
			number(v)
		}
		for i, n := len(t.frames)-1, t.node; i >= 0; i-- {
			put(n.ID)
			for _, v := range w.machine.program.Live(n) {
				if v.Proc != nil {
					number(t.frames[i].locals[v.Slot])
				}
			}
			if i > 0 {
				n = t.frames[i].call.To
				put(t.frames[i].call.From.ID) // two calls that go on at one point may keep their results apart
			}
		}
	}
	if w.memory != nil {
		b = binary.LittleEndian.AppendUint64(b, w.memory.Hash(seed))
	}
	return maphash.Bytes(seed, b)
}
