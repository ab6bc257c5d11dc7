package image

import (
	"maps"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/pointsto"
	"bicorn/logic/term"
)

// A part is what a variable of a table stands for. It serves only to spell that variable.
type part struct {
	site   *cfg.Site
	latest *cfg.Var // the number of the object, unless the region is single
	label  string   // such as ".next", "[]#min" or "#size"
}

// noteParts records the globals that have been added for a region, whose names start with a prefix.
func (x *flattener) noteParts(r *region, prefix string, first int) {
	if x.next.parts == nil {
		x.next.parts, x.next.inlined = map[*cfg.Var]part{}, x.from
	}
	for _, v := range x.to.Globals[first:] {
		label, _, _ := strings.Cut(strings.TrimPrefix(v.Name, prefix), "~")
		x.next.parts[v] = part{r.sites[0], r.latest, label}
	}
}

// Spell returns a variable of the image as the source would say it at a node. Known reports whether a fact is known there.
//
//	p.offset, p.object, p.size   of a pointer: how far into its object it is, the number of that object, and its bytes
//	*p, p->next                  a cell of the object at whose start p is
//	block@4:9->next              the same, of the latest object that is allocated at 4:9
func (m *Image) Spell(v *cfg.Var, at *cfg.Node, known func(*term.Term) bool) string {
	p, isPart := m.parts[v]
	switch source := m.Var(v); {
	case v.CopyOf != nil:
		return m.Spell(v.CopyOf, at, func(*term.Term) bool { return false }) + "@entry"
	case source != nil && source.Object != nil:
		return source.Name + ".offset"
	case source != nil:
		return source.Name
	case !isPart || p.site.Named || p.site.Object != 0:
		return v.Name
	}
	name := m.holder(p, at, known)
	switch {
	case p.label == "#size":
		return name + ".size"
	case p.label == "":
		return "*" + name
	case p.label[0] == '.' && p.label != ".object":
		return name + "->" + p.label[1:]
	}
	return name + p.label
}

// holder returns the name of a pointer that leads to the object of p and to no other, or else one for the site.
func (m *Image) holder(p part, at *cfg.Node, known func(*term.Term) bool) string {
	fits := map[*cfg.Var]bool{} // of a pointer of the source, in all its copies
	for _, v := range m.facts.Program.Vars {
		if source := m.inlined.Var(v); v.Object != nil && !v.Hidden && source != nil {
			targets := m.facts.Pointers[v.Object.ID]
			before, seen := fits[source]
			fits[source] = (before || !seen) && slices.Equal(targets.Sites(), []int{p.site.ID}) && (p.label == "#size" || targets[p.site.ID] == pointsto.Exactly(0))
		}
	}
	isLatest := func(source *cfg.Var) bool {
		return slices.ContainsFunc(m.Program.Live(at), func(v *cfg.Var) bool { return m.Var(v) == source.Object && known(term.Eq(v.Term, p.latest.Term)) })
	}
	for _, v := range slices.SortedFunc(maps.Keys(fits), func(a, b *cfg.Var) int { return a.ID - b.ID }) {
		if n := m.Node(at); fits[v] && n != nil && m.Source.IsLive(n, v.Object) && (p.latest == nil || isLatest(v)) {
			return v.Name
		}
	}
	return "block@" + p.site.Pos.String()
}
