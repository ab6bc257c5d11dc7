package symex

import (
	"cmp"

	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Widening returns the bounds that a number is to get, given that they have grown. Whatever it returns, they do not shrink.
type Widening func(was, is intset.Set) intset.Set

// Join returns a state with the runs of two that are as Blur has left them, and that is a if a has them all.
// It returns nil where Merge does. Numbers that change in step share a symbol, as in anti-unification:
//
//	i = 0, p = 8        and        i = 1, p = 12        give        i = s0, p = 4*s0 + 8, with s0 from 0 to 1
func Join(a, b *State, widen Widening) *State {
	j := &joiner{State: a, widen: widen, kept: make([]form, 1), symbols: map[pair]*term.Term{}}
	a.marks.clear()
	m := &merger{Machine: a.Machine, either: j.either}
	s := m.state(a, b)
	switch {
	case s == nil:
		return nil
	case !j.grew && !m.gaveUp:
		return a
	}
	s.Path, s.Trail, s.ranges = Everywhere, Trail{Cond: term.True}, s.newRanges()
	return s
}

// A pair is what one symbol of a join stands for in each of the two states.
type pair struct{ a, b form }

type joiner struct {
	*State
	widen   Widening
	symbols map[pair]*term.Term // the new ones
	// kept has what each symbol of a that still serves stands for in b, at the position of its mark. The mark 0 is for the symbol itself.
	kept []form
	grew bool
}

func (j *joiner) either(a, b *term.Term) *term.Term {
	switch {
	case a.IsConst() && b.IsConst() && a.Val.Eq(b.Val), a == b && a.Op == term.OpVar && j.marks.claim(a, 0) == 0:
		return a
	case a.Sort == term.Bool:
		was := level(a)
		if is := j.either(was, level(b)); is != was {
			return term.AsBool(is)
		}
		return a
	}
	// Both are scale*x + shift, for some x that is p.a in the one and p.b in the other.
	f, g := formOf(a), formOf(b)
	gap := g.shift.Sub(f.shift)
	scale := num.GCD(num.GCD(f.scale, g.scale), gap)
	if cmp.Or(f.scale.Sign(), g.scale.Sign(), gap.Sign()) < 0 {
		scale = scale.Neg()
	}
	p := pair{form{scale: f.scale.Quo(scale), atom: f.atom}, form{g.scale.Quo(scale), g.atom, gap.Quo(scale)}}
	if j.serves(p) {
		return a
	}
	f.scale, j.grew = scale, true
	if j.symbols[p] == nil {
		was := j.boundsOf(p.a)
		is := hull(was, j.boundsOf(p.b))
		j.symbols[p] = j.within(hull(is, f.preimage(j.widen(f.over(was), f.over(is)))))
	}
	f.atom = j.symbols[p]
	return f.term()
}

// serves reports whether p.a is a symbol that can stand for p.b too.
func (j *joiner) serves(p pair) bool {
	symbol := p.a.atom
	if symbol == nil || symbol.Op != term.OpVar || !p.a.scale.Is(1) {
		return false
	}
	if p.a == p.b {
		return j.marks.claim(symbol, 0) == 0
	}
	if !j.boundsOf(p.b).Leq(j.given(symbol)) {
		return false
	}
	mark := j.marks.claim(symbol, len(j.kept))
	if mark == len(j.kept) {
		j.kept = append(j.kept, p.b)
	}
	return mark > 0 && j.kept[mark] == p.b
}
