package explain

import (
	"bicorn/bridge/internal/symbolic"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
	"bicorn/logic/term"
	"cmp"
	"slices"
)

// A Step is a sequent about two states of a loop or a recursion, such as that its rank falls from one to the next.
type Step struct {
	At         *cfg.Node
	Text, When string
	Claim      *term.Term
	// Names spells the variables of the two states. Any other is a value that is made on the way.
	Names map[*term.Term]string

	facts []*symbolic.Fact
}

// Add gives s the conjuncts of a formula as facts.
func (s *Step) Add(kind symbolic.Kind, pos source.Pos, formula *term.Term) {
	for _, t := range symbolic.Tidy(formula) {
		s.facts = append(s.facts, &symbolic.Fact{Term: t, Kind: kind, Pos: pos})
	}
}

func (s Step) speller() *speller {
	speller := newSpeller(nil)
	speller.label = func(v *term.Term) string { return cmp.Or(s.Names[v], v.Name+"@new") }
	return speller
}

// step shows of the invariants and summaries only those that the sequent needs.
func (e *explainer) step(step Step) {
	if first := e.judge.decide(step.speller(), step.facts, step.Claim); first.Status == Valid {
		all := step.facts
		step.facts = slices.DeleteFunc(slices.Clone(all), func(f *symbolic.Fact) bool {
			return (f.Kind == symbolic.Between || f.Kind == symbolic.Summary) && !slices.Contains(first.Needed, slices.Index(all, f))
		})
	}
	s := step.speller()
	claim := Obligation{Pos: step.At.Pos, Condition: step.Text, Finding: Finding{Verdict: verdict.Proved}}
	path := Path{Facts: s.facts(step.facts)}
	claim.Sequents = []Sequent{e.judge.decide(s, step.facts, step.Claim)}
	e.points = append(e.points, Point{Pos: step.At.Pos, Procedure: step.At.Proc.Name, When: step.When, Paths: []Path{path}, Checks: []Obligation{claim}})
}
