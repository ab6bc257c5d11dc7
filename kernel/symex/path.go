package symex

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Path is a list of conditions on symbols, the latest first. It never changes.
type Path struct {
	Last   *term.Term
	Before *Path
	Length int
	Cond   *term.Term // the conjunction of all
}

// Everywhere is the path without conditions.
var Everywhere = &Path{Cond: term.True}

// And returns p with one more condition.
func (p *Path) And(cond *term.Term) *Path {
	if cond == term.True {
		return p
	}
	return &Path{cond, p, p.Length + 1, term.And(p.Cond, cond)}
}

// Since returns the conditions that p has beyond one of its beginnings, the earliest first.
func (p *Path) Since(start *Path) (conds []*term.Term) {
	for ; p != start; p = p.Before {
		conds = append(conds, p.Last)
	}
	slices.Reverse(conds)
	return conds
}

// Shared returns the longest path with which both p and q begin.
func (p *Path) Shared(q *Path) *Path {
	for p != q {
		if p.Length < q.Length {
			p, q = q, p
		}
		p = p.Before
	}
	return p
}

// recent is how many conditions Decide looks at. Those that a program repeats are mostly close together.
const recent = 24

// Decide returns true or false if p has lately assumed cond or its negation, and else cond.
func (p *Path) Decide(cond *term.Term) *term.Term {
	if cond.IsConst() {
		return cond
	}
	negation := term.Not(cond)
	for i := 0; i < recent && p != Everywhere; i, p = i+1, p.Before {
		if holds := term.Equal(p.Last, cond); holds || term.Equal(p.Last, negation) {
			return term.Truth(holds)
		}
	}
	return cond
}

// Assume keeps the runs of s in which cond holds.
func (s *State) Assume(cond *term.Term) {
	if s.Path = s.Path.And(cond); s.IsBlurred() {
		s.ranges.isVoid = s.ranges.isVoid || !s.narrow(cond)
		return
	}
	if s.Trail.Cond = term.And(s.Trail.Cond, cond); cond.Op == term.OpEq && cond.Args[1].IsConst() {
		known := pin{cond.Args[0], cond.Args[1]}
		for _, values := range [][]*term.Term{s.Globals, s.Frame.Locals} {
			for i, t := range values {
				values[i] = known.apply(t, pinDepth)
			}
		}
	}
}

// Divide keeps the runs of s in which cond holds, and returns a state with the others.
func (s *State) Divide(cond *term.Term) *State {
	others := s.Clone()
	others.Assume(s.reduce(term.Not(cond)))
	s.Assume(s.reduce(cond))
	return others
}

// Split is Divide by whether the integer t has a value.
func (s *State) Split(t *term.Term, value num.Int) *State {
	known := pin{t, term.Const(value)}
	others := s.Divide(term.Eq(t, known.value))
	s.pins = append(slices.Clip(s.pins), known)
	return others
}

// A pin says that a term has one value on the path.
type pin struct{ term, value *term.Term }

// pinDepth is how far into a term a pin is applied, which only simplifies it.
const pinDepth = 2

func (p pin) apply(t *term.Term, depth int) *term.Term {
	switch {
	case t.Sort == p.term.Sort && term.Equal(t, p.term):
		return p.value
	case depth == 0 || len(t.Args) == 0:
		return t
	}
	if args := term.Map(func(a *term.Term) *term.Term { return p.apply(a, depth-1) }, t.Args); !slices.Equal(args, t.Args) {
		return t.With(args...)
	}
	return t
}

// A Trail tells how the runs of a state came about, so that the interpreter can make one. No proof rests on it.
type Trail struct {
	// Cond is all that was ever assumed, even what the path has forgotten.
	Cond *term.Term
	last *reading
}

// A Reading is the value that a variable got at the start, by a Havoc or by a Load.
type Reading struct {
	Var   *cfg.Var
	Value *term.Term
}

// A reading without a Var stands for a merge: the runs in which Value is false came by otherwise.
type reading struct {
	Reading
	before, otherwise *reading
}

// record adds to the trail of s. A blurred state has none.
func (s *State) record(v *cfg.Var, value *term.Term) {
	if !s.IsBlurred() {
		s.Trail.last = &reading{Reading: Reading{v, value}, before: s.Trail.last}
	}
}

// Readings returns, in order, those of the run in which the conditions are as holds says.
func (t Trail) Readings(holds func(*term.Term) bool) (readings []Reading) {
	for r := t.last; r != nil; {
		switch {
		case r.Var != nil:
			readings, r = append(readings, r.Reading), r.before
		case holds(r.Value):
			r = r.before
		default:
			r = r.otherwise
		}
	}
	slices.Reverse(readings)
	return readings
}
