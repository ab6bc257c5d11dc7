package analysis

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// NameOf returns the name of v as the source spells it. Unlike v.Name it need not be unique.
func NameOf(v *cfg.Var) string {
	if v.Declared != nil {
		return v.Declared.Name
	}
	return v.Name
}

// IsInScope reports whether source text at pos, in the procedure of v, could name v if no other hid it.
func IsInScope(v *cfg.Var, pos source.Pos) bool {
	d := v.Declared
	return !v.Hidden && !v.IsObject && (d == nil || v.Proc == nil && v.Pos.Elsewhere != nil || d.Start.Compare(pos) <= 0 && pos.Compare(d.End) <= 0)
}

// VariablesAt returns those that source text at pos in f can name, locals first.
func VariablesAt(p *cfg.Program, f *cfg.Proc, pos source.Pos) (visible []*cfg.Var) {
	named := map[string]int{}
	for _, v := range slices.Concat(f.Locals, p.Globals) {
		switch i, taken := named[NameOf(v)]; {
		case !IsInScope(v, pos):
		case !taken:
			named[NameOf(v)], visible = len(visible), append(visible, v)
		case v.Proc != nil && v.Pos.Compare(visible[i].Pos) > 0: // of two scopes that hold pos, the inner starts later
			visible[i] = v
		}
	}
	return visible
}

// SourceNames returns what turns the unique names of variables, such as i.2, into those of the source.
func SourceNames(graphs ...*cfg.Program) *strings.Replacer {
	var renamed []*cfg.Var
	for _, p := range graphs {
		renamed = append(renamed, slices.DeleteFunc(slices.Clone(p.Vars), func(v *cfg.Var) bool { return NameOf(v) == v.Name })...)
	}
	slices.SortFunc(renamed, func(a, b *cfg.Var) int { return len(b.Name) - len(a.Name) }) // i.21 comes before i.2
	var pairs []string
	for _, v := range renamed {
		pairs = append(pairs, v.Name, NameOf(v))
	}
	return strings.NewReplacer(pairs...)
}
