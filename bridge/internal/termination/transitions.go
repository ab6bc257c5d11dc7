package termination

import (
	"context"
	"slices"

	"bicorn/bridge/internal/termination/ranking"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/implicant"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxLassos   = 24
	maxUnfolded = 200             // steps of a lasso
	stemSteps   = 4               // that may help to rank a lasso
	inCallee    = 3 * maxUnfolded // stands for the steps of the stem while a callee is unfolded
)

// A closure is the search for a transition invariant at one head of a cycle.
type closure struct {
	*search
	*kernel.Closure
	cycle *task
	head  *chc.Pred
}

func (s *search) newClosure(c *task, head *cfg.Node) *closure {
	return &closure{s, c.Closure(head), c, s.Pred(head)}
}

// solve hands clauses of the closure to the engines, with what is known of both states.
func (t *closure) solve(ctx context.Context, clauses chc.System) chc.Answer {
	known := chc.Model{}
	for _, p := range t.cycle.Points() {
		known[t.Since(p)] = term.And(t.Known().Def(p), t.Known().At(chc.Atom{Pred: t.head, Args: t.Earlier()}))
	}
	return t.Extend(ctx, clauses, known, nil)
}

// byLassos grows a set of functions from the lassos that the Horn engines find, as HSF and Terminator do.
type byLassos struct{}

func (byLassos) String() string { return "solving" }

func (byLassos) apply(ctx context.Context, s *search, f *task) {
	var invariants []kernel.TransitionInvariant
	for _, head := range f.Heads {
		t := s.newClosure(f, head)
		m, found := t.refine(ctx)
		if !found {
			return
		}
		invariants = append(invariants, kernel.TransitionInvariant{Closure: t.Closure, Functions: f.learned[head], Model: m})
	}
	err := s.submit(f, "transitions", func() (v kernel.Verdict, err error) {
		v, f.Ranks, err = f.ProveTransitions(invariants)
		return v, err
	})
	if f.AnyOf = err == nil; f.AnyOf {
		f.transitions = invariants
	}
}

// refine learns functions until the engines find a model in which one of them always falls.
func (t *closure) refine(ctx context.Context) (_ chc.Model, found bool) {
	f, head := t.cycle, t.Node(t.head)
	for range maxLassos {
		answer := t.solve(ctx, t.Falling(f.learned[head]))
		if answer.Status == chc.Sat {
			return answer.Model, true
		}
		if answer.Status == chc.Unknown {
			return nil, false
		}
		functions := t.rankLasso(ctx, answer.Refutation, 0)
		if functions == nil {
			if t.followLasso(ctx, answer.Refutation); !f.isOpen() {
				return nil, false
			}
			functions = t.rankLasso(ctx, answer.Refutation, stemSteps)
		}
		if functions == nil {
			f.Reason = "a lasso has no linear ranking function"
			return nil, false
		}
		for _, g := range functions {
			f.learned[head] = append(f.learned[head], t.function(ranking.Function{Term: g.Term}))
		}
	}
	return nil, false
}

// rankLasso returns functions of which one falls along the convex case of a lasso, given that many steps of its stem.
func (t *closure) rankLasso(ctx context.Context, lasso *chc.Derivation, stem int) []ranking.Function {
	args := slices.Concat(t.Earlier(), t.head.Params)
	u := unfolding{closure: t, values: term.Bind(args, lasso.Premises[0].Fact().Args)}
	u.unfold(lasso.Premises[0], args, stem)
	formula := linearized(term.And(u.parts...))
	vars := term.Vars(append(args, formula)...)
	pinned := []*term.Term{formula}
	for _, v := range vars {
		pinned = append(pinned, term.Eq(v, u.values.Apply(v)))
	}
	result, env := t.solver.Solve(term.And(pinned...), vars...)
	if result != smt.Sat {
		return nil
	}
	node := &ranking.Node{Vars: t.head.Params, Head: true}
	cube := new(implicant.Finder).Find(formula, env, func(*term.Term) bool { return false })
	r := ranking.Search{Solver: t.solver, Phases: maxPhases}.Find(ctx, []*ranking.Node{node}, []*ranking.Edge{ranking.NewEdge(node, node, t.Earlier(), t.head.Params, cube)})
	return r[node]
}

// An unfolding is the formula of a derivation, with the values that it gives the variables.
type unfolding struct {
	*closure
	parts  []*term.Term
	values term.Binding
	steps  int
}

// unfold says that d derives args. Of what precedes the lasso's loop it spells out stem steps, and of a callee nothing before its entry.
func (u *unfolding) unfold(d *chc.Derivation, args []*term.Term, stem int) {
	pred := d.Fact().Pred
	u.parts = append(u.parts, u.Known().At(chc.Atom{Pred: pred, Args: args}))
	if u.Step(d.Clause) == nil {
		stem--
	}
	if u.steps++; d.Clause == nil || u.steps > maxUnfolded || stem < 0 || stem > maxUnfolded && u.IsEntry(pred) {
		return
	}
	c, renaming := d.Clause.Fresh()
	for old, v := range renaming {
		u.values[v] = d.Values[old]
	}
	u.parts = append(u.parts, c.Constraint, term.AllEq(args, c.Head.Args))
	for i, premise := range d.Premises {
		u.unfold(premise, c.Body[i].Args, stem)
		stem = inCallee
	}
}
