package translate

import (
	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// byMatching returns a clause that derives at least what c does, and takes datatypes apart by equations alone.
// A term that c tests or selects from equals one of the constructors at new variables, which stand for its fields.
func byMatching(c *chc.Clause) *chc.Clause {
	var matched term.Set
	var cases [][]*term.Term // for each matched term and each constructor
	var tags, known []*term.Term
	match := func(t *term.Term) int {
		i, isNew := matched.Add(t)
		if !isNew {
			return i
		}
		tag, d := term.NewVar("constructor", term.Int), t.Sort.Datatype()
		var made, ways []*term.Term
		for k, constructor := range d.Constructors {
			var fields []*term.Term
			for _, f := range constructor.Fields {
				fields = append(fields, term.NewVar(f.Name, f.Sort))
			}
			made = append(made, d.Construct(k, fields...))
			ways = append(ways, term.And(term.Eq(tag, term.Num(int64(k))), term.Eq(t, made[k])))
		}
		tags, cases, known = append(tags, tag), append(cases, made), append(known, term.Or(ways...))
		return i
	}
	isMadeBy := func(t *term.Term, constructor int32) *term.Term {
		i := match(t)
		return term.Eq(tags[i], term.Num(int64(constructor)))
	}
	replace := term.Rewriter(func(t *term.Term) *term.Term {
		switch {
		case t.Op == term.OpField:
			i := match(t.Args[0])
			return cases[i][t.Index].Args[t.Field]
		case t.Op == term.OpIs:
			return isMadeBy(t.Args[0], t.Index)
		case t.Op == term.OpEq && t.Args[1].IsConst() && t.Args[1].Expand().Op == term.OpConstruct && len(t.Args[1].Expand().Args) == 0:
			return isMadeBy(t.Args[0], t.Args[1].Expand().Index)
		}
		return t
	})
	d := solved(c).Map(replace)
	d.Constraint = term.And(append(known, d.Constraint)...)
	return solved(d)
}

// solved returns c without the variables that its constraint defines.
func solved(c *chc.Clause) *chc.Clause {
	rest, values := logic.NewNormalizer().Eliminate(c.Constraint, nil)
	d := c.Map(values.Substituter())
	d.Constraint = rest
	return d
}
