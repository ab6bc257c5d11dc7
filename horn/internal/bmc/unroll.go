package bmc

import (
	"slices"
	"time"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxUnrolled bounds the terms that an unrolling hands to the solver.
const maxUnrolled = 2_000_000

// overrun is how many times its turn a query may take, since one that is cut off has to start again.
const overrun = 4

// An unrolling is a formula for all derivations of a query that fit into a tree of slots. It grows
// where an unsatisfiable core asks for it, as in stratified inlining (Lal, Qadeer and Lahiri, CAV 2012).
// For linear clauses the tree is a chain, and this is plain bounded model checking.
type unrolling struct {
	*search
	session   *smt.Solver
	byHead    map[*chc.Pred][]*chc.Clause
	root      *slot
	frontier  []*slot
	size      int
	exhausted bool
}

// A slot is a place in a derivation, which one of several predicates may fill.
type slot struct {
	depth    int
	facts    []*placed
	premises []*slot    // by position in the body
	unused   *term.Term // assumed while the slot is on the frontier
}

// A placed is a predicate in a slot.
type placed struct {
	pred *chc.Pred
	used *term.Term
	args []*term.Term
	ways []*way
}

// A way is a clause that may derive a placed fact.
type way struct {
	clause   *chc.Clause
	values   term.Binding
	taken    *term.Term
	holds    *term.Term // the constraint, and the equations with the fact and its premises
	premises []*placed
}

// unroll returns an unrolling of the system with shortcuts, which the caller must close.
func (s *search) unroll(shortcuts []*chc.Clause) (*unrolling, error) {
	session, err := s.problem.Z3.Start(s.ctx)
	if err != nil {
		return nil, err
	}
	if !s.problem.System.Theory().Has(term.Arrays | term.Datatypes) {
		session.Send("(set-option :smt.relevancy 0)") // nearly every atom of an unrolling is relevant, and tracking that costs time
	}
	all := chc.System{Clauses: slices.Concat(s.problem.System.Clauses, shortcuts)}
	u := &unrolling{search: s, session: session, byHead: all.ByHead(), root: &slot{facts: []*placed{{used: term.True}}}}
	u.expand(u.root)
	return u, nil
}

func (u *unrolling) close() {
	if u != nil {
		u.session.Close()
	}
}

func (s *slot) place(p *chc.Pred) *placed {
	i := slices.IndexFunc(s.facts, func(f *placed) bool { return f.pred == p })
	if i < 0 {
		i, s.facts = len(s.facts), append(s.facts, &placed{pred: p, used: term.NewVar("used", term.Bool), args: term.Copies(p.Params)})
	}
	return s.facts[i]
}

// expand says how each fact of s can be derived, and puts the slots of the premises on the frontier.
func (u *unrolling) expand(s *slot) {
	var parts []*term.Term
	for _, f := range s.facts {
		options := []*term.Term{term.Not(f.used)}
		for _, c := range u.byHead[f.pred] {
			w := s.newWay(f, c)
			needs := []*term.Term{w.holds}
			for _, premise := range w.premises {
				needs = append(needs, premise.used)
			}
			f.ways, options = append(f.ways, w), append(options, w.taken)
			parts = append(parts, term.Implies(w.taken, term.And(needs...)))
		}
		parts = append(parts, term.Or(options...))
	}
	for _, premise := range s.premises {
		for _, f := range premise.facts {
			parts = append(parts, term.Implies(premise.unused, term.Not(f.used)))
		}
	}
	u.frontier = append(u.frontier, s.premises...)
	u.size += term.Size(parts...)
	u.session.Assert(parts...)
}

// newWay uses the arguments of the facts as the variables of c wherever it can.
func (s *slot) newWay(f *placed, c *chc.Clause) *way {
	w := &way{clause: c, values: term.Binding{}, taken: term.NewVar("taken", term.Bool)}
	var left, right []*term.Term
	match := func(a chc.Atom, args []*term.Term) {
		for i, t := range a.Args {
			if t.Op == term.OpVar && w.values[t] == nil {
				w.values[t] = args[i]
			} else {
				left, right = append(left, args[i]), append(right, t)
			}
		}
	}
	for i, a := range c.Body {
		if i == len(s.premises) {
			s.premises = append(s.premises, &slot{depth: s.depth + 1, unused: term.NewVar("unused", term.Bool)})
		}
		w.premises = append(w.premises, s.premises[i].place(a.Pred))
		match(a, w.premises[i].args)
	}
	if c.Head != nil {
		match(*c.Head, f.args)
	}
	for _, v := range c.Vars() {
		if w.values[v] == nil {
			w.values[v] = term.NewVar(v.Name, v.Sort)
		}
	}
	at := w.values.Substituter()
	w.holds = term.And(at(c.Constraint), term.AllEq(left, term.Map(at, right)))
	return w
}

// advance deepens the unrolling until the deadline, and returns a refutation if it finds one.
func (u *unrolling) advance(deadline time.Time) *chc.Derivation {
	u.session.SetTimeout(overrun * time.Until(deadline))
	for !u.exhausted && time.Now().Before(deadline) {
		assumptions := make([]*term.Term, len(u.frontier))
		for i, s := range u.frontier {
			assumptions[i] = s.unused
		}
		switch u.session.Check(assumptions...) {
		case smt.Sat:
			if d := u.extract(); d != nil {
				return d
			}
		case smt.Unsat:
			u.deepen(u.session.Core())
		default:
			u.exhausted = u.session.Err() != nil
			return nil
		}
	}
	return nil
}

func (u *unrolling) deepen(core []*term.Term) {
	if u.exhausted = len(core) == 0 || u.size > maxUnrolled; u.exhausted {
		return
	}
	frontier := u.frontier
	u.frontier = nil
	for _, s := range frontier {
		if !slices.Contains(core, s.unused) {
			u.frontier = append(u.frontier, s)
			continue
		}
		if u.linear {
			// No shorter derivation is left, so the chain must reach this slot.
			var some []*term.Term
			for _, f := range s.facts {
				some = append(some, f.used)
			}
			u.session.Assert(term.Or(some...))
		}
		u.expand(s)
		// A chain within a tree, such as a calling context, would cost a query for each link.
		for ahead := s.depth; !u.linear && ahead > 0 && len(s.premises) == 1; ahead-- {
			s, u.frontier = s.premises[0], u.frontier[:len(u.frontier)-1]
			u.expand(s)
		}
	}
}

// extract reads a derivation from the model. The solver does not interpret every operator:
// if the ways that it chose have no true solution that we can find, extract forbids them.
func (u *unrolling) extract() *chc.Derivation {
	chosen := map[*placed]*way{}
	var taken, holds, vars []*term.Term
	for work := []*placed{u.root.facts[0]}; len(work) > 0; work = work[1:] {
		w := u.chosenWay(work[0])
		if u.exhausted = w == nil; u.exhausted {
			return nil
		}
		chosen[work[0]], work = w, append(work, w.premises...)
		taken, holds = append(taken, w.taken), append(holds, w.holds)
		vars = append(vars, term.Map(w.values.Apply, w.clause.Vars())...)
	}
	formula := term.And(holds...)
	vars = term.Vars(append(vars, formula)...)
	env := u.session.Values(vars...)
	solved := env.Holds(formula)
	if !solved && u.solver() != nil {
		var result smt.Result
		result, env = lemma.Solve(u.helper, formula, vars...)
		solved = env.Holds(formula) || result == smt.Sat && lemma.IsQuantified(formula)
	}
	if !solved {
		u.session.Assert(term.Not(term.And(taken...)))
		return nil
	}
	return u.derive(u.root.facts[0], chosen, u.shorten(chosen, formula, env, vars))
}

func (u *unrolling) chosenWay(f *placed) *way {
	flags := make([]*term.Term, len(f.ways))
	for i, w := range f.ways {
		flags[i] = w.taken
	}
	env := u.session.Values(flags...)
	if i := slices.IndexFunc(flags, env.Holds); i >= 0 {
		return f.ways[i]
	}
	return nil
}

// The limits on the rounds of a refutation that are tried in turn grow by shortenFactor up to maxShortened.
const (
	shortenFactor = 32
	maxShortened  = 1 << 24
)

// shorten prefers values with few rounds, since a short run is easier to replay and to read.
func (u *unrolling) shorten(chosen map[*placed]*way, formula *term.Term, env term.Env, vars []*term.Term) term.Env {
	isCount := map[*term.Term]bool{}
	for _, w := range chosen {
		if s := u.segments[w.clause]; s != nil {
			isCount[w.values[s.count]] = true
		}
	}
	total := term.Add(slices.DeleteFunc(slices.Clone(vars), func(v *term.Term) bool { return !isCount[v] })...)
	for limit := int64(shortenFactor); limit < maxShortened; limit *= shortenFactor {
		short := term.Le(total, term.Num(limit))
		if env.Holds(short) || u.solver() == nil {
			break
		}
		if _, better := u.helper.Solve(term.And(formula, short), vars...); better.Holds(formula) {
			return better
		}
	}
	return env
}

func (u *unrolling) derive(f *placed, chosen map[*placed]*way, env term.Env) *chc.Derivation {
	w := chosen[f]
	values, premises := term.Binding{}, make([]*chc.Derivation, len(w.premises))
	for v, renamed := range w.values {
		values[v] = env.Literal(renamed)
	}
	for i, premise := range w.premises {
		premises[i] = u.derive(premise, chosen, env)
	}
	return u.segments.apply(w.clause, values, premises)
}
