// Package sarif turns reports into one log in SARIF 2.1.0, the OASIS format that code-scanning tools read.
//
// It reads the JSON that the commands promise, so it serves every command and property alike.
package sarif

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/fingerprint"
	"bicorn/frontend"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// An object is a part of a log.
type object = map[string]any

// A Log collects what was found in any number of files.
type Log struct {
	rules, results, notifications []object
	failed                        bool
	namer                         fingerprint.Namer
}

// A finding is a check or a diagnostic of a report.
type finding struct {
	source.Pos
	analysis.Question
	Condition, Reason, Severity, Message string
	Verdict                              verdict.Verdict
	Fingerprint                          string
	Suppression                          *struct{ Kind, Reason string }
	Temporal                             *struct{ Summary []string }
	Counterexample                       *struct {
		Command string
		Trace   []frontend.Step
	}
}

// maxSteps bounds the steps of a run that a result shows.
const maxSteps = 100

// Add adds the report on a file.
func (l *Log) Add(report any) error {
	var r struct {
		File                                  string
		Checks, Diagnostics, Warnings, Unread []finding
		Assumptions                           []string
	}
	l.namer = fingerprint.Namer{}
	data, err := json.Marshal(report)
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	for _, c := range r.Checks {
		level := map[verdict.Verdict]string{verdict.Violated: "error", verdict.Refuted: "error", verdict.Unknown: "warning"}[c.Verdict]
		if text := string(c.Verdict) + ": " + c.Phrase(c.Verdict, c.Condition); !c.Verdict.Holds() {
			l.result(r.File, ruleOf(c.Question), level, strings.TrimSuffix(text+"; "+c.Reason, "; "), c)
		}
	}
	for _, d := range r.Diagnostics {
		rule := "undefined-behaviour"
		if d.Kind == "division" {
			rule = "division-by-zero"
		}
		l.result(r.File, namedRule(rule), d.Severity, d.Message, d)
	}
	for _, w := range r.Warnings {
		l.result(w.File, namedRule("unchecked-source"), "warning", w.Message, w)
	}
	for _, u := range r.Unread {
		l.Fail(&source.Error{File: u.File, Pos: u.Pos, Message: u.Message})
	}
	for _, a := range r.Assumptions {
		l.notifications = append(l.notifications, object{"level": "note", "message": message(r.File + ": assumed: " + a)})
	}
	return err
}

// Fail records that a file could not be verified.
func (l *Log) Fail(err error) {
	note := object{"level": "error", "message": message(err.Error())}
	if bad, ok := errors.AsType[*source.Error](err); ok {
		note["locations"] = []object{l.location(bad.File, bad.Pos)}
	}
	l.notifications, l.failed = append(l.notifications, note), true
}

func (l *Log) result(file string, rule rule, level, text string, f finding) {
	if !slices.ContainsFunc(l.rules, func(r object) bool { return r["id"] == rule.id }) {
		l.rules = append(l.rules, rule.describe())
	}
	at := cmp.Or(f.Origin, analysis.Place{File: cmp.Or(f.File, file), Pos: f.Pos})
	result := object{"ruleId": rule.id, "level": level, "locations": []object{l.location(at.File, at.Pos)}, "partialFingerprints": l.fingerprint(f)}
	if s := f.Suppression; s != nil && s.Reason != "" {
		result["suppressions"] = []object{{"kind": "inSource", "justification": s.Reason}}
	} else if s != nil {
		result["suppressions"] = []object{{"kind": "external", "justification": "It is in the baseline."}}
	} else {
		result["suppressions"] = []object{} // all results must have the list if one has (section 3.27.23)
	}
	if f.Temporal != nil && f.Counterexample != nil {
		text += "; " + strings.Join(strings.Fields(strings.Join(f.Temporal.Summary, "; ")), " ")
	}
	if run := f.Counterexample; run != nil {
		if run.Command != "" {
			text += "; replay: " + run.Command
		}
		if len(run.Trace) > 0 {
			result["codeFlows"] = []object{{"threadFlows": []object{{"locations": l.flow(file, run.Trace)}}}}
		}
	}
	result["message"] = message(text)
	l.results = append(l.results, result)
}

func (l *Log) flow(file string, trace []frontend.Step) (steps []object) {
	for _, s := range frontend.Shorten(trace, maxSteps) {
		at := l.location(s.Shown(file))
		at["message"] = message(strings.TrimSpace(s.Text + "  " + s.Effect()))
		steps = append(steps, object{"location": at, "nestingLevel": s.Depth})
	}
	return steps
}

// literal keeps brackets from being read as a link (section 3.11.6).
var literal = strings.NewReplacer("[", `\[`, "]", `\]`)

// braces keeps them from being read as placeholders (section 3.11.5).
var braces = strings.NewReplacer("{", "{{", "}", "}}")

func message(text string) object {
	if strings.Contains(text, "](") {
		text = literal.Replace(text)
	}
	return object{"text": braces.Replace(text)}
}

func (l *Log) location(file string, pos source.Pos) object {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme = "file"
	}
	physical := object{"artifactLocation": object{"uri": uri.String()}}
	if pos.Line > 0 {
		region := object{"startLine": pos.Line, "startColumn": max(pos.Column, 1)}
		if end, ok := l.end(file, pos); ok {
			region["endLine"], region["endColumn"] = end.Line, end.Column
		}
		physical["region"] = region
	}
	return object{"physicalLocation": physical}
}

// Document returns the log as a value for JSON, under the given version of Bicorn.
func (l *Log) Document(version string) any {
	list := func(items []object) []object { return append([]object{}, items...) }
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "Bicorn", "version": version, "rules": list(l.rules)}},
			"invocations": []object{{"executionSuccessful": !l.failed, "toolExecutionNotifications": list(l.notifications)}},
			"columnKind":  "unicodeCodePoints", "results": list(l.results),
		}},
	}
}
