package kernel

import (
	"cmp"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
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

	ledger *Ledger
	points []*chc.Pred
	steps  []*chc.Clause
	within map[*chc.Pred]bool
}

// Points returns the cut points of c.
func (c *Cycle) Points() []*chc.Pred { return slices.Clip(c.points) }

// Steps returns the rules that lead from a point of c to a point of c.
func (c *Cycle) Steps() []*chc.Clause { return slices.Clip(c.steps) }

// Contains reports whether p is a point of c.
func (c *Cycle) Contains(p *chc.Pred) bool { return c.within[p] }

// IsHead reports whether p is the predicate of a head of c.
func (c *Cycle) IsHead(p *chc.Pred) bool { return slices.Contains(c.Heads, c.ledger.encoding.Node(p)) }

// IsLoop reports whether c is a loop, and not a recursion.
func (c *Cycle) IsLoop() bool { return c.Heads[0] != c.Heads[0].Proc.Entry }

// Source returns the node of the program that a head stands for. If the program has memory, several cycles may share it.
func (c *Cycle) Source(head *cfg.Node) *cfg.Node {
	return cmp.Or(c.ledger.encoding.Image.Node(head), head)
}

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
		f := c.Source(c.Heads[0]).Proc
		if name, _, _ := strings.Cut(f.Name, "."); f.Model { // whose name ends in the position of its call
			return "the loop in " + name
		}
		return "the loop in " + f.Name
	}
	names := make([]string, len(c.Heads))
	for i, entry := range c.Heads {
		names[i] = entry.Proc.Name
	}
	return "the recursion of " + strings.Join(names, ", ")
}

// Cycles returns all cycles of the program in order of position. If no run stays in any for ever, every run ends.
// It panics if l is only that of a part or of a slice.
func (l *Ledger) Cycles() []*Cycle {
	if l.rest != nil {
		panic(errPart)
	}
	if l.encoding.Image.IsSlice {
		panic("a slice lacks cycles of its program")
	}
	all := l.recursions()
	for _, f := range l.encoding.Program.Procs {
		rank := map[*chc.Pred]int{}
		for i, n := range f.Order {
			rank[l.encoding.Pred(n)] = i
		}
		for _, n := range f.Order {
			if n.Is(cfg.LoopHead) {
				all = append(all, l.loop(n, rank))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Cycle) int { return a.Pos().Compare(b.Pos()) })
	return all
}

// loop returns the points that lie on a way from head back to it through no earlier point.
func (l *Ledger) loop(head *cfg.Node, rank map[*chc.Pred]int) *Cycle {
	first := l.encoding.Pred(head)
	components := scc.Of([]*chc.Pred{first}, func(p *chc.Pred) (earlier []*chc.Pred) {
		for _, c := range l.into[p] {
			if len(c.Body) > 0 && rank[Origin(c)] >= rank[first] {
				earlier = append(earlier, Origin(c))
			}
		}
		return earlier
	})
	return l.cycle([]*cfg.Node{head}, components[len(components)-1])
}

func (l *Ledger) recursions() (found []*Cycle) {
	for _, points := range scc.Of(l.encoding.Rules.Preds, func(p *chc.Pred) (next []*chc.Pred) {
		for _, c := range l.from[p] {
			next = append(next, c.Head.Pred)
		}
		return next
	}) {
		var entries []*cfg.Node
		for _, p := range points {
			if l.encoding.IsEntry(p) && len(points) > 1 {
				entries = append(entries, l.encoding.Node(p))
			}
		}
		if slices.SortFunc(entries, func(a, b *cfg.Node) int { return a.Proc.ID - b.Proc.ID }); entries != nil {
			found = append(found, l.cycle(entries, points))
		}
	}
	return found
}

func (l *Ledger) cycle(heads []*cfg.Node, points []*chc.Pred) *Cycle {
	c := &Cycle{Heads: heads, ledger: l, points: points, within: map[*chc.Pred]bool{}}
	for _, p := range points {
		c.within[p] = true
	}
	for _, p := range points {
		for _, step := range l.from[p] {
			if c.within[step.Head.Pred] {
				c.steps = append(c.steps, step)
			}
		}
	}
	return c
}

// ProveDead returns DEAD if what is known says that no run comes to a head of c.
func (c *Cycle) ProveDead() (Verdict, error) {
	var obligation chc.System
	for _, head := range c.Heads {
		p := c.ledger.encoding.Pred(head)
		query := &chc.Clause{Body: []chc.Atom{{Pred: p, Args: p.Params}}, Constraint: term.True, Note: p.Note + " is never reached"}
		obligation.Clauses = append(obligation.Clauses, query)
	}
	return c.ledger.discharge(c, verdict.Dead, obligation, nil)
}
