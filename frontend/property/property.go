// Package property is the table of what can be asked of a program.
//
// A row gives a property its name for --property, its place in the playground, and the way to read it from
// a file of SV-COMP. A property of checks needs nothing more than the lowering that states those checks.
// One with a new Subject also needs a package under bridge that decides it.
package property

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// The names of the properties.
const (
	Assertions  = "assertions"
	UnreachCall = "unreach-call"
	NoOverflow  = "no-overflow"
	Termination = "termination"
	NoDataRace  = "no-data-race"
	MemSafety   = "valid-memsafety"
	MemCleanup  = "valid-memcleanup"
	NoUB        = "no-ub"
	Temporal    = "ltl"
)

// A Subject is what gets a verdict under a property.
type Subject uint8

// The subjects.
const (
	Checks    Subject = iota // the property holds exactly if the checks of the graph do
	Cycles                   // loops and recursions
	Variables                // those that threads share
	Formula                  // a temporal one
)

// A Property is one question about a program.
type Property struct {
	Name    string
	Subject Subject
	// Formula is how a property file of SV-COMP states it, if one does. Each part of it has a line.
	Formula string
	// OnlyC says that it means nothing in VIMP, and Sequential that it is not decided for threads.
	OnlyC, Sequential bool
	// PresumesDefined says that its rules exclude programs with undefined behaviour, so that meeting some is only a warning.
	PresumesDefined bool
	// Pervasive says that nearly each operation has a check, so that people are shown only those that do not hold.
	Pervasive bool
}

// AllocationSucceeds reports whether malloc never returns null, as the rules of SV-COMP say for its properties.
func (p Property) AllocationSucceeds() bool { return p.Formula != "" }

// Specification returns the text of a property file for the runs from a function.
func (p Property) Specification(entry string) string {
	var lines []string
	for part := range strings.SplitSeq(p.Formula, "\n") {
		lines = append(lines, "CHECK( init("+entry+"()), LTL("+part+") )")
	}
	return strings.Join(lines, "\n")
}

// Part returns SV-COMP's name for what a failed check of some kind violates, as in false(valid-deref).
func (p Property) Part(kind cfg.CheckKind) string {
	switch {
	case p.Name != MemSafety:
		return p.Name
	case kind == cfg.ValidFree:
		return "valid-free"
	case kind == cfg.NoneLost || kind == cfg.NoLeak:
		return "valid-memtrack"
	}
	return "valid-deref"
}

// All lists the properties. Of those that a task definition asks for, the first in this list is taken.
var All = []Property{
	{Name: Assertions},
	{Name: UnreachCall, Formula: "G ! call(reach_error())", PresumesDefined: true},
	{Name: NoOverflow, Formula: "G ! overflow", OnlyC: true},
	{Name: Termination, Formula: "F end", Subject: Cycles, Sequential: true},
	{Name: NoDataRace, Formula: "G ! data-race", Subject: Variables, OnlyC: true},
	{Name: MemSafety, Formula: "G valid-free\nG valid-deref\nG valid-memtrack", OnlyC: true, Sequential: true, Pervasive: true},
	{Name: MemCleanup, Formula: "G valid-memcleanup", OnlyC: true, Sequential: true, Pervasive: true},
	{Name: NoUB, OnlyC: true, Sequential: true, Pervasive: true},
	{Name: Temporal, Subject: Formula, Sequential: true},
}

// Names lists the names of All.
func Names() (names []string) {
	for _, p := range All {
		names = append(names, p.Name)
	}
	return names
}

// Named returns the property of that name. Any other name, such as "", stands for Assertions.
func Named(name string) Property {
	return All[max(slices.IndexFunc(All, func(p Property) bool { return p.Name == name }), 0)]
}

// Parse returns the name of the property that a .prp file states, and rejects any other:
// the text decides, never the file's name.
func Parse(f *source.File) (string, error) {
	parts := func(text string) []string {
		return slices.Sorted(strings.SplitSeq(strings.Join(strings.Fields(text), ""), "CHECK"))
	}
	var supported []string
	for _, p := range All {
		switch {
		case p.Formula == "":
		case slices.Equal(parts(f.Text), parts(p.Specification("main"))):
			return p.Name, nil
		default:
			supported = append(supported, p.Name)
		}
	}
	last := len(supported) - 1
	return "", f.Rejectf(source.Pos{Line: 1, Column: 1}, "unsupported property %.80q: the supported ones are %s and %s, from main",
		strings.TrimSpace(f.Text), strings.Join(supported[:last], ", "), supported[last])
}

// Excuses reports whether the property may hold although g is broken whenever it is reached.
// An invalid access is never excused: tasks with one are in use, and are labelled by what a machine does after it.
func (p Property) Excuses(g *cfg.Guard) bool { return p.PresumesDefined && g.Kind != cfg.Accessible }
