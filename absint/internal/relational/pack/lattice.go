package pack

import (
	"slices"

	"bicorn/absint/internal/facts"
	"bicorn/absint/internal/relational/shape"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
)

// Each widening of one unknown is a round. Hints and the shapes' own widenings need not
// become stable together, so each has its last round. After that, a pack is kept or dropped whole.
const (
	hintRounds  = 16
	shapeRounds = 48
)

// Leq reports whether s entails each constraint of t.
func (s *State) Leq(t *State) bool {
	if s == nil || t == nil || s == t {
		return s == nil || s == t
	}
	for i, p := range slices.Backward(t.packs) {
		if (i >= len(s.packs) || s.packs[i] != p) && !s.within(p) {
			return false
		}
	}
	return true
}

func (s *State) within(p *pack) bool {
	if q := packOf(s.packs, p.vars[0]); q != nil && slices.Equal(q.vars, p.vars) {
		return q.equal(p) || !slices.ContainsFunc(p.rows, func(r shape.Row) bool { return !r.Always(q.shape.Range(r.Vec)) })
	}
	return !slices.ContainsFunc(p.rows, func(r shape.Row) bool { return !r.Always(s.Range(linear.Sparse(r.Vec, p.vars))) })
}

// differences returns the packs that s and t share, and the others of each.
func differences(s, t *State) (shared, onlyS, onlyT []*pack) {
	rest := t.packs
	for _, p := range s.packs {
		// Packs keep their order, so the match is nearly always the first.
		if i := slices.IndexFunc(rest, p.equal); i >= 0 {
			shared, onlyT, rest = append(shared, p), append(onlyT, rest[:i]...), rest[i+1:]
		} else if i := slices.IndexFunc(onlyT, p.equal); i >= 0 {
			shared, onlyT = append(shared, p), slices.Delete(onlyT, i, i+1)
		} else {
			onlyS = append(onlyS, p)
		}
	}
	return shared, onlyS, append(onlyT, rest...)
}

// Join returns a state above s and t.
func (s *State) Join(t *State) *State {
	switch {
	case t.Leq(s):
		return s
	case s.Leq(t):
		return t
	}
	return s.combine(t, shape.Shape.Join, facts.Join).Above(s, t)
}

// Widen returns a state above s and t, and becomes stable as round grows. Early on it keeps
// the stable bounds of single variables, and those hints that both states entail
// (the widening "up to" of N. Halbwachs, Y.-E. Proy and P. Roumanoff, 1997).
func (s *State) Widen(t *State, round int, hints []linear.Constraint) *State {
	switch {
	case s == nil || t.Leq(s):
		return s.Join(t)
	case round >= shapeRounds:
		return s.Above(t)
	}
	widened := s.combine(t,
		func(a, b shape.Shape) shape.Shape { return a.Widen(a.Join(b)) },
		func(a, b intset.Set) intset.Set { return facts.Widen(a, facts.Join(a, b), nil) })
	if round < hintRounds {
		for _, c := range append(s.bounds(t), hints...) {
			if t.Entails(c) && s.Entails(c) {
				if met := widened.Meet(c); met != nil {
					widened = met
				}
			}
		}
	}
	return widened.Above(s, t)
}

// bounds returns the bounds in s of the variables that differ in t.
func (s *State) bounds(t *State) []linear.Constraint {
	var bounds []linear.Constraint
	_, own, _ := differences(s, t)
	for _, v := range varsOf(own) {
		for _, c := range linear.Var(v).Within(s.Range(linear.Var(v))) {
			bounds = append(bounds, c.Inequalities()...)
		}
	}
	return bounds
}

// Above drops the packs that one of the states does not visibly entail. Rounding
// can hide a true entailment, and solvers rely on seeing it.
func (s *State) Above(states ...*State) *State {
	for _, t := range states {
		_, _, own := differences(t, s)
		if own = slices.DeleteFunc(own, t.within); len(own) > 0 {
			s = s.with(own, nil)
		}
	}
	return s
}

func varsOf(packs []*pack) []int {
	var vars []int
	for _, p := range packs {
		vars = append(vars, p.vars...)
	}
	slices.Sort(vars)
	return vars
}

