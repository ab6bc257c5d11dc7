package termination

import (
	"slices"

	"bicorn/bridge/internal/explain"
	"bicorn/bridge/internal/symbolic"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// nameVariables spells those of the points of f in the program's terms.
func (s *search) nameVariables(f *task) {
	f.names = map[*cfg.Node]map[*term.Term]string{}
	for _, point := range f.Points() {
		n := s.Node(point)
		olds, inputs := s.Program.Olds(n.Proc), s.Program.Inputs(n.Proc)
		known := func(fact *term.Term) bool {
			if n == n.Proc.Entry {
				fact = term.Bind(cfg.Terms(inputs), cfg.Terms(olds)).Apply(fact)
			}
			return s.solver.Valid(term.Implies(s.Known().Def(point), fact))
		}
		f.names[n] = map[*term.Term]string{}
		for i, v := range s.Program.Signature(n) {
			if n == n.Proc.Entry { // where the entry values are the current ones
				v = inputs[i]
			}
			f.names[n][point.Params[i]] = s.Image.Spell(v, n, known)
		}
	}
}

// Spell returns a term over the signature of a point of a cycle that is PROVED, in the program's terms.
func (f *Finding) Spell(at *cfg.Node, t *term.Term) string {
	return term.Format(t, func(v *term.Term) string { return f.names[at][v] })
}

// Steps returns the sequents by which a cycle ends: one for each step if it has a ranking, and one for each head if it has a transition invariant.
func Steps(f *Finding, e *encode.Encoding, known chc.Model) (steps []explain.Step) {
	for _, invariant := range f.transitions {
		steps = append(steps, f.visits(e, invariant, e.Pred(f.Heads[len(steps)])))
	}
	for i := 0; f.ranking != nil && i < len(f.Steps()); i++ {
		if step := f.Steps()[i]; known.Def(kernel.Origin(step)) != term.False {
			steps = append(steps, f.step(e, known, step))
		}
	}
	return steps
}

func (f *Finding) step(e *encode.Encoding, known chc.Model, rule *chc.Clause) explain.Step {
	before, from, to := rule.Body[0], e.Node(kernel.Origin(rule)), e.Node(rule.Head.Pred)
	after := chc.Atom{Pred: rule.Head.Pred, Args: term.Copies(rule.Head.Pred.Params)}
	s := explain.Step{At: f.Source(from), Claim: f.Descends(f.ranking, before, after), Names: map[*term.Term]string{},
		Text: "the rank does not rise", When: "from " + encode.Describe(f.Source(from)) + " to " + encode.Describe(f.Source(to))}
	if f.IsHead(before.Pred) {
		s.Text = "the rank falls"
	}
	for i, v := range before.Args {
		s.Names[v] = f.names[from][before.Pred.Params[i]]
	}
	s.Add(symbolic.Between, from.Pos, known.At(before))
	for _, summary := range rule.Body[1:] {
		s.Add(symbolic.Summary, from.Pos, known.At(summary))
	}
	s.Add(symbolic.Branch, from.Pos, rule.Constraint)
	for i, v := range after.Args {
		if s.Names[v] = f.names[to][after.Pred.Params[i]] + "'"; slices.Contains(term.Vars(s.Claim), v) {
			s.Add(symbolic.Assignment, to.Pos, term.Eq(v, rule.Head.Args[i]))
		}
	}
	return s
}

func (f *Finding) visits(e *encode.Encoding, t kernel.TransitionInvariant, head *chc.Pred) explain.Step {
	at, clauses := e.Node(head), t.Closure.Falling(t.Functions).Clauses
	query := clauses[len(clauses)-1]
	s := explain.Step{At: f.Source(at), Claim: term.Not(query.Constraint), Names: map[*term.Term]string{},
		Text: "one of the functions falls", When: "between two visits of " + encode.Describe(f.Source(at))}
	for i, v := range head.Params {
		s.Names[t.Closure.Earlier()[i]], s.Names[v] = f.names[at][v], f.names[at][v]+"'"
	}
	s.Add(symbolic.Between, at.Pos, t.Model.At(query.Body[0]))
	return s
}
