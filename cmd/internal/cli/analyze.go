package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"bicorn/absint"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/graph"
	"bicorn/cmd/internal/params"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
)

// An analyzeCmd is the command analyze, with its flags.
type analyzeCmd struct {
	*app
	analysis                                  *params.Flags
	trace                                     traceFlags
	parseOnly, ast, dot, snapshot, invariants bool
}

func analyzeCommand(a *app) *cobra.Command {
	f := &analyzeCmd{app: a}
	cmd := &cobra.Command{
		Use:   "analyze FILE",
		Short: "Run the native abstract interpreter alone, without Z3",
		Long: `Run the native abstract interpreter alone, by default over intervals, and report each check and each
divisor that may be zero. A first line "// PARAM: flags" gives defaults for the analysis flags and --timeout.`,
		Example: `  bicorn analyze program.vimp --invariants
  bicorn analyze program.vimp --analysis int,order --context call-string --context-depth 2
  bicorn analyze program.vimp --dot | dot -Tsvg > program.svg
  bicorn analyze program.vimp --trace-sys wpoint,update`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.analyze(cmd, args[0]) },
	}
	a.languageFlags(cmd)
	flags := cmd.Flags()
	f.analysis = params.Register(flags)
	flags.BoolVar(&f.invariants, "invariants", false, "also list the state at each loop head, block and procedure end")
	flags.BoolVar(&f.parseOnly, "parse-only", false, "only check that the program is well-formed")
	flags.BoolVar(&f.ast, "ast", false, "print the syntax tree of a VIMP program")
	flags.BoolVar(&f.dot, "dot", false, "print the solved graph for Graphviz")
	flags.BoolVar(&f.snapshot, "graph-snapshot", false, "print the solved graph as text")
	cmd.MarkFlagsMutuallyExclusive("parse-only", "ast", "dot", "graph-snapshot", "invariants")
	f.trace.register(cmd)
	return withPage(a, a.withSARIF(cmd), false)
}

func (f *analyzeCmd) analyze(cmd *cobra.Command, path string) error {
	start := time.Now()
	switch {
	case (f.json || f.sarif != nil) && (f.ast || f.dot || f.snapshot):
		return errors.New("--json and --sarif cannot be combined with --ast, --dot or --graph-snapshot")
	case f.ast:
		return f.printTree(cmd.Context(), path)
	}
	file, readings, err := f.readings(cmd.Context(), path)
	if err != nil {
		return err
	}
	if len(readings) > 1 && (f.dot || f.snapshot || f.trace.output != "") {
		return errors.New("--dot, --graph-snapshot and --output take one property and one entry")
	}
	var results []*absint.Result
	for _, reading := range readings {
		p, err := f.lower(cmd.Context(), file, reading)
		if err == nil && !f.parseOnly {
			var result *absint.Result
			result, err = f.analyzeGraph(cmd, p, start)
			results = append(results, result)
		}
		if err != nil {
			return err
		}
	}
	if f.parseOnly {
		return nil
	}
	return f.printAnalysis(results)
}

func (f *analyzeCmd) analyzeGraph(cmd *cobra.Command, p *cfg.Program, start time.Time) (*absint.Result, error) {
	config, limit, err := f.configure(f.analysis, p)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadline(cmd.Context(), start.Add(limit))
	defer cancel()
	result, err := f.trace.analyze(ctx, cmd, f.console, p, config)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%s: the analysis timed out after %s; raise --timeout, or choose a cheaper analysis%w", p.File.Name, limit, exitTimeout)
	case errors.Is(err, context.Canceled):
		return nil, fmt.Errorf("%s: the analysis was interrupted%w", p.File.Name, exitTimeout)
	}
	return result, err
}

func (f *analyzeCmd) printTree(ctx context.Context, path string) error {
	file, options, err := f.program(ctx, path)
	if err != nil {
		return err
	}
	if options.LanguageOf(file) != frontend.VIMP {
		return errors.New("--ast applies only to VIMP programs")
	}
	return f.write("", func(w io.Writer) error { return frontend.WriteTree(w, file) })
}

func (f *analyzeCmd) printAnalysis(results []*absint.Result) error {
	switch result := results[0]; {
	case f.dot:
		return f.print(func(p terminal.Printer) { graph.New(result).WriteDOT(p) })
	case f.snapshot:
		return f.print(func(p terminal.Printer) { graph.New(result).WriteSnapshot(p) })
	}
	return f.show(tables{analysis.Cover(results, f.invariants)})
}

// tables prints a report of package analysis, which knows no terminal.
type tables struct{ *analysis.Report }

func (t tables) Print(out terminal.Printer) { t.WriteText(out) }
