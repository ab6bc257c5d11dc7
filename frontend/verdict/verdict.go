// Package verdict names what can be said of a check.
package verdict

import "slices"

// A Verdict is a claim about one check, spelled as reports print it.
type Verdict string

// The verdicts. Proved, Dead and Refuted never contradict each other; only a run contradicts one.
const (
	Proved   Verdict = "PROVED"   // the check holds whenever it is reached
	Dead     Verdict = "DEAD"     // no run reaches it
	Refuted  Verdict = "REFUTED"  // it is false whenever it is reached; whether it is reached is open
	Violated Verdict = "VIOLATED" // a replayed run reaches it and finds it false
	Unknown  Verdict = "UNKNOWN"  // undecided
)

// Holds reports whether no run finds the check false.
func (v Verdict) Holds() bool { return v == Proved || v == Dead }

// Gravity orders verdicts by how much they tell against a check.
func (v Verdict) Gravity() int {
	return slices.Index([]Verdict{Dead, Proved, Refuted, Unknown, Violated}, v)
}

// Join returns the verdict on a check for two sets of runs together.
func (v Verdict) Join(w Verdict) Verdict {
	switch {
	case w.Gravity() > v.Gravity():
		return w.Join(v)
	case v == Refuted && w == Proved:
		return Unknown
	}
	return v
}

// A Result sums up the checks of a program, spelled as reports print it.
type Result string

// The results.
const (
	Safe      Result = "safe"    // every check holds
	Unsafe    Result = "unsafe"  // some check is violated
	Undecided Result = "unknown" // neither
)

// With returns the result of the checks that r sums up and one more.
func (r Result) With(v Verdict) Result {
	switch {
	case r == Unsafe || v == Violated:
		return Unsafe
	case v.Holds():
		return r
	}
	return Undecided
}

// And returns the result of the checks that r and s sum up.
func (r Result) And(s Result) Result {
	if r == Unsafe || s == Safe {
		return r
	}
	return s
}
