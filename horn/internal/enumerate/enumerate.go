// Package enumerate is the Horn engine that lists facts bottom-up, those with small derivations first.
//
// It computes on patterns: values with holes, such as cons(1, ?0), or a heap with three known cells. What a
// clause leaves to chance becomes a hole, and what it says of holes beyond equations is forgotten. So the facts
// cover all that can be derived. If the list
// ends, it is a model. If a query fires, a solver looks for values that fit the steps which led there.
package enumerate

import (
	"context"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The points at which the engine gives up.
const (
	maxFacts    = 50_000 // for the sake of memory
	maxSpurious = 100    // refutations: the patterns then miss what matters
)

// Engine is the engine "enumerate".
type Engine struct{}

// Name returns "enumerate".
func (Engine) Name() string { return "enumerate" }

// Takes implements chc.Specialist.
func (Engine) Takes() term.Theory { return ^(term.Quantifiers | term.Functions) }

// A fact is a pattern of arguments, with the first step that was seen to derive it.
type fact struct {
	clause   *chc.Clause
	premises []*fact
	args     []*term.Term
	steps    int // of its derivation as a tree
}

type search struct {
	ctx      context.Context
	solver   *smt.Solver
	holes    holes
	seen     map[*chc.Pred]*term.Set
	waiting  map[int][]*fact // by steps
	facts    map[*chc.Pred][]*fact
	count    int
	spurious int
	found    *chc.Derivation
}

// Solve lists facts until there are no more, or a query has a derivation.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	solver, err := p.Z3.Start(ctx)
	if err != nil {
		return chc.GiveUp(err.Error())
	}
	defer solver.Close()
	solver.SetTimeout(queryTime)
	s := &search{ctx: ctx, solver: solver, holes: holes{}, seen: map[*chc.Pred]*term.Set{}, waiting: map[int][]*fact{}, facts: map[*chc.Pred][]*fact{}}
	for _, q := range p.System.Preds {
		s.seen[q] = &term.Set{}
	}
	s.saturate(p.System)
	switch {
	case s.found != nil:
		return chc.Answer{Status: chc.Unsat, Refutation: s.found}
	case s.isOver() || s.spurious > 0:
		return chc.GiveUp("its patterns are too many or too coarse")
	}
	model := chc.Model{}
	for _, q := range p.System.Preds {
		var each []*term.Term
		for _, f := range s.facts[q] {
			each = append(each, matches(q.Params, f.args))
		}
		model[q] = term.Share()(term.Or(each...))
	}
	return chc.Answer{Status: chc.Sat, Model: model}
}

func (s *search) isOver() bool {
	return s.found != nil || s.count > maxFacts || s.spurious > maxSpurious || s.ctx.Err() != nil
}

// saturate joins each fact once with those before it.
func (s *search) saturate(system *chc.System) {
	users := system.ByBody()
	for _, c := range system.Clauses {
		if len(c.Body) == 0 {
			s.join(begin(c), nil, 0)
		}
	}
	for steps := 0; len(s.waiting) > 0 && !s.isOver(); steps++ {
		for i := 0; i < len(s.waiting[steps]); i++ {
			f := s.waiting[steps][i]
			p := f.clause.Head.Pred
			s.facts[p] = append(s.facts[p], f)
			for _, c := range slices.Compact(slices.Clone(users[p])) {
				for at, a := range c.Body {
					if a.Pred == p && !s.isOver() {
						s.join(begin(c).with(at, f), f, at)
					}
				}
			}
		}
		delete(s.waiting, steps)
	}
}

// join completes a step in every way in which the newest fact is first used at the given position.
func (s *search) join(st *step, newest *fact, first int) {
	if st == nil {
		return
	}
	at := st.next()
	if at < 0 {
		s.conclude(st)
		return
	}
	for _, f := range s.facts[st.clause.Body[at].Pred] {
		if (f != newest || at > first) && !s.isOver() {
			s.join(st.with(at, f), newest, first)
		}
	}
}

func (s *search) conclude(st *step) {
	steps := 1
	for _, premise := range st.premises {
		steps = min(steps+premise.steps, maxSteps)
	}
	if st.clause.IsQuery() {
		if result, _ := s.solver.Solve(st.constraint); result != smt.Unsat {
			s.found = realise(s.solver, &fact{clause: st.clause, premises: st.premises, steps: steps})
			s.spurious++
		}
		return
	}
	budget := maxCases
	for _, c := range st.cases(&budget) {
		args := s.holes.patterns(c.head)
		if _, isNew := s.seen[st.clause.Head.Pred].Add(matches(st.clause.Head.Pred.Params, args)); isNew {
			s.waiting[steps] = append(s.waiting[steps], &fact{st.clause, st.premises, args, steps})
			s.count++
		}
	}
}
