package translate

import (
	"context"
	"slices"

	"bicorn/horn/internal/driver"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
	"bicorn/logic/unfold"
)

// These replace each recursive datatype by some of its folds, and any other by its constructor and its fields.
// Catalia synthesises its folds from spurious refutations; ours come from a fixed list.
var (
	// Sizes keeps the length of a list and the nodes of a tree. It loses nothing of enumerations and unary numbers.
	Sizes = byFolds(false, func([]term.Sort) []fold { return nil })
	// Sums also keeps the sum of the elements and, of trees, the height.
	Sums = byFolds(true, func(group []term.Sort) []fold {
		return slices.Concat(only(has(group, holdsData), weight), only(has(group, branches), height))
	})
	// Shapes also keeps the constructor and the element at the root, and counts each constructor.
	Shapes = byFolds(true, func(group []term.Sort) []fold {
		return slices.Concat(only(has(group, holdsData), first), only(isVaried(group), append(counts(group), root)...))
	})
)

// A fold computes an integer for a value from what it has computed for those within.
type fold struct {
	name string
	of   func(node) *term.Term
}

// A node is the root of a value of a recursive datatype.
type node struct {
	sort        term.Sort
	constructor int
	below       []*term.Term // the same fold of each field that recurs
	data        []*term.Term // a number for each other field
}

var (
	size   = fold{"size", func(n node) *term.Term { return total(append(n.below, term.AsInt(term.Truth(n.below != nil)))) }}
	weight = fold{"sum", func(n node) *term.Term { return total(slices.Concat(n.below, n.data)) }}
	root   = fold{"root", func(n node) *term.Term { return term.Num(int64(n.constructor)) }}
	// first is 0 where there is no element.
	first  = fold{"first", func(n node) *term.Term { return append(n.data, term.Num(0))[0] }}
	height = fold{"height", func(n node) *term.Term {
		if n.below == nil {
			return term.Num(0)
		}
		highest := n.below[0]
		for _, h := range n.below[1:] {
			highest = term.Ite(term.Le(highest, h), h, highest)
		}
		return term.Add(highest, term.Num(1))
	}}
)

func total(terms []*term.Term) *term.Term {
	all := term.Num(0)
	for _, t := range terms {
		all = term.Add(all, t)
	}
	return all
}

// maxCounts bounds the constructors that are counted in one group of datatypes.
const maxCounts = 6

func counts(group []term.Sort) (folds []fold) {
	for _, s := range group {
		for i, c := range s.Datatype().Constructors[1:] {
			folds = append(folds, fold{"count_" + c.Name, func(n node) *term.Term {
				return total(append(n.below, term.AsInt(term.Truth(n.sort == s && n.constructor == i+1))))
			}})
		}
	}
	return folds[:min(len(folds), maxCounts)]
}

func only(condition bool, folds ...fold) []fold {
	if !condition {
		return nil
	}
	return folds
}

// has reports whether the numbers of recurring and of other fields suit test, for some constructor of a group.
func has(group []term.Sort, test func(recurring, other int) bool) bool {
	for _, s := range group {
		for _, c := range s.Datatype().Constructors {
			other := len(slices.DeleteFunc(slices.Clone(c.Fields), func(f term.Field) bool { return slices.Contains(group, f.Sort) }))
			if test(len(c.Fields)-other, other) {
				return true
			}
		}
	}
	return false
}

func holdsData(_, other int) bool    { return other > 0 }
func branches(recurring, _ int) bool { return recurring > 1 }

func isVaried(group []term.Sort) bool {
	return len(group) > 1 || len(group[0].Datatype().Constructors) > 2
}

// byFolds returns the translation that keeps sizes and more. One that refines another does not apply if it has no more.
func byFolds(refines bool, more func(group []term.Sort) []fold) *Translation {
	return &Translation{From: term.Datatypes, Plain: true, Translate: func(ctx context.Context, source *chc.System, z3 *smt.Z3) Image {
		solver, err := z3.Start(ctx)
		if err != nil {
			return nil
		}
		defer solver.Close()
		m := &measurer{more: more, prover: unfold.Prover{Solver: solver}, measures: map[term.Sort]*measure{}}
		matched := &chc.System{Preds: source.Preds}
		for _, c := range source.Clauses {
			matched.Clauses = append(matched.Clauses, byMatching(c))
			term.Walk(func(t *term.Term) { m.measure(t.Sort) }, matched.Clauses[len(matched.Clauses)-1].Terms()...)
		}
		if refines && !m.hasMore {
			return nil
		}
		return folded{Change{Parts: m.parts, Apply: m.apply, Range: m.limits}.Of(matched, z3), source}
	}}
}

// folded is an image whose refutations go back to the clauses as they were before byMatching.
type folded struct {
	*Changed
	given *chc.System
}

// Derivation implements Image.
func (f folded) Derivation(ctx context.Context, d *chc.Derivation) (*chc.Derivation, error) {
	return driver.Realise(ctx, f.z3, f.given, d, f.Counterpart)
}
