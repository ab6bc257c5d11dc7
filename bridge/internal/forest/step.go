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

// step returns the successors of a heap, or cases of it.
func (w *Walk) step(h *Heap) ([]*Heap, error) {
	if w.comparesDangling(h) {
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
	var values []num.Int
	if t.Op == term.OpIte && t.Args[1].IsConst() && t.Args[2].IsConst() {
		values = []num.Int{t.Args[1].Val, t.Args[2].Val}
	} else if n := w.oracle.Bounds(h, t); n.HasLo && n.HasHi && n.Hi.Sub(n.Lo).Less(num.Of(maxSplit)) {
		for v := n.Lo; !n.Hi.Less(v); v = v.Add(num.Of(1)) {
			values = append(values, v)
		}
	} else {
		return nil, ErrOpen
	}
	for _, v := range values {
		c := h.clone()
		if c.Split(t, v); !w.oracle.Refutes(c, term.True) {
			cases = append(cases, c)
		}
	}
	return cases, nil
}

// operate takes a Memory edge. It unfolds what that would read, and makes up for what a query does not see.
func (w *Walk) operate(h *Heap, e *cfg.Edge) ([]*Heap, error) {
	m := e.Mem
	isHidden := func(number int) bool { return h.Objects[number] != nil && h.Objects[number].Site == hidden }
	if h.Context != nil && (slices.ContainsFunc(h.candidates(m.At), isHidden) || m.Op == cfg.Copy && slices.ContainsFunc(h.candidates(m.Value), isHidden)) {
		return nil, ErrOpen
	}
	if w.blur(h, e) {
		return []*Heap{h}, nil
	}
	switch m.Op {
	case cfg.Load, cfg.Copy:
		if number := h.foldedSource(m); number != 0 {
			return w.stepEach(w.unfold(h, number))
		}
	case cfg.Scramble:
		if slices.ContainsFunc(h.Reach(h.candidates(m.At)), func(number int) bool { return h.IsFolded(number) || isHidden(number) }) {
			return nil, ErrOpen
		}
	case cfg.Lost, cfg.LostAtEnd:
		h.connect(true)
	default:
	}
	next, err := w.advance(h)
	switch {
	case err != nil:
	case m.Op == cfg.IsInitialised: // bytes that count as uninitialised only may be
		for _, h := range next {
			if value := h.Eval(e.Var.Term); !value.Is(1) {
				h.Set(e.Var, h.Symbol(&cfg.Range{Hi: num.Of(1)}))
			}
		}
	case m.Op == cfg.Allocate && IsBlock(m.Site):
		h.Change(numberIn(h.Eval(e.Var.Object.Term))).Site = w.siteOf(m.Site, h.Frame)
	case m.Op == cfg.Blocks && (h.Litter || h.Context != nil || len(h.Trees)+len(h.Holes) > 0):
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
	offset := h.offsetOf(source)
	for _, number := range h.candidates(source) {
		if h.Objects[number] == nil || h.IsFolded(number) {
			continue
		}
		for _, p := range h.Objects[number].Pieces {
			if h.IsFolded(p.Object) && (!offset.IsConst() || !length.IsConst() ||
				offset.Val.Less(num.Of((p.At+p.Bits)/8)) && num.Of(p.At/8).Less(offset.Val.Add(length.Val))) {
				return p.Object
			}
		}
	}
	return 0
}

// candidates returns numbers among which is that of the object of a pointer, which the graph only copies and chooses.
func (h *Heap) candidates(p cfg.Pointer) (numbers []int) {
	object := h.Eval(cmp.Or(p.Object, term.Num(0)))
	if object.IsConst() {
		return []int{numberIn(object)}
	}
	for _, c := range term.Collect((*term.Term).IsConst, object) {
		numbers = append(numbers, numberIn(c))
	}
	return numbers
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
