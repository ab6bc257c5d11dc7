package c

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/internal/interp"
	"bicorn/frontend/internal/memory"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
)

// This file watches a run for what comes into its memory from outside, so that a harness can do the same.

// An outsideStep is the part that an edge has in the call of a function without a body.
type outsideStep struct {
	call *syntax.Expr
	// If the edge writes through an argument, these say which. Otherwise it is the one that gives the result.
	argument int
	at       cfg.Pointer
}

func (f *function) stepOutside(e *cfg.Edge, step outsideStep) {
	if f.outsideSteps == nil {
		f.outsideSteps = map[*cfg.Edge]outsideStep{}
	}
	f.outsideSteps[f.step(e)] = step
}

// An effect is what one call, allocation or declaration does for a run.
type effect struct {
	result string // as a C expression
	fails  bool
	draws  bool // it takes inputs
	code   []string
	// windows has the objects that it has an address of, and bytes what it must leave in them.
	windows map[int]window
	bytes   map[int]map[int64]byte
}

// A window is a C expression for the address of some offset in an object.
type window struct {
	address string
	offset  num.Int
}

func newEffect() *effect { return &effect{windows: map[int]window{}, bytes: map[int]map[int64]byte{}} }

// address returns an expression for p, or "" if there is none.
func (x *effect) address(p memory.Pointer) string {
	if w, ok := x.windows[p.Object]; ok {
		return fmt.Sprintf("%s + %s", w.address, literal(p.Offset.Sub(w.offset)))
	}
	if p.Object == 0 {
		return "(char *)" + literal(p.Offset)
	}
	return ""
}

// keep notes the bytes that some range holds, as far as they have values.
func (x *effect) keep(m *interp.Machine, at memory.Pointer, length int64) {
	for i := range length {
		if b, known := m.Memory().Peek(plus(at, num.Of(i)), cfg.Cell{Bits: 8}); known {
			x.set(plus(at, num.Of(i)), b.Offset)
		}
	}
}

func (x *effect) set(at memory.Pointer, value num.Int) {
	if x.bytes[at.Object] == nil {
		x.bytes[at.Object] = map[int64]byte{}
	}
	offset, _ := at.Offset.Int64()
	b, _ := value.Int64()
	x.bytes[at.Object][offset] = byte(b)
}

func plus(p memory.Pointer, by num.Int) memory.Pointer {
	return memory.Pointer{Object: p.Object, Offset: p.Offset.Add(by)}
}

