package report

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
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
	Accesses       [2]RacingAccess `json:"accesses"`
	Counterexample *Counterexample `json:"counterexample"`
}

// A RacingAccess is one of the two in a data race.
type RacingAccess struct {
	source.Pos
	Variable string `json:"variable"`
	Kind     string `json:"kind"`
	Thread   int    `json:"thread"`
}

func (a RacingAccess) String() string {
	return fmt.Sprintf("%s at %s by thread %d", a.Kind, a.Pos, a.Thread)
}

func accessKind(stores bool) string {
	if stores {
		return "write"
	}
	return "read"
}

// racingAccesses describes the edges that two threads are about to take.
func racingAccesses(p *cfg.Program, threads [2]int, edges [2]*cfg.Edge) (accesses [2]RacingAccess) {
	for i, e := range edges {
		v, stores := p.Access(e)
		accesses[i] = RacingAccess{e.Pos, v.Name, accessKind(stores), threads[i]}
	}
	return accesses
}

// addThreads adds what only a program with threads has. Each variable that could race counts as a check.
func (out *Verification) addThreads(r *bridge.Report, command []string) {
	for _, v := range r.Variables {
		out.Checks = append(out.Checks, raceCheck(r, v, command))
	}
	if slices.ContainsFunc(out.Checks, func(c Check) bool { return c.Verdict.Holds() && !c.Certified }) {
		out.Notes = append(out.Notes, "some proofs rest on a rechecked fixpoint or on the search of all schedules, and are not certified by SMT")
	}
	if len(r.Program.Hints) > 0 {
		out.Notes = append(out.Notes, "with threads, hints are neither used nor checked")
	}
}

func raceCheck(r *bridge.Report, f bridge.RaceFinding, command []string) Check {
	v := &Variable{Name: f.Var.Name, Accesses: []Access{}, SeparatedBy: append([]string{}, f.Separators...)}
	for _, a := range f.Accesses {
		access := Access{Pos: a.Edge.Pos, Kind: accessKind(a.Stores), Separated: !a.Suspect}
		for _, routine := range a.Routines {
			access.Threads = append(access.Threads, routine.Name)
		}
		for _, l := range a.Locks {
			access.Locks = append(access.Locks, l.Name)
		}
		v.Accesses = append(v.Accesses, access)
	}
	c := Check{Pos: f.Var.Pos, Question: analysis.QuestionIn(r.Program, "data-race", f.Var.Pos), Condition: "no data race on " + v.Name, Verdict: f.Verdict,
		Engine: f.Engine, Certified: f.Certified(), Reason: f.Reason, Variable: v}.advised(f.Advice)
	for _, race := range f.Races {
		v.Races = append(v.Races, Race{racingAccesses(r.Program, race.Threads, race.Edges), newCounterexample(r.Program, race.Run, command, "")})
		c.Counterexample = v.Races[0].Counterexample
	}
	return c
}

// sentences tells of the accesses and the races.
func (v *Variable) sentences() (lines []string) {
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
		lines = append(lines, terminal.Plain(text))
	}
	if more := len(v.Accesses) - maxAccesses; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which --json lists", more))
	}
	for _, race := range v.Races {
		lines = append(lines, fmt.Sprintf("race: %s, and %s", race.Accesses[0], race.Accesses[1]))
	}
	return lines
}
