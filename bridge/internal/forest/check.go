package forest

import (
	"context"
	"errors"
	"slices"
	"time"

	"bicorn/frontend/cfg"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	batch = 32 // beliefs go into one query
	// patience limits a query. What intervals have shown is seldom hard, but for the non-linear terms beside it.
	patience = 2 * time.Second
)

// A Checker confirms that some forests stand for all states in which a walk stops, a while at a time.
// It believes nothing of its oracle or of the covers that it has not seen to be true.
type Checker struct {
	walk    Walk
	oracle  Oracle
	cover   func(*Heap) (Cover, error)
	members map[*Forest]bool
	exits   map[*Forest][]*Forest
	waiting []*Forest
	// beliefs has the formulas that it has taken to have no solution, and that the solver has yet to see.
	beliefs []*term.Term
	failed  bool
}

// Checker returns one for forests whose rules w has made. They must not change any more.
func (w *Walk) Checker(forests []*Forest, cover func(*Heap) (Cover, error)) *Checker {
	c := &Checker{walk: *w, oracle: w.oracle, cover: cover, members: map[*Forest]bool{}, exits: map[*Forest][]*Forest{}, waiting: append([]*Forest{nil}, forests...)}
	c.walk.oracle, c.walk.Doubted = witness{c}, map[*cfg.Check]bool{}
	for _, f := range forests {
		if c.members[f] = true; f.IsExit() {
			c.exits[f.Context] = append(c.exits[f.Context], f)
		}
	}
	return c
}

// A witness is the oracle and the invariant of a checker's walk. It passes on what it is told, and has the checker remember it.
type witness struct{ *Checker }

func (w witness) Refutes(h *Heap, cond *term.Term) bool {
	refutes := w.oracle.Refutes(h, cond)
	if refutes {
		w.believe(h, cond)
	}
	return refutes
}

func (w witness) Bounds(h *Heap, t *term.Term) Number {
	n := w.oracle.Bounds(h, t)
	w.believe(h, term.Not(n.formula(t)))
	return n
}

func (w witness) Find(h *Heap) (*Forest, error) {
	cover, err := w.cover(h)
	if err != nil || !w.members[cover.Forest] {
		return nil, ErrOpen
	}
	claims, ok := w.walk.match(h, cover)
	if !ok {
		return nil, ErrOpen
	}
	w.believe(h, term.Not(term.And(claims...)))
	return cover.Forest, nil
}

func (w witness) Exits(entry *Forest) []*Forest { return w.exits[entry] }

func (c *Checker) believe(h *Heap, impossible *term.Term) {
	if impossible != term.False {
		c.beliefs = append(c.beliefs, term.And(h.Path.Cond, impossible))
	}
}

// Run goes on until ctx ends or the solver fails. It returns ErrOpen if the forests are no invariant.
// If it returns nil they are one, and Holding tells of the checks.
func (c *Checker) Run(ctx context.Context, solver func() *smt.Solver) error {
	for !c.isDone() && !c.failed {
		switch n := min(len(c.beliefs), batch); {
		case ctx.Err() != nil:
			return ctx.Err()
		case n == batch || len(c.waiting) == 0:
			s := solver()
			s.SetTimeout(patience)
			result, _ := lemma.Solve(s, c.walk.Start.Query(term.Or(c.beliefs[:n]...)).Formula)
			if s.Err() != nil {
				return s.Err()
			}
			c.beliefs, c.failed = c.beliefs[n:], result != smt.Unsat
		default:
			_, err := c.walk.Follow(ctx, c.waiting[0], witness{c})
			if err != nil && errors.Is(err, ctx.Err()) {
				return err
			}
			c.waiting, c.failed = c.waiting[1:], err != nil
		}
	}
	if c.failed {
		return ErrOpen
	}
	return nil
}

func (c *Checker) isDone() bool { return len(c.waiting) == 0 && len(c.beliefs) == 0 }

// Holding returns the checks that no run fails, once Run has succeeded.
func (c *Checker) Holding() []*cfg.Check {
	if !c.isDone() || c.failed {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.walk.Start.Program.Checks), func(check *cfg.Check) bool { return c.walk.Doubted[check] })
}
