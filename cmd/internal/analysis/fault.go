package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
)

// A Fault is what a failed check of an operation shows.
type Fault struct {
	Name   string
	Advice string // what to do about it
	link   string // between Name and the operation
}

var faults = map[string]Fault{
	cfg.ValidAccess.String():  {"invalid access", "Test the pointer and the index first, and use no object after its end.", " in "},
	cfg.ValidFree.String():    {"invalid free", "Free each block once, by the pointer that its allocation gave.", " in "},
	cfg.NoLeak.String():       {"memory leak", "Free each block before the program ends.", " at "},
	cfg.NoneLost.String():     {"lost block", "Free a block before the last pointer to it is overwritten or ends.", " by "},
	cfg.InBounds.String():     {"index out of bounds", "Test the index against the length of its array.", " in "},
	cfg.Initialised.String():  {"uninitialised read", "Give the object a value on each path that leads here.", " in "},
	cfg.SameObject.String():   {"mix of objects", "Subtract and order only pointers into one object, or convert them to uintptr_t.", " in "},
	cfg.NoOverlap.String():    {"overlapping copy", "Use memmove.", " in "},
	cfg.Convertible.String():  {"conversion out of range", "Test the number first, also for NaN.", " in "},
	cfg.ValidShift.String():   {"invalid shift", "Keep the amount from 0 to below the width of the type.", " in "},
	cfg.ValidDivisor.String(): {"zero divisor", "Test the divisor first.", " in "},
	cfg.Overflow.String():     {"overflow", "Test the operands first, or compute in a wider or an unsigned type.", " in "},
	cfg.Defined.String():      {"undefined operation", "Keep to what the C standard demands of this call or declaration.", ": "},
}

// Fault returns what it is to fail q, if that is one of the many checks of operations that some properties have.
func (q Question) Fault() (Fault, bool) {
	f, ok := faults[q.Kind]
	return f, ok && property.Named(q.Property).Pervasive
}

// IsRoutine reports whether the verdict v on q is not worth a line of its own.
func (q Question) IsRoutine(v verdict.Verdict) bool {
	_, isOperation := q.Fault()
	return (isOperation || q.Kind == cfg.Unsupported.String()) && v.Holds()
}

// Phrase returns what to say after the verdict v on q, given the text of its check. For an operation it names the fault.
func (q Question) Phrase(v verdict.Verdict, text string) string {
	f, isOperation := q.Fault()
	switch {
	case !isOperation:
		return text
	case v.Holds():
		f.Name = "no " + f.Name
	case v == verdict.Unknown:
		f.Name = "possible " + f.Name
	}
	return f.Name + f.link + text
}

// A Routine counts, by kind, the checks that hold and are not listed.
type Routine map[string]int

// String returns "12 checks of operations hold: 9 access, 3 overflow".
func (r Routine) String() string {
	total, kinds := 0, slices.SortedFunc(maps.Keys(r), func(a, b string) int { return cmp.Or(r[b]-r[a], cmp.Compare(a, b)) })
	for i, kind := range kinds {
		if total, kinds[i] = total+r[kind], fmt.Sprint(r[kind], " ", kind); kind == cfg.Unsupported.String() {
			kinds[i] = fmt.Sprint(r[kind], " that no run reaches something unsupported")
		}
	}
	if total == 1 {
		return "1 check of an operation holds: " + kinds[0]
	}
	return fmt.Sprintf("%d checks of operations hold: %s", total, strings.Join(kinds, ", "))
}
