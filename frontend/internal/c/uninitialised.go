package c

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A local becomes indeterminate when a run enters its block, by whichever way, and again each
// time it passes a declaration without an initialiser (C11 6.2.4). Each such place is a birth.
// It draws an input only if a path leads from there to a read. A local of Main that is born
// at most once is an initial value of the run instead. An indeterminate pointer has the object 0.

// A birth is an edge after which some locals are indeterminate.
type birth struct {
	edge  *cfg.Edge
	vars  []*syntax.Var
	jumps bool // it is at no declaration
}

// A reading is an edge that stands for the read of a local, where that must be initialised.
type reading struct {
	edge *cfg.Edge
	e    *syntax.Expr
	when *term.Term
}

// bear makes variables indeterminate.
func (f *function) bear(vars ...*syntax.Var) {
	switch n := len(f.births) - 1; {
	case len(vars) == 0:
	case f.proc == f.Main && f.depth == 0 && !f.decl.HasLabels && !f.checks(cfg.Initialised):
		for _, v := range vars {
			f.argument(v, false)
		}
	case n >= 0 && len(f.pending) == 1 && f.pending[0] == f.births[n].edge:
		f.births[n].vars = append(f.births[n].vars, vars...)
	default:
		f.births = append(f.births, birth{edge: f.step(&cfg.Edge{Pos: vars[0].Pos, Text: "skip"}), vars: slices.Clone(vars)})
	}
}

// argument makes a local of Main an initial value. The count of main's arguments is not negative.
func (f *function) argument(p *syntax.Var, isCount bool) {
	v := f.local(p)
	if v.Arbitrary = true; isCount {
		f.bound(term.Le(term.Const(num.Int{}), v.Term))
	}
	f.bound(f.fitsSign(v, p.Type))
}

// noteReading leaves room for the check that the variable which e names is initialised.
func (f *function) noteReading(e *syntax.Expr) {
	if v := e.Var; f.checks(cfg.Initialised) && !f.quiet && !v.Static && !slices.Contains(f.decl.Params, v) && (v.Init == nil || f.mayBeBorn(v)) {
		f.readings[v] = append(f.readings[v], reading{f.step(&cfg.Edge{Pos: e.Pos, Text: "skip"}), e, term.And(f.when...)})
	}
}

// mayBeBorn reports whether a run may come to a use of v without having completed its declaration.
func (f *function) mayBeBorn(v *syntax.Var) bool {
	return f.decl.HasLabels || len(f.scopes.jumps) > 0 || mentions(v.Init, v)
}

// drawUninitialised adds an input for each birth of a variable whose value may be read.
func (f *function) drawUninitialised() {
	born := map[*cfg.Var]map[*cfg.Edge]bool{}
	for _, b := range f.births {
		for _, declared := range b.vars {
			for _, v := range pair(f.local(declared)) {
				if born[v] == nil {
					born[v] = map[*cfg.Edge]bool{}
				}
				born[v][b.edge] = false
			}
		}
	}
	if f.checks(cfg.Initialised) { // no run gets past such a read, so none needs a value for it
		f.checkReadings(born)
		return
	}
	seen := make(map[*cfg.Node]*cfg.Var, len(f.proc.Nodes))
	for v, reads := range f.findReads(born) {
		markBirths(v, reads, born[v], seen)
	}
	drawn := map[*cfg.Var]bool{}
	for _, b := range f.births {
		last := b.edge
		for _, declared := range b.vars {
			v := f.local(declared)
			if born[v.Object][b.edge] {
				last = f.insertAfter(last, &cfg.Edge{Kind: cfg.Assign, Var: v.Object, Expr: term.Num(0), Text: v.Name + " := uninitialised"})
			}
			if born[v][b.edge] {
				born[v][b.edge], f.bypassed[v] = false, drawn[v] || b.jumps
				drawn[v] = true
				last = f.insertAfter(last, &cfg.Edge{Kind: cfg.Havoc, Var: v, Text: v.Name + " := uninitialised"})
				if ok := f.fitsSign(v, declared.Type); ok != term.True {
					last = f.insertAfter(last, &cfg.Edge{Kind: cfg.Assume, Implicit: true, Expr: ok, Text: definedText})
				}
			}
		}
	}
}

