package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/internal/contract"
	"bicorn/logic/term"
)

// contract takes what a function requires and ensures from the top of its body, and returns the rest.
func (f *function) contract(body *syntax.Stmt) *syntax.Stmt {
	return f.hints(body, map[cfg.HintKind]*cfg.Node{cfg.Requires: f.proc.Entry, cfg.Ensures: f.proc.Exit})
}

// invariants is contract for the body of a loop.
func (f *function) invariants(body *syntax.Stmt, head *cfg.Node) *syntax.Stmt {
	return f.hints(body, map[cfg.HintKind]*cfg.Node{cfg.Invariant: head})
}

func (f *function) hints(body *syntax.Stmt, places map[cfg.HintKind]*cfg.Node) *syntax.Stmt {
	if body.Kind != syntax.Block {
		return body
	}
	rest := *body
	for ; len(rest.List) > 0; rest.List = rest.List[1:] {
		e := rest.List[0].Expr
		if rest.List[0].Kind != syntax.Evaluate || e.Op != syntax.Call || f.role(e.Func) != hints || len(e.Args) != 1 {
			break
		}
		kind := contract.KindOf(e.Func.Name)
		if places[kind] == nil {
			break
		}
		f.hint(&cfg.Hint{Kind: kind, Node: places[kind], Pos: e.Pos}, e.Args[0])
	}
	return &rest
}

func (f *function) hint(h *cfg.Hint, cond *syntax.Expr) {
	if h.Kind == cfg.Ensures {
		if f.names[contract.Result] > 0 || slices.ContainsFunc(f.decl.Params, func(p *syntax.Var) bool { return p.Name == contract.Result }) {
			f.refuse(contract.Ambiguous(f.File, h.Pos))
			return
		}
		if f.proc.Result != nil && f.decl.Returned != nil {
			if f.locals[f.decl.Returned] = f.proc.Result; f.decl.Result.IsPointer() {
				f.resultObject()
			}
		}
	}
	cond.Walk(func(e *syntax.Expr) {
		if h.Kind != cfg.Invariant && e.Op == syntax.Name && f.isShared(e.Var) {
			f.refusef(e.Pos, "contracts that name a shared variable are not supported: %s", e.Var.Name)
		}
	})
	v, _, err := f.pure(cond)
	if err != nil {
		f.refuse(err)
		return
	}
	h.Cond, h.Text = f.holds(v), cond.String()
	f.AddHint(h)
}

func (f *function) misplacedHint(e *syntax.Expr) value {
	if len(e.Args) != 1 {
		return f.refusef(e.Pos, "%s takes one argument, not %d", e.Func.Name, len(e.Args))
	}
	return f.refuse(contract.Misplaced(f.File, e.Pos, contract.KindOf(e.Func.Name)))
}

// hasContract reports whether f says what it requires or ensures.
func hasContract(f *syntax.Func) bool {
	return slices.ContainsFunc(f.Calls, func(g *syntax.Func) bool {
		kind := contract.KindOf(g.Name)
		return g.Body == nil && (kind == cfg.Requires || kind == cfg.Ensures)
	})
}

// applyContracts adds the checks of the contracts. What the entry requires is assumed of its first call, which no source makes.
func (l *lowering) applyContracts() error {
	root := l.queue[0]
	if root.decl == l.entry {
		return contract.Apply(l.Program, nil)
	}
	calls := l.functions[l.entry].calls
	first := calls[slices.IndexFunc(calls, func(call *cfg.Edge) bool { return call.From.Proc == l.Main })]
	err := contract.Apply(l.Program, first)
	for _, h := range first.Callee.Entry.Hints {
		text := "what " + l.entry.Name + " requires holds when it starts: " + h.Text
		step := l.insertAfter(first.From.In[0], &cfg.Edge{Kind: cfg.Assume, Text: "assume(" + h.Text + ")"})
		step.Expr = l.enforce(step.From, &cfg.Guard{Kind: cfg.Assumed, Pos: h.Pos, Text: h.Text, When: term.True, Cond: contract.Required(h, first)})
		l.remarks = append(l.remarks, remark{node: step.From, assumption: text})
	}
	return err
}
