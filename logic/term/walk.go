package term

import (
	"slices"
	"sync"
)

// spareSets keeps the sets of small walks, most of whose time would go into growing one. A large set would make each clearing slow.
var spareSets = sync.Pool{New: func() any { return map[*Term]bool{} }}

const maxSpare = 200

// A seenSet has the terms that a walk has met. Most walks meet so few that a search beats a map.
type seenSet struct {
	count int
	first [16]*Term
	more  map[*Term]bool
}

// add reports whether t is new.
func (s *seenSet) add(t *Term) bool {
	switch {
	case s.more != nil:
		before := len(s.more)
		s.more[t] = true
		return len(s.more) > before
	case slices.Contains(s.first[:s.count], t):
		return false
	case s.count < len(s.first):
		s.first[s.count] = t
		s.count++
		return true
	}
	s.more = spareSets.Get().(map[*Term]bool)
	for _, old := range s.first {
		s.more[old] = true
	}
	return s.add(t)
}

func (s *seenSet) walk(visit func(*Term), terms []*Term) {
	for _, t := range terms {
		if s.add(t) {
			s.walk(visit, t.Args)
			visit(t)
		}
	}
}

// Walk visits each subterm of roots once, operands first and from left to right.
func Walk(visit func(*Term), roots ...*Term) {
	var seen seenSet
	if seen.walk(visit, roots); seen.more != nil && len(seen.more) <= maxSpare {
		clear(seen.more)
		spareSets.Put(seen.more)
	}
}

// Collect returns the subterms of roots that satisfy keep, in the order of Walk.
func Collect(keep func(*Term) bool, roots ...*Term) []*Term {
	var found []*Term
	Walk(func(t *Term) {
		if keep(t) {
			found = append(found, t)
		}
	}, roots...)
	return found
}

// Vars returns the variables of roots in the order of their first occurrence.
func Vars(roots ...*Term) []*Term {
	return Collect(func(t *Term) bool { return t.Op == OpVar }, roots...)
}

// Size returns the number of nodes in the DAG of roots. An integer constant counts wherever it stands, shared or not.
func Size(roots ...*Term) int {
	n := 0
	countIntegers := func(terms []*Term) {
		for _, t := range terms {
			if t.IsConst() && t.Sort == Int {
				n++
			}
		}
	}
	countIntegers(roots)
	Walk(func(t *Term) {
		if countIntegers(t.Args); !t.IsConst() || t.Sort != Int {
			n++
		}
	}, roots...)
	return n
}

// Rewriter returns a function that rebuilds terms from the leaves up, passing each
// rebuilt node through step. Its results share what its arguments share, across calls.
func Rewriter(step func(*Term) *Term) func(*Term) *Term {
	memo := map[*Term]*Term{}
	var rewrite func(*Term) *Term
	rewrite = func(t *Term) *Term {
		if r, ok := memo[t]; ok {
			return r
		}
		r := t
		if args := Map(rewrite, t.Args); !slices.Equal(args, t.Args) {
			r = t.With(args...)
		}
		r = step(r)
		memo[t] = r
		return r
	}
	return rewrite
}

// Map returns f of each of terms.
func Map(f func(*Term) *Term, terms []*Term) []*Term {
	mapped := make([]*Term, len(terms))
	for i, t := range terms {
		mapped[i] = f(t)
	}
	return mapped
}

// Substituter returns a function that replaces each variable v by replace(v), all at once.
// It asks once for each variable, and its results share what its arguments share.
func Substituter(replace func(v *Term) *Term) func(*Term) *Term {
	memo := map[*Term]*Term{}
	var substitute func(*Term) *Term
	substitute = func(t *Term) *Term {
		if t.Op == OpConst {
			return t
		}
		r, ok := memo[t]
		if ok {
			return r
		}
		if r = t; t.Op == OpVar {
			r = replace(t)
		} else if args := Map(substitute, t.Args); !slices.Equal(args, t.Args) {
			r = t.With(args...)
		}
		memo[t] = r
		return r
	}
	return substitute
}

// A Binding maps variables to terms. Variables that it leaves out stand for themselves.
type Binding map[*Term]*Term

// Bind maps each of vars to the term at the same position.
func Bind(vars, terms []*Term) Binding {
	b := make(Binding, len(vars))
	for i, v := range vars {
		b[v] = terms[i]
	}
	return b
}

// Substituter returns Apply with a memory of subterms, for many terms under a b that does not change.
func (b Binding) Substituter() func(*Term) *Term {
	return Substituter(func(v *Term) *Term {
		if r, ok := b[v]; ok {
			return r
		}
		return v
	})
}

// Apply replaces the variables of t, all at once.
func (b Binding) Apply(t *Term) *Term { return b.Substituter()(t) }

// Share returns a function that makes equal subterms of its arguments the same pointer.
func Share() func(*Term) *Term {
	var set Set
	return Rewriter(func(t *Term) *Term {
		i, _ := set.Add(t)
		return set.Terms[i]
	})
}

// Conjuncts returns distinct terms whose conjunction is t, looking through OpAnd and negated OpOr.
func Conjuncts(t *Term) []*Term {
	var found, seen Set
	var split func(*Term)
	split = func(t *Term) {
		if _, isNew := seen.Add(t); !isNew || t == True {
			return
		}
		switch {
		case t.Op == OpAnd:
			for _, a := range t.Args {
				split(a)
			}
		case t.Op == OpNot && t.Args[0].Op == OpOr:
			for _, a := range t.Args[0].Args {
				split(Not(a))
			}
		default:
			found.Add(t)
		}
	}
	split(t)
	return found.Terms
}

// Disjuncts returns distinct terms whose disjunction is t.
func Disjuncts(t *Term) []*Term { return Map(Not, Conjuncts(Not(t))) }

// Alternatives returns the terms other than constants from which t chooses, by way of if-then-else.
func (t *Term) Alternatives() (found []*Term) {
	seen := map[*Term]bool{}
	for work := []*Term{t}; len(work) > 0; work = work[1:] {
		switch a := work[0]; {
		case seen[a] || a.IsConst():
		case a.Op == OpIte:
			work = append(work, a.Args[1:]...)
		default:
			found = append(found, a)
		}
		seen[work[0]] = true
	}
	return found
}

// IsComparison reports whether t compares two integers.
func (t *Term) IsComparison() bool {
	return t.Op == OpLe || t.Op == OpLt || t.Op == OpEq && t.Args[0].Sort == Int
}

// IsNonlinear reports whether the root of t is an operation on integers that lies outside linear arithmetic.
func (t *Term) IsNonlinear() bool {
	switch t.Op {
	case OpMul:
		return !t.Args[0].IsConst() || t.Args[1].IsConst()
	case OpQuo, OpRem, OpDiv, OpMod:
		return !t.Args[1].IsConst() || t.Args[1].Is(0)
	}
	return t.IsBitwise()
}

// IsConversion reports whether t is an integer or a truth whose operands are words or floats.
func (t *Term) IsConversion() bool {
	return (t.Sort == Int || t.Sort == Bool) && len(t.Args) > 0 && t.Args[0].Sort != Int && t.Args[0].Sort != Bool &&
		(t.Args[0].Sort.Width() > 0 || t.Args[0].Sort.IsFloat())
}

// IsBitwise reports whether the root of t is a bit operation.
func (t *Term) IsBitwise() bool { return t.Op == OpBitAnd || t.Op == OpBitOr || t.Op == OpBitXor }