// pair returns v, and the variable for its object if it has one.
func pair(v *cfg.Var) []*cfg.Var {
	if v.Object != nil {
		return []*cfg.Var{v, v.Object}
	}
	return []*cfg.Var{v}
}

// markBirths marks those of the births of v from which a path leads to one of the nodes, without a write.
// It notes in seen where it has looked for v.
func markBirths(v *cfg.Var, work []*cfg.Node, births map[*cfg.Edge]bool, seen map[*cfg.Node]*cfg.Var) {
	for ; len(work) > 0; work = work[1:] {
		for _, e := range work[0].In {
			if _, born := births[e]; born {
				births[e] = true
			} else if !e.Sets(v) && seen[e.From] != v {
				seen[e.From], work = v, append(work, e.From)
			}
		}
	}
}

// findReads lists, for each variable among the keys, the nodes that read it.
func (f *function) findReads(wanted map[*cfg.Var]map[*cfg.Edge]bool) map[*cfg.Var][]*cfg.Node {
	if len(wanted) == 0 {
		return nil
	}
	reads := map[*cfg.Var][]*cfg.Node{}
	for _, n := range f.proc.Nodes {
		for _, t := range term.Vars(n.Terms()...) {
			if v := f.VarOf(t); wanted[v] != nil {
				reads[v] = append(reads[v], n)
			}
		}
	}
	for _, r := range f.returns { // the object of a result is read only later
		for _, t := range term.Vars(r.object) {
			if v := f.VarOf(t); wanted[v] != nil {
				reads[v] = append(reads[v], r.edge.From)
			}
		}
	}
	return reads
}

// checkReadings checks each reading that a path leads to from a birth, by a flag that says whether its variable has been written.
func (f *function) checkReadings(born map[*cfg.Var]map[*cfg.Edge]bool) {
	for _, b := range f.births {
		for _, declared := range b.vars {
			v := f.local(declared)
			unwritten := unwrittenAt(v, born[v])
			open := slices.DeleteFunc(f.readings[declared], func(r reading) bool { return !unwritten[r.edge.From] })
			if delete(f.readings, declared); len(open) == 0 {
				continue
			}
			flag := f.flagWrites(v, born[v])
			for _, r := range open {
				ok := term.Implies(r.when, term.AsBool(flag.Term))
				f.AddCheck(&cfg.Check{Kind: cfg.Initialised, Node: r.edge.From, Pos: r.e.Pos, Origin: r.e.Span(), Cond: ok, Text: declared.Name})
				r.edge.Kind, r.edge.Implicit, r.edge.Expr, r.edge.Text = cfg.Assume, true, ok, definedText
			}
		}
	}
}

// unwrittenAt returns the nodes to which a path leads from a birth of v, without a write.
func unwrittenAt(v *cfg.Var, births map[*cfg.Edge]bool) map[*cfg.Node]bool {
	seen := map[*cfg.Node]bool{}
	for work := slices.Collect(maps.Keys(births)); len(work) > 0; work = work[1:] {
		if e := work[0]; !e.Sets(v) && !seen[e.To] {
			seen[e.To], work = true, append(work, e.To.Out...)
		}
	}
	return seen
}

func (f *function) flagWrites(v *cfg.Var, births map[*cfg.Edge]bool) *cfg.Var {
	flag := f.hidden(v.Name+".initialised", syntax.Bool(), v.Pos)
	for _, n := range f.proc.Nodes {
		for _, e := range n.Out {
			if _, born := births[e]; born || e.Sets(v) {
				f.insertAfter(e, &cfg.Edge{Kind: cfg.Assign, Var: flag, Expr: term.Const(num.OfBool(!born)), Text: "skip"})
			}
		}
	}
	return flag
}
