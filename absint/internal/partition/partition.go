// Package partition analyses state machines. It keeps apart the runs in which some tracked variables differ, and forgets
// the others wherever paths meet. Each path to a failure that the forgotten ones rule out has more of them tracked.
//
// That is the explicit-value analysis of Beyer and Löwe (FASE 2013). We depart from it in that a value is an interval with
// a residue, and in that a variable with many values is joined and widened within each part, as in ESP (Das, Lerner and Seigle, 2002).
package partition

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/value"
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

const (
	// maxValues is how many values of one variable are kept apart. One with more is data, not control.
	maxValues = 64
	// maxParts keeps the invariant small enough for a solver to check.
	maxParts = 4000
	// plainJoins is how often a part at a loop head grows before it is widened.
	plainJoins = 2
)

// The reasons for which there is no result.
var (
	ErrCalls = errors.New("the graph has calls")
	ErrLarge = errors.New("there are too many states")
)

// A role says what becomes of a variable where paths meet.
type role uint8

const (
	forgotten role = iota
	tracked
	joined
)

// A Result is an analysis that has come to its end.
type Result struct {
	// Reached and MayFail are by Check.ID.
	Reached, MayFail []bool
	// Suspects has, for each wanted check that may fail, a path to it that no refinement rules out.
	Suspects map[*cfg.Check][]*cfg.Edge

	domain.Domain
	program *cfg.Program
	wanted  func(*cfg.Check) bool
	roles   []role // by Var.ID

	values  []map[intset.Set]int // by Var.ID: the number of each that has been seen
	parts   map[place]*part
	at      map[*cfg.Node][]*part
	queue   []*part
	size    int  // of the parts at loop heads
	refined bool // the roles have changed, so all must start afresh
}

// A place is a point where paths meet, with the values of the tracked variables.
type place struct {
	node   *cfg.Node
	values string
}

type part struct {
	node    *cfg.Node
	state   domain.State
	path    *step // of the last run that made it grow
	growths int
	waits   bool
}

// A step is the end of a path. For an Assume, cond is the case of its condition that was taken.
type step struct {
	before *step
	edge   *cfg.Edge
	cond   *term.Term
}

// Solve analyses a graph over integers that has no calls, and refines for the sake of the wanted checks.
func Solve(ctx context.Context, p *cfg.Program, wanted func(*cfg.Check) bool) (*Result, error) {
	if len(p.Procs) > 1 {
		return nil, ErrCalls
	}
	r := &Result{Domain: value.Integers(&domain.Setting{}), program: p, wanted: wanted, roles: make([]role, len(p.Vars)), Suspects: map[*cfg.Check][]*cfg.Edge{}}
	for r.restart(); len(r.queue) > 0 || r.refined; {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case r.size > maxParts:
			return nil, ErrLarge
		case r.refined:
			r.restart()
		default:
			next := r.queue[0]
			r.queue, next.waits = r.queue[1:], false
			r.leave(next.node, next.state, next.path)
		}
	}
	return r, nil
}

func (r *Result) restart() {
	p := r.program
	r.Reached, r.MayFail, r.values = make([]bool, len(p.Checks)), make([]bool, len(p.Checks)), make([]map[intset.Set]int, len(p.Vars))
	r.parts, r.at, r.queue, r.size, r.refined = map[place]*part{}, map[*cfg.Node][]*part{}, nil, 0, false
	r.leave(p.Main.Entry, r.start(), nil)
}

func (r *Result) start() domain.State {
	s := r.Top()
	for _, v := range r.program.Live(r.program.Main.Entry) {
		if v.Arbitrary {
			s = r.Assume(s, v.Range.Contains(v.Term), domain.Alone{})
		} else {
			s = r.Assign(s, v.Term, term.Const(v.Init), domain.Alone{})
		}
	}
	return s
}

func meets(n *cfg.Node) bool { return len(n.In) > 1 || n.Is(cfg.Cut) }

// leave follows each path from n up to where it meets another.
func (r *Result) leave(n *cfg.Node, s domain.State, path *step) {
	for _, c := range n.Checks {
		if r.Reached[c.ID] = true; !r.MayFail[c.ID] && r.Assume(s, term.Not(c.Cond), domain.Alone{}) != nil {
			if r.MayFail[c.ID] = true; r.wanted(c) && r.Suspects[c] == nil {
				r.refine(c, path)
			}
		}
	}
	for _, e := range n.Out {
		for _, cond := range r.cases(e) {
			next := &step{path, e, cond}
			if after := r.take(s, next); after == nil || r.refined {
				continue
			} else if meets(e.To) {
				r.arrive(e.To, after, next)
			} else {
				r.leave(e.To, after, next)
			}
		}
	}
}

