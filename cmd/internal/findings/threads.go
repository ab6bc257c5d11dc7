package findings

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/bridge"
	"bicorn/cmd/internal/report"
	"bicorn/cmd/internal/runs"
	"bicorn/cmd/internal/terminal"
	"bicorn/internal/source"
)

// maxAccesses bounds the accesses to a variable that the text lists.
const maxAccesses = 12

// A Variable is what a check for data races adds to its verdict.
type Variable struct {
	Name     string   `json:"name"`
	Accesses []Access `json:"accesses"`
	// SeparatedBy names, for each pair of conflicting accesses that is kept apart, the first digest that does so.
	SeparatedBy []string `json:"separated_by"`
	// Races has different pairs of accesses. The first is the counterexample of the check.
	Races []Race `json:"races,omitempty"`
}

// An Access is a read or a write that some thread may make.
type Access struct {
	source.Pos
	Kind string `json:"kind"`
	// Threads names the functions with which those threads start, if thread ids are among the digests.
	Threads []string `json:"threads,omitempty"`
	Locks   []string `json:"locks,omitempty"`
	// Separated says that the digests keep it apart from every conflicting access.
	Separated bool `json:"separated"`
}

// A Race is two accesses that a run brings side by side.
type Race struct {
	Accesses       [2]runs.Access  `json:"accesses"`
	Counterexample *Counterexample `json:"counterexample"`
}

// NewForThreads is New for a program with threads. Each variable that could race counts as a check.
func NewForThreads(r *bridge.ThreadReport, command []string) *Report {
	out := New(&bridge.Report{Program: r.Program, Result: r.Result, Findings: r.Findings, Undefined: r.Undefined, Notes: r.Notes, Phases: r.Phases}, command)
	out.Digests = r.Digests
	for _, v := range r.Variables {
		out.Checks = append(out.Checks, raceCheck(r, v, command))
	}
	if slices.ContainsFunc(out.Checks, func(c Check) bool { return c.Verdict.Holds() }) {
		out.Notes = append(out.Notes, "with threads, a proof rests on a rechecked fixpoint and is not certified by SMT")
	}
	if len(r.Program.Hints) > 0 {
		out.Notes = append(out.Notes, "with threads, hints are neither used nor checked")
	}
	return out
}

func raceCheck(r *bridge.ThreadReport, f bridge.RaceFinding, command []string) Check {
	v := &Variable{Name: f.Var.Name, Accesses: []Access{}, SeparatedBy: append([]string{}, f.Separators...)}
	for _, a := range f.Accesses {
		access := Access{Pos: a.Edge.Pos, Kind: runs.KindOf(a.Stores), Separated: !a.Suspect}
		for _, routine := range a.Routines {
			access.Threads = append(access.Threads, routine.Name)
		}
		for _, l := range a.Locks {
			access.Locks = append(access.Locks, l.Name)
		}
		v.Accesses = append(v.Accesses, access)
	}
	c := Check{Pos: f.Var.Pos, Origin: report.OriginIn(r.Program, "data-race"), Condition: "no data race on " + v.Name, Verdict: f.Verdict,
		Engine: f.Engine, Certified: f.Certified(), Reason: f.Reason, Variable: v}.advised(f.Advice)
	for _, race := range f.Races {
		v.Races = append(v.Races, Race{runs.Accesses(r.Program, race.Threads, race.Edges), NewCounterexample(r.Program, race.Run, command, "")})
		c.Counterexample = v.Races[0].Counterexample
	}
	return c
}

// Print writes the accesses and the races, one a line.
func (v *Variable) Print(out terminal.Printer) {
	for _, a := range v.Accesses[:min(len(v.Accesses), maxAccesses)] {
		text := fmt.Sprintf("%s at %s", a.Kind, a.Pos)
		if a.Threads != nil {
			text += " by " + strings.Join(a.Threads, ", ")
		}
		if a.Locks != nil {
			text += ", holding " + strings.Join(a.Locks, ", ")
		}
		if !a.Separated {
			text += ": not separated"
		}
		out.Printf("%s%s\n", indent, terminal.Plain(text))
	}
	if more := len(v.Accesses) - maxAccesses; more > 0 {
		out.Printf("%sand %d more, which --json lists\n", indent, more)
	}
	for _, race := range v.Races {
		out.Printf("%srace: %s, and %s\n", indent, race.Accesses[0], race.Accesses[1])
	}
}
