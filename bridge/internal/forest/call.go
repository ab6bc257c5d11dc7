package forest

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/term"
)

// A recursive call sees only the local heap: what its arguments lead to (Rinetzky, Bauer, Reps, Sagiv and Wilhelm, "A semantics
// for procedure local heaps and its abstractions"). A forest for that is the Context of the callee's forests, and those at
// the exit take the place of the local heap. The cutpoints are the local objects to which the rest points.

// maxCutpoints is the number past which they are taken to grow with the depth of the recursion.
const maxCutpoints = 5

var (
	// callers is the site of the one object that stands for the rest. It points to each cutpoint.
	callers = &cfg.Site{ID: -1, Storage: cfg.Stack}
	// hidden is that of an object which exists from the start and is not local. A step that touches one fails.
	hidden = &cfg.Site{ID: -2, Storage: cfg.Static}
)

// hasRecursed reports whether h has just entered a procedure that was already running.
func (h *Heap) hasRecursed() bool {
	for f := h.Frame; h.Node == h.Node.Proc.Entry && f.Call != nil; f = f.Caller {
		if f.Call.From.Proc == h.Node.Proc {
			return true
		}
	}
	return false
}

// isReturning reports whether h is at the end of the call of its context.
func (h *Heap) isReturning() bool {
	return h.Context != nil && h.Frame.Call == nil && h.Node == h.Node.Proc.Exit
}

// call returns the heaps in which a call that h has just entered may return.
func (w *Walk) call(h *Heap) (next []*Heap, _ error) {
	edge := h.Frame.Call
	local, rest := h.divide()
	cutpoints, err := rest.cutpoints(local)
	if err != nil {
		return nil, err
	}
	stub := &symex.Object{Site: callers, Size: term.Num(0)}
	for i, number := range cutpoints {
		stub.Pieces = append(stub.Pieces, symex.Piece{At: int64(i), Bits: 1, Value: term.Num(0), Kind: cfg.Address, Object: number, Unset: term.False})
	}
	local.Add(stub)

	err = w.stop(local, maxStrays, func(entry *Forest) error {
		for _, exit := range w.invariant.Exits(entry) {
			resumed := rest.clone()
			if err := w.resume(resumed, exit, edge, cutpoints, h.Objects); err != nil {
				return err
			}
			next = append(next, resumed)
		}
		return nil
	})
	return next, err
}

// divide returns the local heap at the callee's entry, and the rest at the point to which it returns.
func (h *Heap) divide() (local, rest *Heap) {
	h.Tidy()
	h.connect(false)
	p, callee, statics := h.Program, h.Node.Proc, len(h.Program.Objects)
	local, rest = h.clone(), h.clone()
	local.Context, local.Frame = nil, &symex.Frame{Locals: local.Frame.Locals}
	rest.Node, rest.Frame = h.Frame.Call.To, h.Frame.Caller.Clone()
	for _, g := range p.Globals {
		if p.Modifies(callee, g) {
			rest.Set(g, term.Num(0))
		} else if !slices.Contains(p.Inputs(callee), g) {
			local.Set(g, term.Num(0))
		}
	}
	var seeds []int
	for v, value := range local.Variables {
		seeds = append(seeds, symex.ObjectOf(v, value))
	}
	for object := 1; object <= statics; object++ {
		if !slices.ContainsFunc(h.Reach([]int{object}), func(number int) bool { return number > statics }) {
			seeds = append(seeds, object)
		}
	}
	for _, number := range h.Reach(seeds) {
		rest.remove(number)
	}
	for number, o := range h.Objects {
		if rest.Objects[number] != nil {
			if local.remove(number); number <= statics {
				local.Objects[number] = &symex.Object{Site: hidden, Size: term.Num(0)}
			}
		} else if number > statics && o.Site.Storage == cfg.Stack {
			local.Change(number).Depth = -1 // no activation of the callee has made it
		}
	}
	// In the callee a cutpoint keeps blocks from being lost, so all that points to one must not be lost itself.
	rest.connect(true)
	lost, err := rest.HasLost()
	local.Litter = local.Litter || err != nil || lost != term.False
	return local, rest
}

func (h *Heap) remove(number int) {
	delete(h.Objects, number)
	delete(h.Trees, number)
	delete(h.Holes, number)
}

