package prover

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// An Analysis is what an abstract interpreter claims of a program.
type Analysis interface {
	Verdict(*cfg.Check) verdict.Verdict
	Invariant(*cfg.Node) *term.Term
}

// An Analyzer is a named setting of the abstract interpreter.
type Analyzer struct {
	Name    string
	Analyze func(context.Context) (Analysis, error)
}

// Analyze runs an analyzer within the time limit. Nothing of its result is believed yet.
func (v *Prover) Analyze(a Analyzer, limit time.Duration) (Analysis, error) {
	defer v.phase("analyze")()
	v.progress("analysing with %s", a.Name)
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	return a.Analyze(ctx)
}

// Claim returns the question to which a verdict on c answers "never", or nil if it is no such claim.
func (v *Prover) Claim(c *cfg.Check, claimed verdict.Verdict) *Question {
	goal, ok := map[verdict.Verdict]horn.Goal{verdict.Proved: horn.Fails, verdict.Refuted: horn.Passes, verdict.Dead: horn.Reached}[claimed]
	if !ok {
		return nil
	}
	return v.Ask(c, goal)
}

// Certify checks the invariants of an analysis as a model of the rules, and then its verdicts on checks, within the time limit.
func (v *Prover) Certify(name string, a Analysis, checks []*cfg.Check, limit time.Duration) {
	v.progress("checking the invariants of %s", name)
	start := time.Now()
	verdicts := make([]verdict.Verdict, len(checks)) // taken now, so that the analysis is garbage during the check
	for i, c := range checks {
		verdicts[i] = a.Verdict(c)
	}
	err := v.Propose(name, v.Encoding.Model(a.Invariant), limit)
	if IsRejection(err) {
		v.Notes = append(v.Notes, fmt.Sprintf("some invariants of %s failed their check, and were dropped: %v", name, err))
	}
	var claims []*Question
	for i, c := range checks {
		if q := v.Claim(c, verdicts[i]); q != nil && !v.Ask(c, horn.Reached).Never {
			claims = append(claims, q)
		}
	}
	v.Conclude(name, claims, limit-time.Since(start))
	for _, q := range Open(claims) {
		if err != nil && !isCutOff(err) {
			q.reason = fmt.Sprintf("the invariants of %s could not be certified: %v", name, err)
		}
	}
}

// Guess has invariants found that come with no verdicts, keeps what is inductive of them, and tries that on the questions.
// Each of the three steps has the time limit.
func (v *Prover) Guess(name string, limit time.Duration, questions []*Question, find func(context.Context) (func(*cfg.Node) *term.Term, error)) {
	if questions = Open(questions); len(questions) == 0 {
		return
	}
	v.progress("analysing with %s", name)
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	done := v.phase("analyze")
	invariant, err := find(ctx)
	if done(); err == nil {
		v.progress("checking the invariants of %s", name)
		_ = v.Propose(name, v.Encoding.Model(invariant), limit) // a guess may well be rejected in part
		v.Conclude(name, questions, limit)
	}
}

// hintTerm returns the condition of h over the signature of its node, which at an entry has only entry copies.
func (v *Prover) hintTerm(h *cfg.Hint) *term.Term {
	if p, f := v.Encoding.Program, h.Node.Proc; h.Node == f.Entry {
		return term.Bind(cfg.Terms(p.Inputs(f)), cfg.Terms(p.Olds(f))).Apply(h.Cond)
	}
	return h.Cond
}

// ProposeHints adds to the prover's model those of the user's hints that are inductive together.
// It returns for each hint the question whether a run breaks it, or nil if its node has no predicate.
func (v *Prover) ProposeHints(limit time.Duration) (_ []*Question, cutOff bool) {
	m, questions := chc.Model{}, make([]*Question, len(v.Program.Hints))
	for _, h := range v.Encoding.Program.Hints {
		if p, i := v.Encoding.Pred(h.Node), slices.Index(v.Program.Hints, v.Encoding.Image.Hint(h)); p != nil {
			m[p], questions[i] = term.And(m.Def(p), v.hintTerm(h)), v.AskInvariant(h.Node, v.hintTerm(h))
		}
	}
	err := v.Propose("hint", m, limit)
	for _, q := range questions {
		if q != nil && len(v.news(chc.Model{v.Encoding.Pred(q.Node): q.Invariant})) == 0 {
			q.Never, q.Engine = true, "hint"
		}
	}
	return questions, isCutOff(err)
}