// cases splits a condition that a tracked variable differs from a constant, since an interval cannot say that.
func (r *Result) cases(e *cfg.Edge) []*term.Term {
	if v := excludes(e); v != nil && r.roles[v.Index] == tracked {
		sides := e.Expr.Args[0].Args
		return []*term.Term{term.Lt(sides[0], sides[1]), term.Gt(sides[0], sides[1])}
	}
	return []*term.Term{e.Expr}
}

// excludes returns the variable if e assumes that two numbers differ, and they have only that one. Else it returns nil.
func excludes(e *cfg.Edge) *term.Term {
	if e.Kind == cfg.Assume && e.Expr != nil && e.Expr.Op == term.OpNot && e.Expr.Args[0].Op == term.OpEq {
		if sides := e.Expr.Args[0].Args; sides[0].Sort == term.Int && len(term.Vars(sides...)) == 1 {
			return term.Vars(sides...)[0]
		}
	}
	return nil
}

func (r *Result) take(s domain.State, next *step) domain.State {
	switch e := next.edge; {
	case e.Kind == cfg.Assume:
		return r.Assume(s, next.cond, domain.Alone{})
	case e.Kind == cfg.Havoc:
		return r.Assume(r.Forget(s, []*term.Term{e.Var.Term}), e.Var.Range.Contains(e.Var.Term), domain.Alone{})
	case e.Var != nil:
		return r.Assign(s, e.Var.Term, e.Expr, domain.Alone{})
	}
	return s
}

// kept returns the variables that the parts at n speak of.
func (r *Result) kept(n *cfg.Node) (vars []*term.Term) {
	for _, v := range r.program.Live(n) {
		if r.roles[v.ID] != forgotten {
			vars = append(vars, v.Term)
		}
	}
	return vars
}

func (r *Result) arrive(n *cfg.Node, s domain.State, path *step) {
	kept := r.kept(n)
	s = r.Project(s, kept)
	here := place{n, r.key(s, kept)}
	p := r.parts[here]
	switch {
	case p == nil:
		p = &part{node: n, state: s}
		if r.parts[here], r.at[n] = p, append(r.at[n], p); n.Is(cfg.LoopHead) {
			r.size++
		}
	case r.Leq(s, p.state):
		return
	case n.Is(cfg.LoopHead) && p.growths >= plainJoins:
		p.state = r.Widen(p.state, s, domain.Widening{})
	default:
		p.state, p.growths = r.Join(p.state, s), p.growths+1
	}
	if p.path = path; !p.waits {
		p.waits, r.queue = true, append(r.queue, p)
	}
}

// key spells out the values of the tracked ones among vars.
func (r *Result) key(s domain.State, vars []*term.Term) string {
	var text []byte
	for _, v := range vars {
		if r.roles[v.Index] != tracked {
			continue
		}
		if r.values[v.Index] == nil {
			r.values[v.Index] = map[intset.Set]int{}
		}
		seen, now := r.values[v.Index], r.Facts(s, v)
		if seen[now] == 0 {
			seen[now] = len(seen) + 1
		}
		if text = binary.AppendUvarint(text, uint64(seen[now])); len(seen) > maxValues {
			r.roles[v.Index], r.refined = joined, true
		}
	}
	return string(text)
}

// Invariant returns what holds at a cut point. These formulas are inductive together.
func (r *Result) Invariant(n *cfg.Node) *term.Term {
	if !meets(n) {
		return term.True
	}
	var rows [][]*term.Term
	vars := r.kept(n)
	slices.SortStableFunc(vars, func(a, b *term.Term) int { return len(r.values[b.Index]) - len(r.values[a.Index]) })
	for _, p := range r.at[n] {
		rows = append(rows, term.Map(func(v *term.Term) *term.Term { return r.Formula(p.state, []*term.Term{v}) }, vars))
	}
	return term.Share()(factored(rows))
}

// factored returns the disjunction of some conjunctions of equal length, with those that begin alike taken together.
func factored(rows [][]*term.Term) *term.Term {
	if len(rows) == 0 || len(rows[0]) == 0 {
		return term.Truth(len(rows) > 0)
	}
	var firsts term.Set
	rests := map[int][][]*term.Term{}
	for _, row := range rows {
		i, _ := firsts.Add(row[0])
		rests[i] = append(rests[i], row[1:])
	}
	var cases []*term.Term
	for i, first := range firsts.Terms {
		cases = append(cases, term.And(first, factored(rests[i])))
	}
	return term.Or(cases...)
}
