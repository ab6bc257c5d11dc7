package native

import (
	"context"
	"errors"
	"slices"
	"time"

	"bicorn/absint"
	"bicorn/cmd/internal/analysis"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
)

// An Analysis is what the page shows of the native analysis.
type Analysis struct {
	Error      *Failure  `json:"error,omitempty"`
	Settings   []Setting `json:"settings"`
	Properties []string  `json:"properties"`
	// Skipped names those of them on which only the full check has anything to say.
	Skipped     []string              `json:"skipped,omitempty"`
	Threads     bool                  `json:"threads,omitempty"` // only the full check applies
	Checks      []check               `json:"checks,omitempty"`
	Diagnostics []analysis.Diagnostic `json:"diagnostics,omitempty"`
	Values      []valueHint           `json:"values,omitempty"`
	Graph       *drawing              `json:"graph,omitempty"`
	Trace       *replay               `json:"trace,omitempty"`
}

type check struct {
	analysis.Check
	Routine bool `json:"routine,omitempty"`
}

// maxTime bounds the setting timeout.
const maxTime = 5 * time.Minute

// TimeLimit returns the time that one stage of j may take.
func (j Job) TimeLimit() time.Duration {
	return time.Duration(min(j.number("timeout"), maxTime.Seconds()) * float64(time.Second))
}

// Analyze answers a request, until ctx or the time limit ends.
func Analyze(ctx context.Context, r Request) *Analysis {
	job, err := r.Load(ctx)
	a := &Analysis{Settings: job.settings(), Properties: job.Properties(), Threads: job.HasThreads()}
	for _, name := range a.Properties {
		if a.Threads || property.Named(name).Subject != property.Checks {
			a.Skipped = append(a.Skipped, name)
		}
	}
	if err == nil && !a.Threads {
		err = a.solve(ctx, job, r.Trace)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the native analysis timed out: raise the timeout, or choose a cheaper analysis")
	}
	if err != nil {
		a.Error = Fail(err)
	}
	return a
}

func (a *Analysis) solve(ctx context.Context, job Job, traced bool) error {
	ctx, cancel := context.WithTimeout(ctx, job.TimeLimit())
	defer cancel()
	var recording *recorder
	var results []*absint.Result
	for i, p := range job.Programs {
		image, config := frontend.Flatten(p, false), job.Config
		if traced && i == 0 {
			recording = newRecorder(image.Program, config)
			config.Trace = recording.step
		}
		result, err := absint.AnalyzeImage(ctx, image, config)
		if err != nil {
			return err
		}
		results = append(results, result)
	}
	result, summary := results[0], analysis.Cover(results, false)
	for _, c := range summary.Checks {
		a.Checks = append(a.Checks, check{c, c.IsRoutine(c.Verdict)})
	}
	a.Diagnostics, a.Graph = summary.Diagnostics, solvedGraph(result)
	if a.Graph.Omitted == 0 {
		a.Values = valueHints(result)
	}
	if traced {
		a.Trace = recording.end(result)
	}
	return nil
}

// A valueHint is a state to show at the end of a line.
type valueHint struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// valueHints gives parameters at a procedure's head, live variables at a loop's, and an assigned
// variable after its statement, unless other paths join there.
func valueHints(r *absint.Result) (hints []valueHint) {
	const maxVars = 4
	names := analysis.SourceNames(r.Program)
	add := func(line int, n *cfg.Node, vars []*cfg.Var) {
		vars = slices.DeleteFunc(slices.Clone(vars), func(v *cfg.Var) bool { return v.Hidden || v.IsObject || v.Type != nil })
		if len(vars) == 0 {
			return
		}
		if state := r.StateOf(&cfg.Check{Node: n, Vars: vars[:min(len(vars), maxVars)]}); state != "" {
			hints = append(hints, valueHint{line, names.Replace(state)})
		}
	}
	for _, n := range r.Program.Nodes {
		switch {
		case n.Proc.Model:
		case n == n.Proc.Entry:
			add(n.Proc.Pos.Line, n, n.Proc.Params)
		case n.Is(cfg.SourceLoop):
			add(n.Pos.Line, n, r.Program.Live(n))
		case len(n.In) == 1 && n.In[0].Var != nil:
			add(n.In[0].Pos.Line, n, []*cfg.Var{n.In[0].Var})
		}
	}
	return hints
}
