package alarms

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/internal/jsonerr"
	"bicorn/internal/source"
)

// The parts of SARIF 2.1.0 that are read.
type (
	sarifRun struct {
		Tool struct {
			Driver struct{ Rules []sarifRule }
		}
		Invocations        []struct{ ExecutionSuccessful *bool }
		OriginalURIBaseIDs map[string]artifact
		Artifacts          []struct{ Location artifact }
		Results            []result
	}
	sarifRule struct {
		ID             string
		MessageStrings map[string]struct{ Text string }
		Properties     struct{ Tags []string }
	}
	result struct {
		RuleID, Kind, BaselineState string
		RuleIndex                   *int
		Rule                        struct{ ID string }
		Message                     struct{ Text, ID string }
		Locations                   []location
		Taxa                        []struct {
			ID            string
			ToolComponent struct{ Name string }
		}
		CodeFlows []struct {
			ThreadFlows []struct {
				Locations []struct{ Location location }
			}
		}
	}
	location struct {
		Message          struct{ Text string }
		PhysicalLocation struct {
			ArtifactLocation artifact
			Region           struct{ StartLine, StartColumn, EndLine, EndColumn int }
		}
	}
	artifact struct {
		URI, URIBaseID string
		Index          *int
	}
)

var runsPattern = regexp.MustCompile(`"runs"\s*:`)

func isSARIF(text string) bool {
	var log struct{ Runs json.RawMessage }
	if json.Unmarshal([]byte(text), &log) != nil {
		return runsPattern.MatchString(text)
	}
	return log.Runs != nil
}

func (r *Report) readSARIF() error {
	var log struct {
		Version string
		Runs    []sarifRun
	}
	if err := json.Unmarshal([]byte(r.file.Text), &log); err != nil {
		at, cause := jsonerr.Explain(fileStart, r.file.Text, err)
		return r.file.Syntaxf(at, "this is no log in SARIF: %s", cause)
	}
	if !strings.HasPrefix(log.Version, "2.1") {
		return r.file.Rejectf(fileStart, "the log is in SARIF %.20q, and this release reads 2.1.0", log.Version)
	}
	for _, run := range log.Runs {
		for _, i := range run.Invocations {
			if i.ExecutionSuccessful != nil && !*i.ExecutionSuccessful {
				return r.file.Rejectf(fileStart, "the log says that the analyzer failed")
			}
		}
		for _, a := range run.Artifacts {
			r.mentioned = append(r.mentioned, run.path(a.Location))
		}
		for _, found := range run.Results {
			if slices.Contains([]string{"", "fail", "open", "review"}, found.Kind) && found.BaselineState != "absent" {
				r.Alarms = append(r.Alarms, run.alarm(found))
			}
		}
	}
	return nil
}

func (run *sarifRun) alarm(found result) Alarm {
	rule, rules := sarifRule{ID: cmp.Or(found.RuleID, found.Rule.ID)}, run.Tool.Driver.Rules
	if i := slices.IndexFunc(rules, func(r sarifRule) bool { return r.ID == rule.ID }); i >= 0 {
		rule = rules[i]
	} else if i := found.RuleIndex; rule.ID == "" && i != nil && *i >= 0 && *i < len(rules) {
		rule = rules[*i]
	}
	text, weaknesses := cmp.Or(found.Message.Text, rule.MessageStrings[found.Message.ID].Text), slices.Clone(rule.Properties.Tags)
	for _, taxon := range found.Taxa {
		weaknesses = append(weaknesses, taxon.ToolComponent.Name+"-"+taxon.ID)
	}
	a := Alarm{Message: strings.TrimSuffix(text+" ["+rule.ID+"]", " []"), Fault: classify(rule.ID, text, weaknesses)}
	if len(found.Locations) > 0 {
		at := found.Locations[0].PhysicalLocation
		a.File, a.Start = run.path(at.ArtifactLocation), source.Pos{Line: at.Region.StartLine, Column: at.Region.StartColumn}
		a.End = source.Pos{Line: max(at.Region.EndLine, a.Start.Line), Column: at.Region.EndColumn}
	}
	for _, flow := range found.CodeFlows {
		for _, thread := range flow.ThreadFlows {
			for _, step := range thread.Locations {
				if allocationPattern.MatchString(step.Location.Message.Text) {
					a.Allocations = append(a.Allocations, step.Location.PhysicalLocation.Region.StartLine)
				}
			}
		}
	}
	return a
}

