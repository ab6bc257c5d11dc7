package analysis

import (
	"fmt"
	"io"
	"strings"

	"bicorn/absint"
)

// A Tracer writes to a writer that keeps its own errors, such as a bufio.Writer.
type Tracer interface {
	// Step takes one step: set Config.Trace to it.
	Step(absint.Event)
	// End closes the trace. The result is nil if the solve was cut short.
	End(*absint.Result)
}

// maxIndent bounds the indentation by query depth, which can be as great as a program is long.
const maxIndent = 40

func indent(depth int) string { return strings.Repeat("  ", min(max(depth-1, 0), maxIndent)) }

// Compact returns the tracer that tells the story of each call.
func Compact(w io.Writer) Tracer { return &compact{w: w} }

type compact struct {
	w       io.Writer
	flushed *absint.Event // a publication whose effect the next event tells
	calls   int           // the open queries for an exit
}

func (t *compact) line(label, format string, args ...any) {
	fmt.Fprintf(t.w, "%-7s  %s%s\n", label, indent(t.calls+1), fmt.Sprintf(format, args...))
}

func (t *compact) Step(e absint.Event) {
	if f := t.flushed; f != nil {
		effect := "unchanged"
		if e.Kind == "update_global" {
			effect = "changed to " + e.Value()
		}
		t.line("FLUSH", "%s <- %s (%s)", f.Unknown, f.Value(), effect)
		t.flushed = nil
	}
	atExit := strings.HasPrefix(e.Unknown.Node, "exit_")
	switch {
	case e.Kind == "route":
		t.line("ROUTE", "%s calls %s with %s -> context %s", e.Current, e.Unknown.Procedure, e.Value(), e.Unknown.Context)
	case e.Kind == "side":
		t.flushed = &e
	case e.Kind == "query_local" && atExit:
		t.line("QUERY", "%s asks for %s", e.Current, e.Unknown)
		t.calls++
	case e.Kind == "value_local" && atExit:
		t.calls--
		t.line("RETURN", "%s = %s", e.Unknown, e.Value())
	case e.Kind == "still_unstable":
		t.line("RESTART", "%s read a value that has changed", e.Unknown)
	}
}

func (t *compact) End(r *absint.Result) {
	if r == nil {
		return
	}
	for _, c := range New(r).Checks {
		t.line("CHECK", "%s %s: %s", c.Pos, c.Condition, c.Verdict)
	}
}
