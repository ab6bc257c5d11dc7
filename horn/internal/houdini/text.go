package houdini

import (
	"context"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A text holds the candidates that the clauses themselves suggest, in the manner of
// Fedyukovich, Prabhu, Madhukar and Gupta, "Solving constrained Horn clauses using syntax and data", 2018.
type text struct {
	of        map[*chc.Pred]*vocabulary
	constants []num.Int               // positive and ascending
	divisors  num.Int                 // the least common multiple of the small constants that the text divides by
	cases     map[*chc.Pred]*term.Set // the inequalities that clauses demand of their heads
	links     []link
	variants  map[*term.Term][]*term.Term
}

// A link carries comparisons from one atom of a clause to another.
type link struct {
	from chc.Atom
	to   *vocabulary
	view *view
	done map[int]bool // cuts of from
}

// maxGuessSize bounds the nodes of a formula that is tried as it stands.
const maxGuessSize = 60

func readText(ctx context.Context, s *chc.System) *text {
	t := &text{divisors: num.Of(1), of: map[*chc.Pred]*vocabulary{}, cases: map[*chc.Pred]*term.Set{}, variants: map[*term.Term][]*term.Term{}}
	for _, p := range s.Preds {
		t.of[p], t.cases[p] = newVocabulary(p), &term.Set{}
	}
	for _, c := range s.Clauses {
		if ctx.Err() == nil {
			t.readClause(c)
		}
	}
	t.constants = num.Ascending(t.constants)
	for ctx.Err() == nil && t.propagate() {
		continue
	}
	for _, v := range t.of {
		for i, x := range v.pred.Params {
			v.addCut(linear.Unit(i+1, i), num.Int{}, incident)
			if x.Sort == term.Bool {
				v.guesses.Add(x)
				v.guesses.Add(term.Not(x))
			} else {
				v.addCut(linear.Unit(i+1, i), num.Of(-1), incident)
			}
		}
	}
	return t
}

func (t *text) readClause(c *chc.Clause) {
	subterms := term.Collect(func(*term.Term) bool { return true }, c.Terms()...)
	for _, s := range subterms {
		if s.IsConst() && !s.Val.IsZero() {
			t.constants = append(t.constants, s.Val.Abs())
		}
		if isDivision(s) && s.Args[1].IsConst() && !s.Args[1].Is(0) && !isWrap(s) {
			t.divisors = num.LCM(t.divisors, s.Args[1].Val)
		}
	}
	atoms := slices.Clip(c.Body)
	if !c.IsQuery() {
		atoms = append(atoms, *c.Head)
	}
	for i, a := range atoms {
		v, seen, r := t.of[a.Pred], newView(c, a), branch
		switch {
		case c.IsQuery():
			r = goal
			t.guessSafe(v, seen, c)
		case i == len(c.Body) && slices.ContainsFunc(c.Body, func(b chc.Atom) bool { return b.Pred == a.Pred }):
			r = mention
		case i == len(c.Body):
			r = incident
		}
		for _, s := range subterms {
			t.readTerm(v, seen, s, r)
		}
		if i == len(c.Body) {
			t.readCase(v, seen, c)
			v.readSkippedCall(c)
		}
		for _, other := range atoms {
			if other.Pred != a.Pred {
				t.links = append(t.links, link{other, v, seen, map[int]bool{}})
			} else if i == len(c.Body) {
				v.readSteps(seen, other)
			}
		}
	}
}

// readSteps notes the arguments of a body atom that differ by a constant from those of the head.
func (v *vocabulary) readSteps(head *view, body chc.Atom) {
	for _, i := range v.integers() {
		if before := head.of(body.Args[i]); before != nil {
			if step := term.Linearize(term.Sub(v.pred.Params[i], before)); len(step.Summands) == 0 && !step.Const.IsZero() {
				v.steps[i]++
			}
		}
	}
}

// readSkippedCall notes a fact that fixes some Boolean arguments and leaves all the others free.
// SeaHorn writes such facts to say that a summary holds of anything where the call is not made.
// docs/internals/houdini.md gives its worth.
func (v *vocabulary) readSkippedCall(c *chc.Clause) {
	if len(c.Body) > 0 || c.Constraint != term.True {
		return
	}
	var fixed []*term.Term
	for i, arg := range c.Head.Args {
		if arg.IsConst() && arg.Sort == term.Bool {
			fixed = append(fixed, term.Eq(v.pred.Params[i], arg))
		} else if arg.Op != term.OpVar || slices.Contains(c.Head.Args[:i], arg) {
			return
		}
	}
	v.unconstrained = append(v.unconstrained, term.And(fixed...))
}

// readCase notes the inequalities that a clause demands of its head, and ranks those that another clause denies.
func (t *text) readCase(v *vocabulary, seen *view, c *chc.Clause) {
	normal := func(t *term.Term) *term.Term {
		return v.ordered(term.Add(term.Sub(t.Args[0], t.Args[1]), term.Const(num.OfBool(t.Op == term.OpLt))))
	}
	for _, conjunct := range term.Conjuncts(c.Constraint) {
		if demand := seen.of(conjunct); demand != nil && (demand.Op == term.OpLe || demand.Op == term.OpLt) {
			if t.cases[v.pred].Add(normal(demand)); t.cases[v.pred].Find(normal(term.Not(demand))) >= 0 {
				t.add(v, demand, origin)
			}
		}
	}
}

// readTerm records what one subterm of a clause says about an atom.
func (t *text) readTerm(v *vocabulary, seen *view, s *term.Term, r rank) {
	switch {
	case s.IsComparison() && !seen.defines[s]:
		t.add(v, seen.of(s), r)
	case s.Op == term.OpVar && s.Sort == term.Bool && r == branch:
		if i := slices.Index(v.pred.Params, seen.of(s)); i >= 0 {
			v.addCut(linear.Unit(i+1, i), num.Int{}, r)
		}
	case r != branch:
	case isResidue(s):
		if isWrap(s) || s.Args[1].IsConst() && s.Args[1].Val.Less(num.Of(maxResidueCuts)) {
			r = incident
		}
		t.add(v, seen.of(term.Lt(s.Args[0], s.Args[1])), r)
		t.add(v, seen.of(term.Lt(s.Args[0], term.Num(0))), r)
	case isDivision(s) && !s.IsNonlinear():
		t.add(v, seen.of(term.Eq(term.Mod(s.Args[0], s.Args[1]), term.Num(0))), incident)
	}
}

func (t *text) add(v *vocabulary, comparison *term.Term, r rank) {
	if comparison != nil {
		for _, variant := range variants(comparison, t.variants) {
			v.addComparison(variant, r)
		}
	}
}

// guessSafe guesses that the part of a query that speaks of one atom is false, and so is each of its conjuncts.
func (t *text) guessSafe(v *vocabulary, seen *view, query *chc.Clause) {
	var parts []*term.Term
	for _, c := range term.Conjuncts(query.Constraint) {
		if part := seen.of(c); part != nil && !seen.defines[c] {
			parts = append(parts, part)
		}
	}
	for _, bad := range append(parts, term.And(parts...)) {
		v.guess(term.Not(bad))
	}
}

func (v *vocabulary) guess(g *term.Term) {
	if g = logic.NewNormalizer(v.pred.Params...).Normal(g); !g.IsConst() && term.Size(g) <= maxGuessSize && logic.IsLinear(g) {
		v.guesses.Add(g)
	}
}

// readHints takes over what users and other engines have guessed about a predicate.
func (t *text) readHints(v *vocabulary, guesses []*term.Term) {
	for _, g := range term.Conjuncts(term.And(guesses...)) {
		v.guess(g)
		for _, c := range term.Collect((*term.Term).IsComparison, g) {
			t.add(v, c, mention)
		}
	}
}

// propagate carries branches and goals one clause further, forwards and backwards, and reports whether it carried any.
func (t *text) propagate() (carried bool) {
	for _, l := range t.links {
		from := t.of[l.from.Pred]
		for i, c := range from.cuts {
			if !l.done[i] && c.rank <= borrowed && len(l.to.cuts) < maxCuts/2 {
				l.done[i], carried = true, true
				t.add(l.to, l.view.of(l.from.Of(from.comparison(c))), borrowed)
			}
		}
	}
	return carried
}

// maxNearConstants bounds the constants that serve as thresholds for every bound.
const maxNearConstants = 12

// nearConstants returns the largest constants of the text with their neighbours, in both signs and ascending.
func (t *text) nearConstants() []num.Int {
	one := num.Of(1)
	near := linear.Vec{{}, one}
	for _, k := range t.constants[max(0, len(t.constants)-maxNearConstants):] {
		near = append(near, k.Sub(one), k, k.Add(one))
	}
	return num.Ascending(append(near, near.Neg()...))
}

// maxSmallModulus bounds the moduli that are kept whatever the text says.
const maxSmallModulus = 16

// modulus returns the largest divisor of m that is small or divides a constant of the text.
func (t *text) modulus(m num.Int) num.Int {
	best := num.Of(maxSmallModulus)
	for !m.Mod(best).IsZero() {
		best = best.Sub(num.Of(1))
	}
	for _, c := range t.constants {
		if best.Eq(m) {
			break
		}
		best = num.Max(best, num.GCD(m, c))
	}
	return best
}

// writtenModulus returns the part of m that the text divides by.
func (t *text) writtenModulus(m num.Int) num.Int { return num.GCD(m, t.divisors) }
