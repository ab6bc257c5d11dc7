package smtlib

import (
	"slices"

	"bicorn/logic/term"
)

const (
	fewChoices = 6    // a definition with no more ite than this is printed as it is
	maxCases   = 1024 // a term with more cases keeps its ite
)

// Definition is [Signature.Term] for the body of a define-fun. Z3 4.8.12 takes time that is exponential
// in the number of ite in such a body, just to read it, so a formula with many is spelled with and and or.
func (g *Signature) Definition(t *term.Term, name func(v *term.Term) string) string {
	t = term.Rewriter(Euclidean)(t)
	if t.Sort == term.Bool && len(term.Collect(func(s *term.Term) bool { return s.Op == term.OpIte }, t)) > fewChoices {
		t = splitter{}.formula(t)
	}
	return g.Term(t, name)
}

// A branch is the value of a term under a guard. The guards of one term's branches exclude each other and cover all.
type branch struct{ guard, value *term.Term }

// A splitter remembers the branches of terms. A Boolean term has just one.
type splitter map[*term.Term][]branch

func (s splitter) formula(t *term.Term) *term.Term { return s.branches(t)[0].value }

func (s splitter) branches(t *term.Term) []branch {
	if s[t] != nil {
		return s[t]
	}
	var all []branch
	if t.Op == term.OpIte {
		cond := s.formula(t.Args[0])
		for i, guard := range []*term.Term{cond, term.Not(cond)} {
			for _, b := range s.branches(t.Args[i+1]) {
				all = append(all, branch{term.And(guard, b.guard), b.value})
			}
		}
	} else if len(t.Args) > 0 {
		all = s.combinations(t)
	}
	if all == nil || len(all) > maxCases {
		all = []branch{{term.True, t}}
	}
	if t.Sort == term.Bool {
		alternatives := make([]*term.Term, len(all))
		for i, b := range all {
			alternatives[i] = term.And(b.guard, b.value)
		}
		all = []branch{{term.True, term.Or(alternatives...)}}
	}
	s[t] = all
	return all
}

// combinations applies the operator of t to each choice of its operands' branches, or returns nil if those are too many.
func (s splitter) combinations(t *term.Term) []branch {
	count := 1
	for _, arg := range t.Args {
		if count *= len(s.branches(arg)); count > maxCases {
			return nil
		}
	}
	all := make([]branch, count)
	for i := range all {
		guards, args, rest := make([]*term.Term, len(t.Args)), slices.Clone(t.Args), i
		for j, arg := range t.Args {
			choices := s.branches(arg)
			b := choices[rest%len(choices)]
			guards[j], args[j], rest = b.guard, b.value, rest/len(choices)
		}
		all[i] = branch{term.And(guards...), t.With(args...)}
	}
	return all
}
