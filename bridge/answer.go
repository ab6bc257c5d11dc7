package bridge

import (
	"cmp"
	"maps"
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/term"
)

// answerEngine names another solver's answer among the engines.
const answerEngine = "answer"

// An AnswerFinding says what became of another solver's answer.
type AnswerFinding struct {
	// Claimed is sat, unsat or unknown.
	Claimed string `json:"claimed"`
	Status  Status `json:"status"`
	// Model is "accepted", "none", or why the solver's model is no proof.
	Model string `json:"model"`
}

type answer struct {
	*chcio.Output
	accepted  bool
	rejection string
}

func (s *session) readAnswer(checks []*cfg.Check) error {
	f := s.options.Answer
	if f == nil {
		return nil
	}
	out, err := chcio.ReadOutput(f, chcio.ScriptSymbols(s.Encoding.System(checks...)))
	if err != nil {
		return err
	}
	if out.Status == "" && out.Model == nil {
		return f.Syntaxf(source.Pos{Line: 1, Column: 1}, "expected a solver's output: sat, unsat or unknown, and perhaps a model")
	}
	if out.Status == "" {
		out.Status = chc.Sat
	}
	// The script's own predicate, which joins its queries, is none of ours.
	maps.DeleteFunc(out.Model, func(p *chc.Pred, _ *term.Term) bool { return s.Encoding.Node(p) == nil })
	out.Model = out.Model.QuantifierFree()
	s.answer = &answer{Output: out}
	return nil
}

// isExported reports whether the answer speaks of c, one of the checks to decide. It does of a divisor only if that was chosen.
func (s *session) isExported(c *cfg.Check) bool {
	return s.options.Checks != nil || !c.Kind.IsDivisor()
}

// proposeAnswer checks the solver's model. It is worth a second try after the native
// analysis, because the model of an export with invariants holds only together with them.
func (s *session) proposeAnswer(wanted []*prover.Question) {
	a := s.answer
	if a == nil || a.Model == nil || a.accepted {
		return
	}
	err := s.Propose(answerEngine, a.Model, s.Left()/stepShare)
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(q *prover.Question) bool { return !s.isExported(q.Check) })
	s.Conclude(answerEngine, wanted, s.Left()/stepShare)
	i := slices.IndexFunc(wanted, func(q *prover.Question) bool { return !q.Never })
	switch {
	case err != nil:
		a.rejection = err.Error()
	case i >= 0:
		a.rejection = "the model does not prove the check at " + wanted[i].Check.Pos.String()
	default:
		a.accepted = true
	}
}

func (s *session) judgeAnswer(findings []Finding) *AnswerFinding {
	a := s.answer
	if a == nil {
		return nil
	}
	f := &AnswerFinding{Claimed: string(a.Status), Status: Open, Model: cmp.Or(a.rejection, "none")}
	if a.accepted {
		f.Model = "accepted"
	}
	result := verdict.Safe
	for _, found := range findings {
		if s.isExported(found.Check) {
			result = result.With(found.Verdict)
		}
	}
	switch {
	case a.Status == chc.Unknown || result == verdict.Undecided:
	case (a.Status == chc.Sat) == (result == verdict.Safe):
		f.Status = Confirmed
	case a.Status == chc.Sat || !chcio.IsInexact(s.Encoding.System(s.Program.Checks...)):
		f.Status = Contradicted
	}
	return f
}
