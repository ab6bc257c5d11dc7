// Package shape searches for memory graphs that prove the checks of a program with lists and trees of any size.
//
// It follows the program from each forest that it has, and folds the heaps that it gets into forests again. Those with the same
// roots share one grammar. Numbers are kept as intervals between the program's constants. There are finitely many forests for
// a given number of roots, so the search ends unless sharing grows without bound.
//
// Nothing here is trusted: package forest checks the result.
package shape

import (
	"context"
	"errors"
	"slices"

	"bicorn/bridge/internal/forest"
	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/smt"
)

// Past these sizes an attempt is taken to diverge.
const (
	maxShared  = 8 // roots to which no variable points
	maxForests = 20_000
)

// The attempt that has cost least goes on. Costs are in steps and rules, whose price rises with the precision.
const (
	// headStart is the lead of each precision over the next.
	headStart = 20_000
	// setback is added once an attempt doubts a check that is wanted. It may still prove the others.
	setback = 200_000
)

// A Prover makes attempts of several precisions at one program, a while at a time.
type Prover struct {
	// Proved has the checks that hold, as far as is known.
	Proved []*cfg.Check

	program      *cfg.Program
	wanted       func(*cfg.Check) bool
	solver       func() *smt.Solver
	countsBlocks bool
	attempts     []*attempt
}

// New returns a prover of the checks that are wanted. The solver must hold no assertions.
func New(p *cfg.Program, wanted func(*cfg.Check) bool, solver func() *smt.Solver) *Prover {
	v := &Prover{program: p, wanted: wanted, solver: solver}
	if slices.ContainsFunc(p.Sites, func(s *cfg.Site) bool { return s.Storage == cfg.Heap }) {
		v.countsBlocks = symex.CountsBlocks(p)
		for i, fineness := range precisions {
			v.attempts = append(v.attempts, &attempt{precision: fineness, cost: i * headStart, price: 1 + i/2})
		}
	}
	return v
}

// IsLinked reports whether a variable of p points to a struct that leads to another of its type.
func IsLinked(p *cfg.Program) bool {
	onTheWay := map[*cfg.Type]bool{}
	var recurs func(*cfg.Type) bool
	recurs = func(t *cfg.Type) bool {
		if isOnTheWay, seen := onTheWay[t]; seen || t == nil {
			return isOnTheWay
		}
		onTheWay[t] = true
		defer func() { onTheWay[t] = false }()
		return recurs(t.Target) || recurs(t.Elem) || slices.ContainsFunc(t.Fields, func(f cfg.Field) bool { return recurs(f.Type) })
	}
	return slices.ContainsFunc(p.Vars, func(v *cfg.Var) bool { return recurs(v.Type) })
}

// Run goes on until ctx ends or the solver fails. It reports whether more time may help.
func (v *Prover) Run(ctx context.Context) (unfinished bool) {
	if !slices.ContainsFunc(v.program.Checks, v.isWanted) {
		return false
	}
	for len(v.attempts) > 0 && ctx.Err() == nil {
		a := slices.MinFunc(v.attempts, func(a, b *attempt) int { return a.cost - b.cost })
		if a.checker == nil {
			if err := v.advance(ctx, a); err != nil {
				v.drop(a)
			}
			continue
		}
		if err := a.checker.Run(ctx, v.solver); err != nil && !errors.Is(err, forest.ErrOpen) {
			return true
		}
		v.Proved = append(v.Proved, slices.DeleteFunc(a.checker.Holding(), func(c *cfg.Check) bool { return slices.Contains(v.Proved, c) })...)
		if v.drop(a); !slices.ContainsFunc(v.program.Checks, v.isWorthMore) {
			v.attempts = nil
		}
	}
	return len(v.attempts) > 0
}

func (v *Prover) isWanted(c *cfg.Check) bool { return v.wanted(c) && !slices.Contains(v.Proved, c) }

// isWorthMore reports whether a check calls for a finer attempt. Other methods know more of arithmetic.
func (v *Prover) isWorthMore(c *cfg.Check) bool {
	return !c.Kind.IsDivisor() && c.Kind != cfg.Overflow && v.isWanted(c)
}

func (v *Prover) drop(a *attempt) {
	v.attempts = slices.DeleteFunc(v.attempts, func(other *attempt) bool { return other == a })
}

// advance follows one forest of an attempt. It fails if the attempt is of no more use.
func (v *Prover) advance(ctx context.Context, a *attempt) error {
	if a.Walk == nil {
		if err := a.begin(v.program, v.countsBlocks, intervals{}); err != nil {
			return err
		}
	}
	doubts := len(a.Doubted)
	err := a.follow(ctx)
	if len(a.Doubted) > doubts || len(a.work) == 0 {
		err = errors.Join(err, v.weighDoubts(a))
	}
	if len(a.work) == 0 && err == nil {
		a.checker = a.Checker(a.all, a.cover)
	}
	return err
}

func (v *Prover) weighDoubts(a *attempt) error {
	for c := range a.Doubted {
		if !v.isWanted(c) {
			continue
		}
		if c.Kind == cfg.NoneLost && !a.keepsDead {
			*a = attempt{precision: a.precision, cost: a.cost, price: a.price}
			a.keepsDead = true
			return a.begin(v.program, v.countsBlocks, intervals{})
		}
		if !a.isSetBack && v.isWorthMore(c) {
			a.cost, a.isSetBack = a.cost+setback, true
		}
	}
	if !slices.ContainsFunc(v.program.Checks, func(c *cfg.Check) bool { return !a.Doubted[c] && v.isWanted(c) }) {
		return forest.ErrOpen
	}
	return nil
}
