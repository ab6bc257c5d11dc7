package kernel

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A Ledger holds what has been proved of one program: a model of its rules, which only grows.
// It serves one goroutine at a time.
type Ledger struct {
	// Checker needs a Solver before any evidence is checked.
	Checker Checker

	encoding   *encode.Encoding
	into, from map[*chc.Pred][]*chc.Clause // the rules by head, and by first atom
	known      chc.Model
	split      split
	rest       *rest
}

// NewLedger returns a ledger in which nothing is known yet. It panics if e is only that of a part, for which there is [Triples.Resume].
func NewLedger(e *encode.Encoding) *Ledger {
	if e.Part != nil {
		panic(errPart)
	}
	return newLedger(e)
}

func newLedger(e *encode.Encoding) *Ledger {
	l := &Ledger{encoding: e, into: e.Rules.ByHead(), from: map[*chc.Pred][]*chc.Clause{}, known: chc.Model{}}
	for _, c := range e.Rules.Clauses {
		if len(c.Body) > 0 {
			l.from[Origin(c)] = append(l.from[Origin(c)], c)
		}
	}
	return l
}

// Origin returns the point from which a rule with a body goes on. Any further atom is the summary of a call.
func Origin(rule *chc.Clause) *chc.Pred { return rule.Body[0].Pred }

// Into returns the rules that lead to p.
func (l *Ledger) Into(p *chc.Pred) []*chc.Clause { return slices.Clip(l.into[p]) }

// From returns the rules whose Origin is p.
func (l *Ledger) From(p *chc.Pred) []*chc.Clause { return slices.Clip(l.from[p]) }

// Known returns the model so far, which the caller must not change.
func (l *Ledger) Known() chc.Model { return l.known }

// Learn adds m to what is known, if the two together satisfy the rules. Otherwise it adds nothing.
func (l *Ledger) Learn(m chc.Model) error {
	var rules []*chc.Clause
	m = restrict(m, l.encoding.Rules.Preds)
	for _, p := range l.encoding.Rules.Preds {
		if m.Def(p) != term.True {
			rules = append(rules, l.into[p]...)
		}
	}
	if err := l.Checker.Check(rules, l.known, m); err != nil {
		return err
	}
	for p, def := range m {
		l.known[p] = term.And(l.known.Def(p), def)
	}
	l.checkBorder()
	return nil
}

// restrict returns a copy of what m says of preds.
func restrict(m chc.Model, preds []*chc.Pred) chc.Model {
	part := chc.Model{}
	for _, p := range preds {
		if def := m.Def(p); def != nil && def != term.True {
			part[p] = def
		}
	}
	return part
}

// A Question asks whether some run meets a goal at a check, or comes to a cut point outside an invariant.
type Question struct {
	Check *cfg.Check
	Goal  encode.Goal

	// In place of a check, these give an invariant over the signature of a node.
	Node      *cfg.Node
	Invariant *term.Term
}

func (q Question) subject() any {
	if q.Check != nil {
		return q.Check
	}
	return q.Node
}

// goal is Fails for an invariant.
func (q Question) goal() encode.Goal {
	if q.Check != nil {
		return q.Goal
	}
	return encode.Fails
}

// Queries returns the clauses that are refutable exactly if some run answers q.
func (l *Ledger) Queries(q Question) []*chc.Clause {
	if q.Check != nil {
		return l.encoding.Queries(q.Check, q.Goal)
	}
	return []*chc.Clause{l.encoding.Escape(q.Node, q.Invariant)}
}

// never has, for each goal, the verdict that no run meets it.
var never = [...]verdict.Verdict{encode.Fails: verdict.Proved, encode.Passes: verdict.Refuted, encode.Reached: verdict.Dead}

// Prove returns a verdict for each question: that no run answers it if what is known refutes its queries, and else UNKNOWN.
func (l *Ledger) Prove(questions ...Question) []Verdict {
	queries, verdicts := make([][]*chc.Clause, len(questions)), make([]Verdict, len(questions))
	if l.CheckImage() != nil {
		return verdicts
	}
	for i, q := range questions {
		queries[i] = l.Queries(q)
	}
	errs := l.Checker.CheckEach(slices.Concat(queries...), nil, l.known)
	for i, q := range questions {
		if cmp.Or(errs[:len(queries[i])]...) == nil && l.rest.denies(q) {
			verdicts[i] = Verdict{subject: q.subject(), says: never[q.goal()], proof: &proof{ledger: l, System: chc.System{Clauses: queries[i]}}}
		}
		errs = errs[len(queries[i]):]
	}
	return verdicts
}

// discharge gives the verdict if m, with what is known, satisfies an obligation: clauses whose heads are new predicates.
// It ignores what m says of the program's predicates, which those clauses could not confirm.
func (l *Ledger) discharge(subject any, says verdict.Verdict, obligation chc.System, m chc.Model) (Verdict, error) {
	m = restrict(m, obligation.Preds)
	if err := cmp.Or(l.CheckImage(), l.Checker.Check(obligation.Clauses, l.known, m)); err != nil {
		return Verdict{}, err
	}
	return Verdict{subject: subject, says: says, proof: &proof{ledger: l, System: obligation, model: m}}, nil
}

// WriteCertificate writes the proofs of verdicts as one SMT-LIB script. Each line of about becomes a comment.
func (l *Ledger) WriteCertificate(w io.Writer, about []string, verdicts ...Verdict) error {
	if l.rest != nil {
		return errPart
	}
	system, m := l.encoding.With(), l.known.And(nil)
	if slices.ContainsFunc(verdicts, l.Gave) {
		system.Clauses = slices.Concat(l.split.claims, system.Clauses)
	}
	explored := map[*Exploration]bool{}
	for _, v := range verdicts {
		if v.proof == nil {
			continue
		}
		if x := v.proof.exploration; x != nil {
			if !explored[x] {
				explored[x], system.Clauses = true, append(system.Clauses, x.queries(&l.Checker)...)
			}
			continue
		}
		if v.proof.ledger != l {
			return errors.New("a verdict comes from another ledger, or from a receipt")
		}
		system.Preds, system.Clauses = append(slices.Clip(system.Preds), v.proof.Preds...), append(system.Clauses, v.proof.Clauses...)
		for p, def := range v.proof.model {
			m[p] = def
		}
	}
	return l.Checker.Write(w, about, system, m)
}

// IsOver reports whether t has no variables but the given distinct ones.
func IsOver(vars []*term.Term, t *term.Term) bool {
	return len(term.Vars(append(slices.Clip(vars), t)...)) == len(vars)
}

// fits reports whether t is a term of the given sort over vars. A clause would capture any other variable.
func fits(t *term.Term, sort term.Sort, vars []*term.Term) bool {
	return t != nil && t.Sort == sort && IsOver(vars, t)
}
