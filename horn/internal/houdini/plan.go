package houdini

import (
	"cmp"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A plan says which candidates one attempt starts from.
type plan struct {
	splits   rank // the cuts up to this rank divide a predicate into cells
	counter  int  // if positive, the small values of that counter of each predicate get a cell each
	peel     bool // the first few states get a cell each
	residues bool // equalities may mention the remainders and quotients of the text
	products bool // equalities may mention products
	fine     bool // bounds may relate the rates of two variables, and stop at any constant of the text
	lean     bool // bounds are on single variables, and congruences only by the divisors of the text
	share    bool // go on when a query fails, and share the invariant
	budget   int  // in units of oracle.spent
}

// isPlain reports whether pl has only the candidates that all plans with finer splits have too.
func (pl plan) isPlain() bool {
	return pl == plan{splits: pl.splits, share: pl.share, budget: pl.budget}
}

// plans returns the attempts for a system in the order of their usual cost.
// Their budgets are larger where an attempt has more cells, or has a result to share even if it fails.
func plans(system *chc.System) []plan {
	table, products := plan{counter: 1, lean: true, budget: 1000}, plan{products: true, budget: 200}
	all := []plan{
		{lean: true, budget: 100},
		{share: true, budget: 1000},
	}
	// Solvers find a model with products hard to check, so it comes late unless the clauses multiply too.
	if slices.ContainsFunc(system.Clauses, func(c *chc.Clause) bool { return lemma.Needed(c.Terms()...) }) {
		// Bounds on products are far harder to decide than equalities, so the first attempt has none.
		all = append(all, plan{products: true, lean: true, budget: 200}, products)
	}
	all = append(all, plan{splits: origin, budget: 300}, plan{splits: branch, budget: 600})
	if !system.IsLinear() {
		all = append(all, table, products) // cells multiply where a clause joins several calls, so these come before finer ones
	}
	return append(all, []plan{
		{splits: borrowed, budget: 1000},
		{fine: true, budget: 400},
		{splits: branch, residues: true, budget: 400},
		table,
		{splits: incident, budget: 1000},
		{splits: branch, fine: true, budget: 600},
		{splits: incident, peel: true, budget: 600},
		{splits: branch, counter: 1, budget: 600},
		products,
		{splits: goal, residues: true, products: true, budget: 300},
		{splits: branch, counter: 2, budget: 600},
	}...)
}

// Limits on the size of a space.
const (
	maxSampleCells   = 24 // that the sample may fall into
	maxSplits        = 12
	maxHullColumns   = 48
	maxPairColumns   = 12
	maxCounterValues = 48
	maxGuesses       = 200
	minCounterValues = 3 // that a column must take to be a counter rather than a flag
	minUnrolled      = 8 // values of a counter that get a cell, whatever the constants of the text
)

// space returns the candidates of a plan for one predicate.
func (s *search) space(p *chc.Pred, pl plan) *space {
	v, sp := s.text.of[p], &space{pred: p, byKey: map[string]*cell{}}
	s.text.readHints(v, s.lemmas.Candidates(p))
	var stops []num.Int
	if pl.fine {
		stops = s.text.nearConstants()
		s.addSlopes(v)
	}
	if pl.peel {
		sp.peel(s.early[p])
	}
	sp.columns, sp.hull, sp.modulus = slices.Clip(v.columns.Terms), v.integers(), s.text.modulus
	sp.hull = sp.hull[:min(len(sp.hull), maxHullColumns)]
	if s.plainModuli || pl.lean {
		sp.modulus = s.text.writtenModulus
	}
	for i := len(p.Params); i < len(sp.columns); i++ {
		if isProduct := sp.columns[i].IsNonlinear(); isProduct && pl.products || !isProduct && pl.residues {
			sp.derived = append(sp.derived, i)
		}
	}
	if pl.products {
		sp.addProducts(s.samples[p])
	}
	sp.guesses, sp.unconstrained = v.guesses.Terms[:min(len(v.guesses.Terms), maxGuesses)], v.unconstrained
	sp.evaluate = compile(p.Params, slices.Concat(sp.columns, sp.guesses, sp.unconstrained))
	sample := sp.sample(s.samples[p])
	sp.splits = v.splits(pl, sample, len(sp.columns))
	if counters := v.counters(sample); 0 < pl.counter && pl.counter <= len(counters) {
		sp.splits = append(sp.splits, s.text.splitByValue(counters[pl.counter-1], len(sp.columns)))
	}
	sp.directions = v.directions(pl, stops, len(sp.columns))
	return sp
}

// sample returns the values of the columns at the states.
func (s *space) sample(states []linear.Vec) []linear.Vec {
	var sample []linear.Vec
	for _, state := range states {
		if values := s.evaluate(state); values != nil && values[len(values)-len(s.unconstrained):].First() < 0 {
			sample = append(sample, values[:len(s.columns)])
		}
	}
	return sample
}

// splits takes cuts up to a rank, the likeliest first, as long as they do not scatter the sample.
func (v *vocabulary) splits(pl plan, sample []linear.Vec, columns int) []split {
	cuts := slices.DeleteFunc(slices.Clone(v.cuts), func(c cut) bool {
		return c.rank > pl.splits || !pl.products && v.mentions(v.forms[c.form], (*term.Term).IsNonlinear)
	})
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Compare(a.rank, b.rank) })
	var splits []split
	position := map[int]int{}
	keys := make([]string, len(sample))
	for _, c := range cuts {
		form := resized(v.forms[c.form], columns)
		finer, distinct := make([]string, len(sample)), map[string]bool{}
		for i, values := range sample {
			finer[i] = keys[i] + keyText(key([]split{{form, []num.Int{c.at}}}, values))
			distinct[finer[i]] = true
		}
		i, ok := position[c.form]
		if len(distinct) > maxSampleCells || !ok && len(splits) == maxSplits {
			continue
		}
		if !ok {
			i, position[c.form], splits = len(splits), len(splits), append(splits, split{form: form})
		}
		keys, splits[i].cuts = finer, num.Ascending(append(splits[i].cuts, c.at))
	}
	return splits
}

