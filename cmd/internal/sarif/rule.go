package sarif

import (
	"cmp"
	"strings"

	"bicorn/cmd/internal/analysis"
)

const levels = " An error comes with a run that shows it or a proof that it always happens. A warning could be neither proved nor refuted."

var descriptions = map[string]string{
	"assertion":           "An assertion holds whenever it is reached.",
	"unreach-call":        "The error function is never called.",
	"no-overflow":         "A signed operation stays within its type.",
	"termination":         "A loop or a recursion ends.",
	"ltl":                 "Every run satisfies a temporal formula.",
	"no-data-race":        "No two threads race on a variable.",
	"division-by-zero":    "A divisor is not zero.",
	"undefined-behaviour": "No run reaches an operation that is undefined whenever it is reached.",
	"unchecked-source":    "The source is read and checked as its author meant.",
}

// advice says what to do about a result of each rule.
var advice = map[string]string{
	"termination":      "Check that the loop's condition becomes false, or the recursion stops, from the state that the result shows.",
	"ltl":              "Follow the states in the message. If the run is one that the environment never makes, state that as a premise of the formula.",
	"no-data-race":     "Guard every access to the variable by one lock, or make it atomic.",
	"no-overflow":      "Test the operands first, or compute in a wider or an unsigned type.",
	"division-by-zero": "Test the divisor first, or state what the callers guarantee as an assumption.",
	"unchecked-source": "Rewrite the place that the message names, or make sure by hand that the verdicts do not depend on it.",
}

const usualAdvice = "Replay the run with the command in the message. For a warning, try a longer --timeout, or state a loop invariant."

type rule struct{ id, description, help string }

func namedRule(id string) rule {
	return rule{id, cmp.Or(descriptions[id], "The property "+id+" holds."), cmp.Or(advice[id], usualAdvice)}
}

// ruleOf returns the rule of a check: that of its fault, such as invalid-access, or else of its property.
func ruleOf(q analysis.Question) rule {
	if f, ok := q.Fault(); ok {
		return rule{strings.ReplaceAll(f.Name, " ", "-"), "There is no " + f.Name + ".", f.Advice}
	}
	return namedRule(strings.Replace(q.Property, "assertions", "assertion", 1))
}

// describe returns the three texts that GitHub's code scanning requires of a rule.
func (r rule) describe() object {
	return object{"id": r.id, "shortDescription": message(r.description), "fullDescription": message(r.description + levels), "help": message(r.help)}
}
