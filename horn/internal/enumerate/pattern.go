package enumerate

import (
	"slices"

	"bicorn/logic/term"
)

// holes has the variables of all patterns, so that patterns which differ only in those are equal.
type holes map[hole]*term.Term

type hole struct {
	sort   term.Sort
	number int
}

// patterns returns terms with a hole for each part that is not made of constants, constructors and stores at constant indices.
func (h holes) patterns(terms []*term.Term) []*term.Term {
	var unknown term.Set
	holeFor := func(t *term.Term) *term.Term {
		number, _ := unknown.Add(t)
		key := hole{t.Sort, number}
		if h[key] == nil {
			h[key] = term.NewVar("hole", t.Sort)
		}
		return h[key]
	}
	done := map[*term.Term]*term.Term{}
	var pattern func(*term.Term) *term.Term
	pattern = func(t *term.Term) *term.Term {
		switch {
		case t.IsConst():
			return t
		case done[t] != nil:
		case t.Op == term.OpConstruct:
			done[t] = t.With(term.Map(pattern, t.Args)...)
		case isCell(t):
			base, cells := cellsOf(t)
			array := pattern(base)
			for _, cell := range cells {
				array = term.Store(array, cell.Args[1], pattern(cell.Args[2]))
			}
			done[t] = array
		default:
			done[t] = holeFor(t)
		}
		return done[t]
	}
	return term.Map(pattern, terms)
}

func isCell(t *term.Term) bool { return t.Op == term.OpStore && t.Args[1].IsConst() }

// cellsOf returns the last store at each constant index of an array, in the order of those, and what lies beneath them.
func cellsOf(array *term.Term) (base *term.Term, cells []*term.Term) {
	for base = array; isCell(base.Expand()); base = base.Expand().Args[0] {
		cells = append(cells, base.Expand())
	}
	slices.SortStableFunc(cells, func(a, b *term.Term) int { return a.Args[1].Value().Compare(b.Args[1].Value()) })
	if base.Op == term.OpConstArray {
		base = base.With(base.Args...) // folds it
	}
	return base, slices.CompactFunc(cells, func(a, b *term.Term) bool { return term.Equal(a.Args[1], b.Args[1]) })
}

// matches returns the condition that values are the patterns, whatever fills their holes.
func matches(values, patterns []*term.Term) *term.Term {
	filling := term.Binding{}
	var all, arrays []*term.Term
	seen := map[*term.Term]*term.Term{}
	var match func(value, pattern *term.Term)
	match = func(value, pattern *term.Term) {
		if earlier := seen[pattern]; earlier != nil && !pattern.IsConst() {
			all = append(all, term.Eq(value, earlier))
			return
		}
		switch seen[pattern] = value; pattern.Op {
		case term.OpVar:
			filling[pattern] = value
		case term.OpConstruct:
			all = append(all, term.MadeBy(value, int(pattern.Index)))
			for i, field := range pattern.Args {
				match(term.FieldOf(value, int(pattern.Index), i), field)
			}
		case term.OpStore:
			_, cells := cellsOf(pattern)
			for _, cell := range cells {
				match(term.Select(value, cell.Args[1]), cell.Args[2])
			}
			arrays = append(arrays, pattern)
		default:
			all = append(all, term.Eq(value, pattern))
		}
	}
	for i, pattern := range patterns {
		match(values[i], pattern)
	}
	for _, array := range arrays {
		if base, _ := cellsOf(array); isVar(base) && filling[base] == nil {
			filling[base] = seen[array] // which agrees with it at all other indices
		}
		all = append(all, term.Eq(seen[array], filling.Apply(array)))
	}
	return term.And(all...)
}
