package kernel

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/kernel/modular"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A threadProof is a model of thread-modular rules.
type threadProof struct {
	checker Checker
	rules   *chc.System
	model   chc.Model
}

// ProveThreads returns a verdict for each question: that no run answers it if m refutes its queries, and else UNKNOWN.
// It takes the views that s has not admitted to be false, and fails unless m then satisfies the rules and keeps all runs within them.
func ProveThreads(solver *smt.Solver, s *modular.System, m chc.Model, questions ...modular.Question) ([]Verdict, error) {
	p := &threadProof{Checker{Solver: solver}, s.Clauses(), chc.Model{}}
	for _, v := range s.Views {
		if p.model[v.Pred] = m.Def(v.Pred); !v.IsAdmitted() {
			p.model[v.Pred] = term.False
		}
	}
	if err := p.checker.Check(p.rules.Clauses, nil, p.model); err != nil {
		return nil, err
	}
	queries := map[modular.Question][]*chc.Clause{}
	for _, q := range s.Queries {
		queries[q.Question] = append(queries[q.Question], q.Clause)
	}
	verdicts := make([]Verdict, len(questions))
	for i, q := range questions {
		v := Verdict{subject: q.Check, says: never[q.Goal], proof: &proof{threads: p, System: chc.System{Clauses: queries[q]}}}
		if q.Check == nil {
			v.subject, v.says = q.Race, verdict.Proved
		}
		if isOf(s, q) && cmp.Or(p.checker.CheckEach(queries[q], nil, p.model)...) == nil {
			verdicts[i] = v
		}
	}
	return verdicts, nil
}

// isOf reports whether s has all the queries of q.
func isOf(s *modular.System, q modular.Question) bool {
	if q.Check != nil {
		return q.Race == nil && slices.Contains(s.Program.Checks, q.Check)
	}
	return q == modular.Question{Race: q.Race} && s.Program.Property == property.NoDataRace && slices.Contains(s.Program.Globals, q.Race)
}

// WriteThreadCertificate writes the proofs that ProveThreads gave as one SMT-LIB script. Each line of about becomes a comment.
func WriteThreadCertificate(w io.Writer, about []string, verdicts ...Verdict) error {
	var writer Checker
	all, m, written := &chc.System{}, chc.Model{}, map[*threadProof]bool{}
	for _, v := range verdicts {
		if v.proof == nil || v.proof.threads == nil {
			continue
		}
		p, clauses := v.proof.threads, v.proof.Clauses
		if !written[p] {
			written[p], all.Preds, clauses = true, append(all.Preds, p.rules.Preds...), slices.Concat(p.rules.Clauses, clauses)
			maps.Copy(m, p.model)
		}
		for _, c := range clauses {
			writer.remember(c, p.checker.linear(c))
		}
		all.Clauses = append(all.Clauses, clauses...)
	}
	return writer.Write(w, about, all, m)
}
