package symex

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/box"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

// A state that has been blurred keeps a range for each term, and narrows it by each condition on its path.
// Ranges then decide branches and checks as constants do, so such a state needs a solver only for relations.
//
//	c = input() & 255; if (c < 10) a[c + 1] = 0;        c + 1 lies from 1 to 10, so the index check is true

type ranges struct {
	*box.Box
	// atoms holds equal terms once, since a box knows a term by its pointer. States that have forked share it.
	atoms   *term.Set
	smeared []smeared
	// isVoid says that no run takes the path.
	isVoid bool
}

func (m *Machine) newRanges() ranges {
	return ranges{atoms: &term.Set{}, Box: &box.Box{Given: m.viewed}}
}

func (m *Machine) viewed(v box.View) (box.Range, bool) {
	return box.Range{Set: m.given(v.Term)}, v == box.View{Term: v.Term}
}

// IsBlurred reports whether s or a state before it has been blurred.
func (s *State) IsBlurred() bool { return s.ranges.Box != nil }

// IsVoid reports whether ranges show that no run takes the path of s.
func (s *State) IsVoid() bool { return s.ranges.isVoid }

// A form is scale*atom + shift. A constant has no atom, and the scale 0.
type form struct {
	scale num.Int
	atom  *term.Term
	shift num.Int
}

func formOf(t *term.Term) form {
	if t.IsConst() {
		return form{shift: t.Val}
	}
	f := form{scale: num.Of(1), atom: t}
	if t.Op == term.OpAdd && len(t.Args) == 2 && t.Args[1].IsConst() {
		f.atom, f.shift = t.Args[0], t.Args[1].Val
	}
	if isMultiple(f.atom) {
		f.scale, f.atom = f.atom.Args[0].Val, f.atom.Args[1]
	}
	return f
}

func isMultiple(t *term.Term) bool { return t.Op == term.OpMul && t.Args[0].IsConst() }

func (f form) term() *term.Term {
	switch {
	case f.atom == nil:
		return term.Const(f.shift)
	case f.scale.Is(1) && f.shift.IsZero():
		return f.atom
	}
	return term.Add(term.Mul(term.Const(f.scale), f.atom), term.Const(f.shift))
}

// over returns bounds on f, given those on its atom.
func (f form) over(atom intset.Set) intset.Set {
	r := intset.Set{Lo: atom.Lo.Mul(f.scale).Add(f.shift), Hi: atom.Hi.Mul(f.scale).Add(f.shift), HasLo: atom.HasLo, HasHi: atom.HasHi}
	if f.scale.Sign() < 0 {
		r.Lo, r.Hi, r.HasLo, r.HasHi = r.Hi, r.Lo, r.HasHi, r.HasLo
	}
	return r
}

// preimage returns the values of the atom for which f lies between some bounds.
func (f form) preimage(r intset.Set) intset.Set {
	r.Lo, r.Hi = r.Lo.Sub(f.shift), r.Hi.Sub(f.shift)
	return box.Range{Set: r}.DividedBy(f.scale).Set
}

// Bounds returns those of an integer term in all runs of a state that has been blurred.
func (s *State) Bounds(t *term.Term) intset.Set { return s.boundsOf(formOf(t)) }

func (s *State) boundsOf(f form) intset.Set {
	switch {
	case f.atom == nil:
		return intset.Exactly(f.shift)
	case f.atom.Op != term.OpVar:
		return f.over(s.ranges.Of(f.atom).Set)
	}
	if found, ok := s.ranges.Found[box.View{Term: f.atom}]; ok {
		return f.over(found.Set)
	}
	return f.over(s.given(f.atom))
}

