// Package encode turns a control-flow graph into Horn clauses with procedure summaries.
//
// The predicate of a cut point n holds of the values of cfg.Program.Signature(n) that
// some run has there: those at the procedure's entry and the current ones. A call passes
// its inputs to the predicate of the callee's entry, and goes on from that of its exit.
// The encoding is exact, and uses no result of any analysis. A program with memory is encoded by way of its image,
// which may have more runs than the program.
package encode

import (
	"fmt"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// An Encoding is the rules of a program, and the means to ask about its checks.
// Only Queries and Escape change it, so it is not for concurrent use with those.
type Encoding struct {
	Program *cfg.Program
	// Image says of which source Program is the image. Checks are always those of the source.
	Image *frontend.Image
	// Rules has no queries. A predicate's parameters are the terms of its node's signature.
	Rules *chc.System
	// Part and Border are set by NewPart.
	Part   *cfg.Part
	Border []*chc.Clause

	preds     []*chc.Pred // by Node.ID
	nodes     map[*chc.Pred]*cfg.Node
	sightings [][]sighting // by Check.ID
	queries   map[question][]*chc.Clause
	origins   map[*chc.Clause]origin
}

// A sighting is a way from a cut point to a check, with the check's condition in terms of that block.
type sighting struct {
	origin
	path *path
	cond *term.Term
}

// A Goal is what a query asks for at a check.
type Goal uint8

// The goals. To refute each is to show PROVED, REFUTED and DEAD.
const (
	Fails Goal = iota
	Passes
	Reached
)

type question struct {
	check *cfg.Check
	goal  Goal

	node      *cfg.Node
	invariant *term.Term
}

// New encodes an image, with a predicate at each cut point. With smallBlock there is one at every
// node, and with splitRows there are some within each long row of branches or of products.
func New(image *frontend.Image, smallBlock, splitRows bool) *Encoding {
	return encodePart(image, nil, smallBlock, splitRows)
}

func encodePart(image *frontend.Image, part *cfg.Part, smallBlock, splitRows bool) *Encoding {
	p := image.Program
	e := &Encoding{
		Program: p, Image: image, Rules: &chc.System{}, Part: part,
		preds: make([]*chc.Pred, len(p.Nodes)), nodes: map[*chc.Pred]*cfg.Node{},
		sightings: make([][]sighting, len(image.Source.Checks)), queries: map[question][]*chc.Clause{}, origins: map[*chc.Clause]origin{},
	}
	rank := make([]int, len(p.Nodes))
	for _, f := range p.Procs {
		if !part.Has(f) {
			if part.Borders(f) {
				e.declare(f.Entry)
				e.declare(f.Exit)
			}
			continue
		}
		splits := map[*cfg.Node]bool{}
		if splitRows && !smallBlock && len(splitEvery(f, longRow)) > 0 {
			splits = splitEvery(f, shortRow)
		}
		if image.IsSlice {
			splitChecks(f, splits)
		}
		for i, n := range f.Order {
			if rank[n.ID] = i; n.Is(cfg.Cut) || splits[n] || smallBlock && n != p.Main.Entry {
				e.declare(n)
			}
		}
		if f != p.Main && !f.Exit.Is(cfg.Reachable) {
			e.declare(f.Exit)
		}
	}
	for _, f := range p.Procs {
		if !part.Has(f) {
			continue
		}
		for _, n := range f.Order {
			if e.Pred(n) != nil || n == p.Main.Entry {
				e.encodeBlock(n, rank)
			}
		}
	}
	return e
}

func (e *Encoding) declare(n *cfg.Node) {
	name := n.String()
	if n != n.Proc.Entry && n != n.Proc.Exit {
		name = n.Proc.Name + "_" + name
	}
	pred := &chc.Pred{Name: name, Params: cfg.Terms(e.Program.Signature(n)), Note: Describe(n)}
	e.preds[n.ID], e.nodes[pred], e.Rules.Preds = pred, n, append(e.Rules.Preds, pred)
}

// Describe names a node for a reader of the source.
func Describe(n *cfg.Node) string {
	switch {
	case n == n.Proc.Entry:
		return fmt.Sprintf("%s entry of %s", n.Pos, n.Proc.Name)
	case n == n.Proc.Exit:
		return fmt.Sprintf("%s end of %s", n.Pos, n.Proc.Name)
	case n.Is(cfg.LoopHead):
		return fmt.Sprintf("%s loop in %s", n.Pos, n.Proc.Name)
	case n.Call() != nil:
		return fmt.Sprintf("%s call of %s in %s", n.Pos, n.Call().Callee.Name, n.Proc.Name)
	}
	return fmt.Sprintf("%s point in %s", n.Pos, n.Proc.Name)
}

// Pred returns the predicate of n, or nil if it has none or is no node of Program.
func (e *Encoding) Pred(n *cfg.Node) *chc.Pred {
	if n.ID >= len(e.preds) || e.Program.Nodes[n.ID] != n {
		return nil
	}
	return e.preds[n.ID]
}

// Node returns the node of a predicate.
func (e *Encoding) Node(p *chc.Pred) *cfg.Node { return e.nodes[p] }

// IsEntry reports whether p is the predicate of a procedure's entry.
func (e *Encoding) IsEntry(p *chc.Pred) bool { return e.nodes[p] == e.nodes[p].Proc.Entry }

// Model returns the model that defines each predicate by the invariant of its node.
func (e *Encoding) Model(invariant func(*cfg.Node) *term.Term) chc.Model {
	m := make(chc.Model, len(e.nodes))
	for _, p := range e.Rules.Preds {
		m[p] = invariant(e.nodes[p])
	}
	return m
}

// Queries returns the clauses that are refutable exactly if some run meets the goal at c.
// It returns the same clauses each time.
func (e *Encoding) Queries(c *cfg.Check, goal Goal) []*chc.Clause {
	clauses, ok := e.queries[question{check: c, goal: goal}]
	if ok || e.sightings[c.ID] == nil {
		return clauses
	}
	claim := [...]string{Fails: "holds", Passes: "is false whenever it is reached", Reached: "is never reached"}[goal]
	for _, s := range e.sightings[c.ID] {
		cond := [...]*term.Term{Fails: term.Not(s.cond), Passes: s.cond, Reached: term.True}[goal]
		clauses = append(clauses, e.clause(s.origin, s.path.and(cond), nil, fmt.Sprintf("%s %s %s", c.Pos, subject(c), claim)))
	}
	e.queries[question{check: c, goal: goal}] = clauses
	return clauses
}

func subject(c *cfg.Check) string {
	switch {
	case c.Kind.IsDivisor():
		return "the check of the divisor in " + c.Text
	case c.Kind == cfg.Overflow:
		return "the check against overflow in " + c.Text
	}
	return "the check " + c.Text
}

// With returns the rules together with queries.
func (e *Encoding) With(queries ...*chc.Clause) *chc.System {
	return &chc.System{Preds: e.Rules.Preds, Clauses: slices.Concat(e.Rules.Clauses, queries)}
}

// System returns the rules with queries that say that the given checks hold.
func (e *Encoding) System(checks ...*cfg.Check) *chc.System {
	var queries []*chc.Clause
	for _, c := range checks {
		queries = append(queries, e.Queries(c, Fails)...)
	}
	return e.With(queries...)
}

// clause builds the clause for a path through a block, with the ranges of the choices that it mentions.
func (e *Encoding) clause(from origin, p *path, head *chc.Atom, note string) *chc.Clause {
	c := &chc.Clause{Body: from.block.body, Constraint: p.since(nil), Head: head, Note: note}
	if len(from.block.ranges) > 0 {
		var parts []*term.Term
		for _, v := range c.Vars() {
			parts = append(parts, from.block.ranges[v].Contains(v))
		}
		c.Constraint = term.And(append(parts, c.Constraint)...)
	}
	e.origins[c] = from
	return c
}

// Escape returns a query that is refutable exactly if some run comes to the cut point n
// with invariant, a term over its signature, false. It returns the same clause each time.
func (e *Encoding) Escape(n *cfg.Node, invariant *term.Term) *chc.Clause {
	q := question{node: n, invariant: invariant}
	if e.queries[q] != nil {
		return e.queries[q][0]
	}
	atom := chc.Atom{Pred: e.Pred(n), Args: term.Copies(e.Pred(n).Params)}
	from := origin{block: &block{source: n, body: []chc.Atom{atom}}}
	e.queries[q] = []*chc.Clause{e.clause(from, &path{cond: term.Not(atom.Of(invariant)), depth: 1}, nil, "the invariant at "+Describe(n)+" holds")}
	return e.queries[q][0]
}
