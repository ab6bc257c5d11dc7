package sim

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxConflicts = 24 // before the search hands over to the solver
	intGuesses   = 3  // for each integer variable
	freeMisses   = 16 // fruitless solver calls for a clause, after which they grow rare
)

// A search looks for values of the remaining variables of a rule.
type search struct {
	*rule
	run       *Run
	conflicts int
	unsure    bool // a failure does not show that there are no values
}

// complete gives every variable of c a value such that goals are met, by guessing or else with the solver.
func (r *Run) complete(c *rule, goals []goal) bool {
	for i, order := range c.orders {
		s := search{rule: c, run: r}
		switch {
		case i > 0 && slices.Equal(order, c.orders[0]):
		case s.decide(order, goals):
			c.orders[0], c.orders[i] = order, c.orders[0]
			return true
		case !s.unsure:
			return false
		}
	}
	return r.ask(c, goals)
}

func (s *search) decide(vars []int32, goals []goal) bool {
	for len(vars) > 0 && s.nodes[vars[0]].known {
		vars = vars[1:]
	}
	if len(vars) == 0 {
		return !slices.ContainsFunc(goals, func(g goal) bool {
			v, ok := s.eval(g.node)
			return !ok || !v.Eq(g.value)
		})
	}
	mark := len(s.trail)
	for _, guess := range s.guesses(vars[0], goals) {
		if s.conflicts > maxConflicts {
			s.unsure = true
			break
		}
		s.learn(vars[0], guess)
		if open, ok := s.propagate(goals); ok && s.decide(vars[1:], open) {
			return true
		}
		s.conflicts++
		s.undo(mark)
	}
	return false
}

func (s *search) guesses(v int32, goals []goal) []num.Int {
	s.run.Guessed = true
	random := s.run.chance(s.id<<24 + uint64(v))
	if s.nodes[v].Sort == term.Bool {
		first := random.IntN(2) == 0
		return []num.Int{num.OfBool(first), num.OfBool(!first)}
	}
	in := s.bounds(v, goals)
	if in.IsEmpty() {
		return nil
	}
	s.unsure = true
	guesses := make([]num.Int, intGuesses)
	for i := range guesses {
		guesses[i] = fold(in, s.run.integer(random))
	}
	return guesses
}

// chance returns the source for one choice. In a steady run it depends on the site alone.
func (r *Run) chance(site uint64) *rand.Rand {
	if r.style.Steady {
		r.source.Seed(r.style.Seed, site*0x9e3779b97f4a7c15)
	}
	return r.random
}

// integer draws mostly small numbers and, if the style allows, numbers near the constants of the clauses.
func (r *Run) integer(random *rand.Rand) num.Int {
	between := func(lo, hi int64) num.Int { return num.Of(lo + random.Int64N(hi-lo+1)) }
	switch kind := random.IntN(8); {
	case kind == 0:
		return num.Int{}
	case kind < 4 && r.style.Large && len(r.constants) > 0:
		near := [...]int64{0, 0, 1, -1}[random.IntN(4)]
		return r.constants[random.IntN(len(r.constants))].Add(num.Of(near))
	case kind < 6:
		return between(-3, 10)
	case kind == 6:
		return between(11, 32)
	}
	return between(-30, 99)
}

// ask is complete by SMT. Its values are evaluated again, since Z3 does not interpret every operator.
func (r *Run) ask(c *rule, goals []goal) bool {
	if c.misses++; c.misses > freeMisses && bits.OnesCount(c.misses) > 2 {
		return false
	}
	solver := r.solver()
	if solver == nil {
		return false
	}
	known, wanted := term.Binding{}, []*term.Term(nil)
	for _, v := range c.vars {
		if n := &c.nodes[v]; n.known {
			known[n.Term] = term.Literal(n.Sort, term.Value{Int: n.value})
		} else {
			wanted = append(wanted, n.Term)
		}
	}
	parts := make([]*term.Term, len(goals))
	for i, g := range goals {
		n := &c.nodes[g.node]
		parts[i] = term.Eq(n.Term, term.Literal(n.Sort, term.Value{Int: g.value}))
	}
	result, env := solver.Solve(known.Apply(term.And(parts...)), wanted...)
	if result != smt.Sat {
		return false
	}
	for _, v := range c.vars {
		if n := &c.nodes[v]; !n.known {
			c.learn(v, env[n.Term].Int)
		}
	}
	if open, ok := c.propagate(goals); !ok || len(open) > 0 {
		return false
	}
	c.misses = 0
	return true
}