// reduce returns a term that has the value of t on the path, or may have it, and is a constant if ranges show that. It looks only at the root of t.
func (s *State) reduce(t *term.Term) *term.Term {
	switch {
	case t.IsConst() || !s.IsBlurred() || t.Op == term.OpNot:
		return t
	case t.Sort != term.Int && t.Sort != term.Bool:
		return t
	case t.IsComparison():
		return s.compare(t)
	case t.Op == term.OpBitXor || t.Op == term.OpBitOr:
		if r := words.RangeOf(t, s.wordRange); r != nil { // hashes and ciphers are made of these, and only their ranges matter
			return s.within(intset.Between(r.Lo, r.Hi))
		}
	case t.Op == term.OpVar || t.Op == term.OpAdd || isMultiple(t):
		f := s.normal(t)
		if f == formOf(t) {
			return t
		}
		return f.term()
	case (t.Op == term.OpMod || t.Op == term.OpRem) && t.Args[1].IsConst() && t.Args[1].Val.Sign() > 0:
		x, modulus := s.Bounds(t.Args[0]), t.Args[1].Val
		if turns := x.Lo.Div(modulus); x.HasLo && x.HasHi && turns.Eq(x.Hi.Div(modulus)) && (t.Op == term.OpMod || turns.Sign() >= 0) {
			return term.Add(t.Args[0], term.Const(turns.Mul(modulus).Neg()))
		}
	}
	if t.Op == term.OpAnd || t.Op == term.OpOr { // whose operands are open, so it is too unless it has been assumed
		if _, isNew := s.ranges.atoms.Add(t); isNew {
			return t
		}
	}
	if t = s.intern(t); t.Op == term.OpIte && t.Sort == term.Int {
		s.weigh(t)
	}
	if value, ok := s.ranges.Of(t).Constant(); ok {
		return term.Literal(t.Sort, term.Value{Int: value})
	}
	return t
}

func (s *State) wordRange(t *term.Term) *words.Range {
	if r := s.Bounds(t); r.HasLo && r.HasHi && !r.IsEmpty() {
		return &words.Range{Lo: r.Lo, Hi: r.Hi}
	}
	return nil
}

func (s *State) intern(t *term.Term) *term.Term {
	i, _ := s.ranges.atoms.Add(t)
	return s.ranges.atoms.Terms[i]
}

// weigh bounds each branch of an if-then-else under its condition, which makes min, max and abs exact.
func (s *State) weigh(t *term.Term) {
	if _, ok := s.ranges.Found[box.View{Term: t}]; ok || t.Args[1].IsConst() && t.Args[2].IsConst() {
		return
	}
	either := box.Range{Set: intset.Impossible()}
	for i, cond := range []*term.Term{t.Args[0], term.Not(t.Args[0])} {
		if within := s.ranges.Clone(); within.Assume(cond) {
			either = either.Join(within.Of(t.Args[1+i]))
		}
	}
	s.ranges.Confine(t, either.Meet(s.ranges.Of(t)))
}

// normal returns the form of t in which a sum has no common factor and one order, so that x - y and 4*y - 4*x have the same atom.
func (s *State) normal(t *term.Term) form {
	f := formOf(t)
	if f.atom != nil && (f.atom.Op == term.OpAdd || isMultiple(f.atom)) {
		f = s.sum(term.Linearize(t))
	}
	if value, ok := s.boundsOf(f).Constant(); ok {
		return form{shift: value}
	}
	return f
}

func (s *State) sum(l term.Linear) form {
	f := form{shift: l.Const}
	var parts []term.Summand
	for _, part := range l.Summands {
		part.Atom = s.intern(part.Atom)
		if value, ok := s.Bounds(part.Atom).Constant(); ok {
			f.shift = f.shift.Add(part.Coeff.Mul(value))
		} else {
			parts, f.scale = append(parts, part), num.GCD(f.scale, part.Coeff)
		}
	}
	if parts == nil {
		return f
	}
	slices.SortFunc(parts, func(a, b term.Summand) int { return s.ranges.atoms.Find(a.Atom) - s.ranges.atoms.Find(b.Atom) })
	if parts[0].Coeff.Sign() < 0 {
		f.scale = f.scale.Neg()
	}
	for i := range parts {
		parts[i].Coeff = parts[i].Coeff.Quo(f.scale)
	}
	f.atom = s.intern(term.Linear{Summands: parts}.Term())
	return f
}

