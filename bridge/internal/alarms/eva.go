package alarms

import (
	"regexp"
	"strconv"
	"strings"

	"bicorn/frontend/cfg"
)

// evaFaults lists the alarms of Frama-C's Eva by their names in its table, with the words that start them in its log.
var evaFaults = []struct {
	name, words string
	Fault
}{
	{"mem_access", "out of bounds ", of(cfg.ValidAccess)},
	{"index_bound", "accessing out of bounds index", of(cfg.InBounds)},
	{"initialization", "accessing uninitialized left-value", of(cfg.Initialised)},
	{"signed_overflow", "signed overflow", of(cfg.Overflow)},
	{"division_by_zero", "division by zero", of(cfg.ValidDivisor)},
	{"shift", "invalid RHS operand for shift", of(cfg.ValidShift)},
	{"shift", "invalid LHS operand for left shift", of(cfg.Overflow)},
	{"float_to_int", "overflow in conversion from floating-point to integer", of(cfg.Convertible)},
	{"differing_blocks", "pointer subtraction", of(cfg.SameObject)},
	{"function_pointer", "pointer to function with incompatible type", of(cfg.ValidAccess)},
	{"ptr_comparison", "pointer comparison", of(cfg.SameObject).and("the comparison of a pointer that has left its object")},
	{"dangling_pointer", "accessing left-value that contains escaping addresses", of(cfg.ValidAccess, cfg.ValidFree).and("a mere read of a dangling pointer")},
	{"missing_return", "assertion 'missing_return'", of(cfg.Defined).and("a missing result that is not used")},
	{"alloca_bounds", "assertion 'alloca_bounds'", of(cfg.Defined)},
	{"user assertion", "assertion ", of(cfg.Assertion)},
}

// preconditions lists those of Frama-C's library by what their names hold. The first that fits counts.
var preconditions = []struct {
	*regexp.Regexp
	Fault
}{
	{regexp.MustCompile(`^'?nonnull_c\b`), of(cfg.Assertion)},
	{regexp.MustCompile(`^'?freeable\b`), of(cfg.ValidFree)},
	{regexp.MustCompile(`^'?separation\b`), of(cfg.NoOverlap).and(unreadBytes)},
	{regexp.MustCompile(`^'?abs_representable\b`), of(cfg.Overflow)},
	{regexp.MustCompile(`^'?initialization\b`), of(cfg.Initialised).and(unreadBytes)},
	{regexp.MustCompile(`^'?(valid_(dest|src)\b|valid_s\b|room_string\b|valid_(read_)?string)`), of(cfg.ValidAccess)},
	{regexp.MustCompile(`^'?\\?(valid|room)_?`), of(cfg.ValidAccess).and(unreadBytes)},
}

const unreadBytes = "all that Frama-C's contract demands of the call, used or not"

// preconditionFault returns the fault of breaking a precondition. Those of the program's own functions have any names.
func preconditionFault(function, name string) Fault {
	for _, p := range preconditions {
		if p.MatchString(name) && (function == "__FC_assert") == (p.Kinds[0] == cfg.Assertion) {
			if p.Wider == "" && !exactContracts.MatchString(function) {
				return p.and(unreadBytes)
			}
			return p.Fault
		}
	}
	return Fault{}
}

var (
	// exactContracts matches the functions of which Frama-C demands no more than that what they do is defined.
	exactContracts = regexp.MustCompile(`^(__FC_assert|free|realloc|l{0,2}abs|mem(cpy|move|set)|str(len|cpy|cat))$`)

	logPattern          = regexp.MustCompile(`(?m)^\[(eva|kernel)[\]:]`)
	messageStart        = regexp.MustCompile(`^\[[\w:-]+\] `)
	alarmPattern        = regexp.MustCompile(`^\[eva:alarm\] (.*?):(\d{1,9}): (?:Warning: )?(.*)$`)
	preconditionPattern = regexp.MustCompile(`^function (\w+)(?:, behavior \w+)?: precondition (.*)`)
	entryPattern        = regexp.MustCompile(`^\[eva\] Analyzing an? (?:in)?complete application starting at (\S+)`)
	parsingPattern      = regexp.MustCompile(`^\[kernel\] Parsing (.*) \((?:with|no) preprocessing\)`)
	// abandoned matches what Eva says if its results do not cover all runs.
	abandoned = regexp.MustCompile(`^\[\w+\] .*(Degeneration occurred|Plug-in \w+ aborted|Frama-C aborted|User Interruption|Clean up and save partial results)`)
)

// readEvaLog reads what frama-c -eva prints. A message starts with its category in brackets, and goes on in indented lines.
func (r *Report) readEvaLog() error {
	var messages [][]string
	for line := range strings.Lines(r.file.Text) {
		if messageStart.MatchString(line) {
			messages = append(messages, nil)
		} else if messages == nil || !strings.HasPrefix(line, " ") {
			continue
		}
		messages[len(messages)-1] = append(messages[len(messages)-1], strings.Fields(line)...)
	}
	finished, cutShort := false, false
	for _, words := range messages {
		message := strings.Join(words, " ")
		if m := alarmPattern.FindStringSubmatch(message); m != nil {
			r.Alarms = append(r.Alarms, loggedAlarm(m[1], m[2], m[3]))
		} else if m := entryPattern.FindStringSubmatch(message); m != nil {
			r.Entry = m[1]
		} else if m := parsingPattern.FindStringSubmatch(message); m != nil {
			r.units = append(r.units, m[1])
		}
		finished = finished || strings.HasPrefix(message, "[eva:summary]") || strings.HasPrefix(message, "[eva] done for function")
		cutShort = cutShort || abandoned.MatchString(message)
	}
	if r.Sound = true; !finished || cutShort {
		return r.file.Rejectf(fileStart.After(strings.TrimSpace(r.file.Text)), "Eva did not finish in this log, so its alarms are not all there")
	}
	return nil
}

func loggedAlarm(file, line, message string) Alarm {
	a := Alarm{Message: message, wholeStatement: true}
	a.File = file
	a.Start.Line, _ = strconv.Atoi(line) // the pattern admits only small numbers
	_, a.predicate, _ = strings.Cut(message, ". assert ")
	a.predicate, _, _ = strings.Cut(a.predicate, ";")
	if m := preconditionPattern.FindStringSubmatch(message); m != nil {
		a.Fault = preconditionFault(m[1], m[2])
	}
	for _, f := range evaFaults {
		if strings.HasPrefix(message, f.words) {
			a.Fault = f.Fault
			break
		}
	}
	return a
}
