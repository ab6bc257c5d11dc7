package rely

import (
	"math/rand/v2"
	"slices"
	"sync"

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
	random     *rand.Rand
	facts      map[*chc.Pred][]*fact
	users      map[*chc.Pred][]int // the rules with it in their body
	waiting    []bool              // by rule
}

// analyze goes round the rules in the order in which they were found, which is nearly that of the runs.
func analyze(solver *smt.Solver, p *cfg.Program, abstraction modular.Abstraction, maxRules int) (*Invariant, error) {
	s, err := modular.New(p, abstraction)
	if err != nil {
		return nil, err
	}
	a := &analysis{Invariant{s, chc.Model{}}, solver, newVocabulary(s), rand.New(rand.NewPCG(1, 2)), map[*chc.Pred][]*fact{}, map[*chc.Pred][]int{}, nil}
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
	head, premise := rule.Head.Pred, a.Model.Premise(rule)
	before, vars := a.Model[head], term.Vars(append([]*term.Term{premise}, rule.Head.Args...)...)
	classes := sync.OnceValue(func() []*class { return classesOf(premise, vars) })
	for weakened := true; weakened; {
		doubt := without(a.Model.At(*rule.Head), premise)
		if doubt == term.True {
			break
		}
		result, env := a.solver.Solve(term.And(premise, term.Not(doubt)), vars...)
		if result == smt.Unsat {
			break
		}
		if view := a.ViewOf(head); !view.IsAdmitted() {
			a.Admit(view)
			a.enlist()
			a.facts[head] = a.vocabulary.facts(view)
		}
		if weakened = result == smt.Sat && a.admit(*rule.Head, env); weakened {
			shake(a.random, classes(), env, func() bool { return a.admit(*rule.Head, env) })
		} else { // the solver gave up, or differs from the evaluator
			a.facts[head] = slices.DeleteFunc(a.facts[head], func(f *fact) bool {
				return !a.solver.Valid(term.Implies(premise, rule.Head.Of(f.formula(head.Params))))
			})
		}
		a.Model[head] = conjunction(a.facts[head], head.Params)
	}
	if a.Model[head] != before {
		for _, i := range a.users[head] {
			a.waiting[i] = true
		}
	}
}

// admit makes the facts true of an atom under env, and reports whether some were not.
func (a *analysis) admit(atom chc.Atom, env term.Env) (weakened bool) {
	state, eval := make([]term.Value, len(atom.Args)), env.Evaluator()
	for i, arg := range atom.Args {
		state[i], _ = eval(arg) // a wrong value only weakens a fact for nothing
	}
	for _, f := range a.facts[atom.Pred] {
		weakened = f.admit(state) || weakened
	}
	if weakened {
		a.facts[atom.Pred] = slices.DeleteFunc(a.facts[atom.Pred], (*fact).isVoid)
	}
	return weakened
}

// without returns the conjuncts of a goal that are not among those of a premise.
func without(goal, premise *term.Term) *term.Term {
	var known term.Set
	for _, c := range term.Conjuncts(premise) {
		known.Add(c)
	}
	return term.And(slices.DeleteFunc(term.Conjuncts(goal), func(c *term.Term) bool { return known.Find(c) >= 0 })...)
}
