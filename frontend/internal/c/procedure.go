package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// How values cross a call. A pointer takes two parameters. A struct is passed by its address, and the callee copies it.
// One that is returned goes where a hidden first parameter points. Variadic arguments lie in an object of the
// caller's, to which a hidden last parameter points. A parameter that is no integer is left out unless it is used.

// A leaving is an edge into the exit of a procedure, with the object of the pointer that it returns, or else 0.
type leaving struct {
	edge   *cfg.Edge
	object *term.Term
}

// declareInterface gives the procedure of f its parameters and its result.
func (f *function) declareInterface() {
	add := func(v *cfg.Var) *cfg.Var {
		f.proc.Params = append(f.proc.Params, pair(v)...)
		return v
	}
	if f.decl.Result.IsRecord() {
		f.destination = add(f.hidden("&return", syntax.Pointer(), f.decl.Pos))
	}
	for _, p := range f.decl.Params {
		if f.isPassed(p) {
			add(f.local(p))
		}
	}
	if readsList(f.decl) {
		f.list = add(f.hidden("...", syntax.Pointer(), f.decl.Pos))
	}
	if t := f.decl.Result; t.IsPointer() {
		f.proc.Result = f.hidden("return", f.sizeType(), f.decl.Pos)
	} else if t.IsScalar() {
		f.proc.Result = f.hidden("return", t, f.decl.Pos)
	}
}

func (l *lowering) isPassed(p *syntax.Var) bool { return p.Type.IsInteger() || p.Used }

// lower lowers the body of f.
func (f *function) lower() {
	body := f.decl.Body
	f.proc.Exit.Pos = body.End
	f.receive()
	f.marks = cfg.BlockStart
	f.statement(f.contract(body))
	if f.pos = body.End; f.here != nil || len(f.pending) > 0 {
		f.cleanUp()
	}
	f.join(f.bareReturns)
	if len(f.pending) > 0 {
		edge := &cfg.Edge{Kind: cfg.Return, Var: f.proc.Result, Expr: term.Num(0), Text: "return 0"}
		if f.decl.Name != "main" || f.proc.Result == nil {
			edge = &cfg.Edge{Text: "skip"}
			f.fallsOff = edge
		}
		f.exitBy(edge, term.Num(0))
	}
	for _, r := range f.returns {
		for _, s := range f.allocas {
			f.insertBefore(r.edge, &cfg.Edge{Kind: cfg.Memory, Mem: &cfg.Mem{Op: cfg.Unwind, Site: s}, Text: "end " + s.Name})
		}
	}
	f.completeJumps()
	f.drawUninitialised()
}

// receive moves the parameters that are in memory there.
func (f *function) receive() {
	if f.proc == f.Main {
		f.supplyArguments()
	} else if f.tracks(cfg.NoneLost) && f.summary(f.decl).calls[f.decl] {
		f.demandTracked("the call of " + f.decl.Name)
	}
	f.open(slices.DeleteFunc(slices.Clone(f.decl.Params), func(p *syntax.Var) bool { return !p.Used || p.Type.IsInteger() && !p.InMemory() })...)
	for _, p := range f.decl.Params {
		if p.Used && p.InMemory() {
			name := &syntax.Expr{Op: syntax.Known, Pos: p.Pos, Token: p.Name}
			f.write(place{at: f.object(p).start(), typ: p.C, inside: true, e: name}, held(f.local(p), p.Type), "its argument")
		}
	}
	if f.proc == f.Main && f.entry.Contract != nil {
		f.meetContract(f.entry.Contract)
	}
}

// supplyArguments gives the parameters of Main that are no integers their values.
func (f *function) supplyArguments() {
	for i, p := range f.decl.Params {
		switch {
		case !p.Used || p.Type.IsInteger():
		case p.Type.IsFloat():
			f.argument(p, false)
		case f.entry.Name == "main" && i > 0 && p.Type.IsPointer():
			f.supplyStrings(p, i == 1)
		case p.Type.IsPointer():
			f.supplyPointer(p)
		default:
			s := &cfg.Site{Name: p.Name, Pos: p.Pos, Type: f.layout(p.C), Storage: cfg.Foreign, Contents: cfg.Unknown, Size: p.C.Size()}
			f.store(f.local(p), pointerValue(f.constantObject(s).start()), "an argument")
		}
	}
}