// compare reduces a comparison to one between a multiple of an atom and a constant.
func (s *State) compare(t *term.Term) *term.Term {
	var gap form
	if a, b := t.Args[0], t.Args[1]; b.IsConst() {
		gap = s.normal(a)
		gap.shift = gap.shift.Sub(b.Val)
	} else if a.IsConst() {
		gap = s.normal(b)
		gap.scale, gap.shift = gap.scale.Neg(), a.Val.Sub(gap.shift)
	} else {
		gap = s.normal(term.Sub(a, b))
	}
	switch r, holds := s.boundsOf(gap), comparing(t.Op, num.Int{}); {
	case r.Meet(holds).IsEmpty() || t.Op == term.OpEq && gap.atom != nil && !gap.shift.Rem(gap.scale).IsZero():
		return term.False
	case r.Leq(holds):
		return term.True
	}
	return t.With(form{scale: gap.scale, atom: gap.atom}.term(), term.Const(gap.shift.Neg()))
}

// comparing returns the integers that are equal to, at most or less than n.
func comparing(op term.Op, n num.Int) intset.Set {
	return intset.Set{Lo: n, Hi: n.Sub(num.OfBool(op == term.OpLt)), HasLo: op == term.OpEq, HasHi: true}
}

// narrow keeps the values for which cond holds. Most conditions compare a symbol with a constant, which takes no search.
func (s *State) narrow(cond *term.Term) (mayHold bool) {
	atom := cond
	if cond.Op == term.OpNot {
		atom = cond.Args[0]
	}
	if !atom.IsComparison() || !atom.Args[1].IsConst() || atom != cond && atom.Op != term.OpEq {
		return s.ranges.Assume(cond)
	}
	f, n := formOf(atom.Args[0]), atom.Args[1].Val
	if f.atom == nil || f.atom.Op != term.OpVar {
		return s.ranges.Assume(cond)
	}
	was, want := s.Bounds(f.atom), f.preimage(comparing(atom.Op, n))
	is := was.Meet(want)
	if atom != cond {
		if is = was; !want.IsEmpty() {
			is.Lo, is.Hi = is.Lo.Add(num.OfBool(is.Lo.Eq(want.Lo))), is.Hi.Sub(num.OfBool(is.Hi.Eq(want.Hi)))
		}
	}
	if !was.Leq(is) {
		s.ranges.Confine(f.atom, box.Range{Set: is})
	}
	return !is.IsEmpty()
}

// maxTree is the size from which a value is known only by its range, so that no term costs much to bound.
const maxTree = 48

// value returns that of t, which a variable or a cell is to hold. A blurred state does not compute floats:
// their ranges cost much, and the next blur would lose most of them.
func (s *State) value(t *term.Term, c cfg.Cell) *term.Term {
	if s.IsBlurred() && c.Kind == cfg.Floating && len(t.Args) > 0 {
		return s.Symbol(c.Range())
	}
	return s.shorten(term.AsInt(s.Eval(t)))
}

// shorten returns t, or a symbol for it if it is large.
func (s *State) shorten(t *term.Term) *term.Term {
	fuel := maxTree
	var isLarge func(*term.Term) bool
	isLarge = func(t *term.Term) bool {
		fuel--
		return fuel < 0 || slices.ContainsFunc(t.Args, isLarge)
	}
	if !s.IsBlurred() || t.Sort != term.Int || !isLarge(t) {
		return t
	}
	f := formOf(t)
	f.atom = s.within(s.Bounds(f.atom))
	return f.term()
}

func hull(a, b intset.Set) intset.Set { return box.Range{Set: a}.Join(box.Range{Set: b}).Set }
