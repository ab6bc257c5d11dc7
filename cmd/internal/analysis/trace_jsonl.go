package analysis

import (
	"encoding/json"
	"io"
	"strings"

	"bicorn/absint"
)

// JSONLines returns the tracer that prints an object for each step, after one for the run.
func JSONLines(w io.Writer, program string, c absint.Config) Tracer {
	t := &jsonLines{encoder: json.NewEncoder(w)}
	t.encoder.SetEscapeHTML(false)
	c, _ = c.Resolve() // Analyze reports a bad configuration
	t.write("run", fields{"schema": 1, "analysis": strings.Join(c.Analyses, ","), "context_policy": c.Context, "update_rule": c.Globals, "program": program})
	return t
}

type jsonLines struct {
	encoder *json.Encoder
	steps   int
}

type fields map[string]any

func (t *jsonLines) write(event string, f fields) {
	f["event"] = event
	_ = t.encoder.Encode(f) // the writer keeps its errors
}

func (t *jsonLines) Step(e absint.Event) {
	f := fields{"unknown": e.Unknown}
	switch e.Kind {
	case "result":
		t.write(e.Kind, fields{"unknown": e.Unknown, "value": e.Value()})
		return
	case "iterate":
		f["called"], f["stable"], f["wpoint"] = e.Called, e.Stable, e.WideningPoint
	case "add_infl":
		f["reader"] = e.Current
	case "update_local", "update_global":
		f["old"], f["new"] = e.Old(), e.Value()
	case "query_local":
		f = fields{"current": e.Current, "target": e.Unknown}
	case "value_local", "query_global", "side":
		f = fields{"current": e.Current, "target": e.Unknown, "value": e.Value()}
	case "answer":
		f = fields{"current": e.Current, "value": e.Value()}
	case "route":
		f = fields{"call": e.Current, "procedure": e.Unknown.Procedure, "entry": e.Value(), "context": e.Unknown.Context}
	}
	t.steps++
	f["step"] = t.steps
	t.write(e.Kind, f)
}

func (t *jsonLines) End(r *absint.Result) {
	if r != nil {
		for _, c := range New(r).Checks {
			t.write("check", fields{"line": c.Line, "column": c.Column, "point": c.Point, "condition": c.Condition, "verdict": c.Verdict})
		}
	}
	t.write("end", fields{"steps": t.steps, "solved": r != nil})
}
