package modular

import (
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A Question asks whether some run meets a goal at a check, or has a data race on a variable.
// The zero value asks whether one does something that the clauses do not express.
type Question struct {
	Check *cfg.Check
	Goal  encode.Goal
	Race  *cfg.Var
}

// A Query is one of the clauses that say no to a question.
type Query struct {
	Question
	*chc.Clause
	// Edges has the two accesses, if it is about a race.
	Edges [2]*cfg.Edge
	// Reached is the condition under which the check or the accesses are reached, and Claim what should hold then.
	Reached, Claim *term.Term
}

// An Access is a load or a store that a thread may make.
type Access struct {
	Edge   *cfg.Edge
	Var    *cfg.Var
	Stores bool
	At     cfg.Pointer // if it is to memory
	From   *Location   // of the thread, before the step
	Held   []Hold
}

func (s *System) ask(q Query, body []chc.Atom, cond *term.Term, note string) {
	if cond != term.False {
		q.Clause = &chc.Clause{Body: body, Constraint: cond, Note: note}
		s.Queries = append(s.Queries, q)
	}
}

func (s *System) askOfOne(body []chc.Atom, from *Location, w *walk) {
	for _, g := range w.gaps {
		s.ask(Query{}, body, g.cond, fmt.Sprintf("at %s, %s", g.pos, g.what))
	}
	for _, v := range w.visits {
		about := func(goal encode.Goal) Query {
			return Query{Question: Question{Check: v.check, Goal: goal}, Reached: v.reached, Claim: v.cond}
		}
		at := fmt.Sprintf("The check at %s ", v.check.Pos)
		s.ask(about(encode.Fails), body, term.And(v.reached, term.Not(v.cond)), at+"does not fail")
		s.ask(about(encode.Passes), body, term.And(v.reached, v.cond), at+"does not pass")
		s.ask(about(encode.Reached), body, v.reached, at+"is not reached")
	}
	for _, a := range w.accesses {
		a.From = from
		s.Accesses = append(s.Accesses, a.Access)
	}
}

// askOfTwo lets each thread go up to an access. Only one of them can be in an atomic section, so the other has changed nothing.
func (s *System) askOfTwo(body []chc.Atom, first, second *walk) {
	if s.Program.Property != property.NoDataRace {
		return
	}
	for _, a := range first.accesses {
		for _, b := range second.accesses {
			if s.Program.Conflict(a.Edge, b.Edge) && (!a.inSection || !b.inSection) {
				q := Query{Question: Question{Race: a.Var}, Edges: [2]*cfg.Edge{a.Edge, b.Edge}}
				q.Reached, q.Claim = term.And(a.cond, b.cond), term.Not(collide(a, b))
				s.ask(q, body, term.And(q.Reached, term.Not(q.Claim)), fmt.Sprintf("The accesses at %s and %s do not race", a.Edge.Pos, b.Edge.Pos))
			}
		}
	}
}

func collide(a, b access) *term.Term {
	cond := term.Truth(a.spans == nil)
	for _, s := range a.spans {
		for _, t := range b.spans {
			if s.Clashes(t) {
				cond = term.Or(cond, s.Overlaps(t))
			}
		}
	}
	return cond
}

// Clauses returns the rules, and the queries of some questions. Those of the zero question are always among them.
func (s *System) Clauses(questions ...Question) *chc.System {
	all := &chc.System{Clauses: slices.Clone(s.Rules)}
	for _, v := range s.Views {
		all.Preds = append(all.Preds, v.Pred)
	}
	for _, q := range s.Queries {
		if q.Question == (Question{}) || slices.Contains(questions, q.Question) {
			all.Clauses = append(all.Clauses, q.Clause)
		}
	}
	return all
}
