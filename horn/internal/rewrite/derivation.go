package rewrite

import (
	"context"
	"errors"
	"maps"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/instances"
	"bicorn/logic/term"
)

// maxUnrolled bounds the rounds of a segment that has to be spelled out.
const maxUnrolled = 200_000

var errNoClosedForm = errors.New("an argument that was removed has no closed form in a repeated segment")

// Derivation turns a derivation in the rewritten system into one in the given system.
func (r *Rewriting) Derivation(ctx context.Context, d *chc.Derivation) (*chc.Derivation, error) {
	t := &translator{Rewriting: r, ctx: ctx, vars: map[*chc.Clause][]*term.Term{}}
	return t.translate(d, &frame{})
}

type translator struct {
	*Rewriting
	ctx  context.Context
	vars map[*chc.Clause][]*term.Term
}

// A frame says what the indices and the holes of the enclosing segments stand for.
type frame struct {
	indices term.Binding
	holes   map[*chc.Repeat]*chc.Derivation
}

func (f *frame) enter(loop *chc.Repeat, index *term.Term, hole *chc.Derivation) *frame {
	inner := &frame{term.Binding{}, map[*chc.Repeat]*chc.Derivation{}}
	maps.Copy(inner.indices, f.indices)
	maps.Copy(inner.holes, f.holes)
	inner.indices[loop.Index], inner.holes[loop] = index, hole
	return inner
}

// translate keeps a stack of its own, since derivations may be very deep.
func (t *translator) translate(root *chc.Derivation, f *frame) (*chc.Derivation, error) {
	done, open := map[*chc.Derivation]*chc.Derivation{}, map[*chc.Derivation]bool{}
	for stack := []*chc.Derivation{root}; len(stack) > 0; {
		if err := t.ctx.Err(); err != nil {
			return nil, err
		}
		d := stack[len(stack)-1]
		parts := d.Premises
		if d.Repeat != nil {
			parts = []*chc.Derivation{d.Repeat.Start}
		}
		if !open[d] {
			open[d], stack = true, append(stack, parts...)
			continue
		}
		if stack = stack[:len(stack)-1]; done[d] != nil {
			continue
		}
		premises := make([]*chc.Derivation, len(parts))
		for i, part := range parts {
			if premises[i] = done[part]; premises[i] == nil {
				return nil, errors.New("the derivation rests on itself")
			}
		}
		var err error
		if done[d], err = t.node(d, premises, f); err != nil {
			return nil, err
		}
	}
	return done[root], nil
}

func (t *translator) node(d *chc.Derivation, premises []*chc.Derivation, f *frame) (*chc.Derivation, error) {
	switch {
	case d.Hole != nil:
		return f.holes[d.Hole], nil
	case d.Repeat != nil:
		return t.repeat(d.Repeat, premises[0], f)
	}
	values, at := make(term.Binding, len(d.Values)), f.indices.Substituter()
	for v, value := range d.Values {
		values[v] = at(value)
	}
	return t.step(d.Clause, values, premises), nil
}

// step follows the origins of c back to a given clause. It changes values. A variable without one is free to be 0.
func (t *translator) step(c *chc.Clause, values term.Binding, premises []*chc.Derivation) *chc.Derivation {
	valueOf := func(v *term.Term) *term.Term {
		if value, ok := values[v]; ok {
			return value
		}
		return term.Zero(v.Sort)
	}
	for o := t.origins[c]; o != nil; o = t.origins[c] {
		if c = o.clause; len(o.values) > 0 {
			evaluate, old := term.Substituter(valueOf), make(term.Binding, len(o.values))
			for v, value := range o.values {
				old[v] = evaluate(value)
			}
			maps.Copy(values, old)
		}
		if o.inner != nil {
			inner, end := make(term.Binding, len(o.renaming)), o.at+len(o.inner.Body)
			for v, renamed := range o.renaming {
				inner[v] = valueOf(renamed)
			}
			premises = slices.Concat(premises[:o.at], []*chc.Derivation{t.step(o.inner, inner, premises[o.at:end])}, premises[end:])
		}
		for i, a := range c.Body {
			if positions := o.dropped[a.Pred]; positions != nil {
				fact := factOf(premises[i])
				for _, j := range positions {
					values[a.Args[j]] = fact[a.Pred.Params[j]]
				}
			}
		}
	}
	if t.vars[c] == nil {
		t.vars[c] = c.Vars()
	}
	return &chc.Derivation{Clause: c, Values: term.Bind(t.vars[c], term.Map(valueOf, t.vars[c])), Premises: premises}
}

