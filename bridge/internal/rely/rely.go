// Package rely finds models of the thread-modular clauses of package modular.
//
// It is abstract interpretation with the best transformers, which a solver gives: Reps, Sagiv and Yorsh, "Symbolic Implementation
// of the Best Transformer" (2004). A view starts as false. Each state that a rule leads to, and that the view lacks, weakens
// its facts. So only the views that are reached get clauses. The abstraction is refined in steps: see ladder.go.
package rely

import (
	"context"
	"errors"
	"slices"
	"time"

	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/kernel/modular"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxRules  = 200_000     // bounds the memory of one system
	queryTime = time.Second // keeps one hard rule from starving the others
)

// ErrTooLarge says that the threads have too many pairs of locations.
var ErrTooLarge = errors.New("the thread-modular clauses are too many")

// An Invariant is a model of the rules of a system.
type Invariant struct {
	*modular.System
	Model chc.Model
}

// A Prover decides questions about one program, on ever finer abstractions.
type Prover struct {
	program *cfg.Program
	z3      *smt.Z3
	ladder  *ladder
	// Last is the finest invariant so far, or nil.
	Last *Invariant
	// Proofs has the questions that no run answers.
	Proofs map[modular.Question]Proof
	// Obstacle says why the last invariant proved nothing, if that is known.
	Obstacle error
}

// A Proof is a verdict of the kernel, with the model that it rests on.
type Proof struct {
	kernel.Verdict
	*Invariant
	Engine string // of Horn clauses, if one took part
}

// NewProver returns one that has proved nothing yet.
func NewProver(p *cfg.Program, z3 *smt.Z3) *Prover {
	return &Prover{program: p, z3: z3, ladder: newLadder(p), Proofs: map[modular.Question]Proof{}}
}

func (p *Prover) open(questions []modular.Question) []modular.Question {
	return slices.DeleteFunc(slices.Clone(questions), func(q modular.Question) bool { return p.Proofs[q].Invariant != nil })
}

// Prove climbs the ladder until all questions are settled, or ctx ends.
func (p *Prover) Prove(ctx context.Context, questions []modular.Question) {
	solver := p.z3.StartOrFail(ctx)
	defer solver.Close()
	solver.SetTimeout(queryTime)
	for len(p.open(questions)) > 0 && solver.Err() == nil {
		a, ok := p.ladder.next()
		if !ok {
			return
		}
		found, err := analyze(solver, p.program, a, maxRules)
		if err != nil {
			if ctx.Err() == nil {
				p.Obstacle = err
			}
			return
		}
		p.Last, p.ladder.accesses = found, found.Accesses
		p.submit(solver, found, p.open(questions), "")
	}
}

// submit takes the questions that an invariant seems to settle to the kernel.
func (p *Prover) submit(solver *smt.Solver, found *Invariant, questions []modular.Question, engine string) {
	failed, checker := map[modular.Question]bool{}, kernel.Checker{Solver: solver}
	p.Obstacle = nil
	for _, q := range found.Queries {
		isGap := q.Question == modular.Question{}
		if (isGap || slices.Contains(questions, q.Question)) && !failed[q.Question] && checker.Check([]*chc.Clause{q.Clause}, nil, found.Model) != nil {
			if failed[q.Question] = true; isGap {
				p.Obstacle = errors.New(q.Note)
				return
			}
		}
	}
	if questions = slices.DeleteFunc(questions, func(q modular.Question) bool { return failed[q] }); len(questions) == 0 {
		return
	}
	verdicts, err := kernel.ProveThreads(solver, found.System, found.Model, questions...)
	if solver.Err() == nil {
		p.Obstacle = err
	}
	for i, v := range verdicts {
		if v != (kernel.Verdict{}) {
			p.Proofs[questions[i]] = Proof{v, found, engine}
		}
	}
}

// Solve hands each question that is open to engines for Horn clauses, with the last invariant as their start.
func (p *Prover) Solve(ctx context.Context, questions []modular.Question, solve func(context.Context, *chc.System, chc.Model) chc.Answer) {
	questions = p.open(questions)
	if p.Last == nil || len(questions) == 0 {
		return
	}
	solver := p.z3.StartOrFail(ctx)
	defer solver.Close()
	for i, q := range questions {
		if p.Proofs[q].Invariant != nil {
			continue
		}
		deadline, _ := ctx.Deadline()
		share, cancel := context.WithTimeout(ctx, time.Until(deadline)/time.Duration(min(len(questions)-i, 2)))
		answer := solve(share, p.Last.reachable(q), p.Last.Model)
		if cancel(); answer.Status == chc.Sat {
			p.submit(solver, &Invariant{p.Last.System, p.Last.Model.And(answer.Model)}, p.open(questions), answer.Engine)
		}
	}
}

// reachable returns the clauses for a question, less those that the invariant shows to lead nowhere.
func (i *Invariant) reachable(q modular.Question) *chc.System {
	system, isFalse := i.Clauses(q), func(p *chc.Pred) bool { return i.Model.Def(p) == term.False }
	system.Preds = slices.DeleteFunc(system.Preds, isFalse)
	system.Clauses = slices.DeleteFunc(system.Clauses, func(c *chc.Clause) bool { return c.Head != nil && isFalse(c.Head.Pred) })
	return system
}

// Clauses returns all clauses of p under its finest abstraction. It needs no solver, since it admits each view that a rule names.
func Clauses(ctx context.Context, p *cfg.Program) (s *modular.System, err error) {
	ladder := newLadder(p)
	for _, abstraction := range []func() modular.Abstraction{ladder.coarsest, ladder.finest} {
		if s, err = modular.New(p, abstraction()); err != nil {
			return nil, err
		}
		for i := 0; i < len(s.Rules); i++ {
			if s.Admit(s.ViewOf(s.Rules[i].Head.Pred)); len(s.Rules) > maxRules {
				return nil, ErrTooLarge
			} else if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		ladder.accesses = s.Accesses
	}
	return s, nil
}
