package runner

import (
	"context"
	"encoding/json"
	"strings"

	"bicorn/cmd/internal/compare/experiment"
	"bicorn/cmd/internal/compare/results"
)

// An Inspection is what we need to know of a task beyond a tool's answer. A process of its own
// finds it out, under the run's limits and not on its clock. The zero value claims nothing.
type Inspection struct {
	Empty      bool   // there is nothing to check
	Inexact    bool   // the clauses allow runs that the program does not have
	Track      string // of a file of clauses
	Invariants []results.Invariant
}

// classify notes the track of a file of clauses, if we can read it.
func (j *job) classify(ctx context.Context) error {
	if !experiment.IsClauses(j.Task.File) {
		return nil
	}
	facts, err := j.inspectOnce(ctx)
	j.Track = facts.Track
	return err
}

// logic returns the SMT-LIB logic of the task's constraints, for a solver that must be told.
func (j *job) logic() string {
	for _, l := range []struct{ part, name string }{{"BV", "QF_BV"}, {"LIRA", "QF_LIRA"}, {"LRA", "QF_LRA"}, {"Arrays", "QF_ALIA"}} {
		if strings.Contains(j.Track, l.part) {
			return l.name
		}
	}
	return "QF_LIA"
}

// qualify corrects an answer that does not mean what it seems to, and adds a native run's invariants.
func (j *job) qualify(ctx context.Context) error {
	if j.Status == results.Proved && len(j.Checks) == 0 || j.Status == results.Refuted && j.exports() {
		facts, err := j.inspectOnce(ctx)
		switch {
		case err != nil:
			return err
		case j.Status == results.Proved && facts.Empty:
			j.Status = results.Empty
		case j.Status == results.Refuted && facts.Inexact:
			j.Status, j.Reason = results.Unknown, "it refuted clauses that only approximate the program"
		}
	}
	if command, flags := j.subcommand(); j.native(command, flags) {
		facts, err := j.inspect(ctx, append([]string{"--invariants-of", command}, flags...))
		j.Invariants = facts.Invariants
		return err
	}
	return nil
}

// native reports whether the run is the abstract interpreter alone on a program, and has finished.
func (j *job) native(command string, flags []string) bool {
	finished := j.Status.Decided() || j.Status == results.Unknown || j.Status == results.Empty
	alone := command == "analyze" || strings.TrimSpace(experiment.FlagValue(flags, "engine")) == "absint"
	return finished && alone && j.Config.Tool == nil && !experiment.IsClauses(j.Task.File)
}

func (j *job) inspectOnce(ctx context.Context) (Inspection, error) {
	var flags []string
	for _, name := range []string{"property", "ltl", "entry", "language"} { // these decide what there is to check
		if value := experiment.FlagValue(j.Config.Flags, name); value != "" {
			flags = append(flags, "--"+name, value)
		}
	}
	key := j.Task.ID() + "\x00" + strings.Join(flags, " ")
	if known, ok := j.inspections.Load(key); ok {
		return known.(Inspection), nil
	}
	facts, err := j.inspect(ctx, flags)
	if err == nil {
		j.inspections.Store(key, facts)
	}
	return facts, err
}

func (j *job) inspect(ctx context.Context, flags []string) (Inspection, error) {
	o, err := j.confined(ctx, j.bicornCommand([]string{"compare", InspectCommand}, flags), grace)
	var facts Inspection
	if err != nil || json.Unmarshal(o.Stdout, &facts) != nil {
		return Inspection{}, err // another tool may read what we cannot
	}
	return facts, nil
}
