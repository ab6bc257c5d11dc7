package witness

import (
	"slices"
	"strings"

	"bicorn/bridge"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// Correctness returns the checked invariants of the loops, as far as C can state them. Those of the format hold
// before each test of the condition, and ours of a do loop before its body, so that has none.
func Correctness(r *bridge.Report) *Witness {
	w := &Witness{program: r.Program, entryType: invariantSet}
	for _, n := range r.Program.Nodes {
		if !n.Is(cfg.SourceLoop) || !n.Is(cfg.Cut) || !w.startsWith(n.Pos, "while", "for") {
			continue
		}
		var facts []*term.Term
		for _, i := range r.Invariants(n) {
			facts = append(facts, i.Term)
		}
		if text := spell(r.Program, n, term.And(facts...)); text != "" {
			w.content = append(w.content, item{Invariant: &invariant{loopInvariant, w.at(n.Pos, n.Proc.Name), text, cExpression}})
		}
	}
	slices.SortStableFunc(w.content, func(a, b item) int { return a.Invariant.Location.Line - b.Invariant.Location.Line })
	return w
}

// startsWith reports whether the text at pos starts with one of the words. It does not if a macro or a header holds the code.
func (w *Witness) startsWith(pos source.Pos, words ...string) bool {
	line := []rune(w.program.File.Line(pos.Line))
	rest := string(line[min(pos.Column-1, len(line)):])
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(rest, word) })
}

// inScope reports whether the name of v means v at n. That of a pointer means more than its offset, and that of a float not its bits.
func inScope(p *cfg.Program, n *cfg.Node, v *cfg.Var) bool {
	if v == nil || v.Type != nil || v.IsObject {
		return false
	}
	covers := func(v *cfg.Var) bool {
		return v.Declared != nil && v.Declared.Start.Compare(n.Pos) <= 0 && n.Pos.Compare(v.Declared.End) <= 0
	}
	hides := func(other *cfg.Var) bool {
		return covers(other) && other.Declared.Name == v.Declared.Name && other.Pos.Compare(v.Pos) > 0
	}
	return (v.Proc == nil || v.Proc == n.Proc) && covers(v) && !slices.ContainsFunc(n.Proc.Locals, hides) && !slices.ContainsFunc(p.Globals, hides)
}
