package sarif

import "cmp"

const levels = " An error comes with a run that shows it or a proof that it always happens. A warning could be neither proved nor refuted."

// advice says what to do about a result of each rule.
var advice = map[string]string{
	"termination":      "Check that the loop's condition becomes false, or the recursion stops, from the state that the result shows.",
	"no-data-race":     "Guard every access to the variable by one lock, or make it atomic.",
	"no-overflow":      "Test the operands first, or compute in a wider or an unsigned type.",
	"division-by-zero": "Test the divisor first, or state what the callers guarantee as an assumption.",
	"unchecked-source": "Rewrite the place that the message names, or make sure by hand that the verdicts do not depend on it.",
}

const usualAdvice = "Replay the run with the command in the message. For a warning, try a longer --timeout, or state a loop invariant."

// newRule has the three texts that GitHub's code scanning requires of a rule.
func newRule(id string) object {
	short := cmp.Or(descriptions[id], "The property "+id+" holds.")
	return object{"id": id, "shortDescription": message(short), "fullDescription": message(short + levels), "help": message(cmp.Or(advice[id], usualAdvice))}
}
