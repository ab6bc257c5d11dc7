// Package cells takes the arrays out of clauses, so that the engines for integers apply. In place of its arrays,
// a predicate gets a few observations of them: whether two are equal, the element at an index that the clauses read,
// or the element at an index of its own. In the last case
//
//	P(i, a)   becomes   P(i, k, a[k]), for all k
//
// and a model of the image is one with a quantifier (Monniaux and Gonnord, "Cell morphing", SAS 2016).
package cells

import (
	"context"
	"slices"

	"bicorn/horn/internal/driver"
	"bicorn/horn/internal/logic"
	"bicorn/horn/internal/translate"
	"bicorn/logic/chc"
	"bicorn/logic/instances"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The limits on the observations of one predicate, whose relations the engines must search.
const (
	maxEquations = 6
	maxReads     = 8
)

// Reads observes which arrays are equal, and the elements that the clauses name. Its models need no quantifier.
var Reads = &translate.Translation{From: term.Arrays, Shares: true, Translate: func(_ context.Context, source *chc.System, z3 *smt.Z3) translate.Image {
	uses, defs := source.ByBody(), source.ByHead()
	return newImage(source, z3, func(p *chc.Pred) ([]*term.Term, []place) {
		return slices.Concat(equations(p), reads(p, uses[p], defs[p])), nil
	})
}}

// Cells observes one element of each array, at any index.
var Cells = &translate.Translation{From: term.Arrays, Translate: func(_ context.Context, source *chc.System, z3 *smt.Z3) translate.Image {
	return newImage(source, z3, func(p *chc.Pred) (elements []*term.Term, places []place) {
		for _, array := range arrays(p.Params) {
			at := anyPlace(array.Sort)
			elements, places = append(elements, at.in(array)), append(places, at)
		}
		return elements, places
	})
}}

func arrays(terms []*term.Term) []*term.Term {
	return slices.DeleteFunc(slices.Clone(terms), func(t *term.Term) bool { return !instances.IsArray(t) })
}

func equations(p *chc.Pred) (all []*term.Term) {
	params := arrays(p.Params)
	for i, a := range params {
		for _, b := range params[:i] {
			if a.Sort == b.Sort && len(all) < maxEquations {
				all = append(all, term.Eq(b, a))
			}
		}
	}
	return all
}

// reads returns the elements that clauses read of the arguments of p alone, and those that they write
// on the way into p, such as the end of a string. They are terms over its parameters.
func reads(p *chc.Pred, uses, defs []*chc.Clause) []*term.Term {
	var found term.Set
	n := logic.NewNormalizer(p.Params...)
	for _, c := range uses {
		for _, a := range c.Body {
			if a.Pred != p {
				continue
			}
			covers, rename := logic.SetOf(a.Args).Coverer(), term.Bind(a.Args, p.Params).Substituter()
			for _, t := range term.Collect(func(t *term.Term) bool { return t.Op == term.OpSelect && !instances.IsArray(t) && covers(t) }, c.Terms()...) {
				found.Add(n.Normal(rename(t)))
			}
		}
	}
	for _, c := range defs {
		if slices.ContainsFunc(c.Body, func(a chc.Atom) bool { return a.Pred == p }) {
			continue
		}
		covers, rename := logic.SetOf(c.Head.Args).Coverer(), term.Bind(c.Head.Args, p.Params).Substituter()
		for i, array := range c.Head.Args {
			for ; array.Op == term.OpStore && !instances.IsArray(array.Args[2]); array = array.Args[0] {
				if covers(array.Args[1]) {
					found.Add(n.Normal(term.Select(p.Params[i], rename(array.Args[1]))))
				}
			}
		}
	}
	return found.Terms[:min(len(found.Terms), maxReads)]
}

// An abstraction is the image of a predicate.
type abstraction struct {
	pred     *chc.Pred
	places   []place      // none, or one for each array
	meanings []*term.Term // of the parameters of pred, over those of the source and the places
}

type image struct {
	z3            *smt.Z3
	source, image *chc.System
	of            map[*chc.Pred]*abstraction
	sources       map[*chc.Pred]*chc.Pred
}

// newImage returns nil if there is nothing to observe.
func newImage(source *chc.System, z3 *smt.Z3, observe func(*chc.Pred) ([]*term.Term, []place)) translate.Image {
	m := &image{z3: z3, source: source, image: &chc.System{}, of: map[*chc.Pred]*abstraction{}, sources: map[*chc.Pred]*chc.Pred{}}
	total := 0
	for _, p := range source.Preds {
		observed, places := observe(p)
		kept := slices.Concat(slices.DeleteFunc(slices.Clone(p.Params), instances.IsArray), slices.Concat(places...))
		q := &chc.Pred{Name: p.Name, Note: p.Note, Params: slices.Clone(kept)}
		for _, t := range observed {
			q.Params = append(q.Params, term.NewVar("observed", t.Sort))
		}
		m.of[p], m.sources[q] = &abstraction{q, places, slices.Concat(kept, observed)}, p
		m.image.Preds, total = append(m.image.Preds, q), total+len(observed)
		if slices.ContainsFunc(kept, instances.IsArray) {
			return nil // an array is the index of another
		}
	}
	if total == 0 {
		return nil
	}
	for _, c := range source.Clauses {
		m.image.Clauses = append(m.image.Clauses, m.clause(c))
	}
	return m
}

func (m *image) clause(c *chc.Clause) *chc.Clause {
	r, d := newReducer(), &chc.Clause{Note: c.Note}
	atom := func(a chc.Atom, places []place) chc.Atom {
		abstract := m.of[a.Pred]
		at := term.Bind(slices.Concat(a.Pred.Params, slices.Concat(abstract.places...)), slices.Concat(a.Args, slices.Concat(places...)))
		return chc.Atom{Pred: abstract.pred, Args: term.Map(r.reduce, term.Map(at.Substituter(), abstract.meanings))}
	}
	d.Constraint = r.reduce(instances.Weaken(c.Constraint, c.Terms()...))
	if c.Head != nil {
		var places []place
		for _, at := range m.of[c.Head.Pred].places {
			places = append(places, term.Copies(at))
		}
		d.Head = new(atom(*c.Head, places))
	}
	needed := slices.Clone(r.reads)
	for _, a := range c.Body {
		for _, places := range m.instances(a, needed) {
			d.Body = append(d.Body, atom(a, places))
		}
	}
	d.Constraint = term.And(d.Constraint, r.axioms())
	return d
}

// maxInstances bounds the copies of an atom in a body, each of which the engines must join with the others.
const maxInstances = 2

// instances returns the places at which a body assumes an atom. The nth instance has the nth last read of each array,
// so the first one is for the places of the head.
func (m *image) instances(a chc.Atom, reads []read) [][]place {
	if m.of[a.Pred].places == nil {
		return [][]place{nil}
	}
	var options [][]place
	count := 1
	for _, array := range arrays(a.Args) {
		var own []place
		for _, r := range slices.Backward(reads) {
			if r.array == array {
				own = append(own, r.at)
			}
		}
		if own == nil {
			own = []place{anyPlace(array.Sort)}
		}
		options, count = append(options, own), max(count, len(own))
	}
	all := make([][]place, min(count, maxInstances))
	for n := range all {
		for _, own := range options {
			all[n] = append(all[n], own[min(n, len(own)-1)])
		}
	}
	return all
}

// System implements translate.Image.
func (m *image) System() *chc.System { return m.image }

// Model implements translate.Image.
func (m *image) Model(_ context.Context, of chc.Model) (chc.Model, error) {
	model := chc.Model{}
	for p, abstract := range m.of {
		quantify := func(t *term.Term) *term.Term { return term.Forall(slices.Concat(abstract.places...), t) }
		model[p] = term.And(term.Map(quantify, term.Conjuncts(of.At(chc.Atom{Pred: abstract.pred, Args: abstract.meanings})))...)
	}
	return model, nil
}

// Derivation implements translate.Image.
func (m *image) Derivation(ctx context.Context, d *chc.Derivation) (*chc.Derivation, error) {
	return driver.Realise(ctx, m.z3, m.source, d, func(q *chc.Pred) *chc.Pred { return m.sources[q] })
}