// allocators are the functions of which a harness keeps all but whether they fail.
var allocators = []string{"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "strdup", "strndup"}

// effects are those of one run, in order.
type effects struct {
	calls       map[string][]*effect // by function
	allocations []*effect
	variables   map[*cfg.Site][]*effect
	arguments   *effect // of main
	made        []int   // the objects that calls have made

	authors    map[int]*effect  // of the contents of each object that the program has not written
	copies     map[int][]copied // into each object, since it last had an author
	inProgress []*effect        // of the calls of models
	pending    *effect          // of the call of a function without a body, or of an allocation, that has begun
}

// watch notes what the edge that a run has just taken contributes.
func (h *harness) watch(e *cfg.Edge, m *interp.Machine) {
	switch step, isOutside := h.outsideSteps[e]; {
	case e.Kind == cfg.Call && e.Callee.Model && !e.From.Proc.Model:
		h.watchCall(e, m)
	case e.From.Proc.Model:
		h.watchModel(e, m, h.inProgress[len(h.inProgress)-1])
	case isOutside:
		h.watchOutside(e, step, m)
	case e.Fails:
		h.pending = newEffect()
		h.pending.fails, h.allocations = true, append(h.allocations, h.pending)
	case e.Kind == cfg.Memory && e.Mem.Op == cfg.Allocate:
		h.watchAllocation(e.Mem.Site, m)
	}
	if e.Kind == cfg.Memory {
		h.watchContents(e.Mem, m)
	}
	if e.Fails && !e.From.Proc.Model && !m.Value(e.Var).IsZero() {
		h.pending = nil
	}
	if m.Node().Proc.Model {
		h.watchFault(m, h.inProgress[len(h.inProgress)-1])
	}
}

func (h *harness) watchAllocation(site *cfg.Site, m *interp.Machine) {
	x, object := h.pending, m.Operation().Value.Object
	switch {
	case site.Storage == cfg.Foreign && x != nil && x.result == "": // the call hands it out through an argument, and goes on
		h.makeObject(x, m, object)
		return
	case site.Storage == cfg.Foreign && x != nil:
		h.makeObject(x, m, object)
		x.result = x.address(memory.Pointer{Object: object})
	case site.Storage == cfg.Heap:
		if x == nil || !x.fails {
			x = newEffect()
			h.allocations = append(h.allocations, x)
		}
		x.fails, x.windows[object], h.authors[object] = false, window{address: "a0"}, x
	case site.Named:
		h.declare(site, object)
	}
	h.pending = nil
}

func (h *harness) declare(site *cfg.Site, object int) {
	x := newEffect()
	x.windows[object], h.authors[object], h.variables[site] = window{address: "a0"}, x, append(h.variables[site], x)
}

func (h *harness) makeObject(x *effect, m *interp.Machine, object int) {
	name := fmt.Sprint("__bicorn_object", object)
	x.windows[object], h.authors[object], h.made = window{address: name}, x, append(h.made, object)
	x.code = append(x.code, fmt.Sprintf("%s = __bicorn_outside(__builtin_malloc(%s));", name, literal(m.Memory().Object(object).Size)))
}

func (h *harness) watchOutside(e *cfg.Edge, step outsideStep, m *interp.Machine) {
	if h.pending == nil || h.pending.result != "" || h.pending.fails {
		h.pending = newEffect()
	}
	x, t := h.pending, step.call.Type
	if step.at.Object != nil {
		at := m.Pointer(step.at)
		x.windows[at.Object], h.authors[at.Object] = window{fmt.Sprint("a", step.argument), at.Offset}, x
		if e.Kind == cfg.Memory && e.Mem.Op == cfg.Store {
			x.code, x.draws = append(x.code, fmt.Sprintf("*(char **)(%s) = %s;", x.address(at), x.address(m.Operation().Value))), true
		}
		return
	}
	h.calls[step.call.Func.Name], h.pending = append(h.calls[step.call.Func.Name], x), nil
	switch {
	case e.Kind != cfg.Havoc:
		x.result = "0"
	case t.IsPointer() && m.Value(e.Var).Sign() >= 0:
		x.result, x.draws, h.pending = "0", true, x
	case t.IsPointer():
		x.result, x.draws = "0", true
	default:
		x.result, x.draws = numberLiteral(e.Var, m.Value(e.Var)), x.draws || t.IsFloat()
	}
}

// watchCall sees the program call a model, and then that return.
func (h *harness) watchCall(e *cfg.Edge, m *interp.Machine) {
	model := h.queue[slices.IndexFunc(h.queue, func(g *function) bool { return g.proc == e.Callee })]
	if m.Node() == e.Callee.Entry {
		x := newEffect()
		h.inProgress, x.result = append(h.inProgress, x), "0"
		for i, param := range model.decl.Params {
			if model.locals[param] == nil {
				continue
			}
			if at := m.Datum(model.locals[param]); at.Object != 0 {
				x.windows[at.Object] = window{fmt.Sprint("a", i), at.Offset}
			}
		}
		switch name := model.decl.Name; {
		case name == "__bicorn_arguments":
			h.arguments = x
		case slices.Contains(allocators, name):
			h.allocations = append(h.allocations, x)
		case name != "__bicorn_set_errno" && model.caller.Func != nil:
			h.calls[model.caller.Func.Name] = append(h.calls[model.caller.Func.Name], x)
		}
		return
	}
	x := h.inProgress[len(h.inProgress)-1]
	h.inProgress = h.inProgress[:len(h.inProgress)-1]
	switch result := e.Callee.Result; {
	case e.Var == nil && !slices.Contains(allocators, model.decl.Name):
	case result.Object == nil:
		x.result = numberLiteral(result, m.Value(e.Var))
	case slices.Contains(allocators, model.decl.Name):
		object := m.Pointer(cfg.Pointer{Object: result.Object.Term}).Object
		x.fails, x.code, x.bytes = object == 0, nil, map[int]map[int64]byte{}
		x.windows[object], h.authors[object] = window{address: "a0"}, x
	default:
		x.result = h.addressIn(x, m.Pointer(cfg.Pointer{Object: result.Object.Term, Offset: e.Var.Term}))
	}
}

// addressIn is x.address, which also knows the objects that earlier calls have made.
func (h *harness) addressIn(x *effect, p memory.Pointer) string {
	address := x.address(p)
	if address == "" && slices.Contains(h.made, p.Object) {
		address = fmt.Sprintf("__bicorn_object%d + %s", p.Object, literal(p.Offset))
	}
	return cmp.Or(address, "0")
}

func (h *harness) watchModel(e *cfg.Edge, m *interp.Machine, x *effect) {
	if e.Kind == cfg.Havoc {
		if x.draws = true; strings.HasPrefix(e.From.Proc.Name, "set_errno") && !m.Value(e.Var).IsZero() {
			h.caveat("the run has a function set errno at %s, which the harness does not", e.Pos)
		}
	}
	if e.Kind != cfg.Memory {
		return
	}
	op := m.Operation()
	_, isSeen := x.windows[op.At.Object]
	switch length, _ := m.Eval(e.Mem.Length).Int64(); {
	case e.Mem.Op == cfg.Allocate && e.Mem.Site.Storage != cfg.Stack:
		h.makeObject(x, m, op.Value.Object)
	case !isSeen:
	case e.Mem.Op == cfg.Forget:
		x.draws, h.authors[op.At.Object] = true, x
	case e.Mem.Op == cfg.Store && e.Mem.Cell.Kind == cfg.Address:
		x.code = append(x.code, fmt.Sprintf("*(char **)(%s) = %s;", x.address(op.At), h.addressIn(x, op.Value)))
	case e.Mem.Op == cfg.Store, e.Mem.Op == cfg.Copy, e.Mem.Op == cfg.Fill:
		x.keep(m, op.At, max(length, e.Mem.Cell.Bytes()))
	}
}

// watchFault makes the stand-in for a model touch the first invalid byte of an access that is about to fail.
func (h *harness) watchFault(m *interp.Machine, x *effect) {
	for _, c := range m.Node().Checks {
		if c.Kind != cfg.ValidAccess || c.Subject == nil || !m.Eval(c.Cond).IsZero() {
			continue
		}
		at := m.Pointer(c.Subject.At)
		if size := m.Memory().Object(at.Object).Extent(false); at.Offset.Sign() >= 0 {
			at.Offset = num.Max(at.Offset, size)
		}
		x.code = append(x.code, fmt.Sprintf("*(volatile char *)(%s) = 0;", h.addressIn(x, at)))
	}
}

// numberLiteral spells the value of a variable, which for a float is its bits.
func numberLiteral(v *cfg.Var, value num.Int) string {
	if v.Type == nil || v.Type.Cell.Kind != cfg.Floating {
		return literal(value)
	}
	x, sign := ieee.Number{Format: v.Type.Cell.Format(), Bits: value}, ""
	if x.IsNegative() {
		sign = "-"
	}
	switch {
	case x.IsNaN():
		return sign + `__builtin_nan("")`
	case x.IsInfinite():
		return sign + "__builtin_inf()"
	}
	return sign + x.WithSign(false).Big().Text('x', -1) + "L"
}
