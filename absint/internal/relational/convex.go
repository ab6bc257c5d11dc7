package relational

import (
	"cmp"
	"slices"
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/facts"
	"bicorn/absint/internal/relational/cases"
	"bicorn/absint/internal/relational/pack"
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/linear"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

const (
	firstLocal    = 1 << 30 // the numbers from here on are no variable's Index
	maxBranches   = 24      // of one condition or expression
	maxMerges     = 16      // likewise
	queryBranches = 4       // of an expression whose value another analysis asks for
	maxProblems   = 1 << 12 // that are remembered
)

// convex is the domain whose state is one *pack.State.
type convex struct {
	top      *pack.State
	program  *cfg.Program
	problems map[*term.Term]*cases.Problem
	loops    loops
}

func unwrap(s domain.State) *pack.State { return s.(*pack.State) }

func wrap(s *pack.State) domain.State {
	if s == nil {
		return nil
	}
	return s
}

func joinAll(states []*pack.State) (joined *pack.State) {
	for _, s := range states {
		joined = joined.Join(s)
	}
	return joined
}

func (d *convex) Top() domain.State { return d.top }

func (d *convex) Leq(a, b domain.State) bool { return unwrap(a).Leq(unwrap(b)) }

func (d *convex) Join(a, b domain.State) domain.State { return unwrap(a).Join(unwrap(b)) }

func (d *convex) Meet(a, b domain.State) domain.State { return wrap(unwrap(a).Intersect(unwrap(b))) }

func (d *convex) Widen(prev, next domain.State, w domain.Widening) domain.State {
	return unwrap(prev).Widen(unwrap(next), w.Round, d.loops.at(d, w.At).hints)
}

func (d *convex) Narrow(_, next domain.State, _ domain.Widening) domain.State { return next }

// split returns the cases of the Boolean t, or those of the value of the integer t.
func (d *convex) split(s *pack.State, t *term.Term, o cases.Options) []cases.Case[*pack.State] {
	p := d.problems[t]
	if p == nil {
		if p = cases.New(d.top, firstLocal, number); t.Sort == term.Bool {
			p.Require(t)
		} else {
			p.Output(t)
		}
		if len(d.problems) == maxProblems {
			clear(d.problems)
		}
		d.problems[t] = p
	}
	o.Branches = cmp.Or(o.Branches, maxBranches)
	found, _ := cases.Split(p, s, o)
	return found
}

// simpleDepth bounds the terms that are read without looking for shared parts.
const simpleDepth = 4

// simple returns t as an expression if it is a shallow linear one.
func simple(t *term.Term, depth int) (sum linear.Expr, ok bool) {
	switch {
	case t.IsConst():
		return linear.Expr{Const: t.Val}, true
	case t.Op == term.OpVar:
		return linear.Var(number(t)), true
	case depth == 0:
		return sum, false
	case t.Op == term.OpMul && !t.IsNonlinear():
		factor, ok := simple(t.Args[1], depth-1)
		return sum.Plus(t.Args[0].Val, factor), ok
	case t.Op != term.OpAdd || len(t.Args) > simpleDepth:
		return sum, false
	}
	for _, a := range t.Args {
		part, ok := simple(a, depth-1)
		if !ok {
			return sum, false
		}
		sum = sum.Plus(num.Of(1), part)
	}
	return sum, true
}

// A memory is an oracle that is asked once for each term, since an answer costs a search in every analysis.
type memory struct {
	domain.Oracle
	answers map[*term.Term]intset.Set
}

func remember(o domain.Oracle) domain.Oracle {
	if _, ok := o.(*memory); ok {
		return o
	}
	return &memory{Oracle: o}
}

func (m *memory) Facts(e *term.Term) intset.Set {
	known, ok := m.answers[e]
	if !ok {
		if known = m.Oracle.Facts(e); m.answers == nil {
			m.answers = map[*term.Term]intset.Set{}
		}
		m.answers[e] = known
	}
	return known
}

func isLocal(v int) bool { return v >= firstLocal }

func (d *convex) Assign(s domain.State, v, e *term.Term, o domain.Oracle) domain.State {
	if sum, ok := simple(e, simpleDepth); ok {
		return unwrap(s).Assign([]pack.Def{{Var: number(v), Value: sum}}, isLocal)
	}
	var after *pack.State
	for _, c := range d.split(unwrap(s), e, cases.Options{Merges: maxMerges, Known: remember(o).Facts}) {
		after = after.Join(c.State.Assign([]pack.Def{{Var: number(v), Value: c.Outputs[0]}}, isLocal))
	}
	return wrap(after)
}

func (d *convex) Assume(s domain.State, cond *term.Term, o domain.Oracle) domain.State {
	// With the bounds of other analyses, i >= 100 may mean i == 100, which even the affine domain can keep.
	if cond.Op == term.OpLe || cond.Op == term.OpLt {
		gap := term.Sub(cond.Args[1], cond.Args[0])
		if c, ok := o.Facts(gap).Meet(intset.AtLeast(num.OfBool(cond.Op == term.OpLt))).Constant(); ok {
			cond = term.Eq(gap, term.Const(c))
		}
	}
	var after *pack.State
	for _, c := range d.split(unwrap(s), cond, cases.Options{Merges: maxMerges, Known: remember(o).Facts}) {
		after = after.Join(c.State.Forget(isLocal))
	}
	return wrap(after)
}

func (d *convex) Forget(s domain.State, vars []*term.Term) domain.State {
	return unwrap(s).Forget(among(vars))
}

func (d *convex) Project(s domain.State, vars []*term.Term) domain.State {
	kept := among(vars)
	return unwrap(s).Forget(func(v int) bool { return !kept(v) })
}

func (d *convex) Rename(s domain.State, from, to []*term.Term) domain.State {
	numbers := make(map[int]int, len(from))
	for i, v := range from {
		numbers[number(v)] = number(to[i])
	}
	return unwrap(s).Rename(func(v int) int { return numbers[v] })
}

func (d *convex) Facts(s domain.State, e *term.Term) intset.Set {
	if sum, ok := simple(e, simpleDepth); ok {
		return unwrap(s).Range(sum)
	}
	values := intset.Impossible()
	for _, c := range d.split(unwrap(s), e, cases.Options{Branches: queryBranches}) {
		values = facts.Join(values, c.State.Range(c.Outputs[0]))
	}
	return values
}

func (d *convex) Formula(s domain.State, vars []*term.Term) *term.Term {
	return term.And(conjuncts(unwrap(s), vars)...)
}

// conjuncts returns the constraints of s that mention vars alone.
func conjuncts(s *pack.State, vars []*term.Term) []*term.Term {
	names := make(map[int]*term.Term, len(vars))
	for _, v := range vars {
		names[number(v)] = v
	}
	var parts []*term.Term
	for _, c := range s.Forget(func(v int) bool { return names[v] == nil }).Constraints() {
		parts = append(parts, c.Formula(func(v int) *term.Term { return names[v] }))
	}
	return parts
}

// Describe shows what s says of vars and of the variables that it relates to them.
func (d *convex) Describe(s domain.State, vars []*term.Term) string {
	if d.program != nil {
		vars = slices.Clone(vars)
		for _, v := range unwrap(s).Related(among(vars)) {
			if v < len(d.program.Vars) {
				vars = append(vars, d.program.Vars[v].Term)
			}
		}
	}
	var texts []string
	for _, t := range conjuncts(unwrap(s), vars) {
		texts = append(texts, t.String())
	}
	if texts == nil {
		return "⊤"
	}
	return "{" + strings.Join(texts, " ∧ ") + "}"
}
