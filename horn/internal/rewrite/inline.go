package rewrite

import (
	"context"
	"fmt"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// The limits on inlining. Sizes count the nodes of terms.
const (
	maxInlinedBody  = 4       // atoms in a body that has grown
	maxCopied       = 1500    // what one predicate may add to the size of the system
	inlineBudget    = 100_000 // the size of all resolvents of one pass
	smallDefinition = 100     // below which the strongest definition of an inlined predicate is preferred
)

// Inline removes predicates that do not depend on themselves directly, by resolving their
// uses with their definitions, where that does not add clauses. The system must be tidy.
func (r *Rewriting) Inline(ctx context.Context, pinned func(*chc.Pred) bool) {
	r.inline(ctx, pinned, nil)
}

// inline leaves the way back for models to its caller if removed is set, and enters there what it has inlined.
func (r *Rewriting) inline(ctx context.Context, pinned func(*chc.Pred) bool, removed map[*chc.Pred]bool) {
	in := &inliner{Rewriting: r, removed: removed, defs: r.System.ByHead(), uses: r.System.ByBody(),
		clauses: slices.Clone(r.System.Clauses), gone: map[*chc.Clause]bool{}, budget: inlineBudget}
	preds := slices.Clone(r.System.Preds)
	// Chains go first, since they copy nothing.
	for _, slack := range []int{-1, 0} {
		for before := -1; before != len(preds); {
			before = len(preds)
			preds = slices.DeleteFunc(preds, func(p *chc.Pred) bool {
				return in.budget > 0 && ctx.Err() == nil && !pinned(r.Given(p)) && in.inline(p, slack)
			})
		}
	}
	r.System = &chc.System{Preds: preds, Clauses: in.live(in.clauses)}
	r.Slice()
}

type inliner struct {
	*Rewriting
	defs, uses map[*chc.Pred][]*chc.Clause
	clauses    []*chc.Clause
	gone       map[*chc.Clause]bool
	budget     int
	removed    map[*chc.Pred]bool
}

func (in *inliner) live(clauses []*chc.Clause) []*chc.Clause {
	return slices.DeleteFunc(clauses, func(c *chc.Clause) bool { return in.gone[c] })
}

// inline removes p if that adds at most slack clauses and is worth it.
func (in *inliner) inline(p *chc.Pred, slack int) bool {
	in.defs[p], in.uses[p] = in.live(in.defs[p]), in.live(in.uses[p])
	defs, uses := in.defs[p], in.uses[p]
	if len(defs)*len(uses)-len(defs)-len(uses) > slack || !inlinable(p, defs, uses) || in.removed == nil && !projectable(p, defs, uses) {
		return false
	}
	for ; len(in.uses[p]) > 0; in.uses[p] = in.live(in.uses[p]) {
		in.resolveFirst(p, defs, slices.Compact(slices.Clone(in.uses[p])))
	}
	for _, c := range defs {
		in.gone[c] = true
	}
	if in.inlined++; in.removed != nil {
		in.removed[p] = true
	}
	return true
}

// resolveFirst resolves away the first atom of p in each of uses. On the way back, p gains a conjunct that suffices for those atoms.
func (in *inliner) resolveFirst(p *chc.Pred, defs, uses []*chc.Clause) {
	for _, use := range uses {
		for _, def := range defs {
			in.add(in.resolve(use, position(use, p), def))
		}
		in.gone[use] = true
	}
	if in.removed != nil {
		return
	}
	in.undo = append(in.undo, func(s *session, m chc.Model) error {
		conjunct, err := between(s, m, p, defs, uses)
		if err != nil {
			return fmt.Errorf("cannot define the inlined predicate %s: %w", p.Name, err)
		}
		m[p] = term.And(m.Def(p), conjunct)
		return nil
	})
}

// inlinable lets p stand twice in one body only if a single fact defines it, as for a function without loops and calls.
func inlinable(p *chc.Pred, defs, uses []*chc.Clause) bool {
	longest := 0
	for _, def := range defs {
		if position(def, p) >= 0 {
			return false
		}
		longest = max(longest, len(def.Body))
	}
	for _, use := range uses {
		again := slices.ContainsFunc(use.Body[position(use, p)+1:], func(a chc.Atom) bool { return a.Pred == p })
		if again && (longest > 0 || len(defs) > 1) || longest > 1 && len(use.Body)-1+longest > maxInlinedBody {
			return false
		}
	}
	return term.Size(termsOf(defs)...)*(len(uses)-1)+term.Size(termsOf(uses)...)*(len(defs)-1) <= maxCopied
}

// projectable reports whether the way back needs no quantifier. It must project one side, which only linear arithmetic allows.
func projectable(p *chc.Pred, defs, uses []*chc.Clause) bool {
	return logic.IsLinear(termsOf(defs)...) && logic.IsLinear(termsOf(uses)...) || !slices.ContainsFunc(uses, func(c *chc.Clause) bool {
		return len(c.Vars()) > len(p.Params)
	})
}

func termsOf(clauses []*chc.Clause) []*term.Term {
	var terms []*term.Term
	for _, c := range clauses {
		terms = append(terms, c.Terms()...)
	}
	return terms
}

func position(c *chc.Clause, p *chc.Pred) int {
	return slices.IndexFunc(c.Body, func(a chc.Atom) bool { return a.Pred == p })
}

// resolve replaces an atom of the tidy clause use by the body of def.
func (r *Rewriting) resolve(use *chc.Clause, at int, def *chc.Clause) *chc.Clause {
	inner, renaming := def.Fresh()
	values := term.Bind(use.Body[at].Args, inner.Head.Args)
	c := use.Map(values.Substituter())
	c.Body = slices.Replace(c.Body, at, at+1, inner.Body...)
	c.Constraint = term.And(inner.Constraint, c.Constraint)
	return r.tidy(r.derived(c, &origin{clause: use, values: values, inner: def, at: at, renaming: renaming}))
}

func (in *inliner) add(c *chc.Clause) {
	if c == nil {
		return
	}
	in.clauses, in.budget = append(in.clauses, c), in.budget-term.Size(c.Terms()...)
	if c.Head != nil {
		in.defs[c.Head.Pred] = append(in.defs[c.Head.Pred], c)
	}
	for _, a := range c.Body {
		in.uses[a.Pred] = append(in.uses[a.Pred], c)
	}
}

// between returns a definition of p that includes all that defs derive and nothing that makes uses fail.
// Either bound will do if it needs no quantifier; otherwise an interpolant does.
func between(s *session, m chc.Model, p *chc.Pred, defs, uses []*chc.Clause) (*term.Term, error) {
	params := logic.SetOf(p.Params)
	covers := params.Coverer()
	var failing, derived []*term.Term
	for _, c := range uses {
		if s.rulesOnly && c.IsQuery() {
			continue
		}
		at := position(c, p)
		rest := &chc.Clause{Body: slices.Delete(slices.Clone(c.Body), at, at+1), Constraint: c.Constraint, Head: c.Head}
		failing = append(failing, image(m.Violation(rest), c.Body[at]))
	}
	n := logic.NewNormalizer(p.Params...)
	bad := n.Normal(term.Or(failing...))
	if covers(bad) && term.Size(bad) <= maxCopied && !s.rulesOnly {
		return n.Not(bad), nil
	}
	for _, c := range defs {
		derived = append(derived, image(m.Premise(c), *c.Head))
	}
	good := term.Or(derived...)
	switch {
	case covers(good) && (!covers(bad) || term.Size(good) < max(term.Size(bad), smallDefinition)):
		return good, nil
	case covers(bad):
		return n.Not(bad), nil
	}
	solver, err := s.solver()
	if err != nil {
		return nil, err
	}
	if logic.IsLinear(bad) && (!logic.IsLinear(good) || term.Size(bad) < term.Size(good)) {
		outside, err := logic.Interpolate(solver, bad, good, p.Params)
		if err != nil {
			return nil, err
		}
		return n.Not(n.Normal(outside)), nil
	}
	return logic.Interpolate(solver, good, bad, p.Params)
}

// image says of the parameters of a's predicate that they are a's arguments where formula holds.
// Its other variables are new, and existentially quantified.
func image(formula *term.Term, a chc.Atom) *term.Term {
	renaming := term.Binding{}
	for i, t := range a.Args {
		if t.Op == term.OpVar {
			renaming[t] = a.Pred.Params[i]
		}
	}
	rename := term.Substituter(func(v *term.Term) *term.Term {
		if param, ok := renaming[v]; ok {
			return param
		}
		return term.NewVar(v.Name, v.Sort)
	})
	linked := term.And(term.AllEq(a.Pred.Params, term.Map(rename, a.Args)), rename(formula))
	return logic.NewNormalizer(a.Pred.Params...).Exists(linked, logic.SetOf(a.Pred.Params))
}
