package witness

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxFormulas bounds the parts of an invariant that are written out, since a small DAG can stand for a huge tree.
const maxFormulas = 2000

// A speller writes formulas over unbounded integers as C without undefined behaviour.
type speller struct {
	program *cfg.Program
	node    *cfg.Node
	budget  int
}

// spell returns a consequence of formula in the C of the scope of n, or "" if there is nothing to say.
func spell(p *cfg.Program, n *cfg.Node, formula *term.Term) string {
	return (&speller{p, n, maxFormulas}).formula(formula, false)
}

// formula leaves out the atoms that cannot be written, which only weakens t.
func (s *speller) formula(t *term.Term, nested bool) string {
	if s.budget--; s.budget < 0 || t == term.True {
		return ""
	}
	if t.Op == term.OpIte {
		t = term.And(term.Implies(t.Args[0], t.Args[1]), term.Or(t.Args[0], t.Args[2]))
	}
	operands, connective := term.Conjuncts(t), " && "
	if len(operands) == 1 {
		operands, connective = term.Disjuncts(operands[0]), " || "
	}
	switch {
	case t == term.False || len(operands) == 0 && connective == " || ":
		return "0"
	case len(operands) == 1:
		return s.atom(operands[0])
	}
	var parts []string
	for _, operand := range operands {
		switch text := s.formula(operand, true); {
		case text == "" && connective == " || ":
			return ""
		case text != "" && !slices.Contains(parts, text):
			parts = append(parts, text)
		}
	}
	if text := strings.Join(parts, connective); !nested || len(parts) < 2 {
		return text
	}
	return "(" + strings.Join(parts, connective) + ")"
}

// atom computes in the narrowest type that holds every intermediate value.
func (s *speller) atom(t *term.Term) string {
	vars := term.Vars(t)
	if slices.ContainsFunc(vars, func(v *term.Term) bool { return !inScope(s.program, s.node, s.program.VarOf(v)) }) || s.followsFromType(t) {
		return ""
	}
	bits, ok := s.width(t)
	cast := ""
	switch {
	case !ok:
		return ""
	case bits < 32 || isPlain(t) && !s.mixesSigns(t):
	case bits < 64:
		cast = "(long long)"
	case bits < 128 && s.program.DataModel == "LP64":
		cast = "(__int128)"
	default:
		return ""
	}
	text := term.Format(t, func(v *term.Term) string { return cast + s.program.VarOf(v).Declared.Name })
	switch {
	case strings.HasSuffix(text, "…"):
		return ""
	case t.Op == term.OpIte:
		return "(" + text + ")"
	}
	return text
}

func comparison(t *term.Term) *term.Term {
	if t.Op == term.OpNot {
		return t.Args[0]
	}
	return t
}

// isPlain reports whether t compares two variables or constants.
func isPlain(t *term.Term) bool {
	return !slices.ContainsFunc(comparison(t).Args, func(a *term.Term) bool { return len(a.Args) > 0 })
}

// mixesSigns reports whether a plain comparison could convert a negative value to an unsigned type.
func (s *speller) mixesSigns(t *term.Term) bool {
	negative, unsigned := false, false
	for _, a := range comparison(t).Args {
		lo, _ := s.bounds(a)
		negative, unsigned = negative || lo.Sign() < 0, unsigned || !a.IsConst() && lo.IsZero()
	}
	return negative && unsigned
}

// followsFromType reports whether t only says that a variable stays in its range.
func (s *speller) followsFromType(t *term.Term) bool {
	if t.Op != term.OpLe && t.Op != term.OpLt || !isPlain(t) || s.program.VarOf(term.Vars(t)[0]).Range == nil {
		return false
	}
	_, left := s.bounds(t.Args[0])
	right, _ := s.bounds(t.Args[1])
	return left.Less(right) || t.Op == term.OpLe && left.Eq(right)
}

// bounds returns those of a constant or a variable. Unbounded integers never overflow, and so count as tiny.
func (s *speller) bounds(t *term.Term) (lo, hi num.Int) {
	if t.IsConst() {
		return t.Val, t.Val
	}
	if r := s.program.VarOf(t).Range; r != nil {
		return r.Lo, r.Hi
	}
	return num.Of(-1), num.Of(1)
}

// width returns the bits of the largest magnitude that computing t can meet, unless C may be unable to compute it.
func (s *speller) width(t *term.Term) (bits int, ok bool) {
	ok = true
	size := map[*term.Term]num.Int{}
	term.Walk(func(t *term.Term) {
		var total num.Int
		for _, a := range t.Args {
			total = total.Add(size[a])
		}
		switch t.Op {
		case term.OpConst, term.OpVar:
			lo, hi := s.bounds(t)
			total = num.Max(lo.Abs(), hi.Abs())
			ok = ok && (!t.IsConst() || total.BitLen() < 64)
		case term.OpMul:
			total = size[t.Args[0]].Mul(size[t.Args[1]])
		case term.OpQuo, term.OpRem, term.OpDiv, term.OpMod:
			// The Euclidean ones are spelled with sums of their operands.
			ok, total = ok && t.Args[1].IsConst() && !t.Args[1].Is(0), total.Add(size[t.Args[1]])
		case term.OpBitAnd, term.OpBitOr, term.OpBitXor:
			total = total.Add(total)
		case term.OpIte: // no cast of a variable reaches a choice between constants
			ok = ok && (!t.Args[1].IsConst() || !t.Args[2].IsConst())
		}
		if ok = ok && total.BitLen() < 128; ok && t.Sort == term.Int {
			size[t], bits = total, max(bits, total.BitLen())
		}
	}, t)
	return bits, ok
}
