package threads

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"bicorn/absint/internal/digest"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// A Result is what the analysis found.
type Result struct {
	// Verdicts has PROVED, REFUTED, DEAD or UNKNOWN by Check.ID.
	Verdicts []verdict.Verdict
	// Variables has the shared variables that a thread can access, in order of position.
	Variables []*Variable
	// Misused has the locks that protect nothing, because a thread may give one up without holding it.
	Misused []*cfg.Lock
}

// A Variable is a shared variable with all its accesses.
type Variable struct {
	Var      *cfg.Var
	Accesses []*Access // in order of position
	// Separators names the digests that keep apart its conflicting accesses: for each pair, the first that does.
	Separators []string
	// Suspect says that some pair is kept apart by none.
	Suspect bool
}

// An Access is a load or a store that a thread can reach.
type Access struct {
	Edge   *cfg.Edge
	Stores bool
	// Routines has the procedures with which the threads that make it start, if the digests know them.
	Routines []*cfg.Proc
	// Locks has those that are always held.
	Locks []*cfg.Lock
	// Suspect says that it may race with some access, perhaps with itself.
	Suspect bool

	histories []*digest.History
}

func (s *system) conclude(ctx context.Context) (*Result, error) {
	r := &Result{}
	for _, c := range s.program.Checks {
		r.Verdicts = append(r.Verdicts, verdictOf(s.survey.fails[c.ID], s.survey.passes[c.ID]))
	}
	for _, l := range s.program.Locks {
		if s.doubts.locks[l.ID].misused {
			r.Misused = append(r.Misused, l)
		}
	}
	s.digests.Survey(inOrder(s.survey.histories))
	r.Variables = s.variables()
	for _, v := range r.Variables {
		if s.separate(ctx, v); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return r, nil
}

func verdictOf(fails, passes bool) verdict.Verdict {
	switch {
	case fails && passes:
		return verdict.Unknown
	case fails:
		return verdict.Refuted
	case passes:
		return verdict.Proved
	}
	return verdict.Dead
}

func inOrder(histories map[*digest.History]bool) []*digest.History {
	return slices.SortedFunc(maps.Keys(histories), func(a, b *digest.History) int { return a.ID - b.ID })
}

func (s *system) variables() []*Variable {
	edges := slices.SortedFunc(maps.Keys(s.survey.accesses), func(a, b *cfg.Edge) int {
		return cmp.Or(a.Pos.Compare(b.Pos), a.From.ID-b.From.ID)
	})
	all := map[*cfg.Var]*Variable{}
	for _, e := range edges {
		g, isStore := s.program.Access(e)
		if all[g] == nil {
			all[g] = &Variable{Var: g}
		}
		all[g].Accesses = append(all[g].Accesses, s.describe(&Access{Edge: e, Stores: isStore, histories: inOrder(s.survey.accesses[e])}))
	}
	return slices.SortedFunc(maps.Values(all), func(a, b *Variable) int { return cmp.Or(a.Var.Pos.Compare(b.Var.Pos), a.Var.ID-b.Var.ID) })
}

func (s *system) describe(a *Access) *Access {
	a.Locks = slices.Clone(s.program.Locks)
	for _, h := range a.histories {
		a.Locks = slices.DeleteFunc(a.Locks, func(l *cfg.Lock) bool {
			held, _ := h.Holds(l)
			return !held
		})
		routine := s.program.Main
		if h.Thread != nil && h.Thread.Site != nil {
			routine = h.Thread.Site.Callee
		}
		if h.Thread != nil && !slices.Contains(a.Routines, routine) {
			a.Routines = append(a.Routines, routine)
		}
	}
	return a
}

// separate asks the digests about each pair of histories under which v is accessed, at least once by a store.
func (s *system) separate(ctx context.Context, v *Variable) {
	if v.Var.Atomic {
		return
	}
	accessing, storing := map[*digest.History]bool{}, map[*digest.History]bool{}
	for _, a := range v.Accesses {
		for _, h := range a.histories {
			if accessing[h] = true; a.Stores {
				storing[h] = true
			}
		}
	}
	used, meetsStore, meetsAccess := map[string]bool{}, map[*digest.History]bool{}, map[*digest.History]bool{}
	for a := range storing {
		if ctx.Err() != nil {
			return
		}
		for b := range accessing {
			name := s.digests.Separator(a, b)
			if used[name] = true; name == "" {
				meetsAccess[a], meetsStore[b] = true, true
			}
		}
	}
	v.Suspect, v.Separators = used[""], slices.DeleteFunc(digest.Names(), func(name string) bool { return !used[name] })
	for _, a := range v.Accesses {
		a.Suspect = slices.ContainsFunc(a.histories, func(h *digest.History) bool { return meetsStore[h] || a.Stores && meetsAccess[h] })
	}
}