// An overlap is the packs of two states over the same variables.
type overlap struct{ left, right []*pack }

func (o overlap) and(p overlap) overlap {
	return overlap{slices.Concat(o.left, p.left), slices.Concat(o.right, p.right)}
}

func (o overlap) fits(size int) bool { return fits(o.left, size) && fits(o.right, size) }

// combine applies an upper bound of shapes to the packs that differ. It takes as many of them
// together as it can, since that is where relations are found: x = y = 0 joined with x = y = 1.
// Where packs overlap too widely, it keeps their common constraints and applies single to the values of each variable.
func (s *State) combine(t *State, upper func(a, b shape.Shape) shape.Shape, single func(a, b intset.Set) intset.Set) *State {
	shared, onlyS, onlyT := differences(s, t)
	varsS, varsT := varsOf(onlyS), varsOf(onlyT)
	common := slices.DeleteFunc(varsS, func(v int) bool { _, ok := slices.BinarySearch(varsT, v); return !ok })
	a, b := s.over(onlyS, common), s.over(onlyT, common)
	var batches []overlap
	var bounds, loose []linear.Constraint
	for _, o := range overlaps(a.packs, b.packs) {
		switch last := len(batches) - 1; {
		case len(o.left) == 1 && len(o.right) == 1 && o.left[0].equal(o.right[0]):
			if len(o.left[0].rows) > 0 {
				shared = append(shared, o.left[0])
			}
		case !o.fits(2 * s.family.Pack):
			for _, v := range varsOf(o.left) {
				e := linear.Var(v)
				bounds = append(bounds, e.Within(single(a.Range(e), b.Range(e)))...)
			}
			loose = slices.Concat(loose, b.entailed(o.left), a.entailed(o.right))
		case last >= 0 && batches[last].and(o).fits(s.family.Pack):
			batches[last] = batches[last].and(o)
		default:
			batches = append(batches, o)
		}
	}
	for _, o := range batches {
		vars := varsOf(o.left)
		shared = append(shared, factor(vars, upper(product(o.left).onto(vars), product(o.right).onto(vars)))...)
	}
	result := &State{s.family, shared}
	if met := result.Meet(bounds...).Meet(loose...); met != nil {
		return met
	}
	return result
}

// over projects packs onto the ascending vars, and gives each of those a pack.
func (s *State) over(packs []*pack, vars []int) *State {
	projected := (&State{s.family, packs}).Forget(func(v int) bool { _, ok := slices.BinarySearch(vars, v); return !ok })
	for _, v := range vars {
		if packOf(projected.packs, v) == nil {
			projected.packs = append(projected.packs, s.free(v))
		}
	}
	return projected
}

// entailed returns the constraints of packs that hold in s too.
func (s *State) entailed(packs []*pack) []linear.Constraint {
	var kept []linear.Constraint
	for _, p := range packs {
		for _, c := range p.constraints() {
			if s.Entails(c) {
				kept = append(kept, c)
			} else if c.IsEquality() {
				kept = append(kept, slices.DeleteFunc(c.Inequalities(), func(c linear.Constraint) bool { return !s.Entails(c) })...)
			}
		}
	}
	return kept
}

// overlaps returns the finest grouping of two partitions of the same variables, in the order of those.
func overlaps(left, right []*pack) []overlap {
	var all []overlap
	taken := map[*pack]bool{}
	for _, first := range slices.SortedFunc(slices.Values(left), byFirstVar) {
		var o overlap
		take := func(side *[]*pack, p *pack) []int {
			if taken[p] {
				return nil
			}
			taken[p], *side = true, append(*side, p)
			return p.vars
		}
		for vars := slices.Clone(take(&o.left, first)); len(vars) > 0; vars = vars[1:] {
			vars = append(vars, take(&o.left, packOf(left, vars[0]))...)
			vars = append(vars, take(&o.right, packOf(right, vars[0]))...)
		}
		if o.left != nil {
			all = append(all, o)
		}
	}
	return all
}

// Related returns the variables that share a pack with a selected one.
func (s *State) Related(selected func(v int) bool) []int {
	return varsOf(slices.DeleteFunc(slices.Clone(s.packs), func(p *pack) bool { return !slices.ContainsFunc(p.vars, selected) }))
}
