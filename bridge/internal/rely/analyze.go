package rely

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/modular"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// An analysis is the fixpoint iteration on one system.
type analysis struct {
	Invariant
	solver     *smt.Solver
	vocabulary *vocabulary
	facts      map[*chc.Pred][]*fact
	users      map[*chc.Pred][]int // the rules with it in their body
	waiting    []bool              // by rule
}

// analyze goes round the rules in the order in which they were found, which is nearly that of the runs.
func analyze(solver *smt.Solver, p *cfg.Program, abstraction modular.Abstraction) (*Invariant, error) {
	s, err := modular.New(p, abstraction)
	if err != nil {
		return nil, err
	}
	a := &analysis{Invariant{s, chc.Model{}}, solver, newVocabulary(s), map[*chc.Pred][]*fact{}, map[*chc.Pred][]int{}, nil}
	for a.enlist(); slices.Contains(a.waiting, true); {
		for i := 0; i < len(a.waiting); i++ {
			if !a.waiting[i] {
				continue
			}
			a.waiting[i] = false
			if a.fire(s.Rules[i]); solver.Err() != nil {
				return nil, solver.Err()
			} else if len(s.Rules) > maxRules {
				return nil, ErrTooLarge
			}
		}
	}
	return &a.Invariant, nil
}

// enlist takes in the rules that the system has gained.
func (a *analysis) enlist() {
	for i := len(a.waiting); i < len(a.Rules); i++ {
		rule := a.Rules[i]
		if a.waiting = append(a.waiting, true); a.Model[rule.Head.Pred] == nil {
			a.Model[rule.Head.Pred] = term.False
		}
		for _, atom := range rule.Body {
			a.users[atom.Pred] = append(a.users[atom.Pred], i)
		}
	}
}

// fire weakens the head of a rule until the rule holds.
func (a *analysis) fire(rule *chc.Clause) {
	head := rule.Head.Pred
	before := a.Model[head]
	if a.isPlain(rule) {
		return
	}
	a.solver.Push()
	defer a.solver.Pop()
	a.solver.Assert(a.Model.Premise(rule))
	for a.Model[head] != term.True {
		result, env := a.solver.Solve(term.Not(a.Model.At(*rule.Head)), rule.Head.Args...)
		if result == smt.Unsat {
			break
		}
		if view := a.ViewOf(head); !view.IsAdmitted() {
			a.Admit(view)
			a.enlist()
			a.facts[head] = a.vocabulary.facts(view)
		}
		state := make([]term.Value, len(rule.Head.Args))
		for i, arg := range rule.Head.Args {
			if state[i] = env[arg]; arg.IsConst() {
				state[i] = arg.Value()
			}
		}
		weakened := false
		for _, f := range a.facts[head] {
			weakened = result == smt.Sat && f.admit(state) || weakened
		}
		if !weakened { // the solver gave up, or differs from the evaluator
			a.facts[head] = slices.DeleteFunc(a.facts[head], func(f *fact) bool { return !a.solver.Valid(rule.Head.Of(f.formula(head.Params))) })
		}
		a.facts[head] = slices.DeleteFunc(a.facts[head], (*fact).isVoid)
		if a.Model[head] = conjunction(a.facts[head], head.Params); !weakened {
			break
		}
	}
	if a.Model[head] != before {
		for _, i := range a.users[head] {
			a.waiting[i] = true
		}
	}
}

// isPlain reports whether each conjunct at the head of a rule is one of its premise.
func (a *analysis) isPlain(rule *chc.Clause) bool {
	var known term.Set
	for _, c := range term.Conjuncts(a.Model.Premise(rule)) {
		known.Add(c)
	}
	return !slices.ContainsFunc(term.Conjuncts(a.Model.At(*rule.Head)), func(c *term.Term) bool { return c != term.True && known.Find(c) < 0 })
}
