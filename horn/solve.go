package horn

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bicorn/horn/internal/schedule"
	"bicorn/horn/internal/translate"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// SolveOptions says how to solve a system. The zero value runs the default schedule on one core.
type SolveOptions struct {
	// Z3 is the solver. If it is nil, $BICORN_Z3 or z3 on the PATH is used.
	Z3 *smt.Z3
	// Engines names the engines to run, all at once. If it is empty, the default schedule runs.
	Engines []string
	// Extra holds engines of the caller's, which open the default schedule and may be named in Engines.
	Extra []chc.Engine
	// Invariant satisfies every clause but the queries. It strengthens the clauses,
	// and the part that is used is checked again as part of the model.
	Invariant chc.Model
	// Candidates holds guesses about predicates, over their parameters. They need not hold.
	Candidates map[*chc.Pred][]*term.Term
	// NoInvariants ignores Invariant, and keeps the invariants of each engine from the others.
	NoInvariants bool
	// KeepInvariant asks that an unknown answer has, as its Model, the checked invariant found so far, if there is one.
	// The search then ends a tenth of the time before the deadline.
	KeepInvariant bool
	// PlainModel asks for some time to be spent on eliminating the quantifiers of a model.
	PlainModel bool
	// Jobs is the number of cores. With more of them, engines start sooner.
	Jobs int
	// Phase, if set, is told the wall time of "rewrite", "solve" and "check" before Solve returns.
	Phase func(name string, took time.Duration)
}

// Solve decides system, until ctx ends. The evidence of its answer has been checked against system as given:
// a model, or a derivation of a query.
func Solve(ctx context.Context, system *chc.System, o SolveOptions) chc.Answer {
	chosen, err := o.slots()
	if err == nil && o.Z3 == nil {
		o.Z3, err = smt.Find("")
	}
	if err != nil {
		return chc.GiveUp(err.Error())
	}
	return schedule.Solve(ctx, system, schedule.Options{Z3: o.Z3, Slots: chosen, Invariant: o.Invariant, Candidates: o.Candidates,
		NoInvariants: o.NoInvariants, KeepInvariant: o.KeepInvariant, PlainModel: o.PlainModel, Jobs: max(o.Jobs, 1), Phase: o.Phase})
}

// EngineNames returns the names that o.Engines may hold, sorted.
func (o SolveOptions) EngineNames() []string {
	var names []string
	for _, slot := range o.schedule() {
		names = append(names, slot.Engine.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (o SolveOptions) schedule() []schedule.Slot {
	var all []schedule.Slot
	for _, engine := range o.Extra {
		all = append(all, schedule.Slot{Engine: engine})
		if _, ok := engine.(chc.Specialist); !ok {
			for _, via := range toIntegers {
				all = append(all, schedule.Slot{Engine: engine, Via: via, When: beyondIntegers})
			}
		}
	}
	return slices.Concat(all, slots, otherSortSlots, arraySlots, bitVectorSlots, floatSlots, realSlots, datatypeSlots)
}

func (o SolveOptions) slots() ([]schedule.Slot, error) {
	all := o.schedule()
	if len(o.Engines) == 0 {
		return all, nil
	}
	var chosen []schedule.Slot
	for _, name := range o.Engines {
		var seen []*translate.Translation
		onlyPlain := !slices.ContainsFunc(all, func(slot schedule.Slot) bool { return slot.Engine.Name() == name && !slot.Plain })
		for _, slot := range all {
			if slot.Engine.Name() == name && !slices.Contains(seen, slot.Via) {
				seen, chosen = append(seen, slot.Via), append(chosen, schedule.Slot{Engine: slot.Engine, Via: slot.Via, Plain: onlyPlain})
			}
		}
		if seen == nil {
			return nil, fmt.Errorf("there is no engine %q; choose from %s", name, strings.Join(o.EngineNames(), ", "))
		}
	}
	return chosen, nil
}
