package forest

import (
	"cmp"
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	// maxRounds is how many rounds of loops are made without stopping, as long as they leave no choice. So a loop to a constant stays exact.
	maxRounds = 100
	// Past these sizes a walk is taken to diverge.
	maxSteps  = 50_000
	maxDepth  = 32 // of calls
	maxStrays = 4
)

// An Oracle reasons about numbers.
type Oracle interface {
	// Refutes reports that cond holds in no state of h. It may always say no.
	Refutes(h *Heap, cond *term.Term) bool
	// Values returns those that t has in h, or nothing if they are many.
	Values(h *Heap, t *term.Term) []num.Int
}

// A Walk follows the runs of a program from one loop head to the next.
type Walk struct {
	// Start is the state in which the program starts.
	Start *symex.State
	// Doubted has the checks that may fail on the way so far.
	Doubted map[*cfg.Check]bool

	alphabet *alphabet
	oracle   Oracle
	origins  map[origin]*cfg.Site
	compared map[*cfg.Node][][]*term.Term // the object variables of each equation that has several
}

// NewWalk returns one that believes an oracle, and whose classes have the given tags.
// Unless it keeps dead variables, they do not save a block from being lost.
func NewWalk(p *cfg.Program, oracle Oracle, tag func(Block) int, keepsDead bool) (*Walk, error) {
	start, err := symex.Start(p)
	if err != nil {
		return nil, err
	}
	start.CountsBlocks = keepsDead
	return &Walk{start, map[*cfg.Check]bool{}, &alphabet{tag, map[string]*Rule{}, map[string]*Class{}}, oracle, map[origin]*cfg.Site{}, map[*cfg.Node][][]*term.Term{}}, nil
}

// Builder returns one without rules.
func (w *Walk) Builder() *Builder { return &Builder{alphabet: w.alphabet} }

// Follow makes all steps from a forest, or for nil from the start, and hands to arrive the heaps at which it stops. It returns how many steps it has made.
func (w *Walk) Follow(f *Forest, arrive func(*Heap) error) (steps int, _ error) {
	first, err := w.heapOf(f)
	for work := []*Heap{first}; len(work) > 0 && err == nil; steps++ {
		var next []*Heap
		if next, err = w.step(work[len(work)-1]); steps > maxSteps {
			err = ErrOpen
		}
		work = work[:len(work)-1]
		for _, h := range next {
			if len(next) > 1 {
				h.rounds = maxRounds
			}
			if h.Node.Is(cfg.LoopHead) {
				h.rounds++
			}
			if !h.Node.Is(cfg.LoopHead) || h.rounds <= maxRounds {
				work = append(work, h)
			} else if err == nil {
				err = w.stop(h, maxStrays, arrive)
			}
		}
	}
	return steps, err
}

// stop first unfolds the stray trees: those that are reached only from below, and so have no place in a forest.
func (w *Walk) stop(h *Heap, strays int, arrive func(*Heap) error) error {
	h.Tidy()
	h.connect(false)
	if len(h.Holes) == 0 {
		return arrive(h)
	}
	reached := h.Reach(h.Pinned())
	i := slices.IndexFunc(reached, func(number int) bool {
		t := h.Trees[number]
		return t.Class != nil && (!slices.Contains(reached, t.parent) || !h.pointsTo(t.parent, number))
	})
	switch {
	case i < 0:
		return arrive(h)
	case strays == 0:
		return ErrOpen
	}
	cases, err := w.unfold(h, reached[i])
	for ; len(cases) > 0 && err == nil; cases = cases[1:] {
		err = w.stop(cases[0], strays-1, arrive)
	}
	return err
}

// Pinned returns the objects that must be roots if they are alive: those of variables, in their order, and then all but the blocks.
func (h *Heap) Pinned() (pinned []int) {
	for v, value := range h.Variables {
		if number := symex.ObjectOf(v, value); number != 0 {
			pinned = append(pinned, number)
		}
	}
	first := len(pinned)
	for number, o := range h.Objects {
		if !IsBlock(o.Site) {
			pinned = append(pinned, number)
		}
	}
	slices.Sort(pinned[first:])
	return pinned
}

// step returns the successors of a heap, or cases of it.
func (w *Walk) step(h *Heap) ([]*Heap, error) {
	if h.Frame.Depth > maxDepth || w.comparesDangling(h) {
		return nil, ErrOpen
	}
	for _, c := range h.Node.Checks {
		if c.Kind == cfg.Unsupported {
			return nil, ErrOpen
		}
		if holds := h.Eval(c.Cond); holds != term.True && !w.Doubted[c] && !w.oracle.Refutes(h, term.Not(holds)) {
			w.Doubted[c] = true
		}
	}
	if out := h.Node.Out; len(out) == 1 && out[0].Kind == cfg.Memory {
		return w.operate(h, out[0])
	}
	return w.advance(h)
}

func (w *Walk) stepEach(cases []*Heap, err error) (next []*Heap, _ error) {
	for ; len(cases) > 0 && err == nil; cases = cases[1:] {
		var more []*Heap
		more, err = w.step(cases[0])
		next = append(next, more...)
	}
	return next, err
}

