package chcio

import (
	"cmp"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// forbid adds clauses that together say that formula is false for all values of its variables.
func (r *scriptReader) forbid(command *smtlib.Sexp, formula *term.Term) error {
	if r.asked {
		return r.File.Rejectf(command.Pos, "clauses after check-sat are not supported: a file asks one question")
	}
	c := clausifier{scriptReader: r, command: command, contents: map[*term.Term]content{}}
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
	command  *smtlib.Sexp
	contents map[*term.Term]content
}

// The content of a term is what keeps it from being a plain constraint.
type content struct {
	atom       *term.Term // the first, or nil
	quantified bool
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
	head          *term.Term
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
		clause := &chc.Clause{Body: d.body, Constraint: term.And(d.constraints...), Note: c.command.Pos.String()}
		if d.head != nil {
			clause.Head = &chc.Atom{Pred: c.preds[d.head.Func], Args: d.head.Args}
		}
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
	t, in := g.formula, c.content(g.formula)
	isJunction := t.Op == term.OpAnd || t.Op == term.OpOr || t.Op == term.OpIte || t.Op == term.OpEq && t.Args[0].Sort == term.Bool
	switch {
	case t.Op == term.OpCall:
		return c.takeAtom(d, t, g.positive)
	case t.Op == term.OpNot && in != content{}:
		d.goals = append(d.goals, goal{t.Args[0], !g.positive})
	case t.Op == term.OpForall && !g.positive:
		d.goals = append(d.goals, goal{skolemised(t), false})
	case isJunction && in != content{} && (t.Op == term.OpAnd && g.positive || t.Op == term.OpOr && !g.positive):
		for _, a := range slices.Backward(t.Args) {
			d.goals = append(d.goals, goal{a, g.positive})
		}
	case isJunction && in != content{}:
		d.splits = append(d.splits, g)
	case in.atom == nil:
		d.constraints = append(d.constraints, term.Eq(t, term.Truth(g.positive)))
	case t.Op == term.OpForall:
		return c.notHorn(t, "this quantifier is universal in a body, or existential in a head, and has a predicate under it")
	default:
		return c.notHorn(in.atom, "a predicate stands inside a term")
	}
	return nil
}

// skolemised returns the matrix of a quantifier over variables that occur nowhere else.
// Where it stands as it was read, its own do, and its atoms keep their places.
func skolemised(forall *term.Term) *term.Term {
	if slices.Equal(forall.Args, forall.Func.Params[:len(forall.Args)]) {
		return forall.Func.Body
	}
	return forall.Instance(term.Copies(forall.Bound())...)
}

func (c *clausifier) takeAtom(d *draft, atom *term.Term, positive bool) error {
	for _, a := range atom.Args {
		if inner := c.content(a).atom; inner != nil {
			return c.notHorn(inner, "a predicate stands inside an argument")
		}
	}
	switch {
	case positive:
		d.body = append(d.body, chc.Atom{Pred: c.preds[atom.Func], Args: atom.Args})
	case c.command.Head() == "query": // it asks for what is not derived, which no clause can say
		return c.notHorn(atom, "the query negates %q", atom.Func.Name)
	case d.head != nil && d.head != atom:
		return c.notHorn(atom, "it has two heads, %q and %q (a negated predicate in a body is a head)", d.head.Func.Name, atom.Func.Name)
	default:
		d.head = atom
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

func (c *clausifier) content(t *term.Term) content {
	if t.Op == term.OpCall {
		return content{atom: t}
	}
	in, ok := c.contents[t]
	if ok {
		return in
	}
	if t.Op == term.OpForall {
		in = content{c.content(t.Func.Body).atom, true}
	}
	for _, a := range t.Args {
		part := c.content(a)
		in = content{cmp.Or(in.atom, part.atom), in.quantified || part.quantified}
	}
	c.contents[t] = in
	return in
}

func (c *clausifier) notHorn(t *term.Term, format string, args ...any) error {
	return c.File.Rejectf(cmp.Or(c.places[t], c.command).Pos, "not a Horn clause: "+format, args...)
}
