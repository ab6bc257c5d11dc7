package termination

import (
	"context"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/term"
)

// maxValues bounds what is shown of the state of a lasso.
const maxValues = 16

// valuesOf returns what the round of a lasso reads of the state in which it starts: variables first, then places in memory.
func (s *search) valuesOf(e *kernel.Endless) (values []frontend.Value) {
	choices := e.Stem.Choices()
	choices.Inputs = slices.Concat(choices.Inputs, e.Round)
	var places []frontend.Value
	first, passed, steps := map[*term.Term]frontend.Value{}, map[string]bool{}, int64(-1)
	s.machine.Run(context.Background(), frontend.RunOptions{Choices: choices, Observe: func(taken *cfg.Edge, m *frontend.Machine) bool {
		if steps++; steps == e.Steps {
			for _, v := range s.steering.At(e.At) {
				if !v.Hidden && !v.IsObject {
					first[v.Term] = frontend.ValueOf(m, v)
				}
			}
		}
		if steps <= e.Steps {
			return true
		}
		for _, v := range term.Vars(taken.Reads()...) {
			if value, unread := first[v]; unread {
				values = append(values, value)
				delete(first, v)
			}
		}
		if taken.Kind == cfg.Memory && (taken.Mem.Op == cfg.Load || taken.Mem.Op == cfg.Store) {
			place := frontend.Accessed(m, taken)
			if !passed[place.Name] && taken.Mem.Op == cfg.Load && !m.Operation().Drew {
				places = append(places, place)
			}
			passed[place.Name] = true
		}
		return steps < e.Steps+e.Period
	}})
	values = append(values, places...)
	return values[:min(len(values), maxValues)]
}
