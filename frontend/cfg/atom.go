package cfg

import "bicorn/logic/term"

// An Atom is the meaning of one in Program.Formula: a condition on the globals, and perhaps on memory.
type Atom struct {
	// Cond is over globals, or else over the Result of Proc.
	Cond *term.Term
	// Proc is set if the atom reads memory. Nothing calls it, it has no loop, and it only loads and computes.
	// Where it comes to a halt, the atom is undefined, and so false.
	Proc *Proc
}
