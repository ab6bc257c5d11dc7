// Package contract gives hints and contracts one meaning in every source language.
//
// A front end adds a [cfg.Hint] for each annotation and calls [Apply] before it finishes
// the graph. A contract is then also checked: what a procedure requires at each call of it,
// and what it ensures at each of its returns. Like any check, these never refine a run.
package contract

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

const (
	// Prefix and a kind of hint make the name of a built-in.
	Prefix = "__voblint_"
	// Result names the returned value in what a procedure ensures.
	Result = "result"
)

// KindOf returns the kind of hint that a call of name writes, or "".
func KindOf(name string) cfg.HintKind {
	rest, ok := strings.CutPrefix(name, Prefix)
	if kind := cfg.HintKind(rest); ok && (kind == cfg.Invariant || kind == cfg.Requires || kind == cfg.Ensures) {
		return kind
	}
	return ""
}

// Misplaced returns the error for a hint that does not open the block that it speaks of.
func Misplaced(f *source.File, pos source.Pos, kind cfg.HintKind) error {
	place := "a procedure"
	if kind == cfg.Invariant {
		place = "a loop body"
	}
	return f.Rejectf(pos, "%s%s must stand at the top of %s, before its other statements", Prefix, kind, place)
}

// Ambiguous returns the error for a postcondition in the scope of a variable named like the result.
func Ambiguous(f *source.File, pos source.Pos) error {
	return f.Rejectf(pos, "%s%s calls the returned value '%s': rename the parameter or global of that name", Prefix, cfg.Ensures, Result)
}

// Apply adds the checks for the contracts among p.Hints. It adds none to the exempt call, which may be nil.
func Apply(p *cfg.Program, exempt *cfg.Edge) error {
	if len(p.Hints) == 0 {
		return nil
	}
	b := &builder{Program: p}
	for _, n := range p.Nodes {
		b.points = max(b.points, n.Point+1)
	}
	for _, f := range p.Procs {
		if err := b.procedure(f); err != nil {
			return err
		}
	}
	for _, n := range p.Nodes {
		if call := n.Call(); call != nil && call != exempt {
			for _, h := range call.Callee.Entry.Hints {
				b.check(h, call, Required(h, call))
			}
		}
	}
	return nil
}

// Required returns what a precondition of the callee asks of a call.
func Required(h *cfg.Hint, call *cfg.Edge) *term.Term {
	return term.Bind(cfg.Terms(call.Callee.Params), call.Args).Apply(h.Cond)
}

type builder struct {
	*cfg.Program
	points int // the next free number of a point
}

func (b *builder) procedure(f *cfg.Proc) error {
	for _, h := range slices.Concat(f.Entry.Hints, f.Exit.Hints) {
		if f == b.Main {
			return b.File.Rejectf(h.Pos, "main has no caller, so it cannot have a contract")
		}
		for _, v := range b.variables(h.Cond) {
			if v.Proc != nil && v != f.Result && !slices.Contains(f.Params, v) {
				return b.File.Rejectf(h.Pos, "a contract can mention only parameters and globals, and '%s' in what it ensures, but not %s", Result, v.Name)
			}
		}
	}
	if len(f.Exit.Hints) == 0 {
		return nil
	}
	for i := range f.Params {
		b.preserve(f, i)
	}
	for _, e := range returns(f) {
		if e.Kind != cfg.Return && e.Kind != cfg.Skip {
			e = b.extend(e, &cfg.Edge{Pos: f.Exit.Pos, Text: "skip"})
		}
		for _, h := range f.Exit.Hints {
			value := term.Binding{}
			if e.Var != nil {
				value[e.Var.Term] = e.Expr
			} else if slices.Contains(b.variables(h.Cond), f.Result) {
				return b.File.Rejectf(h.Pos, "%s has no '%s' when it returns at %s", f.Name, Result, e.Pos)
			}
			b.check(h, e, value.Apply(h.Cond))
		}
	}
	return nil
}

// preserve makes a parameter mean its value at the entry, in the contract of f.
// If f writes the parameter, it becomes a local that starts as a copy of a new one.
func (b *builder) preserve(f *cfg.Proc, i int) {
	param := f.Params[i]
	writes := func(n *cfg.Node) bool { return len(n.Out) > 0 && n.Out[0].Var == param }
	if !slices.ContainsFunc(f.Nodes, writes) {
		return
	}
	kept := b.NewVar(f, param.Name+"@entry", param.Pos)
	kept.Range, f.Params[i] = param.Range, kept
	b.extend(f.Entry.Out[0], &cfg.Edge{Kind: cfg.Assign, Var: param, Expr: kept.Term, Pos: param.Pos, Text: param.Name + " := " + kept.Name})
	for _, h := range slices.Concat(f.Entry.Hints, f.Exit.Hints) {
		h.Cond = term.Binding{param.Term: kept.Term}.Apply(h.Cond)
	}
}

// extend puts a new node and next between e and its target.
func (b *builder) extend(e, next *cfg.Edge) *cfg.Edge {
	middle := b.NewNode(e.From.Proc, next.Pos)
	middle.Point, middle.In = b.points, []*cfg.Edge{e}
	b.points++
	e.To.In = slices.DeleteFunc(e.To.In, func(in *cfg.Edge) bool { return in == e })
	next.From, next.To, e.To = middle, e.To, middle
	return b.AddEdge(next)
}

// returns lists the edges to the exit of f that its entry leads to.
func returns(f *cfg.Proc) []*cfg.Edge {
	var found []*cfg.Edge
	seen := map[*cfg.Node]bool{}
	for queue := []*cfg.Node{f.Entry}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].Out {
			switch {
			case e.Kind == cfg.Assume && e.Expr == term.False:
			case e.To == f.Exit:
				found = append(found, e)
			case !seen[e.To]:
				seen[e.To], queue = true, append(queue, e.To)
			}
		}
	}
	return found
}

// check requires cond, which is h with actual values for its variables, just before e.
func (b *builder) check(h *cfg.Hint, e *cfg.Edge, cond *term.Term) {
	text := h.Node.Proc.Name + " " + string(h.Kind) + " " + h.Text
	named := slices.DeleteFunc(b.variables(cond), func(v *cfg.Var) bool { return v.Hidden })
	b.AddCheck(&cfg.Check{Node: e.From, Pos: e.Pos, Cond: cond, Text: text, Vars: named})
}

func (b *builder) variables(t *term.Term) []*cfg.Var {
	var vars []*cfg.Var
	for _, v := range term.Vars(t) {
		vars = append(vars, b.VarOf(v))
	}
	return vars
}