// cutpoints returns the local objects to which h points, and those on the stack, but for those that exist from the start.
func (h *Heap) cutpoints(local *Heap) (found []int, _ error) {
	held, isFit := map[int]bool{}, true
	for v, value := range h.Variables {
		number := symex.ObjectOf(v, value)
		if held[number] = true; v.Proc == nil && v.Hidden && local.Objects[number] != nil {
			local.Litter = true
		}
	}
	for number, o := range h.Objects {
		isFit = isFit && o.Base == nil // the callee could find it by its address
		for _, p := range o.Pieces {
			t := h.Trees[number].Class
			held[p.Object], isFit = true, isFit && (t == nil || !t.holdsHeir(p.Object) || local.Objects[p.Object] == nil)
		}
	}
	for _, number := range local.Reach(local.Pinned()) {
		if number > len(h.Program.Objects) && (held[number] || !IsBlock(local.Objects[number].Site)) {
			found, isFit = append(found, number), isFit && !local.IsFolded(number)
		}
	}
	if !isFit || len(found) > maxCutpoints {
		return nil, ErrOpen
	}
	return found, nil
}

// resume adds to h, the rest, what a call has made of the local heap. The objects before the call say how deep on the stack each is.
func (w *Walk) resume(h *Heap, exit *Forest, call *cfg.Edge, cutpoints []int, before map[int]*symex.Object) error {
	names, err := h.names(exit, cutpoints)
	if err != nil {
		return err
	}
	for object := 1; object <= len(h.Program.Objects); object++ {
		if h.Objects[object] == nil {
			h.Objects[object] = w.Start.Objects[object]
		}
	}
	rename := func(f Field) Field {
		if f.Link == ToRoot || f.Link == ToHeir {
			if f.Root = names[f.Root]; f.Root == 0 {
				f.Link = ToDead
			}
		}
		return f
	}
	var roots []Root
	for _, r := range exit.Roots {
		switch r.Number = names[r.Number]; {
		case r.Site == nil:
			delete(h.Objects, r.Number)
		case r.Site == hidden && before[r.Number].Site != hidden, r.Site == callers:
		default:
			if o := before[r.Number]; o != nil {
				r.Depth = o.Depth
			}
			h.Objects[r.Number], roots = &symex.Object{Site: r.Site, Depth: r.Depth}, append(roots, r)
		}
	}
	builder := w.Builder()
	for k, r := range roots {
		roots[k].Fields = make([]Field, len(r.Fields))
		for i, f := range r.Fields {
			if roots[k].Fields[i] = rename(f); f.Link != ToChild {
				continue
			}
			builder.Place++
			classes, _ := builder.Rewrite(Tree{Class: f.Child, rules: exit.Rules}, func(f Field) ([]Field, bool) { // after an error there are none
				if f.Link == ToChild {
					return nil, true
				}
				return []Field{rename(f)}, false
			})
			if len(classes) != 1 {
				return ErrOpen
			}
			roots[k].Fields[i].Child = classes[0]
		}
	}
	for _, r := range roots {
		h.fill(r.Number, r.Block, 0, builder.Rules)
	}
	for _, g := range h.Program.Modified(call.Callee) {
		h.Set(g, h.valueOf(g, rename(exit.Variables[g.Slot])))
	}
	if result := call.Callee.Result; call.Var != nil {
		h.Set(call.Var, h.valueOf(result, exit.Variables[len(h.Globals)+result.Slot]))
	}
	h.Litter = h.Litter || exit.Litter
	return nil
}

// names returns the number in h of each live root of a forest at an exit, and of each object that exists from the start.
func (h *Heap) names(exit *Forest, cutpoints []int) (map[int]int, error) {
	i := slices.IndexFunc(exit.Roots, func(r Root) bool { return r.Site == callers })
	if i < 0 || len(exit.Roots[i].Fields) != len(cutpoints) {
		return nil, ErrOpen
	}
	known, names := map[int]int{}, map[int]int{}
	for k, f := range exit.Roots[i].Fields {
		if known[targetOf(f)] = cutpoints[k]; f.Link != ToRoot && f.Link != ToDead {
			return nil, ErrOpen
		}
	}
	for object := 1; object <= len(h.Program.Objects); object++ {
		names[object] = object
	}
	for _, r := range exit.Roots {
		if r.Site == nil || r.Site == callers || names[r.Number] != 0 {
			continue
		}
		if names[r.Number] = known[r.Number]; names[r.Number] == 0 {
			names[r.Number] = h.newObject()
		}
	}
	return names, nil
}
