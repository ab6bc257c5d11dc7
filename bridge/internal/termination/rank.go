package termination

import (
	"context"
	"fmt"
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/bridge/internal/termination/ranking"
	"bicorn/frontend/verdict"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

const (
	firstPaths = 12 // of each step, before a ranking is asked which others it fails on
	maxRepairs = 32
	maxPhases  = 4
	lookAhead  = 4 // edges
)

// rankWhole looks for a ranking with one tuple at each point. It learns the paths of
// the steps from the counterexamples to its candidates, so it need not list them all.
func (s *search) rankWhole(ctx context.Context, f *Finding, known chc.Model, phases int) {
	p := s.newPartition(f.Cycle, nil)
	p.known = known
	for _, point := range f.points {
		p.caseOf(point, point.Params, nil)
	}
	complete := true
	for _, step := range f.steps {
		complete = p.enumerate(ctx, step, p.at[origin(step)][0], term.True, firstPaths) && complete
	}
	for range maxRepairs {
		r := ranking.Search{Solver: s.solver, Phases: phases}.Find(ctx, p.nodes(), p.edges)
		if r == nil {
			return
		}
		known := len(p.edges)
		for _, step := range f.steps {
			if !complete {
				p.enumerate(ctx, step, p.at[origin(step)][0], term.Not(p.descends(r, step.Body[0], *step.Head)), firstPaths/4)
			}
		}
		if len(p.edges) == known {
			p.conclude(f, r)
			return
		}
	}
}

// rankByCases looks for a piecewise ranking over ts, and then over what ts asks of ever earlier states.
func (s *search) rankByCases(ctx context.Context, f *Finding, ts tests, phases, depth int) {
	for before := 0; depth >= 0 && ts.size() > before; depth-- {
		p := s.newPartition(f.Cycle, ts)
		if !p.explore(ctx) {
			return
		}
		if r := (ranking.Search{Solver: s.solver, Phases: phases}).Find(ctx, p.nodes(), p.edges); r != nil {
			_ = s.Propose("cases", p.reached(), s.Left()) // if that fails, so does the check of the ranking
			p.conclude(f, r)
			return
		}
		before, ts = ts.size(), p.earlier()
	}
}

func (p *partition) descends(r ranking.Ranking, from, to chc.Atom) *term.Term {
	return ranking.Descends(p.rankAt(r, from.Pred, from.Args), p.rankAt(r, to.Pred, to.Args), p.isHead(p.cycle, from.Pred))
}

// conclude checks a ranking against the steps as they were encoded.
func (p *partition) conclude(f *Finding, r ranking.Ranking) {
	proof := &prover.Extension{Model: chc.Model{}}
	for _, step := range f.steps {
		from := chc.Atom{Pred: origin(step), Args: origin(step).Params}
		to := chc.Atom{Pred: step.Head.Pred, Args: renamed(step.Head.Pred.Params, "_next")}
		order := &chc.Pred{Name: "no_higher", Params: slices.Concat(from.Args, to.Args)}
		claim := "does not rise"
		if p.isHead(f.Cycle, from.Pred) {
			order.Name, claim = "lower", "falls"
		}
		order.Note = fmt.Sprintf("%s the rank of %s %s from %s to %s", f.Pos(), f.Cycle, claim, from.Pred.Note, to.Pred.Note)
		proof.Preds, proof.Model[order] = append(proof.Preds, order), p.descends(r, from, to)
		head := &chc.Atom{Pred: order, Args: slices.Concat(step.Body[0].Args, step.Head.Args)}
		proof.Clauses = append(proof.Clauses, &chc.Clause{Body: step.Body, Constraint: step.Constraint, Head: head, Note: order.Note})
	}
	if err := p.Confirm(proof, p.Left()); err != nil {
		f.Reason = "a ranking function could not be checked: " + err.Error()
		return
	}
	f.decide(verdict.Proved, "ranking", proof)
	f.Ranks = p.ranks(r)
}

func renamed(vars []*term.Term, suffix string) []*term.Term {
	return term.Map(func(v *term.Term) *term.Term { return term.NewVar(v.Name+suffix, v.Sort) }, vars)
}
