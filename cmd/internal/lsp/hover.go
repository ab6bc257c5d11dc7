package lsp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/report"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

const (
	// hoverTime is how long a hover waits for the full check, and then for its sequents.
	hoverTime = time.Second
	// maxLines bounds the facts and sequents of a hover.
	maxLines = 60
)

func (s *server) hover(params *protocol.HoverParams) (any, error) {
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil, nil
	}
	r, markdown := d.run, s.markdown
	return later(func(ctx context.Context) (any, error) {
		if err := r.await(ctx, r.analysed); err != nil {
			return nil, err
		}
		waiting, cancel := context.WithTimeout(ctx, hoverTime)
		defer cancel()
		_ = r.await(waiting, r.checked) // what is known by then is worth showing
		about := r.about(ctx, r.pos(params.Position))
		switch {
		case r.ctx.Err() != nil:
			return nil, protocol.ErrContentModified
		case about == "":
			return nil, nil
		case markdown:
			return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: fenced(about)}}, nil
		}
		return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: about}}, nil
	}), nil
}

// fenced returns Markdown that shows text as it is.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + "\n" + fence
}

// about returns the values of the variable at pos, and the facts and sequents of its line.
func (r *run) about(ctx context.Context, pos source.Pos) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.reports) == 0 {
		return ""
	}
	var paragraphs []string
	for _, result := range r.natives {
		if result != nil {
			paragraphs = analysis.Union(paragraphs, valuesAt(result, pos, r.wordAt(pos)))
		}
	}
	v, sequents := r.verification(), r.sequents(ctx, pos)
	checks := slices.DeleteFunc(v.Checks, func(c report.Check) bool { return c.Shown().Line != pos.Line || c.Shown().File != r.Name })
	for _, c := range checks {
		if sequents == "" || c.Temporal != nil || c.Variable != nil {
			paragraphs = append(paragraphs, strings.Join(append([]string{headline(c)}, c.Evidence()...), "\n"))
		}
	}
	if sequents != "" {
		paragraphs = append(paragraphs, sequents)
	}
	if len(checks) > 0 && len(v.Assumptions) > 0 {
		paragraphs = append(paragraphs, "assumed: "+strings.Join(v.Assumptions, "\nassumed: "))
	}
	if paragraphs != nil && !r.final && r.failure == nil {
		paragraphs = append(paragraphs, "Facts and sequents follow when the full check is over.")
	}
	return text(strings.Join(paragraphs, "\n\n"))
}

// statementAt returns the statement of a line in which pos lies, or else the entry of the procedure that starts there, or nil.
func statementAt(p *cfg.Program, pos source.Pos) *cfg.Node {
	var entry, innermost *cfg.Node
	for _, n := range p.Nodes {
		switch {
		case n.Proc.Model || n.Proc.Pos.Elsewhere != nil:
		case n == n.Proc.Entry && n.Proc.Pos.Line == pos.Line && n.Proc.Pos.Column <= pos.Column:
			entry = n
		case !n.Is(cfg.Statement|cfg.SourceLoop) || n.Pos.Line != pos.Line || n.Pos.Column > pos.Column:
		case !n.Is(cfg.SourceLoop) && innermost != nil && n.Pos == innermost.Pos:
		case innermost == nil || n.Pos.Column >= innermost.Pos.Column:
			innermost = n
		}
	}
	// The condition of a for statement follows a statement of its own, and belongs to the head of the loop.
	if innermost != nil && pos.Compare(innermost.Pos.After(p.File.Phrase(innermost.Pos))) > 0 {
		for _, n := range innermost.Proc.Nodes {
			if n.Is(cfg.SourceLoop) && n.Pos.Compare(innermost.Pos) < 0 && pos.Compare(n.Pos.After(p.File.Phrase(n.Pos))) < 0 {
				return n
			}
		}
	}
	return cmp.Or(innermost, entry)
}

// valuesAt says what the variable of some name may hold at pos: before the statement, and after it if that sets it.
func valuesAt(result *absint.Result, pos source.Pos, name string) []string {
	p := result.Program
	n := statementAt(p, pos)
	if n == nil {
		return nil
	}
	// A scope starts after the name in its declaration.
	visible := analysis.VariablesAt(p, n.Proc, pos.After(name))
	i := slices.IndexFunc(visible, func(v *cfg.Var) bool { return analysis.NameOf(v) == name })
	if i < 0 || visible[i].Type != nil { // the domains know pointers and floats only as parts of an image
		return nil
	}
	v := visible[i]
	var lines []string
	tell := func(when string, at *cfg.Node) {
		if state := result.StateOf(&cfg.Check{Node: at, Vars: []*cfg.Var{v}}); state != "" && !strings.HasSuffix(state, ":") {
			lines = append(lines, when+", by "+strings.ReplaceAll(state, v.Name+"=", name+"="))
		}
	}
	if n == n.Proc.Entry {
		tell("On entry", n)
	} else if analysis.IsInScope(v, n.Pos) {
		tell("Before this statement", n)
	}
	for _, at := range n.Proc.Nodes {
		if slices.ContainsFunc(at.In, func(e *cfg.Edge) bool { return e.Var == v && e.Pos.Line == pos.Line }) {
			tell("After it is set", at)
		}
	}
	if lines == nil {
		return nil
	}
	return []string{strings.Join(lines, "\n")}
}

// sequents returns what "bicorn explain" says of the checks of a line, or else of the statement at pos, or else "".
func (r *run) sequents(ctx context.Context, pos source.Pos) string {
	line := pos.Line
	if !r.final {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, hoverTime)
	defer cancel()
	var facts, sequents []string
	for _, found := range r.reports {
		if found.Program.Threads || found.Formula != nil {
			continue
		}
		points, _ := bridge.Explain(ctx, found, bridge.ExplainOptions{Line: line, Z3: r.job.Options.Z3}) // without them the verdicts are shown
		if points = slices.DeleteFunc(points, func(p bridge.Point) bool { return p.Line != line || p.Elsewhere != nil }); len(points) == 0 {
			continue
		}
		told, shown := &sequents, slices.DeleteFunc(slices.Clone(points), func(p bridge.Point) bool { return p.Checks == nil })
		if len(shown) == 0 {
			passed := len(slices.DeleteFunc(slices.Clone(points), func(p bridge.Point) bool { return p.Column > pos.Column }))
			told, shown = &facts, points[max(passed-1, 0):][:1]
		}
		var b strings.Builder
		x := report.NewExplanation(found, shown, line, nil)
		x.File, x.WithoutRuns = filepath.Base(x.File), true
		x.PrintPoints(terminal.Printer{Writer: &b})
		*told = analysis.Union(*told, []string{strings.TrimSpace(b.String())})
	}
	if sequents == nil {
		sequents = facts
	}
	return shorten(strings.Join(sequents, "\n\n"))
}

// shorten keeps the first line and the last ones, which have the latest facts and the claim.
func shorten(text string) string {
	lines := strings.Split(text, "\n")
	if over := len(lines) - maxLines; over > 1 {
		lines = slices.Replace(lines, 1, 1+over, fmt.Sprintf("    … %d lines, which bicorn explain shows", over))
	}
	return strings.Join(lines, "\n")
}
