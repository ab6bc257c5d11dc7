// Package floats is the domain "float": an interval for each floating-point variable, and a flag for NaN.
// Package box does the arithmetic. What it needs to know of integers comes from the other analyses.
package floats

import (
	"slices"
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/varmap"
	"bicorn/logic/box"
	"bicorn/logic/ieee"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// caseDepth is how many nested conditions of one term are taken apart, as those of a clamp.
const caseDepth = 4

// A state has no entry for a variable that may be any number or NaN.
type state = varmap.Map[box.Range]

type intervals struct{ *survey }

// New returns the domain. It knows nothing unless the setting has a program.
func New(setting *domain.Setting) domain.Domain { return intervals{newSurvey(setting)} }

func (d intervals) get(s state, v *term.Term) box.Range {
	if e := s.Get(v); e != nil {
		return e.Value
	}
	return box.Any(d.format(v))
}

func (d intervals) set(s state, v *term.Term, r box.Range) state {
	if box.Any(d.format(v)).Within(r) {
		return s.Delete(v)
	}
	return s.Set(&varmap.Entry[box.Range]{Var: v, Value: r})
}

func (d intervals) box(s state, o domain.Oracle) *box.Box {
	return &box.Box{Given: func(v box.View) (box.Range, bool) {
		if v.Format == (ieee.Format{}) {
			return box.Range{Set: o.Facts(v.Term).Bounds()}, true
		}
		return d.get(s, v.Term), v.Format == d.format(v.Term)
	}}
}

func (intervals) Top() domain.State { return state{} }

func (intervals) Leq(a, b domain.State) bool {
	return b.(state).Unshared(a.(state), func(above, below *varmap.Entry[box.Range]) bool {
		return below != nil && below.Value.Within(above.Value)
	})
}

// raise returns a, with up of the two ranges wherever they differ.
func (d intervals) raise(a, b state, up func(v *term.Term, a, b box.Range) box.Range) state {
	raised := a
	a.Unshared(b, func(own, _ *varmap.Entry[box.Range]) bool {
		raised = d.set(raised, own.Var, up(own.Var, own.Value, d.get(b, own.Var)))
		return true
	})
	return raised
}

func (d intervals) Join(a, b domain.State) domain.State {
	return d.raise(a.(state), b.(state), func(_ *term.Term, a, b box.Range) box.Range { return a.Join(b) })
}

func (d intervals) Widen(prev, next domain.State, _ domain.Widening) domain.State {
	return d.raise(prev.(state), next.(state), func(v *term.Term, prev, next box.Range) box.Range {
		r := prev.Join(next)
		if !prev.IsEmpty() && r.Lo.Less(prev.Lo) {
			r.Lo = d.stop(v, r.Lo.Neg()).Neg()
		}
		if !prev.IsEmpty() && prev.Hi.Less(r.Hi) {
			r.Hi = d.stop(v, r.Hi)
		}
		return r
	})
}

func (d intervals) Meet(a, b domain.State) domain.State {
	met := a.(state)
	if !b.(state).Unshared(met, func(e, _ *varmap.Entry[box.Range]) bool {
		r := d.get(met, e.Var).Meet(e.Value)
		met = d.set(met, e.Var, r)
		return !r.IsVoid()
	}) {
		return nil
	}
	return met
}

func (intervals) Narrow(_, next domain.State, _ domain.Widening) domain.State { return next }

func (d intervals) Assign(s domain.State, v, e *term.Term, o domain.Oracle) domain.State {
	f := d.format(v)
	if f == (ieee.Format{}) {
		return s
	}
	r := box.Range{Set: intset.Impossible()}
	for _, b := range d.box(s.(state), o).Cases(term.True, e, caseDepth) {
		r = r.Join(b.Number(e, f))
	}
	if r.IsVoid() {
		return nil
	}
	return d.set(s.(state), v, r)
}

func (d intervals) Assume(s domain.State, cond *term.Term, o domain.Oracle) (joined domain.State) {
	if !d.concerns(cond) {
		return s
	}
	for _, b := range d.box(s.(state), o).Cases(cond, cond, caseDepth) {
		within := s.(state)
		for v, r := range b.Found {
			if v.Term.Op == term.OpVar && v.Format != (ieee.Format{}) && v.Format == d.format(v.Term) {
				within = d.set(within, v.Term, r)
			}
		}
		if joined == nil {
			joined = within
		}
		joined = d.Join(joined, within)
	}
	return joined
}

func (intervals) Forget(s domain.State, vars []*term.Term) domain.State {
	m := s.(state)
	for _, v := range vars {
		m = m.Delete(v)
	}
	return m
}

func (d intervals) Project(s domain.State, vars []*term.Term) domain.State {
	return d.Rename(s, vars, vars)
}

func (d intervals) Rename(s domain.State, from, to []*term.Term) domain.State {
	var renamed state
	for i, v := range from {
		if e := s.(state).Get(v); e != nil && d.format(v) == d.format(to[i]) {
			renamed = d.set(renamed, to[i], e.Value)
		}
	}
	return renamed
}

// Facts knows the integers that e converts from floats. It keeps quiet about the bits of a float, which a range says little of.
func (d intervals) Facts(s domain.State, e *term.Term) intset.Set {
	if !d.concerns(e) || box.Gives(e) != (ieee.Format{}) {
		return intset.Set{}
	}
	return d.box(s.(state), domain.Alone{}).Of(e).Set
}

func (d intervals) Formula(s domain.State, vars []*term.Term) *term.Term {
	var parts []*term.Term
	for _, v := range vars {
		if e := s.(state).Get(v); e != nil {
			parts = append(parts, e.Value.Formula(term.FloatOf(v, term.Float(d.format(v)))))
		}
	}
	return term.And(parts...)
}

// Value returns nothing for a variable that is no float.
func (d intervals) Value(s domain.State, v *term.Term) string {
	if d.format(v) == (ieee.Format{}) {
		return ""
	}
	return d.get(s.(state), v).Text(d.format(v))
}

func (d intervals) Describe(s domain.State, vars []*term.Term) string {
	var parts []string
	for _, v := range slices.DeleteFunc(slices.Clone(vars), func(v *term.Term) bool { return d.Value(s, v) == "" }) {
		parts = append(parts, v.Name+"="+d.Value(s, v))
	}
	return strings.Join(parts, ", ")
}
