package prover

import (
	"context"
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/kernel"
	"bicorn/logic/term"
)

// A Question is one for the kernel, with what has become of it.
type Question struct {
	kernel.Question
	// Verdict is the kernel's answer, which the next two fields spell out.
	Verdict kernel.Verdict
	Never   bool // no run does
	Run     *Run // this run does

	Engine string // who found either
	reason string // why the last attempt found neither
}

// answer takes a verdict of the kernel, and reports whether it answers q.
func (q *Question) answer(engine string, v kernel.Verdict) bool {
	if v == (kernel.Verdict{}) {
		return false
	}
	if q.Verdict, q.Engine, q.Never, q.Run = v, engine, v.Run() == nil, v.Run(); q.Run != nil {
		Shorten(q.Run)
	}
	return true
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

// eachQuestion yields those about each goal at each check.
func (v *Prover) eachQuestion(yield func(*Question) bool) {
	for id := range v.questions {
		for goal := range v.questions[id] {
			if !yield(&v.questions[id][goal]) {
				return
			}
		}
	}
}

// AskInvariant returns a new question: whether some run finds invariant false at the cut point n.
func (v *Prover) AskInvariant(n *cfg.Node, invariant *term.Term) *Question {
	return &Question{Question: kernel.Question{Node: n, Invariant: invariant}}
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
