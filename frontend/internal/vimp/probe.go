package vimp

import (
	"errors"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// probe adds the checks of those probes that lie in the procedure in hand.
func (l *lowering) probe(probes []*cfg.Probe) error {
	if len(probes) == 0 {
		return nil
	}
	points := map[source.Pos]*cfg.Node{l.proc.Exit.Pos: l.here}
	for _, n := range slices.Backward(l.proc.Nodes) {
		if n.Is(cfg.Statement) {
			points[n.Pos], points[source.Pos{Line: n.Pos.Line}] = n, n
		} else if n.Is(cfg.BlockStart) {
			points[n.Pos] = n
		}
	}
	for _, p := range probes {
		if l.here = points[p.Pos]; l.here == nil || p.Check != nil {
			continue
		}
		e, err := parseExpr(p.Cond)
		if bad, ok := errors.AsType[*source.Error](err); ok {
			return l.File.Rejectf(l.here.Pos, "the claim %q does not parse: %s", p.Cond, bad.Message)
		}
		known := len(l.Vars)
		l.addCheck(cfg.Claim, term.AsBool(l.value(e)), e.String(), e)
		if len(l.Vars) > known {
			return l.File.Rejectf(l.here.Pos, "the claim %q names %s, which is no variable of %s", p.Cond, l.Vars[known].Name, l.proc.Name)
		}
		p.Check = l.Checks[len(l.Checks)-1]
	}
	return nil
}

func parseExpr(text string) (*Expr, error) {
	f := &source.File{Text: text}
	lex, err := lexer.Upgrade(newScanner(f))
	if err != nil {
		return nil, reword(f, err)
	}
	e, err := climb(lex, 1, 0)
	if err == nil && !lex.Peek().EOF() {
		err = syntaxError(lex.Peek(), mismatch(lex.Peek(), "an operator"))
	}
	if err != nil {
		return nil, reword(f, err)
	}
	return e, nil
}
