package claims

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/jsonerr"
	"bicorn/internal/source"
)

// version is the newest format of claims in JSON.
const version = 1

// An item is an element of any of the three lists.
type item struct {
	source.Pos
	Verdict, Condition                 string // of a check
	Severity, Kind, Operation, Message string // of a diagnostic
	Formula                            string // of an invariant
}

var verdicts = []verdict.Verdict{verdict.Proved, verdict.Dead, verdict.Refuted, verdict.Violated, verdict.Unknown}

// readJSON reads an object with the lists "checks", "diagnostics" and "invariants", of which "bicorn analyze --json" prints one.
func (r *Report) readJSON() error {
	var lists struct {
		Version                         *int
		Checks, Diagnostics, Invariants []json.RawMessage
	}
	start := source.Pos{Line: 1, Column: 1}
	if err := json.Unmarshal([]byte(r.file.Text), &lists); err != nil {
		at, cause := jsonerr.Explain(start, r.file.Text, err)
		return r.file.Syntaxf(at, "this is no JSON list of claims: %s", cause)
	}
	switch err := r.checkKeys(start, r.file.Text, listKeys, true); {
	case lists.Version != nil && *lists.Version != version:
		return r.file.Rejectf(start, "the claims have version %d, and this release reads version %d", *lists.Version, version)
	case err != nil:
		return err
	case lists.Checks == nil && lists.Diagnostics == nil && lists.Invariants == nil:
		return r.file.Syntaxf(start, `expected at least one of the lists "checks", "diagnostics" and "invariants"`)
	}
	r.everyDivisor = lists.Diagnostics != nil
	return cmp.Or(r.readList(lists.Checks, r.addCheck), r.readList(lists.Invariants, r.addInvariant),
		r.readList(lists.Diagnostics, r.addDiagnostic))
}

func (r *Report) readList(list []json.RawMessage, add func(entry, item) error) error {
	rest, at := r.file.Text, source.Pos{Line: 1, Column: 1}
	for _, raw := range list {
		skipped := max(strings.Index(rest, string(raw)), 0)
		rest, at = rest[skipped:], at.After(rest[:skipped])
		var i item
		if err := json.Unmarshal(raw, &i); err != nil {
			at, cause := jsonerr.Explain(at, string(raw), err)
			return r.file.Syntaxf(at, "this is no claim: %s", cause)
		}
		if i.Line < 1 {
			return r.file.Syntaxf(at, `a claim needs a "line"`)
		}
		if err := cmp.Or(r.checkKeys(at, string(raw), optionalKeys, false), add(entry{at: at, pos: i.Pos}, i)); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) addCheck(e entry, i item) error {
	if e.verdict, e.text = verdict.Verdict(strings.ToUpper(i.Verdict)), i.Condition; !slices.Contains(verdicts, e.verdict) {
		return r.file.Syntaxf(e.at, `the "verdict" must be PROVED, DEAD, REFUTED, VIOLATED or UNKNOWN, not %q`, i.Verdict)
	}
	r.checks = append(r.checks, e)
	return nil
}

func (r *Report) addDiagnostic(e entry, i item) error {
	if i.Operation == "" && i.Kind != "" && i.Kind != "division" {
		e.text = cmp.Or(i.Message, i.Kind)
		r.unread = append(r.unread, e.unread(r.file.Rejectf(e.at, "only the diagnostics of divisors are judged")))
		return nil
	}
	return r.addDivisor(e, i.Severity, i.Operation, i.Message)
}

func (r *Report) addInvariant(e entry, i item) error {
	if e.text = cmp.Or(i.Formula, i.Condition); e.text == "" {
		return r.file.Syntaxf(e.at, `an invariant needs a "formula"`)
	}
	e.probe = &cfg.Probe{Pos: e.pos, Cond: e.text}
	r.invariants = append(r.invariants, e)
	return nil
}
