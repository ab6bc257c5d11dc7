package gate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/fingerprint"
	"bicorn/cmd/internal/report"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// keyword starts the text of a comment that waives a finding.
const keyword = "bicorn-waive"

// waiverPattern matches what follows the keyword: a kind, perhaps the text of a check, and a reason.
var waiverPattern = regexp.MustCompile(`^\s+([\w-]+)\s*(?:"(.*?)"\s*)?:\s*(\S.*)$`)

// A waiver is a comment that starts with the keyword.
type waiver struct {
	at   analysis.Place
	line int // that it is about
	// Kind is "" if the comment is malformed, and text if it leaves that open.
	kind, text, reason string
}

// waiversIn returns those of a file. One that has a line to itself is about the next line with code.
func waiversIn(f *source.File) (all []waiver) {
	if !strings.Contains(f.Text, keyword) {
		return nil
	}
	pos, done, waiting := source.Pos{Line: 1, Column: 1}, 0, 0 // all[waiting:] have no line yet
	codeLine := 0                                              // the last that has code
	skipTo := func(offset int) {
		code := f.Text[done:offset]
		if trimmed := strings.TrimSpace(code); trimmed != "" {
			blank, _, _ := strings.Cut(code, trimmed)
			first := pos.After(blank)
			for codeLine = first.After(trimmed).Line; waiting < len(all); waiting++ {
				all[waiting].line = first.Line
			}
		}
		pos, done = pos.After(code), offset
	}
	for start, end := range fingerprint.Comments(f.Text) {
		skipTo(start)
		text := strings.Join(strings.Fields(strings.TrimSuffix(f.Text[start+len("//"):end], "*/")), " ")
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text, "/*! "), keyword); ok {
			w := waiver{at: analysis.Place{File: f.Name, Pos: pos}, line: pos.Line}
			if m := waiverPattern.FindStringSubmatch(rest); m != nil {
				w.kind, w.text, w.reason = m[1], m[2], m[3]
			}
			if all = append(all, w); codeLine == pos.Line {
				waiting = len(all)
			}
		}
		pos, done = pos.After(f.Text[start:end]), end
	}
	skipTo(len(f.Text))
	return all
}

// waive applies the waivers in the files of r, and warns of those that waive nothing.
func waive(r *report.Verification, isWhole bool) {
	names, kinds := []string{r.File}, map[string]bool{}
	seen, isUnit := map[string]bool{r.File: true}, map[string]bool{r.File: true}
	note := func(c *report.Check) {
		if kinds[c.Kind], isUnit[c.File] = true, true; !seen[c.Shown().File] {
			seen[c.Shown().File], names = true, append(names, c.Shown().File)
		}
	}
	for i := range r.Checks {
		note(&r.Checks[i])
	}
	byLine := map[analysis.Place][]report.Finding{}
	for _, f := range r.Findings() {
		note(f.Check)
		line := lineOf(f.Shown().File, f.Shown().Line)
		byLine[line] = append(byLine[line], f)
	}
	files := r.Files()
	for _, name := range names {
		for _, w := range waiversIn(files.Get(name)) {
			if why := w.apply(byLine[lineOf(name, w.line)], isWhole && kinds[w.kind] && isUnit[name]); why != "" {
				r.Warnings = append(r.Warnings, analysis.Warning{File: name, Pos: w.at.Pos, Message: "this comment waives nothing: " + why})
			}
		}
	}
}

func lineOf(file string, line int) analysis.Place {
	return analysis.Place{File: file, Pos: source.Pos{Line: line}}
}

// apply waives one of the findings on the line of w, or says why not. That there is none is news only if one is expected:
// a header serves other programs too, and the kind may belong to another property.
func (w waiver) apply(findings []report.Finding, isExpected bool) (why string) {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	meant := slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool {
		return f.Suppression != nil || f.Kind != w.kind || w.text != "" && squeezed(f.Condition) != squeezed(w.text)
	})
	switch {
	case w.kind == "":
		return fmt.Sprintf("write %s KIND: REASON", keyword)
	case slices.ContainsFunc(meant, func(f report.Finding) bool { return f.Condition != meant[0].Condition }):
		return fmt.Sprintf(`line %d has several findings of this kind; name one, as in %s %s "%s": REASON`, w.line, keyword, w.kind, meant[0].Condition)
	case len(meant) > 0:
		for _, f := range meant { // a header's finding comes once for each unit
			if f.Shown() == meant[0].Shown() && (f == meant[0] || f.File != meant[0].File) {
				f.Suppression = &report.Suppression{Kind: report.ByWaiver, Reason: w.reason}
			}
		}
	case len(findings) > 0 && (isExpected || !isKind(w.kind)):
		return fmt.Sprintf(`line %d has no such finding, but has %s "%s"`, w.line, findings[0].Kind, findings[0].Condition)
	case !isKind(w.kind):
		return w.kind + " is no kind of finding"
	case isExpected:
		return fmt.Sprintf("line %d has no such finding", w.line)
	}
	return ""
}

func isKind(name string) bool {
	for kind := range cfg.Unsupported + 1 {
		if kind.String() == name {
			return true
		}
	}
	return slices.Contains([]string{"termination", "temporal", "data-race", string(cfg.HasResult), string(cfg.NotReached)}, name)
}
