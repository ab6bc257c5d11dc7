package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A local becomes indeterminate when a run enters its block, by whichever way, and again each
// time it passes a declaration without an initialiser (C11 6.2.4). Each such place is a birth.
// It draws an input only if a path leads from there to a read. A local of Main that is born
// at most once is an initial value of the run instead.

// A birth is an edge after which some locals are indeterminate.
type birth struct {
	edge *cfg.Edge
	vars []*syntax.Var
}

// A scope is a block with declarations, within others.
type scope struct {
	outer *scope
	depth int
	vars  []*syntax.Var
}

// scopes tracks which blocks each jump enters.
type scopes struct {
	current *scope
	targets map[any]*scope
	jumps   []jump
}

type jump struct {
	edge *cfg.Edge
	from *scope
	to   any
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

// entered returns the variables of the blocks that are around to but not around from.
func entered(from, to *scope) (vars []*syntax.Var) {
	for from != to {
		if from.level() > to.level() {
			from = from.outer
		} else {
			vars, to = append(vars, to.vars...), to.outer
		}
	}
	return vars
}

func (f *function) block(s *syntax.Stmt) {
	var vars []*syntax.Var
	for _, inner := range s.List {
		if inner.Kind == syntax.Declare && !inner.Var.Static && inner.Var.Type.IsInteger() {
			vars = append(vars, inner.Var)
		}
	}
	if outer := f.scopes.current; vars != nil {
		f.scopes.current = &scope{outer, outer.level() + 1, vars}
		defer func() { f.scopes.current = outer }()
		if f.decl.HasLabels { // a jump within the block may pass a declaration
			f.bear(vars...)
		}
	}
	for _, inner := range s.List {
		f.statement(inner)
	}
}

// jumpInto jumps to a label or a case.
func (f *function) jumpInto(target any, text string) {
	f.scopes.jumps = append(f.scopes.jumps, jump{f.step(&cfg.Edge{Text: text}), f.scopes.current, target})
	f.jump(f.target(target))
}

func (f *function) declare(s *syntax.Stmt) {
	v := s.Var
	switch {
	case v.Static:
	case !v.Type.IsInteger():
		if v.Init != nil && (v.Used || acts(v.Init) || f.loadsState(v.Init)) {
			f.refuse(v.Init.Err)
		} else if v.Init != nil {
			f.discard(v.Init)
		}
	case v.Init == nil:
		f.bear(v)
	default:
		if f.begin(s.Pos); mentions(v.Init, v) {
			f.bear(v)
		}
		f.assign(f.variable(v), v.Type, v.Init)
	}
}

// discard evaluates the integer operations within a value that nothing uses, since they can be undefined.
func (f *function) discard(e *syntax.Expr) {
	switch {
	case e.Traits&(syntax.Computes|syntax.Divides|syntax.Shifts) == 0:
	case e.Traits&syntax.Effects == 0:
		f.begin(e.Pos)
		f.effect(e)
	case e.Op == syntax.Logical || e.Op == syntax.Choice:
		f.effect(e) // which refuses it
	default:
		for _, a := range e.Args {
			f.discard(a)
		}
	}
}

// acts reports whether e may call or write anything.
func acts(e *syntax.Expr) (found bool) {
	e.Walk(func(e *syntax.Expr) {
		found = found || e.Body != nil || slices.Contains([]syntax.Op{syntax.Call, syntax.CallThrough, syntax.NextArgument, syntax.Assign, syntax.Prefix, syntax.Postfix}, e.Op)
	})
	return found
}

func mentions(e *syntax.Expr, v *syntax.Var) (found bool) {
	e.Walk(func(e *syntax.Expr) { found = found || e.Var == v })
	return found
}

// bear makes variables indeterminate.
func (f *function) bear(vars ...*syntax.Var) {
	if f.proc == f.Main && f.depth == 0 && !f.decl.HasLabels {
		for _, v := range vars {
			f.argument(v, false)
		}
		return
	}
	if n := len(f.births) - 1; n >= 0 && len(f.pending) == 1 && f.pending[0] == f.births[n].edge {
		f.births[n].vars = append(f.births[n].vars, vars...)
		return
	}
	f.births = append(f.births, birth{f.step(&cfg.Edge{Pos: vars[0].Pos, Text: "skip"}), slices.Clone(vars)})
}

// argument makes a local of Main an initial value. The count of main's arguments is not negative.
func (f *function) argument(p *syntax.Var, isCount bool) {
	v := f.local(p)
	if v.Arbitrary = true; isCount {
		f.bound(term.Le(term.Const(num.Int{}), v.Term))
	}
	f.bound(f.fitsSign(v, p.Type))
}

// drawUninitialised adds an input for each birth of a variable whose value may be read.
func (f *function) drawUninitialised() {
	declarations := len(f.births)
	for _, j := range f.scopes.jumps {
		f.births = append(f.births, birth{j.edge, entered(j.from, f.scopes.targets[j.to])})
	}
	type event struct {
		edge *cfg.Edge
		v    *cfg.Var
	}
	needed, reads := map[event]bool{}, map[*cfg.Var][]*cfg.Node{}
	for _, b := range f.births {
		for _, v := range b.vars {
			needed[event{b.edge, f.local(v)}], reads[f.local(v)] = false, nil
		}
	}
	f.findReads(reads)
	for v, work := range reads {
		for seen := map[*cfg.Node]bool{}; len(work) > 0; work = work[1:] {
			for _, e := range work[0].In {
				if _, born := needed[event{e, v}]; born {
					needed[event{e, v}] = true
				} else if e.Var != v && !seen[e.From] {
					seen[e.From], work = true, append(work, e.From)
				}
			}
		}
	}
	drawn := map[*cfg.Var]bool{}
	for i, b := range f.births {
		last := b.edge
		for _, declared := range b.vars {
			if v := f.local(declared); needed[event{b.edge, v}] {
				needed[event{b.edge, v}], f.bypassed[v] = false, drawn[v] || i >= declarations
				drawn[v] = true
				last = f.insertAfter(last, &cfg.Edge{Kind: cfg.Havoc, Var: v, Text: v.Name + " := uninitialised"})
				if ok := f.fitsSign(v, declared.Type); ok != term.True {
					last = f.insertAfter(last, &cfg.Edge{Kind: cfg.Assume, Implicit: true, Expr: ok, Text: definedText})
				}
			}
		}
	}
}

// findReads lists, for each variable among the keys, the nodes that read it.
func (f *function) findReads(reads map[*cfg.Var][]*cfg.Node) {
	if len(reads) == 0 {
		return
	}
	var terms []*term.Term
	for _, n := range f.proc.Nodes {
		terms = terms[:0]
		for _, c := range n.Checks {
			terms = append(terms, c.Cond)
		}
		for _, h := range n.Hints {
			terms = append(terms, h.Cond)
		}
		for _, e := range n.Out {
			terms = append(terms, e.Reads()...)
		}
		for _, t := range term.Vars(terms...) {
			if nodes, ok := reads[f.VarOf(t)]; ok {
				reads[f.VarOf(t)] = append(nodes, n)
			}
		}
	}
}