// directions returns both signs of each variable, of each sum and difference of two, and of each form of the text.
func (v *vocabulary) directions(pl plan, stops []num.Int, columns int) []direction {
	integers := v.integers()
	for k, i := range integers {
		for _, j := range integers[:k] {
			if len(integers) <= maxPairColumns {
				v.form(linear.Unit(columns, j).Minus(linear.Unit(columns, i)))
				v.form(linear.Unit(columns, j).Plus(num.Of(1), linear.Unit(columns, i)))
			}
		}
	}
	above := make([][]num.Int, len(v.forms))
	for _, c := range v.cuts {
		above[c.form] = append(above[c.form], c.at, c.at.Add(num.Of(1)))
	}
	var directions []direction
	for i, f := range v.forms {
		// Bounds on remainders cost the solver more than they gain.
		if isBoolean(v.pred, f) || v.mentions(f, isResidue) || (!pl.products || pl.lean) && v.mentions(f, (*term.Term).IsNonlinear) {
			continue
		}
		if pl.lean && f.Support() > 1 {
			continue
		}
		up := slices.Concat(linear.Vec{num.Of(-1), {}, num.Of(1)}, above[i], stops)
		f = resized(f, columns)
		directions = append(directions, direction{f, num.Ascending(slices.Clone(up))}, direction{f.Neg(), num.Ascending(up.Neg())})
	}
	slices.SortStableFunc(directions, func(a, b direction) int { return cmp.Compare(a.form.Support(), b.form.Support()) })
	return directions
}

// mentions reports whether a form has a column of some kind.
func (v *vocabulary) mentions(f linear.Vec, kind func(*term.Term) bool) bool {
	for i, c := range v.columns.Terms[:min(len(f), len(v.columns.Terms))] {
		if !f[i].IsZero() && kind(c) {
			return true
		}
	}
	return false
}

// counters returns the columns that take many small values: first those that most clauses step by a constant,
// and among equals those with the most values.
func (v *vocabulary) counters(sample []linear.Vec) []int {
	columns := v.integers()
	count := map[int]int{}
	for _, i := range columns {
		seen := map[int64]bool{}
		for _, values := range sample {
			if v, fits := values[i].Int64(); fits && 0 <= v && v <= maxCounterValues {
				seen[v] = true
			}
		}
		if count[i] = len(seen); len(seen) >= minCounterValues || len(sample) < trustedPoints {
			count[i] += v.steps[i] * (maxCounterValues + 1)
		}
	}
	columns = slices.DeleteFunc(columns, func(i int) bool { return count[i] < minCounterValues })
	slices.SortStableFunc(columns, func(i, j int) int { return cmp.Compare(count[j], count[i]) })
	return columns
}

// splitByValue returns a split with a cell for each value of a column, from zero to just past the small constants of the text.
// It unrolls a short loop, the irregular start of a long one, or a recursion of bounded depth.
func (t *text) splitByValue(column, columns int) split {
	last := int64(minUnrolled)
	for _, c := range t.constants {
		if v, fits := c.Int64(); fits && v <= maxCounterValues {
			last = max(last, v+2)
		}
	}
	s := split{form: linear.Unit(columns, column)}
	for at := int64(-1); at <= last; at++ {
		s.cuts = append(s.cuts, num.Of(at))
	}
	return s
}
