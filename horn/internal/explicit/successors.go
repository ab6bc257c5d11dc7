package explicit

import (
	"slices"

	"bicorn/logic/term"
)

// A splitter finds the constants that a formula allows some terms, without a solver. It propagates equations,
// splits the disjunctions that bear on those terms, and ignores all else. So it misses no case.
type splitter struct {
	budget int // the nodes that it may still rewrite
	// found gets the wanted terms of each case. Those that are no constants there may have any value.
	// It reports whether to go on.
	found func(wanted []*term.Term) bool
}

// cases reports whether it came to an end within the budget.
func (s *splitter) cases(formula *term.Term, wanted []*term.Term) bool {
	for {
		if formula == term.False {
			return true
		}
		conjuncts := term.Conjuncts(formula)
		known := definitions(conjuncts)
		if len(known) == 0 {
			return s.split(conjuncts, wanted)
		}
		if s.budget -= len(conjuncts) + len(wanted); s.budget < 0 {
			return false
		}
		substitute := known.Substituter()
		formula, wanted = substitute(formula), term.Map(substitute, wanted)
	}
}

// definitions returns the variables that conjuncts equate with a constant or another variable.
func definitions(conjuncts []*term.Term) term.Binding {
	known, isTarget := term.Binding{}, map[*term.Term]bool{}
	for _, c := range conjuncts {
		v, value := c, term.True
		switch c.Op {
		case term.OpNot:
			v, value = c.Args[0], term.False
		case term.OpEq:
			v, value = solved(c)
		}
		if v.Op == term.OpVar && known[v] == nil && !isTarget[v] && (value.IsConst() || value.Op == term.OpVar && known[value] == nil) {
			known[v], isTarget[value] = value, true
		}
	}
	return known
}

// solved returns the two sides of an equation. If it is linear in one integer variable, they are that and its value.
func solved(equation *term.Term) (left, right *term.Term) {
	left, right = equation.Args[0], equation.Args[1]
	if left.Op != term.OpVar && left.Sort == term.Int {
		if l := term.Linearize(term.Sub(left, right)); len(l.Summands) == 1 && l.Summands[0].Coeff.Abs().Is(1) {
			return l.Summands[0].Atom, term.Const(l.Const.Mul(l.Summands[0].Coeff).Neg())
		}
	}
	return left, right
}

func (s *splitter) split(conjuncts, wanted []*term.Term) bool {
	at, options := choose(conjuncts, wanted)
	if options == nil {
		return s.found(wanted)
	}
	for _, option := range options {
		formula, terms := option.apply(conjuncts, at, wanted)
		if s.budget -= len(conjuncts); s.budget < 0 || !s.cases(formula, terms) {
			return false
		}
	}
	return true
}

// An option is one case of a split: a disjunct, or the truth of a condition.
type option struct{ disjunct, condition, truth *term.Term }

func (o option) apply(conjuncts []*term.Term, at int, wanted []*term.Term) (*term.Term, []*term.Term) {
	if o.disjunct != nil {
		return term.And(slices.Concat(conjuncts[:at], []*term.Term{o.disjunct}, conjuncts[at+1:])...), wanted
	}
	decide := term.Rewriter(func(t *term.Term) *term.Term {
		if term.Equal(t, o.condition) {
			return o.truth
		}
		return t
	})
	return term.And(term.Eq(o.condition, o.truth), decide(term.And(conjuncts...))), term.Map(decide, wanted)
}

// choose returns the cases of a disjunction or a conditional on which some wanted term depends, or nil.
func choose(conjuncts, wanted []*term.Term) (int, []option) {
	open := map[*term.Term]bool{}
	for _, v := range term.Vars(wanted...) {
		open[v] = true
	}
	mayDefine := definer(open)
	for i, c := range conjuncts {
		if isDisjunction := c.Op == term.OpOr || c.Op == term.OpNot && c.Args[0].Op == term.OpAnd; isDisjunction && mayDefine(c) {
			var options []option
			for _, d := range term.Disjuncts(c) {
				options = append(options, option{disjunct: d})
			}
			return i, options
		}
	}
	terms := slices.Clone(wanted)
	for _, c := range conjuncts {
		if c.Op == term.OpNot {
			c = c.Args[0]
		}
		if c.Op == term.OpEq && mayDefine(c) {
			terms = append(terms, c.Args...)
		}
	}
	if i := slices.IndexFunc(terms, func(t *term.Term) bool { return t.Op == term.OpIte }); i >= 0 {
		return 0, both(terms[i].Args[0])
	}
	// An open Boolean would lose what ties it to the others.
	tied := term.Vars(conjuncts...)
	for i, t := range wanted {
		if t.Sort == term.Bool && !t.IsConst() && (t.Op != term.OpVar || slices.Contains(tied, t) || slices.Contains(wanted[:i], t)) {
			return 0, both(t)
		}
	}
	return 0, nil
}

func both(condition *term.Term) []option {
	return []option{{condition: condition, truth: term.True}, {condition: condition, truth: term.False}}
}

// definer returns a function that reports whether some case of a formula could give an open variable a value.
func definer(open map[*term.Term]bool) func(*term.Term) bool {
	memo := map[*term.Term]bool{}
	var mayDefine func(*term.Term) bool
	mayDefine = func(t *term.Term) bool {
		may, ok := memo[t]
		switch {
		case ok:
		case t.Op == term.OpVar:
			may = open[t]
		case t.Op == term.OpEq && t.Args[0].Sort != term.Bool:
			left, right := solved(t)
			may = open[left] || open[right]
		case t.Op == term.OpAnd, t.Op == term.OpOr, t.Op == term.OpEq, t.Op == term.OpNot && (t.Args[0].Op != term.OpEq || t.Args[0].Args[0].Sort == term.Bool):
			may = slices.ContainsFunc(t.Args, mayDefine)
		}
		memo[t] = may
		return may
	}
	return mayDefine
}
