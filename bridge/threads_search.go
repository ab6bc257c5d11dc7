package bridge

import (
	"context"

	"bicorn/bridge/internal/interleave"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/internal/source"
	"bicorn/kernel"
)

// goals returns what a schedule could still decide.
func (t *threadSession) goals() interleave.Goals {
	goals := interleave.Goals{Races: map[*cfg.Var]bool{}, Checks: map[*cfg.Check]bool{}}
	for _, f := range t.Findings {
		if !f.Verdict.Holds() && f.Counterexample == nil && f.Check.Kind != cfg.Unsupported {
			goals.Checks[f.Check] = true
		}
	}
	for _, v := range t.Variables {
		if v.Verdict == verdict.Unknown {
			goals.Races[v.Var] = true
		}
	}
	return goals
}

// confirm replays the runs that a search has found.
func (t *threadSession) confirm(ctx context.Context, found interleave.Findings) {
	ctx = context.WithoutCancel(ctx) // a replay is no longer than the search that found it
	for i := range t.Findings {
		f := &t.Findings[i]
		if choices, met := found.Checks[f.Check]; met && f.Check.Kind != cfg.Unsupported {
			if v, _ := kernel.Replay(ctx, t.Program, kernel.Question{Check: f.Check, Goal: horn.Fails}, choices, 0); v.Run() != nil {
				f.checked, f.Verdict, f.Engine, f.Reason, f.Counterexample = v, verdict.Violated, scheduleEngine, "", v.Run()
			}
		}
	}
	for i := range t.Variables {
		v := &t.Variables[i]
		for _, choices := range found.Races[v.Var] {
			if checked, outcome := kernel.ReplayRace(ctx, t.Program, v.Var, choices); checked.Run() != nil {
				v.checked, v.Verdict, v.Engine, v.Reason = checked, verdict.Violated, scheduleEngine, ""
				v.Races = append(v.Races, Race{outcome.Race.Threads, outcome.Race.Edges, checked.Run()})
			}
		}
	}
}

// exhaust proves, without a certificate, what no run breaks if it can see them all.
func (t *threadSession) exhaust(ctx context.Context) {
	goals := t.goals()
	if t.isLimited || t.Program.WeakOrder != (source.Pos{}) || len(goals.Checks)+len(goals.Races) == 0 {
		return
	}
	for _, c := range t.Program.Checks {
		if c.Kind == cfg.Unsupported {
			goals.Checks[c] = true
		}
	}
	found, complete := interleave.Exhaust(ctx, t.Program, goals)
	t.confirm(ctx, found)
	for c := range found.Checks {
		complete = complete && c.Kind != cfg.Unsupported
	}
	if !complete {
		return
	}
	for i := range t.Findings {
		if _, met := found.Checks[t.Findings[i].Check]; !met && goals.Checks[t.Findings[i].Check] {
			t.Findings[i] = Finding{Check: t.Findings[i].Check, Verdict: verdict.Proved, Engine: scheduleEngine}
		}
	}
	for i := range t.Variables {
		if v := &t.Variables[i]; goals.Races[v.Var] && found.Races[v.Var] == nil {
			v.prove(scheduleEngine)
		}
	}
}

// prove marks a variable that the digests had left open.
func (f *RaceFinding) prove(engine string) {
	f.Verdict, f.Engine, f.Reason, f.Suspect = verdict.Proved, engine, "", false
	for _, a := range f.Accesses {
		a.Suspect = false
	}
}
