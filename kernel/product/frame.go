package product

import (
	"strconv"

	"bicorn/frontend/cfg"
	"bicorn/logic/ltl"
	"bicorn/logic/term"
)

// maxInlining is the size of the product, in nodes, past which no further call is inlined.
const maxInlining = 10_000

// A host is a procedure of the product: Main, or one of the source as it is called in one state of the automaton.
type host struct {
	*cfg.Proc
	vars      map[*cfg.Var]*cfg.Var // shared by all copies of a callee, of which only one is active at a time
	coin      *cfg.Var
	violation *cfg.Node
}

// A frame is one copy of a procedure of the source, within a host. Unless it is the host's own, it is inlined at a call.
type frame struct {
	*builder
	proc    *cfg.Proc
	host    *host
	caller  *frame
	call    *cfg.Edge
	inlined map[*cfg.Edge]*frame // nil for a call that stays one
	rewrite func(*term.Term) *term.Term
}

type name struct {
	proc *cfg.Proc
	text string
}

func (b *builder) newHost(f *cfg.Proc, name string) *host {
	h := &host{Proc: b.Program.NewProc(name, f.Pos), vars: map[*cfg.Var]*cfg.Var{}}
	h.Exit.Pos = f.Exit.Pos
	return h
}

func (b *builder) newFrame(proc *cfg.Proc, h *host) *frame {
	f := &frame{builder: b, proc: proc, host: h, inlined: map[*cfg.Edge]*frame{}}
	f.rewrite = term.Substituter(func(v *term.Term) *term.Term { return f.rename(b.Source.VarOf(v)).Term })
	return f
}

// newVar adds a hidden variable, with a number after its name if that is taken.
func (b *builder) newVar(f *cfg.Proc, wanted string) *cfg.Var {
	text := wanted
	for n := 2; b.names[name{f, text}] || b.names[name{nil, text}]; n++ {
		text = wanted + "~" + strconv.Itoa(n)
	}
	v := b.Program.NewVar(f, text, b.Source.Main.Pos)
	b.names[name{f, text}], v.Hidden = true, true
	return v
}

// rename returns the copy of a variable of the source.
func (f *frame) rename(v *cfg.Var) *cfg.Var {
	copies, owner := f.host.vars, f.host.Proc
	if v.Proc == nil {
		copies, owner = f.globals, nil
	}
	if copies[v] == nil {
		w := f.newVar(owner, v.Name)
		w.Pos, w.Init, w.Arbitrary, w.Range, w.Hidden, w.Declared, w.IsObject, w.Type = v.Pos, v.Init, v.Arbitrary, v.Range, v.Hidden, v.Declared, v.IsObject, v.Type
		if copies[v] = w; v.Object != nil {
			w.Object = f.rename(v.Object)
		}
	}
	return copies[v]
}

// edge returns a copy of e without its ends and its callee.
func (f *frame) edge(e *cfg.Edge) *cfg.Edge {
	copied := &cfg.Edge{Kind: e.Kind, Implicit: e.Implicit, Args: term.Map(f.rewrite, e.Args), Pos: e.Pos, Text: e.Text, Fails: e.Fails}
	terms := []**term.Term{&copied.Expr}
	if copied.Expr = e.Expr; e.Var != nil {
		copied.Var = f.rename(e.Var)
	}
	if e.Kind == cfg.Memory {
		m := *e.Mem
		copied.Mem, terms = &m, append(terms, &m.At.Object, &m.At.Offset, &m.Value.Object, &m.Value.Offset, &m.Length)
	}
	if e.Kind == cfg.Memory && e.Print != nil {
		text := *e.Print
		text.Args = append([]cfg.Pointer(nil), text.Args...)
		copied.Print, terms = &text, append(terms, &text.Format.Object, &text.Format.Offset, &text.List.Object, &text.List.Offset)
		for i := range text.Args {
			terms = append(terms, &text.Args[i].Object, &text.Args[i].Offset)
		}
	}
	for _, t := range terms {
		if *t != nil {
			*t = f.rewrite(*t)
		}
	}
	if e.Kind == cfg.Return && (f.caller != nil || f.proc == f.Source.Main) { // it no longer leads to an exit
		if copied.Kind = cfg.Assign; e.Var == nil {
			copied.Kind = cfg.Skip
		}
	}
	return copied
}

// callee returns the frame of a call that is inlined, and else nil.
func (f *frame) callee(call *cfg.Edge) *frame {
	callee, decided := f.inlined[call]
	if !decided && !f.recursive[call.Callee] && len(f.Program.Nodes) < maxInlining {
		callee = f.newFrame(call.Callee, f.host)
		callee.caller, callee.call = f, call
	}
	f.inlined[call] = callee
	return callee
}

// called returns the procedure that stands for proc when it is called in a state.
func (b *builder) called(proc *cfg.Proc, state *ltl.State) *cfg.Proc {
	entry := point{node: proc.Entry, state: state}
	if f := b.hosts[entry]; f != nil {
		return f.host.Proc
	}
	f := b.newFrame(proc, b.newHost(proc, proc.Name+"~"+strconv.Itoa(state.ID)))
	for _, v := range proc.Params {
		f.host.Params = append(f.host.Params, f.rename(v))
	}
	if proc.Result != nil {
		f.host.Result = f.rename(proc.Result)
	}
	b.hosts[entry], b.states[f.host.Entry], entry.frame = f, state, f
	b.Program.AddEdge(&cfg.Edge{From: f.host.Entry, To: b.nodeOf(entry), Pos: proc.Pos, Text: "skip"})
	return f.host.Proc
}
