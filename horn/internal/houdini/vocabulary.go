package houdini

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A rank says how likely a comparison is to separate the phases of a predicate. Lower is likelier.
type rank uint8

const (
	unsplit  rank = iota // no comparison has this rank
	origin               // it tells apart the clauses that derive the predicate, such as the cases of a recursive function
	branch               // a clause that leaves the predicate tests it
	goal                 // a query tests it
	borrowed             // it is a branch or a goal of another predicate
	incident             // it holds on entry, or tells a sign or a wrap-around
	mention              // it is only worth trying as a bound
)

// Limits on what the text may add to one predicate.
const (
	maxCuts        = 96
	maxDerived     = 12 // columns that are not parameters
	maxColumnSize  = 12
	maxResidueCuts = 8
)

// A vocabulary is what the text of the clauses suggests about one predicate.
type vocabulary struct {
	pred          *chc.Pred
	columns       term.Set     // the parameters as integers, then remainders, quotients and products of them
	forms         []linear.Vec // primitive linear forms over the columns
	index         map[uint64]int
	cuts          []cut
	guesses       term.Set
	unconstrained []*term.Term // regions in which the arguments are unconstrained, so that only guesses are worth trying
	steps         map[int]int  // how many loops and recursive calls change each parameter by a constant
}

// A cut is the comparison forms[form] <= at, or its negation.
type cut struct {
	form int
	at   num.Int
	rank rank
}

func newVocabulary(p *chc.Pred) *vocabulary {
	v := &vocabulary{pred: p, steps: map[int]int{}, index: map[uint64]int{}}
	for _, x := range p.Params {
		v.columns.Add(term.AsInt(x))
	}
	return v
}

// integers returns the columns of the integer parameters.
func (v *vocabulary) integers() []int {
	var columns []int
	for i, x := range v.pred.Params {
		if x.Sort == term.Int {
			columns = append(columns, i)
		}
	}
	return columns
}

// hash ignores trailing zeros, and is additive while the entries are small.
func hash(form linear.Vec) (h uint64) {
	weight := uint64(1)
	for _, a := range form {
		weight = (weight ^ weight>>29 + 1) * 0x9e3779b97f4a7c15
		h += weight * a.Hash()
	}
	return h
}

// resized returns a form over the first n columns.
func resized(form linear.Vec, n int) linear.Vec { return slices.Concat(form, make(linear.Vec, n))[:n] }

// form returns the number of the form that is parallel to f.
func (v *vocabulary) form(f linear.Vec) int {
	f = f.Normal()
	i, ok := v.index[hash(f)]
	if !ok {
		i = len(v.forms)
		v.index[hash(f)], v.forms = i, append(v.forms, f)
	}
	return i
}

// column returns the number of the column t, or -1 if there is no room for it.
func (v *vocabulary) column(t *term.Term) int {
	if i := v.columns.Find(t); i >= 0 || len(v.columns.Terms) >= len(v.pred.Params)+maxDerived || term.Size(t) > maxColumnSize {
		return i
	}
	if t.IsNonlinear() && t.Op != term.OpMul {
		return -1
	}
	i, _ := v.columns.Add(t)
	return i
}

// addComparison records the cuts of a comparison over the parameters.
func (v *vocabulary) addComparison(t *term.Term, r rank) {
	if t.Op == term.OpNot {
		t = t.Args[0]
	}
	if !t.IsComparison() {
		return
	}
	l := term.Linearize(term.Sub(t.Args[0], t.Args[1]))
	f := make(linear.Vec, len(v.pred.Params)+maxDerived)
	for _, s := range l.Summands {
		s.Atom = v.canonical(s.Atom)
		i := v.column(s.Atom)
		if i < 0 {
			return
		}
		f[i] = s.Coeff
		v.addResidues(s.Atom, r)
	}
	if f = f[:len(v.columns.Terms)]; f.First() < 0 {
		return
	}
	if t.Op != term.OpLt {
		v.addCut(f, l.Const.Neg(), r)
	}
	if t.Op != term.OpLe {
		v.addCut(f, l.Const.Neg().Sub(num.Of(1)), r)
	}
}

// canonical orders the sum under a division, so that equal columns are spelled alike.
func (v *vocabulary) canonical(t *term.Term) *term.Term {
	if len(t.Args) != 2 || !t.Args[1].IsConst() {
		return t
	}
	return t.With(v.ordered(t.Args[0]), t.Args[1])
}

// ordered returns the integer t as a sum in the order of the columns.
func (v *vocabulary) ordered(t *term.Term) *term.Term {
	l := term.Linearize(t)
	slices.SortStableFunc(l.Summands, func(a, b term.Summand) int { return v.columns.Find(a.Atom) - v.columns.Find(b.Atom) })
	return l.Term()
}

func isResidue(t *term.Term) bool { return t.Op == term.OpMod || t.Op == term.OpRem }

func isDivision(t *term.Term) bool { return isResidue(t) || t.Op == term.OpDiv || t.Op == term.OpQuo }

// addResidues separates all the values of t, if it is a remainder by a small constant.
func (v *vocabulary) addResidues(t *term.Term, r rank) {
	if !isResidue(t) || !t.Args[1].IsConst() {
		return
	}
	k, fits := t.Args[1].Val.Abs().Int64()
	if !fits || k > maxResidueCuts {
		return
	}
	i := v.column(t)
	for at := int64(0); i >= 0 && at < k-1; at++ {
		v.addCut(linear.Unit(i+1, i), num.Of(at), r)
	}
}

// addCut records f <= at.
func (v *vocabulary) addCut(f linear.Vec, at num.Int, r rank) {
	if at = at.Div(f.GCD()); f[f.First()].Sign() < 0 {
		at = at.Neg().Sub(num.Of(1))
	}
	known, ok := v.index[hash(f.Normal())]
	if i := slices.IndexFunc(v.cuts, func(c cut) bool { return ok && c.form == known && c.at.Eq(at) }); i >= 0 {
		v.cuts[i].rank = min(v.cuts[i].rank, r)
	} else if len(v.cuts) < maxCuts {
		v.cuts = append(v.cuts, cut{v.form(f), at, r})
	}
}

// comparison returns c as a formula over the parameters.
func (v *vocabulary) comparison(c cut) *term.Term {
	return v.forms[c.form].Linear(v.columns.Terms, c.at.Neg()).Compare(term.OpLe)
}
