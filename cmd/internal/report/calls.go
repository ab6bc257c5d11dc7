package report

import (
	"slices"

	"bicorn/bridge"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
)

// callsTo returns the calls that lead to a finding in a header or another unit, the outermost first.
// They are those of its run if that is known, and else as few as the graph allows.
func callsTo(p *cfg.Program, f bridge.Finding) []frontend.Frame {
	if f.Verdict.Holds() || f.Check.Pos.Elsewhere == nil {
		return nil
	}
	if run := f.Counterexample; run != nil && len(run.Trace) > 0 && run.Trace[len(run.Trace)-1].Calls != nil {
		return run.Trace[len(run.Trace)-1].Calls
	}
	return frontend.Frames(p.CallsTo(f.Check.Node.Proc))
}

func (r *Verification) printCalls(out terminal.Printer, c Check) {
	verb := "may be"
	if c.Counterexample != nil && len(c.Counterexample.Trace) > 0 && c.Counterexample.Trace[len(c.Counterexample.Trace)-1].Calls != nil {
		verb = "is"
	}
	for _, call := range slices.Backward(c.Calls) {
		out.Printf("%s%s %s called from %s at %s\n", indent, call.Callee, verb, call.Caller, call.From(r.File))
	}
}
