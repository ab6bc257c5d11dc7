package chcio

import (
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// A hole is what terms cannot express, an atom or a quantified formula. A Boolean variable stands in for it.
type hole struct {
	at   *smtlib.Sexp
	atom *chc.Atom
	body *term.Term // if atom is nil; the bound variables are free in it, and occur nowhere else
}

func (r *scriptReader) newHole(h *hole) *term.Term {
	v := term.NewVar("", term.Bool)
	r.holes[v] = h
	return v
}

func (r *scriptReader) quantifier(e *smtlib.Sexp, _ []*term.Term, body *term.Term) *term.Term {
	return r.newHole(&hole{at: e, body: body})
}

// forbid adds clauses that together say that formula is false for all values of its variables.
func (r *scriptReader) forbid(command *smtlib.Sexp, formula *term.Term) error {
	if r.asked {
		return r.File.Rejectf(command.Pos, "clauses after check-sat are not supported: a file asks one question")
	}
	c := clausifier{scriptReader: r, command: command, first: map[*term.Term]*hole{}}
	drafts := []draft{{goals: []goal{{formula, true}}}}
	for len(drafts) > 0 {
		d := drafts[len(drafts)-1]
		cases, err := c.finish(d)
		if err != nil {
			return err
		}
		drafts = append(drafts[:len(drafts)-1], cases...)
	}
	return nil
}

type clausifier struct {
	*scriptReader
	command *smtlib.Sexp
	first   map[*term.Term]*hole // the first hole of each term seen
}

// A goal is a formula, or its negation.
type goal struct {
	formula  *term.Term
	positive bool
}

// A draft is a conjunction that must be false: of goals, body atoms, constraints and the negated head.
type draft struct {
	goals, splits []goal // splits are disjunctions, which wait until no other goal is left
	body          []chc.Atom
	constraints   []*term.Term
	head          *chc.Atom
}

// finish adds the clause for d, or else returns the cases into which d splits, last first.
func (c *clausifier) finish(d draft) ([]draft, error) {
	seen := map[goal]bool{}
	for len(d.goals) > 0 {
		g := d.goals[len(d.goals)-1]
		if d.goals = d.goals[:len(d.goals)-1]; !seen[g] {
			seen[g] = true
			if err := c.take(&d, g); err != nil {
				return nil, err
			}
		}
	}
	if len(d.splits) == 0 {
		clause := &chc.Clause{Body: d.body, Constraint: term.And(d.constraints...), Head: d.head, Note: c.command.Pos.String()}
		c.System.Clauses = append(c.System.Clauses, clause)
		return nil, nil
	}
	var cases []draft
	for _, goals := range slices.Backward(alternatives(d.splits[0])) {
		if err := c.Spend(c.command, 8+len(d.splits)+len(d.body)+len(d.constraints)); err != nil {
			return nil, err
		}
		cases = append(cases, draft{goals, slices.Clip(d.splits[1:]), slices.Clip(d.body), slices.Clip(d.constraints), d.head})
	}
	return cases, nil
}

func (c *clausifier) take(d *draft, g goal) error {
	t := g.formula
	switch h := c.holeIn(t); {
	case h == nil && g.positive:
		d.constraints = append(d.constraints, t)
	case h == nil:
		d.constraints = append(d.constraints, term.Not(t))
	case t.Op == term.OpVar:
		return c.takeHole(d, h, g.positive)
	case t.Op == term.OpNot:
		d.goals = append(d.goals, goal{t.Args[0], !g.positive})
	case t.Op == term.OpAnd && g.positive, t.Op == term.OpOr && !g.positive:
		for _, a := range slices.Backward(t.Args) {
			d.goals = append(d.goals, goal{a, g.positive})
		}
	case t.IsComparison():
		return c.notHorn(h, "a predicate or a quantifier stands inside an integer term")
	default:
		d.splits = append(d.splits, g)
	}
	return nil
}

func (c *clausifier) takeHole(d *draft, h *hole, positive bool) error {
	if h.atom == nil {
		if positive != (h.at.Head() == "exists") {
			return c.notHorn(h, "this quantifier is universal in a body, or existential in a head")
		}
		d.goals = append(d.goals, goal{h.body, positive})
		return nil
	}
	for _, a := range h.atom.Args {
		if inner := c.holeIn(a); inner != nil {
			return c.notHorn(inner, "a predicate or a quantifier stands inside an argument")
		}
	}
	switch {
	case positive:
		d.body = append(d.body, *h.atom)
	case c.command.Head() == "query": // it asks for what is not derived, which no clause can say
		return c.notHorn(h, "the query negates %q", h.atom.Pred.Name)
	case d.head != nil && d.head != h.atom:
		return c.notHorn(h, "it has two heads, %q and %q (a negated predicate in a body is a head)", d.head.Pred.Name, h.atom.Pred.Name)
	default:
		d.head = h.atom
	}
	return nil
}

// alternatives returns conjunctions of goals whose disjunction is g.
func alternatives(g goal) [][]goal {
	args := g.formula.Args
	switch g.formula.Op {
	case term.OpIte:
		return [][]goal{{{args[1], g.positive}, {args[0], true}}, {{args[2], g.positive}, {args[0], false}}}
	case term.OpEq:
		return [][]goal{{{args[1], g.positive}, {args[0], true}}, {{args[1], !g.positive}, {args[0], false}}}
	}
	cases := make([][]goal, len(args))
	for i, a := range args {
		cases[i] = []goal{{a, g.positive}}
	}
	return cases
}

func (c *clausifier) holeIn(t *term.Term) *hole {
	if len(t.Args) == 0 {
		return c.holes[t]
	}
	h, ok := c.first[t]
	if !ok {
		for i := 0; i < len(t.Args) && h == nil; i++ {
			h = c.holeIn(t.Args[i])
		}
		c.first[t] = h
	}
	return h
}

func (c *clausifier) notHorn(h *hole, format string, args ...any) error {
	return c.File.Rejectf(h.at.Pos, "not a Horn clause: "+format, args...)
}
