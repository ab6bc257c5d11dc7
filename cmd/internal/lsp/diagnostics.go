package lsp

import (
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/gate"
	"bicorn/cmd/internal/replay"
	"bicorn/cmd/internal/report"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// maxSteps bounds the related locations that tell a run.
const maxSteps = 40

// A sheet collects the diagnostics of a document.
type sheet struct {
	*run
	uri    uri.URI
	others map[string]ruler // by path
	names  *strings.Replacer
	all    []protocol.Diagnostic
}

// diagnostics returns all that r has to say by now.
func (r *run) diagnostics(document uri.URI) []protocol.Diagnostic {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := &sheet{run: r, uri: document, others: map[string]ruler{}}
	if len(r.reports) > 0 {
		s.names = analysis.SourceNames(r.job.Programs...)
		s.addVerdicts(r.verification())
	}
	faults := source.Faults(r.failure)
	for _, f := range faults {
		file, start := f.Pos.Shown(f.File)
		_, end := f.End.Shown(f.File)
		s.add(source.Span{File: file, Start: start, End: end}, protocol.DiagnosticSeverityError, "", f.Message)
	}
	switch {
	case r.failure == nil || faults != nil:
	case r.job == nil:
		s.add(s.top(), protocol.DiagnosticSeverityError, "", "nothing is checked: "+r.failure.Error())
	default:
		s.add(s.top(), protocol.DiagnosticSeverityWarning, "", "only the native analysis has run: "+r.failure.Error())
	}
	return s.all
}

func (s *sheet) addVerdicts(v *report.Verification) {
	new(gate.Gate).Pass(v, false)
	for _, c := range v.Checks {
		if !c.IsRoutine(c.Verdict) {
			s.addCheck(c, severityOf(c.Verdict), headline(c))
		}
	}
	for _, d := range v.Diagnostics {
		severity := protocol.DiagnosticSeverityWarning
		if d.Severity == "error" || d.Kind == "division" && d.Verdict == verdict.Violated {
			severity = protocol.DiagnosticSeverityError
		}
		s.addCheck(d.Check, severity, d.Message)
	}
	for _, w := range v.Warnings {
		if w.File == s.Name {
			s.add(source.Span{File: w.File, Start: w.Pos, End: w.End}, protocol.DiagnosticSeverityWarning, "", w.Message)
		}
	}
	for _, u := range v.Unread {
		s.add(source.Span{File: u.File, Start: u.Pos, End: u.End}, protocol.DiagnosticSeverityWarning, "", "this unit is left out: "+u.Message)
	}
	for _, h := range v.Hints {
		if !h.Proved && h.Elsewhere == nil {
			s.add(s.shown(h.Pos), protocol.DiagnosticSeverityWarning, "hint", h.Warning())
		}
	}
}

func severityOf(v verdict.Verdict) protocol.DiagnosticSeverity {
	switch {
	case v.Holds():
		return protocol.DiagnosticSeverityHint
	case v == verdict.Unknown:
		return protocol.DiagnosticSeverityWarning
	}
	return protocol.DiagnosticSeverityError
}

// headline returns "PROVED: x < 3 [interval]".
func headline(c report.Check) string {
	line := string(c.Verdict) + ": " + terminal.Plain(c.Title())
	if c.Verdict.Holds() && c.Engine != "" {
		line += " [" + c.Engine + "]"
	}
	return line
}

// addCheck tells of a check. One in a header or another unit stands at the last call from this file that leads to it.
// Without such a call it stands at the #include, or is left to its own unit.
func (s *sheet) addCheck(c report.Check, severity protocol.DiagnosticSeverity, message string) {
	if w := c.Suppression; w != nil {
		severity, message = protocol.DiagnosticSeverityHint, "waived ("+terminal.Plain(w.Reason)+"): "+message
	}
	lines := []string{strings.TrimSuffix(message+"; "+c.Reason, "; ")}
	for _, sentence := range c.Evidence() {
		lines = append(lines, strings.TrimSpace(sentence))
	}
	written := source.Span{File: c.Shown().File, Start: c.Shown().Pos}
	at := written
	if at.File != s.Name {
		at = source.Span{File: c.File, Start: c.Plain()}
		for _, call := range c.Calls {
			if call.Elsewhere == nil {
				at = s.shown(call.Pos)
			}
		}
		if at.File != s.Name || severity == protocol.DiagnosticSeverityHint {
			return
		}
		lines[0] = brief(written) + ": " + lines[0]
	}
	d := s.add(at, severity, c.Kind, strings.Join(lines, "\n"))
	if at != written {
		s.relate(d, written, "the check is written here")
	}
	if c.Counterexample != nil {
		s.relateRun(d, at, c.Counterexample)
	}
}

func (s *sheet) relateRun(d *protocol.Diagnostic, at source.Span, run *report.Counterexample) {
	if len(run.Initial) > 0 {
		s.relate(d, at, "the run starts with "+s.names.Replace(replay.FormatInitial(run.Initial)))
	}
	for _, step := range frontend.Shorten(run.Trace, maxSteps) {
		if step.Line > 0 { // a gap has no place of its own
			at = s.shown(step.Pos)
		}
		s.relate(d, at, s.names.Replace(tell(step)))
	}
}

// shown returns where the text at a position of the program is written.
func (s *sheet) shown(pos source.Pos) source.Span {
	file, at := pos.Shown(s.Name)
	return source.Span{File: file, Start: at}
}

func brief(at source.Span) string { return filepath.Base(at.File) + ":" + at.Start.Plain().String() }

// tell returns "x := y + 1  (x = 3)".
func tell(step frontend.Step) string {
	text := terminal.Plain(step.Text)
	if step.Thread > 0 {
		text = fmt.Sprintf("thread %d: %s", step.Thread, text)
	}
	if effect := step.Effect(); effect != "" {
		text += "  (" + terminal.Plain(effect) + ")"
	}
	return text
}

// add adds a diagnostic. One about another file stands at the top of this one, and points there.
func (s *sheet) add(at source.Span, severity protocol.DiagnosticSeverity, code, message string) *protocol.Diagnostic {
	d := protocol.Diagnostic{Severity: severity, Source: protocol.NewOptional(section)}
	if code != "" {
		d.Code = protocol.String(code)
	}
	if at.File != s.Name {
		s.relate(&d, at, message)
		at, message = s.top(), brief(at)+": "+message
	}
	d.Range, d.Message = s.span(at.Start, at.End), protocol.String(text(message))
	s.all = append(s.all, d)
	return &s.all[len(s.all)-1]
}

func (s *sheet) top() source.Span {
	return source.Span{File: s.Name, Start: source.Pos{Line: 1, Column: 1}}
}

func (s *sheet) relate(d *protocol.Diagnostic, at source.Span, message string) {
	where, file := s.uri, s.ruler
	if at.File != s.Name {
		if !filepath.IsAbs(at.File) { // a built-in header, which no editor can open
			return
		}
		if s.others[at.File].File == nil {
			s.others[at.File] = ruler{s.files.source(at.File), s.encoding}
		}
		where, file = uri.File(at.File), s.others[at.File]
	}
	d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{
		Location: protocol.Location{URI: where, Range: file.span(at.Start, at.End)}, Message: text(message),
	})
}
