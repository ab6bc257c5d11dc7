package translate

import (
	"cmp"
	"context"
	"fmt"

	"bicorn/horn/internal/driver"
	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

// IntegersAsWords makes the integers of clauses that twiddle bits into bit-vectors, each as wide as its bounds need.
// It loses nothing if the clauses bound every variable, as they do once they hold the intervals of a C program.
// Any other integer is taken to lie in unboundedRange, so that a model may then fail its check.
var IntegersAsWords = &Translation{From: term.Ints, Translate: func(_ context.Context, source *chc.System, z3 *smt.Z3) Image {
	if !source.Theory().Within(term.Integers) || !lemma.Twiddles(termsOf(source)...) {
		return nil
	}
	return newWordImage(source, z3)
}}

// ExactWords returns the clauses of IntegersAsWords, or an error that names an integer without bounds.
func ExactWords(source *chc.System) (*chc.System, error) {
	possible := &chc.System{Preds: source.Preds}
	for _, c := range source.Clauses {
		if c.Constraint == term.False {
			continue
		}
		w, found := words.AsWords(), words.Ranges(c.Constraint)
		for v, r := range found {
			w.Let(v, v, r)
		}
		if open := term.Collect(func(t *term.Term) bool { return t.Sort == term.Int && w.Range(t) == nil }, c.Terms()...); open != nil {
			return nil, fmt.Errorf("no bounds are known of %.80s in the clause %q", open[0], c.Note)
		}
		possible.Clauses = append(possible.Clauses, c)
	}
	return newWordImage(possible, nil).image, nil
}

func newWordImage(source *chc.System, z3 *smt.Z3) *wordImage {
	m := &wordImage{source: source, image: &chc.System{}, z3: z3, preds: map[*chc.Pred]*chc.Pred{}, ranges: paramRanges(source)}
	for _, p := range source.Preds {
		q := &chc.Pred{Name: p.Name, Note: p.Note, Params: term.Map(func(v *term.Term) *term.Term { return wordFor(v, m.ranges[p][v]) }, p.Params)}
		m.preds[p], m.preds[q], m.image.Preds = q, p, append(m.image.Preds, q)
	}
	for _, c := range source.Clauses {
		m.image.Clauses = append(m.image.Clauses, m.clause(c))
	}
	return m
}

// unboundedRange holds both the signed and the unsigned integers of 32 bits.
var unboundedRange = words.Type{Width: 33, Signed: true}.Range()

type ranges map[*term.Term]words.Range

type wordImage struct {
	source, image *chc.System
	z3            *smt.Z3
	preds         map[*chc.Pred]*chc.Pred // the image of each source, and the source of each image
	ranges        map[*chc.Pred]ranges    // of the integer parameters
}

func clauseRanges(c *chc.Clause) ranges {
	found := words.Ranges(c.Constraint)
	for _, v := range c.Vars() {
		if _, ok := found[v]; !ok && v.Sort == term.Int {
			found[v] = unboundedRange
		}
	}
	return found
}

// paramRanges returns for each parameter the range of a type outside which no clause has a use for it.
func paramRanges(system *chc.System) map[*chc.Pred]ranges {
	all := map[*chc.Pred]ranges{}
	for _, p := range system.Preds {
		all[p] = ranges{}
	}
	for _, c := range system.Clauses {
		w := words.AsWords()
		for v, r := range clauseRanges(c) {
			w.Let(v, v, r)
		}
		for _, a := range c.Body {
			for i, v := range a.Pred.Params {
				all[a.Pred][v] = cmp.Or(w.Range(a.Args[i]), &unboundedRange).Hull(all[a.Pred][v]).Type().Range()
			}
		}
	}
	return all
}

func wordFor(v *term.Term, r words.Range) *term.Term {
	if v.Sort != term.Int {
		return v
	}
	return term.NewVar(v.Name, term.BitVec(r.Type().Width))
}

func (m *wordImage) clause(c *chc.Clause) *chc.Clause {
	w, used, parts := words.AsWords(), clauseRanges(c), []*term.Term{c.Constraint}
	for _, v := range c.Vars() {
		if v.Sort == term.Int {
			w.Let(v, wordFor(v, used[v]), used[v])
		}
	}
	atom := func(a chc.Atom) chc.Atom {
		image := chc.Atom{Pred: m.preds[a.Pred]}
		for i, t := range a.Args {
			if t.Sort != term.Int {
				image.Args = append(image.Args, w.Formula(t))
				continue
			}
			r := m.ranges[a.Pred][a.Pred.Params[i]]
			image.Args, parts = append(image.Args, w.Word(t, r.Type().Width)), append(parts, r.Holds(t))
		}
		return image
	}
	d := &chc.Clause{Note: c.Note}
	for _, a := range c.Body {
		d.Body = append(d.Body, atom(a))
	}
	if c.Head != nil {
		d.Head = new(atom(*c.Head))
	}
	d.Constraint = w.Restate(term.And(parts...))
	return d
}

// System implements Image.
func (m *wordImage) System() *chc.System { return m.image }

// Model implements Image. It admits every fact outside the ranges, since no clause has a use for one.
func (m *wordImage) Model(_ context.Context, image chc.Model) (chc.Model, error) {
	model := chc.Model{}
	for _, p := range m.source.Preds {
		q, inRange := m.preds[p], term.True
		n, integers := words.AsIntegers(image.Def(q)), term.Binding{}
		for i, v := range p.Params {
			if r := m.ranges[p][v]; v.Sort == term.Int {
				integers[q.Params[i]], inRange = n.Read(v, r, q.Params[i].Sort), term.And(inRange, r.Holds(v))
			}
		}
		model[p] = term.Implies(inRange, n.Image(image.Def(q), func(v *term.Term) *term.Term { return integers[v] }))
	}
	return model, nil
}

// Derivation implements Image.
func (m *wordImage) Derivation(ctx context.Context, d *chc.Derivation) (*chc.Derivation, error) {
	return driver.Realise(ctx, m.z3, m.source, d, func(p *chc.Pred) *chc.Pred { return m.preds[p] })
}
