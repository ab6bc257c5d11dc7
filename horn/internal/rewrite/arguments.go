package rewrite

import (
	"context"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// DropUnused removes the arguments on which no constraint depends. The system must be tidy.
// A model needs no change; a derivation gets the missing values by passing them along.
func (r *Rewriting) DropUnused() {
	used := map[*chc.Pred][]bool{}
	for _, p := range r.System.Preds {
		used[p] = make([]bool, len(p.Params))
	}
	byHead, work := r.System.ByHead(), newQueue(r.System.Clauses)
	for c := work.pop(); c != nil; c = work.pop() {
		roots := []*term.Term{c.Constraint}
		if c.Head != nil {
			roots = append(roots, pick(c.Head.Args, used[c.Head.Pred])...)
		}
		matters := logic.SetOf(term.Vars(roots...))
		for _, a := range c.Body {
			for i, v := range a.Args {
				if !used[a.Pred][i] && (matters[v] || !r.isTidy[c]) {
					used[a.Pred][i] = true
					work.push(byHead[a.Pred]...)
				}
			}
		}
	}
	r.dropArguments(used, true)
}

// dropArguments removes the arguments at which keep is false. If they are unused, clauses stay tidy.
func (r *Rewriting) dropArguments(keep map[*chc.Pred][]bool, unused bool) {
	narrow, dropped := map[*chc.Pred]*chc.Pred{}, map[*chc.Pred][]int{}
	preds := slices.Clone(r.System.Preds)
	for i, p := range preds {
		if slices.Contains(keep[p], false) {
			narrow[p] = r.narrowed(p, p.Name, keep[p])
			preds[i] = narrow[p]
		}
		for j, kept := range keep[p] {
			if !kept && unused {
				dropped[p] = append(dropped[p], j)
			}
		}
	}
	r.mapClauses(func(c *chc.Clause) *chc.Clause {
		changed := false
		d := mapAtoms(c, func(a chc.Atom) chc.Atom {
			if narrow[a.Pred] == nil {
				return a
			}
			changed = true
			return chc.Atom{Pred: narrow[a.Pred], Args: pick(a.Args, keep[a.Pred])}
		})
		if !changed {
			return c
		}
		r.isTidy[d] = unused && r.isTidy[c]
		return r.derived(d, &origin{clause: c, dropped: dropped})
	})
	r.System.Preds = preds
	r.onModel(func(m chc.Model) {
		for p, q := range narrow {
			m[p] = m.Def(q)
		}
	})
}

func mapAtoms(c *chc.Clause, f func(chc.Atom) chc.Atom) *chc.Clause {
	d := &chc.Clause{Constraint: c.Constraint}
	for _, a := range c.Body {
		d.Body = append(d.Body, f(a))
	}
	if c.Head != nil {
		head := f(*c.Head)
		d.Head = &head
	}
	return d
}

// PropagateConstants removes each argument that always equals a constant or an earlier argument.
func (r *Rewriting) PropagateConstants(ctx context.Context) {
	// For each parameter: a constant, the first parameter that equals it, or itself.
	equal := map[*chc.Pred][]*term.Term{}
	users, work := r.System.ByBody(), newQueue(r.System.Clauses)
	for c := work.pop(); c != nil; c = work.pop() {
		if ctx.Err() != nil {
			return
		}
		if args, ok := abstractHead(c, equal); ok {
			p := c.Head.Pred
			old, seen := equal[p]
			if equal[p] = joinEqualities(p.Params, old, args); !seen || !slices.Equal(old, equal[p]) {
				work.push(users[p]...)
			}
		}
	}
	invariant, keep := chc.Model{}, map[*chc.Pred][]bool{}
	for _, p := range r.System.Preds {
		invariant[p] = term.False
		if values, ok := equal[p]; ok {
			invariant[p] = term.AllEq(p.Params, values)
			for i, v := range p.Params {
				keep[p] = append(keep[p], values[i] == v)
			}
		}
	}
	r.Assume(invariant)
	r.mapClauses(func(c *chc.Clause) *chc.Clause { return r.constrained(c, invariant.Premise(c)) })
	r.dropArguments(keep, false)
	r.Tidy(ctx)
}

// abstractHead returns the normal arguments of the head of a tidy clause under the equalities of its body,
// unless it derives nothing.
func abstractHead(c *chc.Clause, equal map[*chc.Pred][]*term.Term) ([]*term.Term, bool) {
	if c.IsQuery() {
		return nil, false
	}
	n, known := logic.NewNormalizer(), term.Binding{}
	for _, a := range c.Body {
		values, ok := equal[a.Pred]
		if !ok {
			return nil, false
		}
		at := term.Bind(a.Pred.Params, a.Args).Substituter()
		for i, v := range a.Args {
			if v.Op == term.OpVar {
				known[v] = n.Normal(at(values[i]))
			}
		}
	}
	substitute := n.Replacer(func(t *term.Term) *term.Term { return known[t] })
	return term.Map(substitute, c.Head.Args), substitute(c.Constraint) != term.False
}

// joinEqualities returns the equalities of old, if any, that args satisfy too.
func joinEqualities(params, old, args []*term.Term) []*term.Term {
	if old == nil {
		old = args
	}
	joined, first := make([]*term.Term, len(params)), map[[2]*term.Term]*term.Term{}
	var constants term.Set
	for i, v := range params {
		class := [2]*term.Term{old[i], args[i]}
		if old[i].IsConst() {
			at, _ := constants.Add(old[i])
			class[0] = constants.Terms[at]
		}
		if first[class] == nil {
			first[class] = v
		}
		if joined[i] = first[class]; old[i].IsConst() && term.Equal(old[i], args[i]) {
			joined[i] = old[i]
		}
	}
	return joined
}

// A queue holds clauses in order, each at most once.
type queue struct {
	clauses []*chc.Clause
	waiting map[*chc.Clause]bool
}

func newQueue(clauses []*chc.Clause) *queue {
	q := &queue{waiting: map[*chc.Clause]bool{}}
	q.push(clauses...)
	return q
}

func (q *queue) push(clauses ...*chc.Clause) {
	for _, c := range clauses {
		if !q.waiting[c] {
			q.waiting[c], q.clauses = true, append(q.clauses, c)
		}
	}
}

func (q *queue) pop() *chc.Clause {
	if len(q.clauses) == 0 {
		return nil
	}
	c := q.clauses[0]
	q.clauses, q.waiting[c] = q.clauses[1:], false
	return c
}
