// Package property is the table of what can be asked of a program.
//
// A row gives a property its name for --property, its place in the playground, and the way to read it from
// a file of SV-COMP. A property of checks needs nothing more than the lowering that states those checks.
// One with a new Subject also needs a package under bridge that decides it.
package property

import (
	"slices"
	"strings"

	"bicorn/internal/source"
)

// The names of the properties.
const (
	Assertions  = "assertions"
	UnreachCall = "unreach-call"
	NoOverflow  = "no-overflow"
	Termination = "termination"
	NoDataRace  = "no-data-race"
)

// A Subject is what gets a verdict under a property.
type Subject uint8

// The subjects.
const (
	Checks    Subject = iota // the property holds exactly if the checks of the graph do
	Cycles                   // loops and recursions
	Variables                // those that threads share
)

// A Property is one question about a program.
type Property struct {
	Name    string
	Subject Subject
	// Formula is how a property file of SV-COMP states it, if one does.
	Formula string
	// OnlyC says that it means nothing in VIMP, and Sequential that it is not decided for threads.
	OnlyC, Sequential bool
	// PresumesDefined says that its rules exclude programs with undefined behaviour, so that meeting some is only a warning.
	PresumesDefined bool
}

// All lists the properties. Of those that a task definition asks for, the first in this list is taken.
var All = []Property{
	{Name: Assertions},
	{Name: UnreachCall, Formula: "G ! call(reach_error())", PresumesDefined: true},
	{Name: NoOverflow, Formula: "G ! overflow", OnlyC: true},
	{Name: Termination, Formula: "F end", Subject: Cycles, Sequential: true},
	{Name: NoDataRace, Formula: "G ! data-race", Subject: Variables, OnlyC: true},
}

// Names lists the names of All.
func Names() (names []string) {
	for _, p := range All {
		names = append(names, p.Name)
	}
	return names
}

// Named returns the property of that name. Any other name, such as "", stands for Assertions.
func Named(name string) Property { return All[max(slices.Index(Names(), name), 0)] }

// Parse returns the name of the property that a .prp file states, and rejects any other:
// the text decides, never the file's name.
func Parse(f *source.File) (string, error) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	var supported []string
	for _, p := range All {
		switch {
		case p.Formula == "":
		case squeeze(f.Text) == squeeze("CHECK(init(main()), LTL("+p.Formula+"))"):
			return p.Name, nil
		default:
			supported = append(supported, p.Name)
		}
	}
	last := len(supported) - 1
	return "", f.Rejectf(source.Pos{Line: 1, Column: 1}, "unsupported property %.80q: the supported ones are %s and %s, from main",
		strings.TrimSpace(f.Text), strings.Join(supported[:last], ", "), supported[last])
}
