// Package sweep looks for refutations that pass through long loops over arrays. It executes linear clauses
// symbolically, and takes any number of rounds of a loop in one step.
// After t rounds of
//
//	Copy(i+1, a, store(b, i, a[i])) :- Copy(i, a, b), i < 100000.
//
// the state is Copy(i+t, a, lambda k: i <= k && k < i+t ? a[k] : b[k]). Such a closed form is a guess, and that each
// round follows it is one more condition on the path. The kernel checks it by induction.
//
// An array that a clause leaves open is taken to be constant but for one element, and so is the series of the inputs
// of a loop. Every path condition is thus about integers alone. The engine never finds a model.
package sweep

import (
	"context"
	"slices"
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxDetours = 4   // steps of a path by a clause that it has used before
	maxStates  = 400 // that the search looks at
	queryTime  = 2 * time.Second
)

// Engine is the engine "sweep".
type Engine struct{}

// Name implements chc.Engine.
func (Engine) Name() string { return "sweep" }

// Takes implements chc.Specialist.
func (Engine) Takes() term.Theory { return term.Integers | term.Arrays | term.Quantifiers }

// A state is the end of a path, over the variables that stand for its inputs and its numbers of rounds.
type state struct {
	previous *state
	rule     *rule
	values   term.Binding // of the variables of the rule
	loop     *chc.Repeat  // if the rule is repeated; it has no derivations yet
	args     []*term.Term
	needs    *term.Term // the condition of the whole path
}

type search struct {
	solver *smt.Solver
	rules  map[*chc.Pred][]*rule // by the predicate of the body, which is nil for a fact
	budget int
	cut    bool // some path had no detour left
}

// Solve implements chc.Engine.
func (Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	rules, hasLoop := readRules(p.System)
	if !hasLoop {
		return chc.GiveUp("")
	}
	solver, err := p.Z3.Start(ctx)
	if err != nil {
		return chc.GiveUp(err.Error())
	}
	defer solver.Close()
	solver.SetTimeout(queryTime)
	s := &search{solver: solver, rules: rules, budget: maxStates, cut: true}
	for detours := 0; detours <= maxDetours && s.cut; detours++ {
		s.cut = false
		if d := s.extend(&state{needs: term.True}, nil, detours); d != nil {
			return chc.Answer{Status: chc.Unsat, Refutation: d}
		}
	}
	return chc.GiveUp("no path through whole loops reaches a query")
}

// extend returns a refutation that starts with a path to p.
func (s *search) extend(from *state, p *chc.Pred, detours int) *chc.Derivation {
	for _, r := range s.rules[p] {
		left := detours
		if from.uses(r) {
			left--
		}
		if s.cut = s.cut || left < 0; left < 0 || s.budget <= 0 || s.solver.Err() != nil {
			continue
		}
		s.budget--
		if r.clause.IsQuery() {
			if d := s.refutation(from.step(r)); d != nil {
				return d
			}
		} else if next := s.follow(from, r); next != nil {
			if d := s.extend(next, r.clause.Head.Pred, left); d != nil {
				return d
			}
		}
	}
	return nil
}

// follow returns the state after r, or after many rounds of it, or nil if the path cannot go on so.
func (s *search) follow(from *state, r *rule) *state {
	once := from.step(r)
	if !s.isFeasible(once) {
		return nil
	}
	if r.isLoop() {
		if many := from.repeat(r, nil); s.isFeasible(many) {
			return many
		}
		if strides := s.strides(from, once); strides != nil {
			if many := from.repeat(r, strides); s.isFeasible(many) {
				return many
			}
		}
	}
	return once
}

// isFeasible heeds only the first and the last round of each loop, since the solver does not look into a quantifier.
func (s *search) isFeasible(st *state) bool {
	if st == nil {
		return false
	}
	needs := st.needs
	if st.loop != nil {
		needs = term.And(needs, term.Lt(term.Num(1), st.loop.Count))
	}
	result, _ := s.solver.Solve(needs)
	return result == smt.Sat
}

// strides returns what two rounds can each add to the integers of a state, or nil.
func (s *search) strides(from, once *state) term.Binding {
	twice, steps := once.step(once.rule), term.Binding{}
	var wanted []*term.Term
	needs := twice.needs
	for i, v := range once.rule.params {
		if v.Sort == term.Int {
			steps[v] = term.Sub(once.args[i], from.args[i])
			wanted, needs = append(wanted, steps[v]), term.And(needs, term.Eq(steps[v], term.Sub(twice.args[i], once.args[i])))
		}
	}
	result, env := s.solver.Solve(needs, wanted...)
	if result != smt.Sat {
		return nil
	}
	for v, step := range steps {
		steps[v] = env.Literal(step)
	}
	return steps
}

func (st *state) uses(r *rule) bool { return st != nil && (st.rule == r || st.previous.uses(r)) }

// step returns the state after one use of r.
func (st *state) step(r *rule) *state {
	values := term.Bind(r.params, st.args)
	for _, v := range r.inputs {
		values[v] = input(v.Name, v.Sort)
	}
	at := values.Substituter()
	return &state{previous: st, rule: r, values: values, args: term.Map(at, r.next), needs: term.And(st.needs, at(r.guard))}
}

// input returns a value of the given sort that depends on new variables, none of which is an array.
func input(name string, sort term.Sort) *term.Term {
	index, element, isArray := sort.Array()
	if !isArray {
		return term.NewVar(name, sort)
	}
	k := term.NewVar("k", index)
	return term.Lambda(k, almostConstant(k, name, element))
}

func almostConstant(index *term.Term, name string, sort term.Sort) *term.Term {
	return term.Ite(term.Eq(index, input("odd", index.Sort)), input(name, sort), input(name, sort))
}

// refutation returns the derivation along a path to a query, or nil if no values are found for it.
func (s *search) refutation(end *state) *chc.Derivation {
	result, env := lemma.Solve(s.solver, end.needs, term.Vars(end.needs)...)
	if result != smt.Sat {
		return nil
	}
	var path []*state
	rounds := term.Binding{}
	for st := end; st.rule != nil; st = st.previous {
		if path = append(path, st); st.loop != nil {
			rounds[st.loop.Index] = st.loop.Index
		}
	}
	solved := term.Substituter(func(v *term.Term) *term.Term {
		if rounds[v] != nil {
			return v
		}
		return env.Literal(v)
	})
	var premises []*chc.Derivation
	for _, st := range slices.Backward(path) {
		premises = []*chc.Derivation{st.derive(premises, solved)}
	}
	return premises[0]
}

// derive returns the derivation of st from that of the state before it, if there is one.
func (st *state) derive(premises []*chc.Derivation, solved func(*term.Term) *term.Term) *chc.Derivation {
	step, at := &chc.Derivation{Clause: st.rule.clause, Values: term.Binding{}, Premises: premises}, st.values.Substituter()
	for v, value := range st.rule.values {
		step.Values[v] = solved(at(value))
	}
	if st.loop == nil {
		return step
	}
	loop := &chc.Repeat{Index: st.loop.Index, Count: solved(st.loop.Count), State: st.loop.State.Map(solved), Start: premises[0], Body: step}
	step.Premises = []*chc.Derivation{{Hole: loop}}
	return &chc.Derivation{Repeat: loop}
}
