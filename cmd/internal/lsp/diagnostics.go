package lsp

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bicorn/cmd/internal/analysis"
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
		s.add(source.Span{File: f.File, Start: f.Pos, End: f.End}, protocol.DiagnosticSeverityError, "", f.Message)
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
		s.add(source.Span{File: w.File, Start: w.Pos, End: w.End}, protocol.DiagnosticSeverityWarning, "", w.Message)
	}
	for _, h := range v.Hints {
		if !h.Proved {
			s.add(source.Span{File: s.Name, Start: h.Pos}, protocol.DiagnosticSeverityWarning, "hint", h.Warning())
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

func (s *sheet) addCheck(c report.Check, severity protocol.DiagnosticSeverity, message string) {
	lines := []string{strings.TrimSuffix(message+"; "+c.Reason, "; ")}
	for _, sentence := range c.Evidence() {
		lines = append(lines, strings.TrimSpace(sentence))
	}
	d := s.add(source.Span{File: c.File, Start: c.Pos}, severity, c.Kind, strings.Join(lines, "\n"))
	if c.Origin != (analysis.Place{}) {
		s.relate(d, source.Span{File: c.Origin.File, Start: c.Origin.Pos}, "the check is written here")
	}
	if c.Counterexample == nil {
		return
	}
	if initial := c.Counterexample.Initial; len(initial) > 0 {
		s.relate(d, source.Span{File: c.File, Start: c.Pos}, "the run starts with "+replay.FormatInitial(initial))
	}
	at := source.Span{File: c.File, Start: c.Pos}
	for _, step := range frontend.Shorten(c.Counterexample.Trace, maxSteps) {
		at.Start = cmp.Or(step.Pos, at.Start) // a gap has no place of its own
		s.relate(d, at, s.names.Replace(tell(step)))
	}
}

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
		at, message = s.top(), filepath.Base(at.File)+":"+at.Start.String()+": "+message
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
