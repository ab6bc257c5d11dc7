package termination

import (
	"cmp"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/internal/scc"
	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A Cycle is a loop, or procedures that call each other.
//
// A step is a rule, read as a move from its first atom to its head: within an activation, over
// a call that returns, or into a call. An endless run makes an endless chain of steps. That chain passes
// entries for ever, or else it stays in one activation, where the first node in the procedure's order that it
// passes for ever is a loop head. Either way it ends up within one cycle, and passes a head of it for ever.
type Cycle struct {
	// Heads is the head of a loop, or the entries of the procedures in source order.
	Heads []*cfg.Node

	points []*chc.Pred
	steps  []*chc.Clause // between the points
	within map[*chc.Pred]bool
	// steering has at each point the parameters on which it depends whether a run stays in the cycle.
	steering map[*chc.Pred][]*term.Term
}

// IsLoop reports whether c is a loop, and not a recursion.
func (c *Cycle) IsLoop() bool { return c.Heads[0] != c.Heads[0].Proc.Entry }

// Pos returns the position of the loop, or of the first procedure.
func (c *Cycle) Pos() source.Pos {
	if c.IsLoop() {
		return c.Heads[0].Pos
	}
	return c.Heads[0].Proc.Pos
}

// String returns "the loop in f" or "the recursion of f, g".
func (c *Cycle) String() string {
	if c.IsLoop() {
		return "the loop in " + c.Heads[0].Proc.Name
	}
	names := make([]string, len(c.Heads))
	for i, entry := range c.Heads {
		names[i] = entry.Proc.Name
	}
	return "the recursion of " + strings.Join(names, ", ")
}

// A graph is the steps of a program.
type graph struct {
	*horn.Encoding
	from, into map[*chc.Pred][]*chc.Clause
	edges      map[Site][]*term.Term // remembers boundaries
}

func newGraph(e *horn.Encoding) *graph {
	g := &graph{Encoding: e, from: map[*chc.Pred][]*chc.Clause{}, into: e.Rules.ByHead(), edges: map[Site][]*term.Term{}}
	for _, c := range e.Rules.Clauses {
		if len(c.Body) > 0 {
			g.from[origin(c)] = append(g.from[origin(c)], c)
		}
	}
	return g
}

func origin(step *chc.Clause) *chc.Pred { return step.Body[0].Pred }

func (g *graph) isEntry(p *chc.Pred) bool { return g.Node(p) == g.Node(p).Proc.Entry }

// cycles returns all cycles in order of position.
func (g *graph) cycles() []*Cycle {
	all := g.recursions()
	for _, f := range g.Program.Procs {
		rank := map[*chc.Pred]int{}
		for i, n := range f.Order {
			rank[g.Pred(n)] = i
		}
		for _, n := range f.Order {
			if n.Is(cfg.LoopHead) {
				all = append(all, g.loop(n, rank))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Cycle) int { return cmp.Or(a.Pos().Line-b.Pos().Line, a.Pos().Column-b.Pos().Column) })
	return all
}

// loop returns the points that lie on a way from head back to it through no earlier point.
func (g *graph) loop(head *cfg.Node, rank map[*chc.Pred]int) *Cycle {
	first := g.Pred(head)
	components := scc.Of([]*chc.Pred{first}, func(p *chc.Pred) (earlier []*chc.Pred) {
		for _, c := range g.into[p] {
			if len(c.Body) > 0 && rank[origin(c)] >= rank[first] {
				earlier = append(earlier, origin(c))
			}
		}
		return earlier
	})
	return g.cycle([]*cfg.Node{head}, components[len(components)-1])
}

func (g *graph) recursions() (found []*Cycle) {
	for _, points := range scc.Of(g.Rules.Preds, func(p *chc.Pred) (next []*chc.Pred) {
		for _, c := range g.from[p] {
			next = append(next, c.Head.Pred)
		}
		return next
	}) {
		var entries []*cfg.Node
		for _, p := range points {
			if g.isEntry(p) && len(points) > 1 {
				entries = append(entries, g.Node(p))
			}
		}
		if slices.SortFunc(entries, func(a, b *cfg.Node) int { return a.Proc.ID - b.Proc.ID }); entries != nil {
			found = append(found, g.cycle(entries, points))
		}
	}
	return found
}

func (g *graph) cycle(heads []*cfg.Node, points []*chc.Pred) *Cycle {
	c := &Cycle{Heads: heads, points: points, within: map[*chc.Pred]bool{}}
	for _, p := range points {
		c.within[p] = true
	}
	for _, p := range points {
		for _, step := range g.from[p] {
			if c.within[step.Head.Pred] {
				c.steps = append(c.steps, step)
			}
		}
	}
	g.findSteering(c)
	return c
}

// findSteering spreads the variables of the constraints and the calls backwards over the steps.
func (g *graph) findSteering(c *Cycle) {
	c.steering = map[*chc.Pred][]*term.Term{}
	for work := slices.Clone(c.steps); len(work) > 0; work = work[1:] {
		step, point := work[0], origin(work[0])
		roots := append(c.steered(*step.Head), step.Constraint)
		for _, summary := range step.Body[1:] {
			roots = append(roots, summary.Args...)
		}
		roots = term.Vars(append(roots, c.steered(step.Body[0])...)...)
		var found []*term.Term
		for i, v := range step.Body[0].Args {
			if slices.Contains(roots, v) {
				found = append(found, point.Params[i])
			}
		}
		if len(found) > len(c.steering[point]) {
			c.steering[point] = found
			work = append(work, slices.DeleteFunc(slices.Clone(g.into[point]), func(rule *chc.Clause) bool { return !c.has(rule) })...)
		}
	}
}

// steered returns the arguments of a for the steering parameters of its point.
func (c *Cycle) steered(a chc.Atom) []*term.Term {
	return term.Map(term.Bind(a.Pred.Params, a.Args).Apply, c.steering[a.Pred])
}

func (c *Cycle) has(rule *chc.Clause) bool {
	return len(rule.Body) > 0 && c.within[origin(rule)] && c.within[rule.Head.Pred]
}

// isHead reports whether p is the predicate of a head of c.
func (g *graph) isHead(c *Cycle, p *chc.Pred) bool { return slices.Contains(c.Heads, g.Node(p)) }
