package termination

import (
	"context"
	"fmt"
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/bridge/internal/termination/ranking"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/chc"
	"bicorn/logic/implicant"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	maxLassos   = 24
	maxUnfolded = 200             // steps of a lasso
	stemSteps   = 4               // that may help to rank a lasso
	inCallee    = 3 * maxUnfolded // stands for the steps of the stem while a callee is unfolded
)

// A closure is clauses that relate each state at a head of a cycle to the later states in that cycle.
// If some function of a fixed set falls between any two visits of the head, there are only finitely many:
// see "Transition Invariants" (Podelski and Rybalchenko, LICS 2004). To show that is a question of safety.
type closure struct {
	*search
	prover.Extension
	cycle          *Cycle
	head           *chc.Pred
	earlier, later []*term.Term
	since          map[*chc.Pred]*chc.Pred // for each point, over the earlier state and its own
	rule           map[*chc.Clause]*chc.Clause
}

func (s *search) newClosure(c *Cycle, head *cfg.Node) *closure {
	t := &closure{search: s, cycle: c, head: s.Pred(head), since: map[*chc.Pred]*chc.Pred{}, rule: map[*chc.Clause]*chc.Clause{}}
	t.earlier, t.later = renamed(t.head.Params, "_earlier"), t.head.Params
	for _, p := range c.points {
		note := fmt.Sprintf("%s, after an earlier state at %s", p.Note, t.head.Note)
		t.since[p] = &chc.Pred{Name: p.Name + "_since", Params: slices.Concat(t.earlier, p.Params), Note: note}
		t.Preds = append(t.Preds, t.since[p])
	}
	for _, step := range c.steps {
		if origin(step) == t.head {
			t.add(step, step.Body[0], step.Body[0].Args)
		}
		t.add(step, t.atom(t.earlier, step.Body[0]), t.earlier)
	}
	return t
}

func (t *closure) atom(earlier []*term.Term, a chc.Atom) chc.Atom {
	return chc.Atom{Pred: t.since[a.Pred], Args: slices.Concat(earlier, a.Args)}
}

func (t *closure) add(step *chc.Clause, from chc.Atom, earlier []*term.Term) {
	head := t.atom(earlier, *step.Head)
	c := &chc.Clause{Body: slices.Concat([]chc.Atom{from}, step.Body[1:]), Constraint: step.Constraint, Head: &head, Note: step.Note}
	t.Clauses, t.rule[c] = append(t.Clauses, c), step
}

// ask asks the engines for two visits of the head that satisfy bad. After a Sat the extension shows that there are none.
func (t *closure) ask(ctx context.Context, bad *term.Term, note string) (*prover.Extension, chc.Answer) {
	query := &chc.Clause{Body: []chc.Atom{t.atom(t.earlier, chc.Atom{Pred: t.head, Args: t.later})}, Constraint: bad, Note: note}
	e := &prover.Extension{System: chc.System{Preds: t.Preds, Clauses: append(slices.Clip(t.Clauses), query)}, Model: chc.Model{}}
	for p, since := range t.since {
		e.Model[since] = term.And(t.Known().Def(p), t.Known().At(chc.Atom{Pred: t.head, Args: t.earlier}))
	}
	return e, t.Extend(ctx, e)
}

// rankByLassos grows a set of functions from the lassos that the Horn engines find, as HSF and Terminator do.
func (s *search) rankByLassos(ctx context.Context, f *Finding) {
	var proofs []*prover.Extension
	var ranks []Rank
	for _, head := range f.Heads {
		t := s.newClosure(f.Cycle, head)
		functions, proof := t.refine(ctx, f)
		if proof == nil {
			return
		}
		proofs, ranks = append(proofs, proof), append(ranks, Rank{At: head, When: term.True, Tuple: functions})
	}
	f.decide(verdict.Proved, "transitions", proofs...)
	f.Ranks, f.AnyOf = ranks, true
}

func (t *closure) refine(ctx context.Context, f *Finding) ([]Function, *prover.Extension) {
	head := t.Node(t.head)
	for range maxLassos {
		var falls []*term.Term
		for _, g := range f.learned[head] {
			falls = append(falls, ranking.Falls(term.Bind(t.later, t.earlier).Apply(g.Term), g.Term))
		}
		note := fmt.Sprintf("%s ends: between any two visits of %s, one of these functions falls", t.cycle, t.head.Note)
		proof, answer := t.ask(ctx, term.Not(term.Or(falls...)), note)
		if answer.Status == chc.Sat {
			return f.learned[head], proof
		}
		if answer.Status == chc.Unknown {
			return nil, nil
		}
		functions := t.rankLasso(ctx, answer.Refutation, 0)
		if functions == nil {
			if t.followLasso(ctx, f, answer.Refutation); f.Verdict != verdict.Unknown {
				return nil, nil
			}
			functions = t.rankLasso(ctx, answer.Refutation, stemSteps)
		}
		if functions == nil {
			f.Reason = "a lasso has no linear ranking function"
			return nil, nil
		}
		for _, g := range functions {
			f.learned[head] = append(f.learned[head], t.function(ranking.Function{Term: g.Term}))
		}
	}
	return nil, nil
}

// rankLasso returns functions of which one falls along the convex case of a lasso, given that many steps of its stem.
func (t *closure) rankLasso(ctx context.Context, lasso *chc.Derivation, stem int) []ranking.Function {
	args := slices.Concat(t.earlier, t.later)
	u := unfolding{closure: t, values: term.Bind(args, lasso.Premises[0].Fact().Args)}
	u.unfold(lasso.Premises[0], args, stem)
	formula := linearized(term.And(u.parts...))
	vars := term.Vars(append(args, formula)...)
	pinned := []*term.Term{formula}
	for _, v := range vars {
		pinned = append(pinned, term.Eq(v, u.values.Apply(v)))
	}
	result, env := t.solver.Solve(term.And(pinned...), vars...)
	if result != smt.Sat {
		return nil
	}
	node := &ranking.Node{Vars: t.later, Head: true}
	cube := new(implicant.Finder).Find(formula, env, func(*term.Term) bool { return false })
	r := ranking.Search{Solver: t.solver, Phases: maxPhases}.Find(ctx, []*ranking.Node{node}, []*ranking.Edge{ranking.NewEdge(node, node, t.earlier, t.later, cube)})
	return r[node]
}

// An unfolding is the formula of a derivation, with the values that it gives the variables.
type unfolding struct {
	*closure
	parts  []*term.Term
	values term.Binding
	steps  int
}

// unfold says that d derives args. Of what precedes the lasso's loop it spells out stem steps, and of a callee nothing before its entry.
func (u *unfolding) unfold(d *chc.Derivation, args []*term.Term, stem int) {
	pred := d.Fact().Pred
	u.parts = append(u.parts, u.Known().At(chc.Atom{Pred: pred, Args: args}))
	if u.rule[d.Clause] == nil {
		stem--
	}
	if u.steps++; d.Clause == nil || u.steps > maxUnfolded || stem < 0 || stem > maxUnfolded && u.isEntry(pred) {
		return
	}
	c, renaming := d.Clause.Fresh()
	for old, v := range renaming {
		u.values[v] = d.Values[old]
	}
	u.parts = append(u.parts, c.Constraint, term.AllEq(args, c.Head.Args))
	for i, premise := range d.Premises {
		u.unfold(premise, c.Body[i].Args, stem)
		stem = inCallee
	}
}
