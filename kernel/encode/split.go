package encode

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// A procedure with longRow hard steps in a row gets a predicate after every shortRow of them.
// A hard step doubles the number of paths, or the degree of a variable.
const (
	longRow  = 20
	shortRow = 6
)

// splitEvery returns nodes of f such that no path makes count hard steps between those and the cut points.
// A join counts only if it closes a branch that opened after the last one, so a chain of else-ifs is one.
func splitEvery(f *cfg.Proc, count int) map[*cfg.Node]bool {
	type row struct {
		steps    int
		branched bool
	}
	chosen, pending := map[*cfg.Node]bool{}, map[*cfg.Node]row{}
	for _, n := range f.Order {
		r := pending[n]
		if delete(pending, n); len(n.In) > 1 && r.branched {
			r = row{steps: r.steps + 1}
		}
		if n.Is(cfg.Cut) {
			r = row{}
		} else if r.steps >= count {
			r, chosen[n] = row{}, true
		}
		for _, e := range n.Out {
			next, steps := pending[e.To], r.steps
			if raisesDegree(e) {
				steps++
			}
			pending[e.To] = row{max(next.steps, steps), next.branched || r.branched || len(n.Out) > 1}
		}
	}
	return chosen
}

// raisesDegree reports whether e sets a variable to a term in which it is itself a factor of a non-linear product.
func raisesDegree(e *cfg.Edge) bool {
	if e.Kind != cfg.Assign {
		return false
	}
	products := term.Collect(func(t *term.Term) bool { return t.Op == term.OpMul && t.IsNonlinear() }, e.Expr)
	return slices.Contains(term.Vars(products...), e.Var.Term)
}

// A row of manyChecks without a branch, such as the rounds of a hash, gets a predicate after its firstChecks and then after each checksApart.
// The queries for the others are then small enough for bounds to decide.
const (
	manyChecks  = 24
	firstChecks = 4
	checksApart = 48
)

// splitChecks adds those nodes of f to chosen.
func splitChecks(f *cfg.Proc, chosen map[*cfg.Node]bool) {
	follows := func(n *cfg.Node) bool { return len(n.In) == 1 && len(n.In[0].From.Out) == 1 && !n.Is(cfg.Cut) }
	for _, n := range f.Order {
		var row []*cfg.Node
		for more := !follows(n); more && len(n.Out) == 1; more = follows(n) {
			if n = n.Out[0].To; follows(n) && slices.ContainsFunc(n.Checks, func(c *cfg.Check) bool { return c.Cond != term.True }) {
				row = append(row, n)
			}
		}
		for i := firstChecks; i < len(row) && len(row) >= manyChecks; i += checksApart {
			chosen[row[i]] = true
		}
	}
}
