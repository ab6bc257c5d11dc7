package c

import (
	"cmp"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// The objects of a block come into being when a run enters it, by whichever way, and end when it leaves (C11 6.2.4).
// An array of variable length opens a scope of its own at its declaration.

// A scope is a block with declarations, within others.
type scope struct {
	outer   *scope
	depth   int
	vars    []*syntax.Var // that are not in memory
	objects []*object
}

// scopes tracks which blocks each jump leaves and enters.
type scopes struct {
	current *scope
	blocks  int // how many are open, with declarations or not
	targets map[any]*scope
	jumps   []jump
	// fleeting has the objects of the statements in hand whose variables are [syntax.Var.Fleeting].
	fleeting []*object
}

type jump struct {
	edge *cfg.Edge
	from *scope
	to   any
}

// An exit is where a break or a continue leads.
type exit struct {
	flow
	scope *scope
}

func (s *scopes) mark(target any) {
	if s.targets == nil {
		s.targets = map[any]*scope{}
	}
	s.targets[target] = s.current
}

func (s *scope) level() int {
	if s == nil {
		return 0
	}
	return s.depth
}

// around returns the scopes that are around a but not around b, the innermost first.
func around(a, b *scope) (list []*scope) {
	for a != b {
		if b.level() > a.level() {
			b = b.outer
		} else {
			list, a = append(list, a), a.outer
		}
	}
	return list
}

// block lowers one. Last, unless it is nil, lowers what follows its statements within it.
func (f *function) block(s *syntax.Stmt, last func()) {
	outer, declared := f.scopes.current, slices.Clone(s.Temporaries)
	for _, inner := range s.List {
		if inner.Kind == syntax.Declare && !inner.Var.Static && !inner.Var.C.IsVariable() {
			declared = append(declared, inner.Var)
		}
	}
	if f.open(declared...); f.decl.HasLabels && f.scopes.current != outer { // a jump within the block may pass a declaration
		f.bear(f.scopes.current.vars...)
	}
	f.scopes.blocks++
	for _, inner := range s.List {
		f.statement(inner)
	}
	if last != nil {
		last()
	}
	if f.scopes.blocks--; f.scopes.blocks > 0 { // the outermost ends with the function
		pos := f.pos
		f.pos = s.End
		f.steps(f.endings(f.scopes.current, outer))
		f.scopes.current, f.pos = outer, pos
	}
}

// open enters a scope with the given variables, unless none of them is needed.
func (f *function) open(declared ...*syntax.Var) {
	once := f.proc == f.Main && f.depth == 0 && (f.scopes.blocks == 0 || !f.decl.HasLabels)
	s := &scope{outer: f.scopes.current, depth: f.scopes.current.level() + 1}
	for _, v := range declared {
		switch {
		case !f.isNeeded(v):
		case v.InMemory():
			s.objects = append(s.objects, f.automatic(v, once && !v.C.IsVariable() && !v.Fleeting))
		default:
			s.vars = append(s.vars, v)
		}
	}
	if s.vars != nil || s.objects != nil {
		f.steps(f.beginnings(s.outer, s))
		f.scopes.current = s
	}
}

// isNeeded reports whether a local has a counterpart in the graph. One that nothing uses can still keep a block from being lost.
func (l *lowering) isNeeded(v *syntax.Var) bool {
	return v.Used || v.Type.IsInteger() && !v.InMemory() || l.tracks(cfg.NoneLost)
}

// steps adds edges, if a path leads here.
func (f *function) steps(edges []*cfg.Edge) {
	for _, e := range edges {
		if f.here != nil || len(f.pending) > 0 {
			f.step(e)
		}
	}
}

// beginnings returns the edges that a way from one scope into another needs.
func (f *function) beginnings(from, to *scope) (edges []*cfg.Edge) {
	for _, s := range around(to, from) {
		for _, o := range s.objects {
			if o.holder != nil {
				allocate := &cfg.Mem{Op: cfg.Allocate, Site: o.site, Length: o.size}
				edges = append(edges, &cfg.Edge{Kind: cfg.Memory, Var: o.holder, Mem: allocate, Pos: o.site.Pos, Text: "begin " + o.site.Name})
			}
		}
	}
	return edges
}

// endings returns the edges that a way out of one scope to another needs.
func (f *function) endings(from, to *scope) (edges []*cfg.Edge) {
	for _, s := range around(from, to) {
		for _, o := range slices.Backward(s.objects) {
			edges = append(edges, &cfg.Edge{Kind: cfg.Memory, Mem: &cfg.Mem{Op: cfg.Free, At: o.start(), Site: o.site}, Text: "end " + o.site.Name})
		}
		for _, v := range s.vars {
			mayPoint := v.Type.IsPointer() || f.exposes && v.Type.Bits >= uint(f.PointerBits)
			if mayPoint && f.tracks(cfg.NoneLost) && (to != nil || f.proc == f.Main) {
				edges = append(edges, &cfg.Edge{Kind: cfg.Assign, Var: cmp.Or(f.local(v).Object, f.local(v)), Expr: term.Num(0), Text: "end " + v.Name})
			}
		}
	}
	return edges
}

// renewFleeting ends the results of the calls in a statement (C11 6.2.4), and has new objects ready for its next run.
func (f *function) renewFleeting(since int) {
	if len(f.scopes.fleeting) == since {
		return
	}
	results := &scope{depth: 1, objects: f.scopes.fleeting[since:]}
	f.steps(append(f.endings(results, nil), f.beginnings(nil, results)...))
	f.scopes.fleeting = f.scopes.fleeting[:since]
}

// escape lowers a break or a continue.
func (f *function) escape(to *exit, keyword string) {
	if to == nil {
		f.refusef(f.pos, "%s is outside the body of a loop", keyword)
		return
	}
	f.step(&cfg.Edge{Text: keyword})
	f.steps(f.endings(f.scopes.current, to.scope))
	to.flow = append(to.flow, f.leave()...)
}

// jumpInto jumps to a label or a case.
func (f *function) jumpInto(target any, text string) {
	f.scopes.jumps = append(f.scopes.jumps, jump{f.step(&cfg.Edge{Text: text}), f.scopes.current, target})
	f.jump(f.target(target))
}

// completeJumps adds what each jump does to the scopes that it crosses.
func (f *function) completeJumps() {
	for _, j := range f.scopes.jumps {
		last, to := j.edge, f.scopes.targets[j.to]
		for _, e := range append(f.endings(j.from, to), f.beginnings(j.from, to)...) {
			last = f.insertAfter(last, e)
		}
		b := birth{edge: last, jumps: true}
		for _, s := range around(to, j.from) {
			b.vars = append(b.vars, s.vars...)
		}
		f.births = append(f.births, b)
	}
}

// declare lowers the declaration of a variable.
func (f *function) declare(s *syntax.Stmt) {
	switch v := s.Var; {
	case v.Static:
	case !f.isNeeded(v):
		f.discard(s)
	case v.InMemory():
		f.declareObject(s)
	case v.Init == nil:
		f.bear(v)
	default:
		if f.begin(s.Pos); mentions(v.Init, v) {
			f.bear(v)
		}
		f.assign(f.variable(v), v.C, scalarInit(v.Init))
	}
}

func (f *function) declareObject(s *syntax.Stmt) {
	v := s.Var
	switch {
	case v.C.IsVariable():
		f.begin(s.Pos)
		f.demandLengths(v)
		f.open(v)
	case v.Init != nil:
		f.begin(s.Pos)
		f.initialise(f.object(v), v.C, v.Init)
	case f.decl.HasLabels: // a run may have been here before
		o := f.object(v)
		f.operateOn(declarator(v), nil, &cfg.Mem{Op: cfg.Forget, At: o.start(), Length: o.size}, v.Name+" := uninitialised")
	}
}

func declarator(v *syntax.Var) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Known, Pos: v.Pos, Token: v.C.Declare(v.Name)}
}

// demandLengths demands that no variable length of an array is negative, unless measure has checked them. gcc allows 0.
func (f *function) demandLengths(v *syntax.Var) {
	for t := v.C; t != nil && t.IsVariable(); t = t.Elem {
		if t.Extent > 0 && !f.checks(cfg.Defined) {
			f.demand(cfg.Defined, declarator(v), term.Le(term.Num(0), f.length(t.Extent).Term), nil)
		}
	}
}

// discard evaluates what may matter of the declaration of a variable that nothing uses.
func (f *function) discard(s *syntax.Stmt) {
	parts, values := partsOf(s.Var.C, s.Var.Init)
	done := map[*syntax.Expr]bool{} // a range repeats its value
	for i, e := range values {
		switch {
		case done[e] || e.Op == syntax.Const || e.IsString():
		case f.checks(cfg.ValidAccess): // reading or converting it may be a fault
			f.begin(e.Pos)
			f.valueAs(e, typeOfPart(parts[i]))
		case e.Traits != 0:
			f.begin(e.Pos)
			f.effect(e)
		}
		done[e] = true
	}
}

func mentions(e *syntax.Expr, v *syntax.Var) (found bool) {
	e.Walk(func(e *syntax.Expr) { found = found || e.Var == v })
	return found
}
