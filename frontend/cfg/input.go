package cfg

import "bicorn/logic/num"

// Choices is all that determines a run.
type Choices struct {
	// Initial gives Arbitrary variables their first values, by name. A missing one is 0.
	Initial map[string]num.Int `json:"initial"`
	// Inputs gives the values of the Havoc edges, in the order in which the run takes them.
	Inputs []num.Int `json:"inputs"`
	// Schedule says which thread makes each step, in a program with Threads.
	Schedule []Turn `json:"schedule,omitempty"`
}
