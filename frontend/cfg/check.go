package cfg

import (
	"slices"
	"strconv"
	"strings"

	"bicorn/internal/source"
	"bicorn/logic/term"
)

// A CheckKind says where a check comes from.
type CheckKind uint8

// The kinds of check. Divisor checks are diagnostics: they never change a result.
const (
	Assertion        CheckKind = iota // written by the user
	DivisionDivisor                   // the divisor of / is not zero
	RemainderDivisor                  // the divisor of % is not zero
	Overflow                          // a signed operation stays in range
	Claim                             // asked for by a Probe
	OfGuard                           // in a Variant; its Text says what it is to fail

	// The Text of the kinds below is the operation.

	ValidAccess  // the bytes lie within a live object, which may be written if they are; or a pointer that is called is a function's
	ValidFree    // the pointer is null or the start of a live block
	NoLeak       // no block is alive where the run ends
	NoneLost     // a pointer leads to each live block
	InBounds     // an index lies within its own array
	Initialised  // what is read has been written
	SameObject   // pointers that are subtracted or ordered point into one object
	NoOverlap    // the two ranges of a memcpy are apart
	Convertible  // a float fits the integer type that it is converted to
	ValidShift   // the amount of a shift is in range
	ValidDivisor // a divisor is not zero; unlike the diagnostics, it counts
	Defined      // any other undefined behaviour is absent; Text says what it is to fail
	// Unsupported is false, at something that the graph cannot express; Text says what. An edge that is never
	// enabled leads on from it. It is no violation to reach it, but see [Program.Beyond].
	Unsupported
)

// String returns the kind as reports print it.
func (k CheckKind) String() string {
	return [...]string{
		"assertion", "division", "division", "overflow", "invariant", "guard",
		"access", "free", "leak", "lost", "index", "uninitialised", "pointers", "overlap", "conversion", "shift", "division", "undefined", "unsupported",
	}[k]
}

// IsDivisor reports whether k is one of the two kinds of divisor check.
func (k CheckKind) IsDivisor() bool { return k == DivisionDivisor || k == RemainderDivisor }

// A Check is a condition at a node. It never stops or refines a run: where a
// language says that a failed assertion ends the run, an Assume edge follows.
type Check struct {
	ID   int
	Kind CheckKind
	Node *Node
	Pos  source.Pos
	Cond *term.Term // Boolean
	Text string     // the condition in source syntax; for a divisor or an overflow, the operation
	Vars []*Var     // the variables of the condition as written, in order of occurrence
	// Origin is where the check is written, which may be in a header; Pos is then at the #include. It is zero if that is not known.
	Origin source.Span
	// Failure is where the source signals a failure, if that is in a function that the check stands for.
	Failure source.Pos
	// Subject is the operation on memory that the check protects, if any. It serves to explain a failure.
	// That of an InBounds check is a Readable whose Value is the index, and whose Length counts the elements.
	Subject *Mem
}

// Breach says what is the case in a run that finds c false.
func (c *Check) Breach() string {
	if verb, ok := map[CheckKind]string{
		DivisionDivisor: " has a zero divisor", RemainderDivisor: " has a zero divisor", ValidDivisor: " has a zero divisor", Overflow: " overflows",
		ValidAccess: " is an invalid access", ValidFree: " frees what is no live block", InBounds: " is outside its array",
		NoLeak: " leaves a block behind", NoneLost: " is reached with a block lost", Initialised: " is read uninitialised",
		SameObject: " relates pointers into two objects", NoOverlap: " copies between ranges that overlap",
		Convertible: " does not fit the integer type", ValidShift: " shifts by an amount out of range",
		OfGuard: "", Defined: "", Unsupported: "",
	}[c.Kind]; ok {
		return c.Text + verb
	}
	return c.Text + " is false"
}

// Obligations returns the checks that count toward a result: all but the divisors.
func (p *Program) Obligations() []*Check {
	return slices.DeleteFunc(slices.Clone(p.Checks), func(c *Check) bool { return c.Kind.IsDivisor() })
}

// Place returns LINE:COLUMN for c if that position has no other check, or only divisors.
// Else it returns LINE:COLUMN:N, for the Nth of the checks there. In a linked unit, its name and a colon come first.
func (p *Program) Place(c *Check) string {
	byPos := func(other *Check, pos source.Pos) int { return other.Pos.Compare(pos) }
	first, _ := slices.BinarySearchFunc(p.Checks, c.Pos, byPos)
	place := strings.TrimPrefix(c.Pos.UnitOr("")+":", ":") + c.Pos.Plain().String()
	for _, other := range p.Checks[first:] {
		if other.Pos.Compare(c.Pos) != 0 {
			break
		}
		if other != c && (c.Kind.IsDivisor() || !other.Kind.IsDivisor()) {
			return place + ":" + strconv.Itoa(c.ID-first+1)
		}
	}
	return place
}

// IsTrivial reports whether c is the check of a divisor that is a constant other than zero.
func (c *Check) IsTrivial() bool { return c.Kind.IsDivisor() && c.Cond == term.True }

// CallsTo returns a shortest chain of calls from Main to f, or nil if there is none.
func (p *Program) CallsTo(f *Proc) (chain []*Edge) {
	onward := map[*Proc]*Edge{f: nil}
	for work := []*Proc{f}; len(work) > 0 && onward[p.Main] == nil; work = work[1:] {
		for _, call := range work[0].Callers {
			if _, seen := onward[call.From.Proc]; !seen {
				onward[call.From.Proc], work = call, append(work, call.From.Proc)
			}
		}
	}
	for call := onward[p.Main]; call != nil; call = onward[call.Callee] {
		chain = append(chain, call)
	}
	return chain
}
