package sim

import (
	"math/rand/v2"
	"slices"
	"strings"

	"bicorn/logic/chc"
	"bicorn/logic/num"
)

const (
	maxBits     = 512 // facts with larger arguments are dropped
	maxPartners = 8   // the newest facts that are tried for one atom
	maxJoins    = 128 // steps of joining for one fact and one clause
)

// A Style says how a run makes its choices.
type Style struct {
	Seed   uint64
	Steady bool // make each choice the same way every time, so that loops are regular
	Large  bool // also guess the constants of the clauses
}

// A Run is a growing set of facts. Its user picks the order in which they are expanded.
type Run struct {
	*Machine
	Guessed bool // whether any value was a free choice

	style  Style
	source *rand.PCG
	random *rand.Rand
	tables map[*chc.Pred]*table
	size   int
	joins  int
	found  []*Fact
}

// Start returns a run without facts.
func (m *Machine) Start(style Style) *Run {
	source := rand.NewPCG(style.Seed, 0)
	return &Run{Machine: m, style: style, source: source, random: rand.New(source), tables: map[*chc.Pred]*table{}}
}

// Initial tries each clause with an empty body once, and returns the new facts.
func (r *Run) Initial() []*Fact {
	r.found = nil
	for _, c := range r.rules {
		if len(c.body) == 0 {
			r.joins = 0
			r.join(c, nil, nil, c.begin(nil, nil))
		}
	}
	return r.found
}

// Successors tries each clause that can use f, and returns the new facts, queries included, in a random order.
func (r *Run) Successors(f *Fact) []*Fact {
	r.found = nil
	uses := r.uses[f.Pred]
	first := 0
	if len(uses) > 1 {
		first = r.chance(^uses[0].id).IntN(len(uses))
	}
	for i := range uses {
		u := uses[(first+i)%len(uses)]
		premises := make([]*Fact, len(u.body))
		premises[u.atom], r.joins = f, 0
		r.join(u.rule, f, premises, u.begin(u.body[u.atom], f.Args))
	}
	return r.found
}

// Add enters a fact and sets its age. If the run has an equal one it returns that instead.
func (r *Run) Add(f *Fact) *Fact {
	if f.Pred != nil {
		t := r.table(f.Pred)
		if old := t.lookup(f.Args); old != nil {
			return old
		}
		t.facts = append(t.facts, f)
	}
	f.Age = r.size
	r.size++
	return f
}

func (r *Run) table(p *chc.Pred) *table {
	if r.tables[p] == nil {
		r.tables[p] = &table{indexes: map[string]*index{}}
	}
	return r.tables[p]
}

// begin clears the rule, and returns the goals that nodes have values and that the constraint holds.
func (c *rule) begin(nodes []int32, values []num.Int) []goal {
	c.undo(0)
	return match(nodes, values, goal{c.constraint, num.Of(1)})
}

func match(nodes []int32, values []num.Int, more ...goal) []goal {
	goals := make([]goal, len(nodes), len(nodes)+len(more))
	for i, n := range nodes {
		goals[i] = goal{n, values[i]}
	}
	return append(goals, more...)
}

// join fills in the missing premises in several ways, and returns the last fact that it derived, new or not.
func (r *Run) join(c *rule, trigger *Fact, premises []*Fact, goals []goal) (last *Fact) {
	if r.joins++; r.joins > maxJoins {
		return nil
	}
	goals, ok := c.propagate(goals)
	if !ok {
		return nil
	}
	k, wanted := c.nextAtom(premises)
	if k < 0 {
		return r.conclude(c, trigger, premises, goals)
	}
	try := func(partner *Fact) {
		mark := len(c.trail)
		premises[k] = partner
		if f := r.join(c, trigger, premises, match(c.body[k], partner.Args, goals...)); f != nil {
			last = f
		}
		premises[k] = nil
		c.undo(mark)
	}
	pred := c.clause.Body[k].Pred
	partners := r.table(pred).find(wanted)
	for _, partner := range partners[max(0, len(partners)-maxPartners):] {
		try(partner)
	}
	if last == nil {
		if partner := r.demand(pred, wanted); partner != nil {
			try(partner)
		}
	}
	return last
}

// nextAtom returns the atom without a premise of which the largest share is known, or -1.
func (c *rule) nextAtom(premises []*Fact) (int, pattern) {
	best, bestShare, wanted := -1, -1.0, pattern{}
	for k, args := range c.body {
		if premises[k] != nil {
			continue
		}
		mask, values := make([]byte, len(args)), make([]num.Int, len(args))
		for i, a := range args {
			if v, ok := c.eval(a); ok {
				mask[i], values[i] = 1, v
			}
		}
		p := pattern{string(mask), values}
		if share := float64(1+strings.Count(p.mask, "\x01")) / float64(1+len(args)); share > bestShare {
			best, bestShare, wanted = k, share, p
		}
	}
	return best, wanted
}

// demand derives a fact backwards. That suits a predicate that holds of too many values
// to wait for the right ones, such as the summary of a function without a calling context.
// It uses only the rules that depend on no cycle, so none is entered while it is in use.
func (r *Run) demand(p *chc.Pred, wanted pattern) *Fact {
	for _, c := range r.byHead[p] {
		if slices.ContainsFunc(c.clause.Body, func(a chc.Atom) bool { return !r.acyclic[a.Pred] }) {
			continue
		}
		var nodes []int32
		var values []num.Int
		for i, n := range c.head {
			if wanted.mask[i] == 1 {
				nodes, values = append(nodes, n), append(values, wanted.values[i])
			}
		}
		if f := r.join(c, nil, make([]*Fact, len(c.body)), c.begin(nodes, values)); f != nil {
			return f
		}
	}
	return nil
}

func (r *Run) conclude(c *rule, trigger *Fact, premises []*Fact, goals []goal) *Fact {
	if !r.complete(c, goals) {
		return nil
	}
	values := make([]num.Int, len(c.head)+len(c.vars))
	f := &Fact{Clause: c.clause, Args: values[:len(c.head):len(c.head)], Values: values[len(c.head):], Premises: slices.Clone(premises), Trigger: trigger}
	for i, n := range c.head {
		v, ok := c.eval(n)
		if !ok || v.BitLen() > maxBits {
			return nil
		}
		f.Args[i] = v
	}
	for i, v := range c.vars {
		f.Values[i] = c.nodes[v].value
	}
	if c.clause.Head != nil {
		f.Pred = c.clause.Head.Pred
	}
	kept := r.Add(f)
	if kept == f {
		r.found = append(r.found, f)
	}
	return kept
}
