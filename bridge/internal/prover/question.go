package prover

import (
	"context"
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A Question asks whether some run meets a goal at a check, or comes to a cut point outside an invariant.
type Question struct {
	Node *cfg.Node

	Check *cfg.Check
	Goal  horn.Goal

	Invariant *term.Term // in place of a check; over the signature of Node

	Never  bool   // the prover's model shows that no run does
	Run    *Run   // this run does
	Engine string // who found either
	reason string // why the last attempt found neither

	clauses []*chc.Clause
}

// Ask returns the one question about a goal at c.
func (v *Prover) Ask(c *cfg.Check, goal horn.Goal) *Question { return &v.questions[c.ID][goal] }

// AskEach returns the question about a goal at each of checks.
func (v *Prover) AskEach(checks []*cfg.Check, goal horn.Goal) []*Question {
	questions := make([]*Question, len(checks))
	for i, c := range checks {
		questions[i] = v.Ask(c, goal)
	}
	return questions
}

// AskInvariant returns a new question: whether some run finds invariant false at the cut point n.
func (v *Prover) AskInvariant(n *cfg.Node, invariant *term.Term) *Question {
	return &Question{Node: n, Invariant: invariant, clauses: []*chc.Clause{v.Encoding.Escape(n, invariant)}}
}

// IsOpen reports whether q has no answer yet.
func (q *Question) IsOpen() bool { return !q.Never && q.Run == nil }

// Open returns those of questions that have no answer yet.
func Open(questions []*Question) []*Question {
	return slices.DeleteFunc(slices.Clone(questions), func(q *Question) bool { return !q.IsOpen() })
}

// Reason says why q is open.
func (v *Prover) Reason(q *Question) string {
	switch err := v.search.Err(); {
	case q.reason != "":
		return q.reason
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case err != nil:
		return timeout
	}
	return "no engine decided it"
}

const timeout = "timeout"

func (v *Prover) queries(q *Question) []*chc.Clause {
	if q.Check != nil {
		return v.Encoding.Queries(q.Check, q.Goal)
	}
	return q.clauses
}