// supplyStrings gives argv as many strings as argc says, or the environment any number.
func (f *function) supplyStrings(p *syntax.Var, counted bool) {
	var count value
	if argc := f.decl.Params[0]; counted && argc.Type.IsInteger() {
		count = held(f.local(argc), argc.Type)
	} else {
		length := f.temporary(syntax.Int())
		length.Range = &cfg.Range{Hi: ones(f.unit.Int().Bits - 1)}
		f.step(&cfg.Edge{Kind: cfg.Havoc, Var: length, Pos: p.Pos, Text: length.Name + " := the number of strings in " + p.Name})
		count = held(length, syntax.Int())
	}
	at := &syntax.Expr{Op: syntax.Known, Pos: p.Pos, Token: p.Name}
	f.store(f.local(p), f.callModel(at, "__bicorn_arguments", count, constant(f.lastIndex(p), syntax.Int())), "the arguments")
}

// lastIndex returns the greatest k if the function uses p only as the value of p[k], for constants k. Else it returns the greatest int.
// That spares most programs a loop over all arguments, whose paths have no end.
func (f *function) lastIndex(p *syntax.Var) (last num.Int) {
	isElement := func(e *syntax.Expr) bool {
		return e.Op == syntax.Index && e.Args[0].Op == syntax.Name && e.Args[0].Var == p && e.Args[1].Op == syntax.Const
	}
	otherUses, greatest := 0, ones(f.unit.Int().Bits-1)
	f.decl.Body.Walk(func(e *syntax.Expr) {
		switch {
		case e.Var == p, e.Op == syntax.Address && e.Target != nil && isElement(e.Target):
			otherUses++
		case isElement(e):
			otherUses, last = otherUses-1, num.Max(last, e.Args[1].Value)
		}
	})
	if otherUses > 0 {
		return greatest
	}
	return num.Min(last, greatest)
}

// cleanUp ends all scopes of the function, on a way to its exit.
func (f *function) cleanUp() {
	if f.decl.NoReturn && f.checks(cfg.Defined) {
		f.demand(cfg.Defined, &syntax.Expr{Op: syntax.Known, Pos: f.pos, Token: "a return from " + f.decl.Name}, term.False, nil)
	}
	if f.proc != f.Main || f.tracks(cfg.NoneLost) {
		f.steps(f.endings(f.scopes.current, nil))
	}
	if f.proc == f.Main {
		f.demandAtEnd("the end of " + f.entry.Name)
	}
}

func (f *function) exitBy(edge *cfg.Edge, object *term.Term) {
	f.returns = append(f.returns, leaving{f.step(edge), object})
	f.jump(f.proc.Exit)
}

// giveBack lowers a return statement, whose operand may be nil.
func (f *function) giveBack(e *syntax.Expr) {
	edge, v := &cfg.Edge{Kind: cfg.Return, Text: "return"}, value{}
	switch result := f.proc.Result; {
	case e == nil && result != nil:
		f.step(&cfg.Edge{Text: "return"})
		f.cleanUp()
		f.bareReturns = append(f.bareReturns, f.leave()...)
		return
	case e == nil:
	case result != nil:
		if v = f.valueAs(e, f.decl.C.Elem); f.proc == f.Main && f.tracks(cfg.NoneLost) {
			v = f.save(v, e.Brief())
		}
		edge.Var, edge.Expr = result, f.exact(v).term
	case f.destination != nil:
		f.write(place{at: f.destination.Pointer(), typ: f.decl.C.Elem, inside: true, e: e, name: "the result"}, f.value(e), e.Brief())
	case f.decl.Result.IsScalar() && f.checks(cfg.Defined): // Main has no result, but must be able to give one
		f.valueAs(e, f.decl.C.Elem)
	default:
		f.effect(e)
	}
	if e != nil {
		edge.Text += " " + e.Brief()
	}
	f.cleanUp()
	f.exitBy(edge, v.pointer().Object)
}

// invoke lowers a call of callee. Its result may go straight into target, a variable of the type of e or nil.
func (f *function) invoke(e *syntax.Expr, callee *function, args []value, target *cfg.Var, used bool) value {
	g := callee.decl
	if f.isAtomic(g) {
		defer f.atomically(e.Pos)()
	}
	edge := &cfg.Edge{Kind: cfg.Call, Callee: callee.proc, Pos: e.Pos, Text: e.Brief()}
	pass := func(v value) {
		if edge.Args = append(edge.Args, f.exact(v).term); v.object != nil {
			edge.Args = append(edge.Args, v.object)
		}
	}
	var result value
	if callee.destination != nil {
		at := f.storage(e, g)
		result = value{term: at.Offset, object: at.Object, typ: g.Result}
		pass(result)
	}
	for i, p := range g.Params {
		if f.isPassed(p) {
			pass(f.cast(e, args[i], p.Type))
		}
	}
	if callee.list != nil {
		list := f.pack(e, args[len(g.Params):])
		pass(pointerValue(list))
		defer f.operateOn(e, nil, &cfg.Mem{Op: cfg.Free, At: list}, "end the arguments")
	}
	callee.calls = append(callee.calls, f.step(edge))
	if !used || callee.proc.Result == nil {
		return result
	}
	if edge.Var = target; target == nil || g.Result != e.Type || g.Result.IsPointer() {
		edge.Var = f.temporary(g.Result)
	}
	if edge.Text = edge.Var.Name + " := " + edge.Text; g.Result.IsPointer() {
		f.step(&cfg.Edge{Kind: cfg.Assign, Var: edge.Var.Object, Expr: callee.resultObject().Term, Pos: e.Pos, Text: "skip"})
	}
	return held(edge.Var, g.Result)
}

