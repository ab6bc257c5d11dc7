package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"bicorn/absint"
	"bicorn/cmd/internal/analysis"
	"bicorn/frontend/cfg"
)

type traceFlags struct {
	on, compact, verbose bool
	subsystems           []string
	format, output       string
}

func (f *traceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.on, "trace", false, "print the solver's steps on standard error; each of the next five implies it")
	flags.BoolVar(&f.compact, "compact", false, "trace the story of each call (the default)")
	flags.BoolVar(&f.verbose, "verbose", false, "trace every step")
	flags.StringSliceVar(&f.subsystems, "trace-sys", nil, "trace every step of a comma `list` of: "+analysis.Subsystems)
	flags.StringVar(&f.format, "format", "text", "trace as `text` or jsonl")
	flags.StringVar(&f.output, "output", "", "write the trace to `FILE`")
	cmd.MarkFlagsMutuallyExclusive("compact", "verbose")
	cmd.MarkFlagsMutuallyExclusive("compact", "trace-sys")
}

func (f *traceFlags) tracer(w io.Writer, p *cfg.Program, config absint.Config) (analysis.Tracer, error) {
	switch {
	case f.format == "jsonl" && f.subsystems != nil:
		return nil, errors.New("--trace-sys applies only with --format text")
	case f.format == "jsonl":
		return analysis.JSONLines(w, p.File.Name, config), nil
	case f.format != "text":
		return nil, fmt.Errorf("--format must be text or jsonl, not %q", f.format)
	case f.verbose || f.subsystems != nil:
		return analysis.Verbose(w, f.subsystems...)
	}
	return analysis.Compact(w), nil
}

// analyze is absint.Analyze with the trace that the flags ask for. A solve that is cut short keeps its trace.
func (f *traceFlags) analyze(ctx context.Context, cmd *cobra.Command, out *console, p *cfg.Program, config absint.Config) (*absint.Result, error) {
	if !f.on && !f.compact && !f.verbose && !slices.ContainsFunc([]string{"trace-sys", "format", "output"}, cmd.Flags().Changed) {
		return absint.Analyze(ctx, p, config)
	}
	var result *absint.Result
	var unsolved, err error
	solve := func(w io.Writer) error {
		tracer, err := f.tracer(w, p, config)
		if err == nil {
			config.Trace = tracer.Step
			result, unsolved = absint.Analyze(ctx, p, config)
			tracer.End(result)
		}
		return err
	}
	if f.output == "" {
		err = buffered(out.stderr, solve)
	} else {
		err = out.write(f.output, solve)
	}
	return result, cmp.Or(err, unsolved)
}