// advance makes a step that touches no tree.
func (w *Walk) advance(h *Heap) (next []*Heap, _ error) {
	before := h.Path
	states, err := h.Step(nil)
	if varying := new(symex.Varying); errors.As(err, varying) {
		return w.stepEach(w.split(h, varying.Term))
	}
	for _, s := range states {
		if successor := h.with(s); s.Path == before || !w.oracle.Refutes(successor, term.True) {
			next = append(next, successor)
		}
	}
	return next, err
}

// split returns a heap for each value of a term.
func (w *Walk) split(h *Heap, t *term.Term) (cases []*Heap, _ error) {
	values := w.oracle.Values(h, t)
	for _, v := range values {
		c := h.clone()
		if c.Split(t, v); !w.oracle.Refutes(c, term.True) {
			cases = append(cases, c)
		}
	}
	if len(values) == 0 {
		return nil, ErrOpen
	}
	return cases, nil
}

// operate takes a Memory edge. It unfolds what that would read, and makes up for what a query does not see.
func (w *Walk) operate(h *Heap, e *cfg.Edge) ([]*Heap, error) {
	m := e.Mem
	switch m.Op {
	case cfg.Load, cfg.Copy:
		if number := h.foldedSource(m); number != 0 {
			return w.stepEach(w.unfold(h, number))
		}
	case cfg.Scramble:
		if object := h.Eval(m.At.Object); !object.IsConst() || slices.ContainsFunc(h.Reach([]int{numberIn(object)}), h.IsFolded) {
			return nil, ErrOpen
		}
	case cfg.Lost, cfg.LostAtEnd:
		h.connect(true)
	default:
	}
	next, err := w.advance(h)
	switch {
	case err != nil:
	case m.Op == cfg.Allocate && IsBlock(m.Site):
		h.Change(numberIn(h.Eval(e.Var.Object.Term))).Site = w.siteOf(m.Site, h.Frame)
	case m.Op == cfg.Blocks && (h.Litter || len(h.Trees)+len(h.Holes) > 0):
		h.Set(e.Var, h.Symbol(nil))
	case (m.Op == cfg.Lost || m.Op == cfg.LostAtEnd) && (h.Litter || !h.Eval(e.Var.Term).Is(0)):
		h.Set(e.Var, h.Symbol(&cfg.Range{Hi: num.Of(1)}))
	}
	return next, err
}

func numberIn(t *term.Term) int {
	number, _ := t.Val.Int64()
	return int(number)
}

// foldedSource returns a tree or hole to which a pointer may lead that a Load or a Copy reads, or 0.
func (h *Heap) foldedSource(m *cfg.Mem) int {
	source, length := m.At, term.Num(m.Cell.Bytes())
	if m.Op == cfg.Copy {
		source, length = m.Value, h.Eval(m.Length)
	}
	object, offset := h.Eval(source.Object), h.Eval(cmp.Or(source.Offset, term.Num(0)))
	in := func(o *symex.Object) int {
		for _, p := range o.Pieces {
			if h.IsFolded(p.Object) && (!offset.IsConst() || !length.IsConst() ||
				offset.Val.Less(num.Of((p.At+p.Bits)/8)) && num.Of(p.At/8).Less(offset.Val.Add(length.Val))) {
				return p.Object
			}
		}
		return 0
	}
	for _, candidate := range term.Collect((*term.Term).IsConst, object) {
		if o := h.Objects[numberIn(candidate)]; o != nil && !h.IsFolded(numberIn(candidate)) && in(o) != 0 {
			return in(o)
		}
	}
	return 0
}

// An origin is a site, or a copy of it, with one more of the calls in progress.
type origin struct {
	site *cfg.Site
	call *cfg.Edge
}

// siteOf returns a copy of a site for each chain of calls, which tells the blocks of an allocating wrapper apart.
func (w *Walk) siteOf(site *cfg.Site, f *symex.Frame) *cfg.Site {
	for ; f.Call != nil; f = f.Caller {
		key := origin{site, f.Call}
		if w.origins[key] == nil {
			w.origins[key] = new(*site)
			w.origins[key].ID = len(w.Start.Program.Sites) + len(w.origins)
		}
		site = w.origins[key]
	}
	return site
}

// comparesDangling reports whether the point compares two pointers to dead objects, of which a forest has lost the identity.
func (w *Walk) comparesDangling(h *Heap) bool {
	equations, known := w.compared[h.Node]
	if !known {
		equations = ComparedAt(h.Program, h.Node)
		w.compared[h.Node] = equations
	}
	return slices.ContainsFunc(equations, func(vars []*term.Term) bool {
		dead, anonymous := 0, false
		for _, v := range vars {
			if number := numberIn(h.Eval(v)); number != 0 && h.Objects[number] == nil {
				dead, anonymous = dead+1, anonymous || number == Dangling
			}
		}
		return dead > 1 && anonymous
	})
}

// ComparedAt returns the object variables of each equation at n that has several.
func ComparedAt(p *cfg.Program, n *cfg.Node) (equations [][]*term.Term) {
	for _, eq := range term.Collect(func(t *term.Term) bool { return t.Op == term.OpEq }, n.Terms()...) {
		if vars := slices.DeleteFunc(term.Vars(eq), func(v *term.Term) bool { return !p.VarOf(v).IsObject }); len(vars) > 1 {
			equations = append(equations, vars)
		}
	}
	return equations
}
