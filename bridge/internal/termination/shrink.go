package termination

import (
	"slices"
	"time"

	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxShrinks bounds the simpler forms of a ranking that are tried.
const maxShrinks = 120

// shrunk makes a ranking smaller for as long as it stays one: it drops cases, places, conditions and summands, and lowers numbers.
func (p *partition) shrunk(r kernel.Ranking) (_ kernel.Ranking, isNew bool) {
	deadline, tries := time.Now().Add(min(polishTime, p.Left()/8)), 0
	for changed := true; changed; {
		changed = false
		for _, smaller := range smallerForms(r) {
			if tries++; tries > maxShrinks || time.Now().After(deadline) {
				return r, isNew
			}
			if changed = p.descends(smaller); changed {
				r, isNew = p.withBounds(smaller), true
				break
			}
		}
	}
	return r, isNew
}

// withBounds drops the remarks on bounds that no longer fit: all once a function is gone, and else those that do not show their bound.
func (p *partition) withBounds(r kernel.Ranking) kernel.Ranking {
	r = slices.Clone(r)
	for k, rank := range r {
		r[k].Tuple = slices.Clone(rank.Tuple)
		for i, f := range rank.Tuple {
			if f.Bound != nil && (p.functionsIn(r) != p.functionsIn(p.cycle.ranking) || !p.solver.Valid(term.Implies(f.Bound, term.Le(term.Num(0), f.Term)))) {
				r[k].Tuple[i].Bound = nil
			}
		}
	}
	return r
}

// functionsIn counts those at the heads that are no constants.
func (p *partition) functionsIn(r kernel.Ranking) (n int) {
	for _, rank := range r {
		for _, f := range rank.Tuple {
			if !f.Term.IsConst() && slices.Contains(p.cycle.Heads, rank.At) {
				n++
			}
		}
	}
	return n
}

// descends reports whether r will pass the kernel's check.
func (p *partition) descends(r kernel.Ranking) bool {
	return !slices.ContainsFunc(p.cycle.Steps(), func(step *chc.Clause) bool {
		return !p.solver.Valid(term.Not(linearized(term.And(p.Known().Premise(step), term.Not(p.cycle.Descends(r, step.Body[0], *step.Head))))))
	})
}

// smallerForms returns those that differ from r by one change, the greater changes first.
func smallerForms(r kernel.Ranking) (forms []kernel.Ranking) {
	edit := func(change func(k int, rank *kernel.Rank)) {
		form := slices.Clone(r)
		for k := range form {
			form[k].Tuple = slices.Clone(form[k].Tuple)
			change(k, &form[k])
		}
		forms = append(forms, form)
	}
	for k, rank := range r {
		if rank.When != term.True { // it takes over the later cases at its point
			form := slices.Clone(r)
			form[k].When = term.True
			forms = append(forms, append(form[:k+1], slices.DeleteFunc(slices.Clone(r[k+1:]), func(later kernel.Rank) bool { return later.At == rank.At })...))
		}
		if slices.ContainsFunc(r, func(other kernel.Rank) bool { return other.At == rank.At && other.When != rank.When }) {
			forms = append(forms, slices.Delete(slices.Clone(r), k, k+1))
		}
	}
	for i := 0; len(r) > 0 && i < len(r[0].Tuple); i++ {
		if slices.ContainsFunc(r, func(rank kernel.Rank) bool {
			return len(r[0].Tuple) > 1 && (!rank.Tuple[i].Term.IsConst() || len(r) > 1)
		}) {
			edit(func(_ int, rank *kernel.Rank) { rank.Tuple = slices.Delete(rank.Tuple, i, i+1) })
		}
		for _, change := range smallerFunctions(r, i) {
			edit(func(_ int, rank *kernel.Rank) {
				if form := term.Linearize(rank.Tuple[i].Term); len(form.Summands) > 0 {
					rank.Tuple[i].Term = positiveFirst(change(form))
				}
			})
		}
	}
	for k, rank := range r {
		for i, conjuncts := 0, term.Conjuncts(rank.When); len(conjuncts) > 1 && i < len(conjuncts); i++ {
			edit(func(at int, rank *kernel.Rank) {
				if at == k {
					rank.When = term.And(slices.Delete(slices.Clone(conjuncts), i, i+1)...)
				}
			})
		}
	}
	return forms
}

// smallerFunctions returns ways to simplify a place of all tuples: without a variable, with a unit for its factor, or without a constant.
func smallerFunctions(r kernel.Ranking, place int) (changes []func(term.Linear) term.Linear) {
	scaled := func(atom *term.Term, coeff func(num.Int) num.Int) func(term.Linear) term.Linear {
		return func(form term.Linear) term.Linear {
			for i, s := range form.Summands {
				if s.Atom == atom {
					form.Summands[i].Coeff = coeff(s.Coeff)
				}
			}
			return term.Linearize(form.Term())
		}
	}
	dropped, united, hasConstant := map[*term.Term]bool{}, map[*term.Term]bool{}, false
	for _, rank := range r {
		form := term.Linearize(rank.Tuple[place].Term)
		for _, s := range form.Summands {
			if !dropped[s.Atom] && len(form.Summands) > 1 {
				dropped[s.Atom], changes = true, append(changes, scaled(s.Atom, func(num.Int) num.Int { return num.Int{} }))
			}
			if !united[s.Atom] && !s.Coeff.Abs().Is(1) {
				united[s.Atom], changes = true, append(changes, scaled(s.Atom, func(c num.Int) num.Int { return num.Of(int64(c.Sign())) }))
			}
			hasConstant = hasConstant || !form.Const.IsZero()
		}
	}
	if hasConstant {
		changes = append(changes, func(form term.Linear) term.Linear { return term.Linear{Summands: form.Summands} })
	}
	return changes
}
