package translate

import (
	"context"
	"slices"

	"bicorn/horn/internal/driver"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A Change of variables makes each term a tuple of parts, and keeps the shape of the clauses.
// A formula has one part, which is a formula.
type Change struct {
	// Parts returns what the parts of a variable stand for, as terms over it. They depend on its sort alone.
	Parts func(v *term.Term) []*term.Term
	// Whole returns the term of the given sort that has these parts. It is nil if the parts do not tell.
	Whole func(sort term.Sort, parts []*term.Term) *term.Term
	// Apply returns the parts of a constant or an application, given those of its operands.
	// It may use new variables, and pass what is known of them to assume.
	Apply func(t *term.Term, operands [][]*term.Term, assume func(*term.Term)) []*term.Term
	// Range, if set, returns what holds of the parts of every value of a sort.
	Range func(sort term.Sort, parts []*term.Term) *term.Term
}

// Changed is the image of a system under a Change.
type Changed struct {
	change        Change
	z3            *smt.Z3
	source, image *chc.System
	preds         map[*chc.Pred]*chc.Pred // the image of each source, and the source of each image
	origins       map[*chc.Clause]origin
}

// An origin is the source of a clause, with the parts of its variables.
type origin struct {
	clause *chc.Clause
	parts  map[*term.Term][]*term.Term
}

// Of returns the image of source.
func (c Change) Of(source *chc.System, z3 *smt.Z3) *Changed {
	m := &Changed{change: c, z3: z3, source: source, image: &chc.System{}, preds: map[*chc.Pred]*chc.Pred{}, origins: map[*chc.Clause]origin{}}
	for _, p := range source.Preds {
		q := &chc.Pred{Name: p.Name, Note: p.Note}
		for _, v := range p.Params {
			q.Params = append(q.Params, c.split(v)...)
		}
		m.preds[p], m.preds[q], m.image.Preds = q, p, append(m.image.Preds, q)
	}
	for _, clause := range source.Clauses {
		m.add(clause)
	}
	return m
}

// split returns a variable for each part of v, which is v itself where that is the part.
func (c Change) split(v *term.Term) []*term.Term {
	return term.Map(func(part *term.Term) *term.Term {
		if part == v {
			return v
		}
		return term.NewVar(v.Name, part.Sort)
	}, c.Parts(v))
}

func (m *Changed) add(c *chc.Clause) {
	parts := map[*term.Term][]*term.Term{}
	var known []*term.Term
	assume := func(t *term.Term) { known = append(known, t) }
	term.Walk(func(t *term.Term) {
		if t.Op != term.OpVar {
			operands := make([][]*term.Term, len(t.Args))
			for i, a := range t.Args {
				operands[i] = parts[a]
			}
			parts[t] = m.change.Apply(t, operands, assume)
		} else if parts[t] = m.change.split(t); m.change.Range != nil {
			assume(m.change.Range(t.Sort, parts[t]))
		}
	}, c.Terms()...)
	atom := func(a chc.Atom) chc.Atom {
		image := chc.Atom{Pred: m.preds[a.Pred]}
		for _, t := range a.Args {
			image.Args = append(image.Args, parts[t]...)
		}
		return image
	}
	d := &chc.Clause{Constraint: term.And(append(known, parts[c.Constraint][0])...), Note: c.Note}
	for _, a := range c.Body {
		d.Body = append(d.Body, atom(a))
	}
	if c.Head != nil {
		d.Head = new(atom(*c.Head))
	}
	m.origins[d], m.image.Clauses = origin{c, parts}, append(m.image.Clauses, d)
}

// System implements Image.
func (m *Changed) System() *chc.System { return m.image }

// Counterpart returns the image of a predicate of the source, or the source of one of the image.
func (m *Changed) Counterpart(p *chc.Pred) *chc.Pred { return m.preds[p] }

// Model implements Image.
func (m *Changed) Model(_ context.Context, image chc.Model) (chc.Model, error) {
	model := chc.Model{}
	for _, p := range m.source.Preds {
		var meanings []*term.Term
		for _, v := range p.Params {
			meanings = append(meanings, m.change.Parts(v)...)
		}
		model[p] = image.At(chc.Atom{Pred: m.preds[p], Args: meanings})
	}
	return model, nil
}

// Derivation implements Image. Without Whole, it looks for other values that fit the same steps.
func (m *Changed) Derivation(ctx context.Context, d *chc.Derivation) (*chc.Derivation, error) {
	if m.change.Whole == nil {
		return driver.Realise(ctx, m.z3, m.source, d, m.Counterpart)
	}
	back, repeats := map[*chc.Derivation]*chc.Derivation{}, map[*chc.Repeat]*chc.Repeat{}
	repeat := func(r *chc.Repeat) *chc.Repeat {
		if r != nil && repeats[r] == nil {
			repeats[r] = &chc.Repeat{Index: r.Index, Count: r.Count, State: m.wholeAtom(r.State)}
		}
		return repeats[r]
	}
	for _, node := range d.Nodes() {
		step := &chc.Derivation{Repeat: repeat(node.Repeat), Hole: repeat(node.Hole)}
		if r := node.Repeat; r != nil {
			step.Repeat.Start, step.Repeat.Body = back[r.Start], back[r.Body]
		} else if node.Clause != nil {
			step.Clause, step.Values = m.wholeValues(node)
		}
		for _, premise := range node.Premises {
			step.Premises = append(step.Premises, back[premise])
		}
		back[node] = step
	}
	return back[d], nil
}

func (m *Changed) wholeAtom(a chc.Atom) chc.Atom {
	whole, rest := chc.Atom{Pred: m.preds[a.Pred]}, a.Args
	for _, v := range whole.Pred.Params {
		n := len(m.change.Parts(v))
		whole.Args, rest = append(whole.Args, m.change.Whole(v.Sort, slices.Clone(rest[:n]))), rest[n:]
	}
	return whole
}

func (m *Changed) wholeValues(step *chc.Derivation) (*chc.Clause, term.Binding) {
	o, values := m.origins[step.Clause], term.Binding{}
	valueOf := func(part *term.Term) *term.Term {
		if value, ok := step.Values[part]; ok {
			return value
		}
		return term.Zero(part.Sort)
	}
	for _, v := range o.clause.Vars() {
		values[v] = m.change.Whole(v.Sort, term.Map(valueOf, o.parts[v]))
	}
	return o.clause, values
}