// factOf returns the value of each parameter in the fact that d derives.
func factOf(d *chc.Derivation) term.Binding {
	fact := d.Fact()
	return term.Bind(fact.Pred.Params, fact.Args)
}

// repeat translates a segment whose start has been translated. It runs the body once on unknowns for the
// arguments that were removed, to find their closed forms, and unrolls the segment if there are none.
func (t *translator) repeat(loop *chc.Repeat, start *chc.Derivation, f *frame) (*chc.Derivation, error) {
	p, at := t.Given(loop.State.Pred), f.indices.Substituter()
	back := &chc.Repeat{Index: term.NewVar(loop.Index.Name, term.Int), Count: at(loop.Count), Start: start}
	inner := f.enter(loop, back.Index, &chc.Derivation{Hole: back})
	known := term.Bind(loop.State.Pred.Params, loop.State.Map(inner.indices.Substituter()).Args)
	back.State = chc.Atom{Pred: p, Args: term.Copies(p.Params)}
	var unknown []int
	for i, v := range p.Params {
		if value, ok := known[v]; ok {
			back.State.Args[i] = value
		} else {
			unknown = append(unknown, i)
		}
	}
	var err error
	if back.Body, err = t.translate(loop.Body, inner); err != nil || unknown == nil {
		return &chc.Derivation{Repeat: back}, err
	}
	if closeState(back, unknown) {
		back.Body, err = t.translate(loop.Body, inner)
		return &chc.Derivation{Repeat: back}, err
	}
	count, small := back.Count.Val.Int64()
	if !back.Count.IsConst() || !small || count > maxUnrolled {
		return nil, errNoClosedForm
	}
	for i := int64(0); i < count && err == nil; i++ {
		start, err = t.translate(loop.Body, f.enter(loop, term.Num(i), start))
	}
	return start, err
}

// closeState replaces the variables at the unknown positions of the state by closed forms, if it finds them all.
func closeState(loop *chc.Repeat, unknown []int) bool {
	state, first, next := loop.State.Args, loop.Start.Fact().Args, loop.Body.Fact().Args
	open, solved := map[*term.Term]bool{}, term.Binding{}
	for _, i := range unknown {
		open[state[i]] = true
	}
	isClosed := func(t *term.Term) bool {
		return !slices.ContainsFunc(term.Vars(t), func(v *term.Term) bool { return open[v] })
	}
	for before := -1; len(unknown) > 0 && len(unknown) != before; {
		before = len(unknown)
		unknown = slices.DeleteFunc(unknown, func(i int) bool {
			form := closedForm(state[i], first[i], solved.Apply(next[i]), loop.Index, isClosed)
			if form != nil {
				solved[state[i]], open[state[i]] = form, false
			}
			return form != nil
		})
	}
	loop.State = loop.State.Map(solved.Substituter())
	return len(unknown) == 0
}

// closedForm returns the value after index rounds of v, which starts as first and becomes next in each round, or nil.
func closedForm(v, first, next, index *term.Term, isClosed func(*term.Term) bool) *term.Term {
	previous := term.Add(index, term.Num(-1))
	switch {
	case next == v:
		return first
	case isClosed(next):
		return term.Ite(term.Eq(index, term.Num(0)), first, term.Binding{index: previous}.Apply(next))
	case instances.IsArray(v):
		places, ok := logic.Writes(next, v)
		written := term.Binding{v: first}.Apply(next)
		stays := func(place *term.Term) bool { return !isClosed(place) || term.Linearize(place).Coeff(index).IsZero() }
		if !ok || !isClosed(written) || slices.ContainsFunc(places, stays) {
			return nil
		}
		return logic.Swept(index, first, written, places)
	case v.Sort != term.Int:
		return nil
	}
	increment := term.Linearize(term.Sub(next, v))
	slope := term.Const(increment.Coeff(index))
	base := term.Linearize(term.Sub(increment.Term(), term.Mul(slope, index))).Term()
	if !isClosed(base) || slices.Contains(term.Vars(base), index) {
		return nil
	}
	return term.Add(first, term.Mul(base, index), term.Mul(slope, term.Div(term.Mul(index, previous), term.Num(2))))
}
