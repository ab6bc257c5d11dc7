package template

import (
	"cmp"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// ranks says how much each variable looks like control, by its ID. Paths on which it has different constants are kept apart, the highest first.
type ranks struct {
	of       []int
	computed []bool // it is or is copied from the result of arithmetic or an input
	counts   []bool // that arithmetic is on its own value
}

// extend makes room for some more variables.
func (r *ranks) extend(n int) {
	r.of, r.computed, r.counts = append(r.of, make([]int, n)...), append(r.computed, make([]bool, n)...), append(r.counts, make([]bool, n)...)
}

// manyTests is with how many constants a variable must be equated to count as control although it is counted up or down.
const manyTests = 6

// newRanks counts the constants that guards equate with a variable, or with one that it is copied to or from.
func newRanks(p *cfg.Program) ranks {
	leaders := make([]int, len(p.Vars))
	for id := range leaders {
		leaders[id] = id
	}
	leader := func(v *term.Term) int {
		id := int(v.Index)
		for ; leaders[id] != id; id = leaders[id] {
			leaders[id] = leaders[leaders[id]]
		}
		return id
	}
	var computed, tests [][2]*term.Term
	flow := func(v, value *term.Term) {
		for _, a := range value.Alternatives() {
			if a.Op == term.OpVar {
				leaders[leader(a)] = leader(v)
			} else {
				computed = append(computed, [2]*term.Term{v, a})
			}
		}
	}
	for _, n := range p.Nodes {
		for _, e := range n.Out {
			for i, arg := range e.Args {
				flow(e.Callee.Params[i].Term, arg)
			}
			switch {
			case e.Kind == cfg.Assume:
				for _, t := range term.Collect(func(t *term.Term) bool { return t.Op == term.OpEq && t.Args[0].Op == term.OpVar && t.Args[1].IsConst() }, e.Expr) {
					tests = append(tests, [2]*term.Term(t.Args))
				}
			case e.Kind == cfg.Call && e.Var != nil:
				flow(e.Var.Term, e.Callee.Result.Term)
			case e.Kind == cfg.Havoc && e.Var.Range != nil && e.Var.Range.Hi.BitLen() > 1:
				computed = append(computed, [2]*term.Term{e.Var.Term, term.True})
			case e.Expr != nil:
				flow(e.Var.Term, e.Expr)
			}
		}
	}
	constants, isComputed, counts := make([]term.Set, len(p.Vars)), make([]bool, len(p.Vars)), make([]bool, len(p.Vars))
	for _, t := range tests {
		constants[leader(t[0])].Add(t[1])
	}
	for _, c := range computed {
		id := leader(c[0])
		isComputed[id], counts[id] = true, counts[id] || slices.ContainsFunc(term.Vars(c[1]), func(v *term.Term) bool { return leader(v) == id })
	}
	r := ranks{make([]int, len(p.Vars)), make([]bool, len(p.Vars)), make([]bool, len(p.Vars))}
	for _, v := range p.Vars {
		id := leader(v.Term)
		if v.CopyOf != nil {
			id = leader(v.CopyOf.Term)
		}
		if n := len(constants[id].Terms); !isComputed[id] || n > 0 && !counts[id] || n >= manyTests {
			r.of[v.ID] = 1 + n
		}
		r.computed[v.ID], r.counts[v.ID] = isComputed[id], counts[id]
	}
	return r
}

// isLabel reports whether v only ever names a case, so that its distance from other variables means nothing.
func (r ranks) isLabel(v *cfg.Var) bool { return v.IsObject }

// A partition tells states apart by the constants of some variables.
type partition struct{ keys []*cfg.Var }

// divide returns the states in at most so many groups, in the order of their first. It reports whether it had to drop a key for that.
// Keys of a higher rank have the first claim, and within a rank those with fewer values.
func (p *partition) divide(r ranks, states []*state, most int) (groups [][]*state, coarsened bool) {
	type column struct {
		v       *cfg.Var
		classes []int // by state
		count   int
	}
	var columns []column
	for _, v := range p.keys {
		c := column{v: v, classes: make([]int, len(states))}
		var seen []limit
		for i, s := range states {
			own := none
			if value := s.get(v.Term); isConstant(value) {
				own = limit{value.Const, true}
			}
			if c.classes[i] = slices.IndexFunc(seen, func(l limit) bool { return l.finite == own.finite && l.n.Eq(own.n) }); c.classes[i] < 0 && len(seen) <= most {
				c.classes[i], seen = len(seen), append(seen, own)
			}
		}
		if c.count = len(seen); c.count > 1 {
			columns = append(columns, c)
		}
	}
	slices.SortStableFunc(columns, func(a, b column) int { return cmp.Or(r.of[b.v.ID]-r.of[a.v.ID], a.count-b.count) })
	classes, count := make([]int, len(states)), min(len(states), 1)
	for _, c := range columns {
		finer, index := make([]int, len(states)), map[[2]int]int{}
		for i := range states {
			pair := [2]int{classes[i], c.classes[i]}
			if _, ok := index[pair]; !ok {
				index[pair] = len(index)
			}
			finer[i] = index[pair]
		}
		if len(index) <= most {
			classes, count = finer, len(index)
		} else {
			p.keys, coarsened = slices.DeleteFunc(slices.Clone(p.keys), func(v *cfg.Var) bool { return v == c.v }), true
		}
	}
	groups = make([][]*state, count)
	for i, s := range states {
		groups[classes[i]] = append(groups[classes[i]], s)
	}
	return groups, coarsened
}
