package cfg

import (
	"slices"

	"bicorn/logic/term"
)

// A Part is some procedures of a program, which know the others only by contracts. A nil part is the whole program.
type Part struct {
	Procs map[*Proc]bool
	// Given has a formula over the signature of the entry, and one of the exit, of each procedure at the border:
	// those outside that the part calls, and those inside that are called from outside.
	Given map[*Node]*term.Term
}

// Has reports whether f belongs to p.
func (p *Part) Has(f *Proc) bool { return p == nil || p.Procs[f] }

// Borders reports whether some call of f leads into or out of p.
func (p *Part) Borders(f *Proc) bool {
	return p != nil && slices.ContainsFunc(f.Callers, func(call *Edge) bool { return p.Procs[call.From.Proc] != p.Procs[f] })
}

// Callees returns the procedure that each reachable call in f enters, in the Order of the calls.
func (f *Proc) Callees() (callees []*Proc) {
	for _, n := range f.Order {
		if call := n.Call(); call != nil {
			callees = append(callees, call.Callee)
		}
	}
	return callees
}