// storage returns where the call e of g leaves a struct.
func (f *function) storage(e *syntax.Expr, g *syntax.Func) cfg.Pointer {
	if e.Storage == nil {
		return f.refusef(e.Pos, "%s returns a struct, and is not called so", g.Name).pointer()
	}
	o := f.object(e.Storage)
	if e.Storage.Fleeting && !slices.Contains(f.scopes.fleeting, o) {
		f.scopes.fleeting = append(f.scopes.fleeting, o)
	}
	return o.start()
}

// resultObject returns the global in which f leaves the object of the pointer that it returns.
func (f *function) resultObject() *cfg.Var {
	if f.returned == nil {
		f.returned = f.NewVar(nil, f.proc.Name+".object", f.decl.Pos)
		f.returned.Hidden, f.returned.PerThread, f.returned.IsObject = true, true, true
		f.proc.Result.Object, f.proc.Result.Type = f.returned, f.layout(f.decl.C.Elem)
	}
	return f.returned
}

// completeResult makes f leave that object, if some caller asks for it, and guards a result that may be missing.
func (f *function) completeResult() {
	for _, r := range f.returns {
		if f.returned != nil {
			f.insertBefore(r.edge, &cfg.Edge{Kind: cfg.Assign, Var: f.returned, Expr: r.object, Text: "skip"})
		}
	}
	f.guardMissingResult()
}

// guardMissingResult ends the runs in which a caller uses the result of f although f fell off its end.
func (f *function) guardMissingResult() {
	uses := func(call *cfg.Edge) bool { return call.Var != nil }
	if f.fallsOff == nil || !slices.ContainsFunc(f.calls, uses) || !reaches(f.fallsOff.From) {
		return
	}
	if !f.checks(cfg.Defined) {
		f.remarks = append(f.remarks, remark{node: f.fallsOff.From, assumption: "where the result of " + f.decl.Name + " is used, it has returned one"})
	}
	returned := func(n *cfg.Node, pos source.Pos, cond *term.Term) *term.Term {
		return f.enforceDefined(n, &cfg.Guard{Kind: cfg.HasResult, Pos: pos, Text: f.decl.Name, When: term.True, Cond: cond})
	}
	if !f.started && !slices.ContainsFunc(f.calls, func(call *cfg.Edge) bool { return !uses(call) }) {
		f.fallsOff.Kind, f.fallsOff.Implicit, f.fallsOff.Text = cfg.Assume, true, definedText
		f.fallsOff.Expr = returned(f.fallsOff.From, f.fallsOff.Pos, term.False)
		return
	}
	missing := f.NewVar(nil, f.proc.Name+".void", f.decl.Pos)
	missing.Hidden, missing.PerThread, missing.Range = true, true, f.rangeOf(syntax.Bool())
	f.fallsOff.Kind, f.fallsOff.Var, f.fallsOff.Expr, f.fallsOff.Text = cfg.Assign, missing, term.Num(1), missing.Name+" := 1"
	for _, call := range f.calls {
		if uses(call) {
			next := f.insertAfter(call, &cfg.Edge{Kind: cfg.Assume, Implicit: true, Text: definedText})
			next.Expr = returned(next.From, call.Pos, term.Eq(missing.Term, term.Num(0)))
		} else {
			f.insertAfter(call, &cfg.Edge{Kind: cfg.Assign, Var: missing, Expr: term.Num(0), Text: missing.Name + " := 0"})
		}
	}
}

// reaches reports whether a path leads to n from the entry of its procedure.
func reaches(n *cfg.Node) bool {
	seen := map[*cfg.Node]bool{n: true}
	for work := []*cfg.Node{n}; len(work) > 0; work = work[1:] {
		for _, e := range work[0].In {
			if !seen[e.From] {
				seen[e.From], work = true, append(work, e.From)
			}
		}
	}
	return seen[n.Proc.Entry]
}
