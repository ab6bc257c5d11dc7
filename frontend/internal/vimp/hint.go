package vimp

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/contract"
	"bicorn/logic/term"
)

const (
	invariantName = contract.Prefix + string(cfg.Invariant)
	requiresName  = contract.Prefix + string(cfg.Requires)
	ensuresName   = contract.Prefix + string(cfg.Ensures)
)

// hintKind returns the kind of hint that s is, or "".
func (s *Stmt) hintKind() cfg.HintKind {
	if s.Action == nil {
		return ""
	}
	return contract.KindOf(s.Action.Callee)
}

// hints rejects each hint in b, a block of p, that is not among its first statements or of no allowed kind.
func (v *validator) hints(p *Proc, b *Block, allowed ...cfg.HintKind) {
	for _, s := range b.Stmts {
		switch kind := s.hintKind(); {
		case kind == "":
			allowed = nil
		case !slices.Contains(allowed, kind):
			v.fail(contract.Misplaced(v.file, at(s.Pos), kind))
		case kind == cfg.Ensures && (v.globals[contract.Result] || slices.ContainsFunc(p.Params, isResult)):
			v.fail(contract.Ambiguous(v.file, at(s.Pos)))
		}
		for _, inner := range s.blocks() {
			if s.While != nil {
				v.hints(p, inner, cfg.Invariant)
			} else {
				v.hints(p, inner)
			}
		}
	}
}

func isResult(n Name) bool { return n.Text == contract.Result }

// hint lowers a statement that no run evaluates, so its divisors are not checked.
func (l *lowering) hint(s *Stmt) {
	e := s.Action.Args[0]
	h := &cfg.Hint{Kind: s.hintKind(), Node: l.loop, Pos: at(s.Pos), Text: e.String()}
	local := l.locals[contract.Result]
	switch h.Kind {
	case cfg.Requires:
		h.Node = l.proc.Entry
	case cfg.Ensures:
		h.Node, l.locals[contract.Result] = l.proc.Exit, l.result()
		defer func() { l.locals[contract.Result] = local }()
	}
	h.Cond = term.AsBool(l.value(e))
	l.AddHint(h)
	l.step(&cfg.Edge{Text: string(h.Kind) + "(" + h.Text + ")"})
}
