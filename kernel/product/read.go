package product

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/ltl"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// letter evaluates the atoms. It returns what a condition on them is in terms of the graph, given the values of some variables.
func (w *way) letter(known term.Binding) func(*term.Term) *term.Term {
	var conds []*term.Term
	for _, atom := range w.Source.Atoms {
		if atom.Proc != nil {
			w.evaluate(atom.Proc)
		}
		conds = append(conds, w.frame.rewrite(atom.Cond))
	}
	w.readings[w.at] = conds
	return term.Substituter(func(atom *term.Term) *term.Term { return known.Apply(conds[atom.Index]) })
}

// evaluate adds a copy of the procedure of an atom, whose result is 0 where it would halt.
func (w *way) evaluate(proc *cfg.Proc) {
	f, nodes := w.newFrame(proc, w.frame.host), map[*cfg.Node]*cfg.Node{proc.Entry: w.at}
	f.caller = w.frame
	for _, n := range append(slices.Clip(proc.Order), proc.Exit) {
		if nodes[n] == nil {
			nodes[n] = w.newNode()
		}
	}
	for _, n := range proc.Order {
		halts := term.Truth(len(n.Out) == 0 && n != proc.Exit)
		for _, e := range n.Out {
			if w.at = nodes[n]; e.Kind == cfg.Assume && len(n.Out) == 1 {
				halts = term.Not(f.rewrite(e.Expr))
			}
			copied := f.edge(e)
			copied.Pos = w.at.Pos
			w.link(copied, nodes[e.To])
		}
		if w.at = nodes[n]; halts != term.False {
			w.step(&cfg.Edge{Kind: cfg.Assume, Implicit: true, Expr: halts})
			w.link(&cfg.Edge{Kind: cfg.Assign, Var: f.rename(proc.Result), Expr: term.Num(0), Pos: w.at.Pos, Text: "skip"}, nodes[proc.Exit])
		}
	}
	w.at = nodes[proc.Exit]
}

// read lets the automaton take an edge on the present letter, and arrives in its target. Without an edge the run ends.
func (w *way) read(known term.Binding) {
	on := w.letter(known)
	edges := slices.DeleteFunc(slices.Clone(w.state.Edges), func(e ltl.Edge) bool { return on(e.Label) == term.False })
	for i, e := range edges {
		takes := on(e.Label)
		if e.Rivalled && i < len(edges)-1 {
			takes = term.And(takes, w.toss())
		}
		if w.when(takes).take(e); takes == term.True || i == len(edges)-1 {
			return
		}
		w = w.when(term.Not(takes))
	}
}

func (w *way) take(e ltl.Edge) {
	if e.To != w.state {
		if w.frame.host.Proc != w.Program.Procs[0] {
			w.assign(w.handover, term.Num(int64(e.To.ID)))
		}
		w.state, w.settled = e.To, false
	}
	if e.Accepting || e.Leaves {
		w.renew(e.To)
	}
	w.arrive(false)
}

// toss returns a condition that an input decides.
func (w *way) toss() *term.Term {
	h := w.frame.host
	if h.coin == nil {
		h.coin = w.newVar(h.Proc, "#coin")
		h.coin.Range, w.coins[h.coin] = &cfg.Range{Hi: num.Of(1)}, true
	}
	w.step(&cfg.Edge{Kind: cfg.Havoc, Var: h.coin})
	return term.Eq(h.coin.Term, term.Num(1))
}

func (b *builder) isPatient(s *ltl.State) bool { return b.question == Endless && s.Kind == ltl.Some }

// renew draws how many loop heads and entries the run may pass before its next accepting edge.
func (w *way) renew(s *ltl.State) {
	if w.isPatient(s) {
		w.step(&cfg.Edge{Kind: cfg.Havoc, Var: w.Patience})
	}
}

// spend uses up one of those.
func (w *way) spend() {
	if w.isPatient(w.state) {
		*w = *w.when(term.Gt(w.Patience.Term, term.Num(0)))
		w.assign(w.Patience, term.Sub(w.Patience.Term, term.Num(1)))
	}
}
