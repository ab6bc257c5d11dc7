package symex

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Key is the digest of a state. Two with the same key differ only in the names of symbols and objects, so they have the same futures.
type Key [sha256.Size]byte

// Key returns that of s, and about how much work it took.
func (s *State) Key() (Key, int) {
	w := s.written()
	w.term(s.Path.Cond)
	return sha256.Sum256(w.text), len(w.text)
}

// Forget drops the conditions of the path that have no bearing on any value of s, which can only add runs to it.
// Its path may then overlap with those of other states.
func (s *State) Forget() {
	if s.Path == Everywhere {
		return
	}
	// Terms that share a symbol fall into one class, and the class of nil has those of the values.
	matters, parent := s.written().terms, map[*term.Term]*term.Term{}
	class := func(t *term.Term) *term.Term {
		for next, ok := parent[t]; ok; next, ok = parent[t] {
			if skip, ok := parent[next]; ok {
				parent[t] = skip
			}
			t = next
		}
		return t
	}
	join := func(a, b *term.Term) {
		if a, b = class(a), class(b); a != b {
			parent[a] = b
		}
	}
	conds := s.Path.Since(Everywhere)
	term.Walk(func(t *term.Term) {
		if t.Op == term.OpVar && matters[t] > 0 {
			join(t, nil)
		}
		for _, a := range t.Args {
			if !a.IsConst() {
				join(t, a)
			}
		}
	}, conds...)
	if conds = slices.DeleteFunc(conds, func(c *term.Term) bool { return class(c) != class(nil) }); len(conds) < s.Path.Length {
		s.Path = Everywhere
		for _, c := range conds {
			s.Path = s.Path.And(c)
		}
	}
}

// A writer spells out a state without ambiguity. It numbers terms as it meets them.
type writer struct {
	*State
	text   []byte
	terms  map[*term.Term]int
	census *census
}

// written spells out all of s that can matter but its path.
func (s *State) written() *writer {
	s.Tidy()
	w := &writer{State: s, terms: map[*term.Term]int{}, census: s.census()}
	w.put(s.Frame.Depth)
	for f, n := range s.Activations {
		if w.put(n.ID); f.Call != nil {
			w.put(f.Call.From.ID)
		}
	}
	for v, value := range s.Variables {
		if v.IsObject {
			w.put(w.census.numberOf(ObjectOf(v, value)))
		} else {
			w.term(value)
		}
	}
	for number := 1; number <= len(s.statics); number++ {
		if !s.IsInitial(number) {
			w.put(number)
			w.object(s.Objects[number])
		}
	}
	w.put(0, len(w.census.order))
	for _, number := range w.census.order {
		w.object(s.Objects[number])
	}
	return w
}

func (w *writer) put(values ...int) {
	for _, v := range values {
		w.text = binary.AppendVarint(w.text, int64(v))
	}
}

func (w *writer) number(n num.Int) {
	if small, ok := n.Int64(); ok {
		w.put(0, int(small))
	} else {
		w.name(n.String())
	}
}

func (w *writer) name(text string) {
	w.put(len(text))
	w.text = append(w.text, text...)
}

func (w *writer) object(o *Object) {
	if o == nil {
		w.put(-1)
		return
	}
	w.put(o.Site.ID, int(o.Rest), o.Depth, len(o.Pieces))
	w.term(o.Size)
	w.term(o.Base)
	for _, p := range o.Pieces {
		w.put(int(p.At), int(p.Bits), int(p.Kind))
		w.put(w.census.numberOf(p.Object))
		w.term(p.Value)
		w.term(p.Unset)
	}
}

// What follows each of these marks in the text. A positive mark is the number of a term that was met before.
const (
	noTerm = -iota
	integer
	other
)

func (w *writer) term(t *term.Term) {
	switch {
	case t == nil:
		w.put(noTerm)
	case t.IsConst() && (t.Sort == term.Int || t.Sort == term.Bool): // its place tells which
		w.put(integer)
		w.number(t.Val)
	case w.terms[t] > 0:
		w.put(w.terms[t])
	default:
		w.terms[t] = len(w.terms) + 1
		w.put(other, int(t.Op), len(t.Args))
		w.name(t.Sort.String())
		if w.number(t.Val); t.Op == term.OpVar {
			w.bounds(w.Range(t))
			return
		}
		w.put(int(t.Index))
		for _, a := range t.Args {
			w.term(a)
		}
	}
}

func (w *writer) bounds(r *cfg.Range) {
	if w.number(num.OfBool(r != nil)); r != nil {
		w.number(r.Lo)
		w.number(r.Hi)
	}
}
