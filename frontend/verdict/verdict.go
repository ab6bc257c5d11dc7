// Package verdict names what can be said of a check.
package verdict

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
