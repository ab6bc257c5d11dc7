package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bicorn/cmd/internal/compare/confine"
	"bicorn/cmd/internal/compare/experiment"
	"bicorn/cmd/internal/compare/results"
	"bicorn/frontend/verdict"
)

// Bicorn's exit codes.
const (
	exitOK, exitUsage, exitSyntax, exitTimeout, exitRejected = 0, 1, 2, 3, 4
	exitViolated, exitUndecided, exitContradicted            = 10, 11, 12
)

// usedUp is the share of its time after which Bicorn's unknown is a time-out: it keeps a little for reporting.
const usedUp = 0.9

// readBicorn reads the JSON of analyze, check or solve, and the exit code.
func (j *job) readBicorn(o *confine.Outcome) {
	var out struct {
		Result, Reason string
		Checks         []results.Check
		Phases         map[string]float64
	}
	printed := json.NewDecoder(bytes.NewReader(o.Stdout)).Decode(&out) == nil && out.Result != ""
	j.Checks, j.Phases, j.Reason = out.Checks, out.Phases, out.Reason
	// Go's runtime also exits with exitSyntax.
	panicked := bytes.Contains(o.Stderr, []byte("\ngoroutine "))
	switch command, _ := j.subcommand(); {
	case o.Exit == exitContradicted:
		j.Status, j.Contradicted, j.Reason = results.Unknown, true, lastWords(o)
	case o.Exit == exitTimeout:
		j.Status = results.Timeout
	case !panicked && slices.Contains([]int{exitUsage, exitSyntax, exitRejected}, o.Exit):
		j.Status, j.Reason = results.Rejected, lastWords(o)
	case !printed || !slices.Contains([]int{exitOK, exitViolated, exitUndecided}, o.Exit):
		j.crashed(o)
	case out.Result == string(verdict.Safe) || out.Result == "sat":
		j.Status = results.Proved
		j.Certified = command == "solve" || len(out.Checks) > 0 && !slices.ContainsFunc(out.Checks, func(c results.Check) bool { return !c.Certified })
	case out.Result == string(verdict.Unsafe) || out.Result == "unsat":
		j.Status, j.Certified = results.Refuted, command != "analyze"
	case o.Wall.Seconds() >= usedUp*j.deadline():
		j.Status = results.Timeout
	default:
		j.Status = results.Unknown
	}
}

// readTool matches the patterns against each line of standard output.
func (j *job) readTool(o *confine.Outcome) {
	if o.Exceeded != "" {
		return
	}
	// The experiment has compiled the patterns once already.
	provedBy, refutedBy := regexp.MustCompile(j.Config.Tool.Proved), regexp.MustCompile(j.Config.Tool.Refuted)
	var proved, refuted bool
	var complaint string
	for line := range bytes.Lines(o.Stdout) {
		line = bytes.TrimRight(line, "\r\n")
		if !proved && !refuted && complaint == "" && bytes.HasPrefix(line, []byte("(error")) {
			complaint = clip(string(line)) // Z3 drops a clause that it dislikes, and then says sat
		}
		proved, refuted = proved || provedBy.Match(line), refuted || refutedBy.Match(line)
	}
	answered := proved || refuted
	switch {
	// A shell reports a signal as an exit code above 128. Lower ones may go with an answer.
	case o.Exit < 0 || o.Exit > 128 || o.Exit != 0 && !answered && (complaint == "" || outOfMemory(o)) && !says(o, "unknown"):
		j.crashed(o)
	case complaint != "":
		j.Status, j.Reason = results.Rejected, complaint
	case answered && j.Task.Query && j.Config.Tool.Proved == experiment.SatPattern && j.Config.Tool.Refuted == experiment.UnsatPattern:
		j.readQueries(o, proved)
	case proved && refuted:
		j.Status, j.Reason = results.Unknown, "it printed both answers"
	case proved:
		j.Status = results.Proved
	case refuted:
		j.Status = results.Refuted
	case says(o, "timeout"):
		j.Status = results.Timeout
	default:
		j.Status = results.Unknown
	}
}

// readQueries reads the answers to Z3's command query, of which a file may have several. Z3 says sat to one that is
// reachable. A solver that takes the file for clauses, and says whether they have a model, means the opposite.
func (j *job) readQueries(o *confine.Outcome, sat bool) {
	switch program := strings.ToLower(filepath.Base(j.Config.Tool.Command[0])); {
	case !strings.HasPrefix(program, "z3") && !strings.HasPrefix(j.Config.Version, "Z3 "):
		j.Status, j.Reason = results.Unknown, "solvers differ on what sat means after a query: say it with --proved and --refuted"
	case sat:
		j.Status = results.Refuted
	case o.Exit != 0 || unansweredPattern.Match(o.Stdout):
		j.Status = results.Unknown
	default:
		j.Status = results.Proved
	}
}

var unansweredPattern = regexp.MustCompile(`(?m)^(unknown|timeout)\s*$`)

// says reports whether the first line of standard output is word.
func says(o *confine.Outcome, word string) bool {
	line, _, _ := bytes.Cut(o.Stdout, []byte("\n"))
	return string(bytes.TrimSpace(line)) == word
}

func (j *job) crashed(o *confine.Outcome) {
	j.Status, j.Reason = results.Crash, lastWords(o)
	if outOfMemory(o) {
		j.Status = results.OutOfMemory
	}
}

// outOfMemory reports whether a failed tool blames a memory limit of its own.
func outOfMemory(o *confine.Outcome) bool {
	text := strings.ToLower(excerpt(o.Stdout) + excerpt(o.Stderr))
	return slices.ContainsFunc([]string{"out of memory", "outofmemoryerror", "bad_alloc"}, func(sign string) bool { return strings.Contains(text, sign) })
}

// applyLimits overrules what a run has said if it went past a limit.
func (j *job) applyLimits(o *confine.Outcome) {
	switch {
	case o.Exceeded == confine.Output:
		j.Status, j.Reason = results.Crash, fmt.Sprintf("it printed more than %d MiB", confine.MaxOutput>>20)
	case o.Memory > j.Limits.Memory<<20:
		j.Status, j.Reason = results.OutOfMemory, fmt.Sprintf("over %d MiB", j.Limits.Memory)
	case o.Wall >= duration(j.Limits.Wall):
		j.Status, j.Reason = results.Timeout, fmt.Sprintf("over %g s of wall time", j.Limits.Wall)
	case o.CPU > duration(j.Limits.CPU):
		j.Status, j.Reason = results.Timeout, fmt.Sprintf("over %g s of CPU time", j.Limits.CPU)
	}
}

// lastWords says in a line how a command failed.
func lastWords(o *confine.Outcome) string {
	how := fmt.Sprintf("exit %d", o.Exit)
	if o.Signal != 0 {
		how = "signal: " + o.Signal.String()
	}
	if o.Exceeded != "" {
		how = "over the limit of " + string(o.Exceeded)
	}
	how = cmp.Or(o.Failure, how)
	if line, _, _ := bytes.Cut(bytes.TrimSpace(o.Stderr), []byte("\n")); len(line) > 0 {
		return how + ": " + clip(string(line))
	}
	return how
}

func clip(line string) string { return fmt.Sprintf("%.200s", strings.TrimSpace(line)) }