var allocationPattern = regexp.MustCompile(`(?i)\ballocated\b`)

// path returns the file that a location names, under its bases (section 3.4.4).
func (run *sarifRun) path(a artifact) (path string) {
	if i := a.Index; a.URI == "" && i != nil && *i >= 0 && *i < len(run.Artifacts) {
		a = run.Artifacts[*i].Location
	}
	for range len(run.OriginalURIBaseIDs) + 1 { // the bases may form a cycle
		part := a.URI
		if u, err := url.Parse(part); err == nil { // gcc escapes nothing
			part = u.Path
		}
		if path = filepath.Join(part, path); filepath.IsAbs(path) || a.URIBaseID == "" {
			break
		}
		a = run.OriginalURIBaseIDs[a.URIBaseID]
	}
	return path
}

var (
	leak   = of(cfg.NoneLost).and("runs in which an allocation fails")
	bounds = of(cfg.ValidAccess, cfg.InBounds)
)

// sarifFaults tells the fault of a result by its rule and message, as "RULE: MESSAGE" in lower case, or else by its number in
// the Common Weakness Enumeration. The first row that fits counts. A row without kinds keeps later ones from a rule.
var sarifFaults = []struct {
	pattern    *regexp.Regexp
	weaknesses string
	Fault
}{
	{regexp.MustCompile(`^\S*(deref-before-check|tainted|fd-|file-leak|fclose|va-|stream|arithmetic|unsigned|mismatch)`), "", Fault{}},
	{regexp.MustCompile(`^\S*(malloc-leak|mem(ory)?-?leak)|^unix\.malloc: potential (memory )?leak`), "401", leak},
	{regexp.MustCompile(`^\S*(double-?free|free-of-non-heap|free-nonheap|invalid-free)|^unix\.malloc: (attempt to free released|argument to )`), "415 590 761", of(cfg.ValidFree)},
	{regexp.MustCompile(`^\S*(use-?after-?free|stale-stack-frame)|^unix\.malloc: use of memory after`), "416", of(cfg.ValidAccess, cfg.ValidFree).and("a mere read of a dangling pointer")},
	{regexp.MustCompile(`^\S*(null-argument|nonnullparam|cstring\.nullarg)`), "", of(cfg.ValidAccess).and("a null argument that the function does not use")},
	{regexp.MustCompile(`^\S*(null-?deref|nullpointer|jump-through-null|write-to-(const|string)|invalid-access)`), "476 690", of(cfg.ValidAccess)},
	{regexp.MustCompile(`^\S*(out-?of-?bounds|array-?bound|buffer-?over(flow|run)|stringop-over)`), "119 120 121 122 124 125 126 127 787 788", bounds},
	{regexp.MustCompile(`^\S*(uninit)|^core\.\S+: .*(garbage|uninitialized) value`), "457", of(cfg.Initialised)},
	{regexp.MustCompile(`^\S*(div(ide|ision)?-?(by-?)?zero|zero-?div)`), "369", of(cfg.ValidDivisor)},
	{regexp.MustCompile(`^\S*(shift-count|invalid-shift)|^core\.\S+: .*(due to shifting by|right operand is negative)`), "", of(cfg.ValidShift)},
	{regexp.MustCompile(`^core\.\S+: .*shift`), "1335", of(cfg.ValidShift, cfg.Overflow).and("a right shift of a negative number")},
	{regexp.MustCompile(`^\S*(overlapping|bufferoverlap)`), "", of(cfg.NoOverlap)},
	{regexp.MustCompile(`^(no-|signed-)?overflow:`), "", of(cfg.Overflow)},
	{regexp.MustCompile(`^\S*(integer-?overflow)`), "190 191", of(cfg.Overflow).and("unsigned numbers and conversions that wrap")},
	{regexp.MustCompile(`^assertion:`), "617", of(cfg.Assertion)},
}

var weaknessPattern = regexp.MustCompile(`(?i)\bcwe-0*(\d+)$`)

func classify(rule, message string, tags []string) Fault {
	said := strings.ToLower(strings.NewReplacer("_", "-", " ", "-").Replace(rule) + ": " + message)
	for _, f := range sarifFaults {
		if f.pattern.MatchString(said) {
			return f.Fault
		}
	}
	for _, f := range sarifFaults {
		for _, tag := range tags {
			if m := weaknessPattern.FindStringSubmatch(tag); m != nil && slices.Contains(strings.Fields(f.weaknesses), m[1]) {
				return f.Fault
			}
		}
	}
	return Fault{}
}
