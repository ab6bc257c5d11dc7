package cases

import (
	"slices"

	"bicorn/logic/linear"
)

// merge applies the first disjunction by joining its alternatives.
func (s *search[S]) merge(b *branch[S]) {
	var joined S
	f := b.choices[0]
	b.choices = b.choices[1:]
	s.nested++
	for _, a := range f.args {
		s.Merges--
		mark, inner := len(s.trail), branch[S]{state: b.state}
		if s.assume(&inner, a); s.settle(&inner) {
			joined = joined.Join(s.finish(inner))
		}
		s.undo(mark)
	}
	if s.nested--; s.nested == 0 && !isEmpty(joined) {
		needed := s.needed(b)
		joined = joined.Forget(func(v int) bool { return !needed(v) })
	}
	b.state = joined
}

// needed returns the variables that the outputs or the rest of b mention, and those that are not local.
func (s *search[S]) needed(b *branch[S]) func(v int) bool {
	seen, mentioned := make([]bool, s.nodes), make([]bool, len(s.locals))
	note := func(exprs ...linear.Expr) {
		for _, e := range exprs {
			for _, t := range s.resolve(e).Summands {
				if s.IsLocal(t.Var) {
					mentioned[t.Var-s.first] = true
				}
			}
		}
	}
	note(s.outputs...)
	for stack := slices.Concat(b.choices, b.delayed); len(stack) > 0; {
		f := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[f.id] {
			continue
		}
		seen[f.id], stack = true, append(stack, f.args...)
		if note(f.constraint.Expr); f.kind == operation {
			note(f.operation.result, f.operation.a, f.operation.b)
		}
	}
	return func(v int) bool { return !s.IsLocal(v) || mentioned[v-s.first] }
}
