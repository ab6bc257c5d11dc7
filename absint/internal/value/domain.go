package value

import (
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/varmap"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// New returns the domain whose states give each variable a value of scalars.
func New[V any](scalars Scalars[V]) domain.Domain {
	return &environments[V]{scalars: scalars, exact: &Family{Round: unrounded}, toFacts: scalars.Facts}
}

// environments is a domain whose states are of type varmap.Map[V]. A variable that can be anything has no entry.
type environments[V any] struct {
	scalars Scalars[V]
	exact   Scalars[intset.Set]
	toFacts func(V) intset.Set
}

func state[V any](m varmap.Map[V], reachable bool) domain.State {
	if !reachable {
		return nil
	}
	return m
}

func get[V any](m varmap.Map[V], v *term.Term) (value V) {
	if e := m.Get(v); e != nil {
		return e.Value
	}
	return value
}

func (d *environments[V]) set(m varmap.Map[V], v *term.Term, value V) varmap.Map[V] {
	var top V
	if d.scalars.Leq(top, value) {
		return m.Delete(v)
	}
	return m.Set(&varmap.Entry[V]{Var: v, Value: value})
}

func (*environments[V]) Top() domain.State { return varmap.Map[V]{} }

func (d *environments[V]) Leq(a, b domain.State) bool {
	return b.(varmap.Map[V]).Unshared(a.(varmap.Map[V]), func(above, below *varmap.Entry[V]) bool {
		return below != nil && d.scalars.Leq(below.Value, above.Value)
	})
}

// raise returns a, with up of the two entries wherever that of b is not below that of a.
func (d *environments[V]) raise(a, b varmap.Map[V], up func(a, b *varmap.Entry[V]) V) varmap.Map[V] {
	raised := a
	a.Unshared(b, func(own, others *varmap.Entry[V]) bool {
		if others == nil {
			raised = raised.Delete(own.Var)
		} else if !d.scalars.Leq(others.Value, own.Value) {
			raised = d.set(raised, own.Var, up(own, others))
		}
		return true
	})
	return raised
}

func (d *environments[V]) join(a, b varmap.Map[V]) varmap.Map[V] {
	return d.raise(a, b, func(a, b *varmap.Entry[V]) V { return d.scalars.Join(a.Value, b.Value) })
}

func (d *environments[V]) Join(a, b domain.State) domain.State {
	return d.join(a.(varmap.Map[V]), b.(varmap.Map[V]))
}

func (d *environments[V]) Widen(prev, next domain.State, w domain.Widening) domain.State {
	return d.raise(prev.(varmap.Map[V]), next.(varmap.Map[V]), func(prev, next *varmap.Entry[V]) V {
		var thresholds []num.Int
		if w.Thresholds != nil {
			thresholds = w.Thresholds(prev.Var)
		}
		return d.scalars.Widen(prev.Value, next.Value, thresholds)
	})
}

// lower returns a, with down of the two values wherever that of a is not below that of b.
func (d *environments[V]) lower(a, b varmap.Map[V], down func(a, b V) (V, bool)) domain.State {
	lowered := a
	reachable := b.Unshared(a, func(others, own *varmap.Entry[V]) bool {
		if own == nil {
			lowered = lowered.Set(others)
			return true
		}
		if d.scalars.Leq(own.Value, others.Value) {
			return true
		}
		value, ok := down(own.Value, others.Value)
		lowered = d.set(lowered, own.Var, value)
		return ok
	})
	return state(lowered, reachable)
}

func (d *environments[V]) Meet(a, b domain.State) domain.State {
	return d.lower(a.(varmap.Map[V]), b.(varmap.Map[V]), d.scalars.Meet)
}

// Narrow takes all of next when thresholds are in use: any finite bound may then stem from one.
func (d *environments[V]) Narrow(prev, next domain.State, w domain.Widening) domain.State {
	if w.Thresholds != nil {
		return next
	}
	return d.lower(prev.(varmap.Map[V]), next.(varmap.Map[V]), func(prev, next V) (V, bool) {
		return d.scalars.Narrow(prev, next), true
	})
}

func (d *environments[V]) Assign(s domain.State, v, e *term.Term, _ domain.Oracle) domain.State {
	m := s.(varmap.Map[V])
	values := evaluator[V, V]{step: d.step(), env: m, scalars: d.scalars, load: func(v V) V { return v }}
	value, ok := values.eval(e)
	return state(d.set(m, v, value), ok)
}

// Assume goes over a compound condition twice, so that its earlier parts profit from the later ones.
func (d *environments[V]) Assume(s domain.State, cond *term.Term, _ domain.Oracle) domain.State {
	before := s.(varmap.Map[V])
	m, ok := d.step().assume(before, cond, true)
	if ok && m != before && !isLiteral(cond) {
		m, ok = d.step().assume(m, cond, true)
	}
	return state(m, ok)
}

func (*environments[V]) Forget(s domain.State, vars []*term.Term) domain.State {
	m := s.(varmap.Map[V])
	for _, v := range vars {
		m = m.Delete(v)
	}
	return m
}

func (d *environments[V]) Project(s domain.State, vars []*term.Term) domain.State {
	return d.Rename(s, vars, vars)
}

func (*environments[V]) Rename(s domain.State, from, to []*term.Term) domain.State {
	var renamed varmap.Map[V]
	for i, v := range from {
		if e := s.(varmap.Map[V]).Get(v); e != nil && v == to[i] {
			renamed = renamed.Set(e)
		} else if e != nil {
			renamed = renamed.Set(&varmap.Entry[V]{Var: to[i], Value: e.Value})
		}
	}
	return renamed
}

func (d *environments[V]) Facts(s domain.State, e *term.Term) intset.Set {
	known := d.step().facts(s.(varmap.Map[V]))
	f, ok := known.eval(e)
	if !ok {
		return intset.Impossible()
	}
	return f
}

func (d *environments[V]) Formula(s domain.State, vars []*term.Term) *term.Term {
	var parts []*term.Term
	for _, v := range vars {
		if e := s.(varmap.Map[V]).Get(v); e != nil {
			parts = append(parts, d.scalars.Facts(e.Value).Formula(v))
		}
	}
	return term.And(parts...)
}

func (d *environments[V]) Value(s domain.State, v *term.Term) string {
	return d.scalars.Format(get(s.(varmap.Map[V]), v))
}

func (d *environments[V]) Describe(s domain.State, vars []*term.Term) string {
	parts := make([]string, len(vars))
	for i, v := range vars {
		parts[i] = v.Name + "=" + d.Value(s, v)
	}
	return strings.Join(parts, ", ")
}
