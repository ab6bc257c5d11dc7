package image

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/term"
)

// Inline returns an image of p, still with memory, in which each call that choose accepts has a copy of its callee,
// with variables and sites of its own. It keeps the calls of a procedure that is recursive or has hints.
func Inline(p *cfg.Program, choose func(call *cfg.Edge) bool) *Image {
	in := &inliner{copier: newCopier(Identity(p)), choose: choose, procs: map[*cfg.Proc]*frame{}, globals: map[*cfg.Var]*cfg.Var{}, kept: map[*cfg.Proc]bool{}}
	for e := range pointsto.MemoryEdges(p) {
		in.asksLost = in.asksLost || pointsto.AsksLost(e.Mem.Op)
	}
	for _, f := range p.Procs {
		in.kept[f] = isRecursive(f)
	}
	for _, h := range p.Hints {
		in.kept[h.Node.Proc] = true
	}
	for _, s := range p.Objects {
		copied := *s
		in.to.NewObject(&copied)
	}
	in.to.Main = in.to.NewProc(p.Main.Name, p.Main.Pos)
	for _, g := range p.Globals {
		in.globals[g] = in.copyVar(nil, g)
	}
	for _, g := range p.Globals {
		in.globals[g].Object = in.globals[g.Object]
	}
	in.declare(p.Main, in.to.Main)
	for i := 0; i < len(in.waiting); i++ {
		f := in.waiting[i]
		f.body(f.host.Entry, f.host.Exit)
	}
	return in.finish()
}

func isRecursive(f *cfg.Proc) bool {
	seen := map[*cfg.Proc]bool{}
	for work := slices.Clone(f.Callers); len(work) > 0; work = work[1:] {
		if caller := work[0].From.Proc; !seen[caller] {
			seen[caller], work = true, append(work, caller.Callers...)
		}
	}
	return seen[f]
}

type inliner struct {
	*copier
	choose   func(*cfg.Edge) bool
	kept     map[*cfg.Proc]bool
	asksLost bool
	globals  map[*cfg.Var]*cfg.Var
	procs    map[*cfg.Proc]*frame // the procedures that are still called
	waiting  []*frame
}

// A frame is one copy of a procedure, within its host.
type frame struct {
	*inliner
	proc, host *cfg.Proc
	isInlined  bool
	vars       map[*cfg.Var]*cfg.Var
	sites      map[*cfg.Site]*cfg.Site
	rewrite    func(*term.Term) *term.Term
}

func (in *inliner) newFrame(proc, host *cfg.Proc) *frame {
	f := &frame{inliner: in, proc: proc, host: host, vars: map[*cfg.Var]*cfg.Var{}, sites: map[*cfg.Site]*cfg.Site{}}
	f.rewrite = term.Substituter(func(v *term.Term) *term.Term { return f.rename(in.from.Program.VarOf(v)).Term })
	return f
}

// declare makes host the copy of a procedure that calls lead to.
func (in *inliner) declare(proc, host *cfg.Proc) {
	f := in.newFrame(proc, host)
	for _, v := range proc.Params {
		host.Params = append(host.Params, f.rename(v))
	}
	if proc.Result != nil {
		host.Result = f.rename(proc.Result)
	}
	in.procs[proc], in.waiting = f, append(in.waiting, f)
}

func (f *frame) rename(v *cfg.Var) *cfg.Var {
	if w := f.vars[v]; w != nil {
		return w
	}
	if v.Proc == nil {
		return f.globals[v]
	}
	w := f.copyVar(f.host, v)
	if f.vars[v] = w; v.Object != nil {
		w.Object = f.rename(v.Object)
	}
	return w
}

func (f *frame) body(entry, exit *cfg.Node) {
	nodes := map[*cfg.Node]*cfg.Node{f.proc.Entry: entry, f.proc.Exit: exit}
	for _, n := range f.proc.Order {
		if nodes[n] == nil {
			nodes[n] = f.to.NewNode(f.host, n.Pos)
		}
		f.annotate(nodes[n], n, f.rewrite, f.rename)
	}
	returned := map[*cfg.Edge]*cfg.Var{} // for an edge that fetches the object of a result, where that is
	for _, n := range f.proc.Order {
		for _, e := range n.Out {
			if e.Kind == cfg.Call && !f.kept[e.Callee] && f.choose(e) {
				f.expand(e, nodes[n], nodes[e.To], returned)
				continue
			}
			copied := f.copyEdge(e, nodes[n], nodes[e.To], f.rewrite, f.rename)
			switch {
			case returned[e] != nil:
				copied.Expr = returned[e].Term
			case e.Kind == cfg.Call:
				if f.procs[e.Callee] == nil {
					f.declare(e.Callee, f.to.NewProc(e.Callee.Name, e.Callee.Pos))
				}
				copied.Callee = f.procs[e.Callee].host
			case e.Kind == cfg.Memory:
				copied.Mem, copied.Print = f.operation(e.Mem), &cfg.Print{}
			case e.Kind == cfg.Return && f.isInlined && e.Var != nil:
				copied.Kind = cfg.Assign
			case e.Kind == cfg.Return && f.isInlined:
				copied.Kind = cfg.Skip
			}
		}
	}
}

func (f *frame) operation(m *cfg.Mem) *cfg.Mem {
	copied := *m
	for _, t := range []**term.Term{&copied.At.Object, &copied.At.Offset, &copied.Value.Object, &copied.Value.Offset, &copied.Length} {
		if *t != nil {
			*t = f.rewrite(*t)
		}
	}
	if m.Op == cfg.Free {
		copied.Site = nil
		return &copied
	}
	if m.Site != nil && f.sites[m.Site] == nil {
		site := *m.Site
		f.sites[m.Site] = f.to.NewSite(&site)
	}
	copied.Site = f.sites[m.Site]
	return &copied
}

// expand puts a copy of the callee between two nodes.
func (f *frame) expand(call *cfg.Edge, from, to *cfg.Node, returned map[*cfg.Edge]*cfg.Var) {
	proc := call.Callee
	callee := f.newFrame(proc, f.host)
	callee.isInlined = true
	if result := proc.Result; result != nil && result.Object != nil {
		// The global that carries the object becomes a local, so that the results of different calls stay apart.
		next := call.To.Out
		if fetches := len(call.To.In) == 1 && len(next) == 1 && next[0].Expr == result.Object.Term; fetches || call.Var == nil {
			if callee.vars[result.Object] = f.copyVar(f.host, result.Object); fetches {
				returned[next[0]] = callee.vars[result.Object]
			}
		}
	}
	path := cursor{f.to, from}
	path.step(&cfg.Edge{Text: call.Text})
	for i, v := range proc.Params {
		path.assign(callee.rename(v), f.rewrite(call.Args[i]))
	}
	for _, v := range f.from.Program.Live(proc.Entry) {
		if v.Proc != nil && !slices.Contains(proc.Params, v) {
			path.assign(callee.rename(v), term.Const(v.Init))
		}
	}
	for _, v := range proc.Locals {
		callee.rename(v) // an offset that no edge mentions is still half of a pointer
	}
	exit := f.to.NewNode(f.host, proc.Exit.Pos)
	callee.body(path.at, exit)
	path.at = exit
	for _, v := range proc.Locals {
		if f.asksLost && v.IsObject && !v.Hidden {
			path.assign(callee.rename(v), term.Num(0)) // it no longer holds on to a block
		}
	}
	if call.Var != nil {
		path.assign(f.rename(call.Var), callee.rename(proc.Result).Term)
	}
	path.join(to, exit)
}
