package cfg

import "bicorn/internal/source"

// A Probe asks a front end for a check that the source does not have, such as another tool's invariant.
type Probe struct {
	// Pos is where a statement starts; at a loop, each test of its condition is meant. A column of 0 stands for the first statement of the line.
	Pos  source.Pos
	Cond string // in source syntax
	// At and Typed apply to C. With Typed, Cond wraps and overflows as the program does; else its integers are unbounded.
	At    Placement
	Typed bool
	// With Optional, a Cond that cannot be read as C sets Fault, where it would refuse the program.
	Optional bool
	Fault    error
	// Check is set by the front end, and has the kind Claim.
	Check *Check
}

// A Placement narrows down where a probe goes.
type Placement uint8

// The placements.
const (
	Anywhere        Placement = iota
	AtLoop                    // the statement must be a loop
	BeforeStatement           // once before the statement, even if it is a loop
)
