package enumerate

import (
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// maxCases bounds the splits of one step. What is still undecided after them becomes holes.
const maxCases = 32

// A step is a clause with facts for some of its atoms, and with the variables that those define replaced.
type step struct {
	clause     *chc.Clause
	premises   []*fact
	body       [][]*term.Term // the arguments of the atoms that have no premise yet
	constraint *term.Term
	head       []*term.Term
}

func begin(c *chc.Clause) *step {
	st := &step{clause: c, premises: make([]*fact, len(c.Body)), constraint: c.Constraint}
	for _, a := range c.Body {
		st.body = append(st.body, a.Args)
	}
	if c.Head != nil {
		st.head = c.Head.Args
	}
	if len(c.Body) == 0 {
		return st.assuming(term.True)
	}
	return st
}

// with returns the step with f as the premise at a position, or nil if that is plainly impossible.
func (st *step) with(at int, f *fact) *step {
	apart := term.Substituter(func(hole *term.Term) *term.Term { return term.NewVar(hole.Name, hole.Sort) })
	values, equations := term.Binding{}, term.True
	for i, t := range st.body[at] {
		if value := apart(f.args[i]); t.Op == term.OpVar && values[t] == nil {
			values[t] = value
		} else if equations = term.And(equations, term.Eq(t, value)); equations == term.False {
			return nil
		}
	}
	next := *st
	next.premises, next.body, next.constraint = slices.Clone(st.premises), slices.Clone(st.body), term.And(equations, st.constraint)
	next.premises[at], next.body[at] = f, nil
	return next.mapped(values.Substituter()).assuming(term.True)
}

func (st *step) mapped(f func(*term.Term) *term.Term) *step {
	next := &step{clause: st.clause, premises: st.premises, constraint: f(st.constraint), head: term.Map(f, st.head)}
	for _, args := range st.body {
		next.body = append(next.body, term.Map(f, args))
	}
	return next
}

// assuming adds a condition and solves the constraint as far as substitution does. It returns nil if that leaves false.
func (st *step) assuming(condition *term.Term) *step {
	if st.constraint == term.False {
		return nil
	}
	next := *st
	if next.constraint = term.And(condition, st.constraint); next.constraint == term.True {
		return &next
	}
	rest, values := logic.NewNormalizer().Eliminate(next.constraint, nil)
	if next.constraint = rest; rest == term.False {
		return nil
	}
	return next.mapped(values.Substituter())
}

// next returns the atom without a premise that has the most known arguments, or -1.
func (st *step) next() int {
	best, most := -1, -1
	for at, args := range st.body {
		if known := len(slices.DeleteFunc(slices.Clone(args), isVar)); st.premises[at] == nil && known > most {
			best, most = at, known
		}
	}
	return best
}

func isVar(t *term.Term) bool { return t.Op == term.OpVar }

// cases splits a complete step at its choices and disjunctions.
func (st *step) cases(budget *int) []*step {
	if st == nil {
		return nil
	}
	condition := st.undecided()
	if *budget--; condition == nil || *budget < 0 {
		return []*step{st}
	}
	decided := func(truth *term.Term) []*step {
		return st.mapped(term.Rewriter(func(t *term.Term) *term.Term {
			if term.Equal(t, condition) {
				return truth
			}
			return t
		})).assuming(term.Eq(condition, truth)).cases(budget)
	}
	return append(decided(term.True), decided(term.False)...)
}

// undecided returns a condition on which the head may depend, or nil.
func (st *step) undecided() *term.Term {
	for _, choice := range term.Collect(func(t *term.Term) bool { return t.Op == term.OpIte }, st.head...) {
		return choice.Args[0]
	}
	open := logic.SetOf(term.Vars(st.head...))
	for _, c := range term.Conjuncts(st.constraint) {
		if c.Op == term.OpOr && slices.ContainsFunc(term.Vars(c), func(v *term.Term) bool { return open[v] }) {
			return c.Args[0]
		}
	}
	return nil
}
