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

type analyzeFlags struct {
	analysis                                  *params.Flags
	trace                                     traceFlags
	parseOnly, ast, dot, snapshot, invariants bool
}

func (a *app) analyzeCommand() *cobra.Command {
	var f analyzeFlags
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
		RunE: func(cmd *cobra.Command, args []string) error { return a.analyze(cmd, &f, args[0]) },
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
	return a.withPage(a.withSARIF(cmd), false)
}

func (a *app) analyze(cmd *cobra.Command, f *analyzeFlags, path string) error {
	start := time.Now()
	switch {
	case (a.json || a.sarif != nil) && (f.ast || f.dot || f.snapshot):
		return errors.New("--json and --sarif cannot be combined with --ast, --dot or --graph-snapshot")
	case f.ast:
		return a.printTree(path)
	}
	file, readings, err := a.readings(path)
	if err != nil {
		return err
	}
	if len(readings) > 1 && (f.dot || f.snapshot || f.trace.output != "") {
		return errors.New("--dot, --graph-snapshot and --output take one property and one entry")
	}
	var results []*absint.Result
	for _, reading := range readings {
		p, err := a.lower(file, reading)
		if err == nil && !f.parseOnly {
			var result *absint.Result
			result, err = a.analyzeGraph(cmd, f, p, start)
			results = append(results, result)
		}
		if err != nil {
			return err
		}
	}
	if f.parseOnly {
		return nil
	}
	return a.printAnalysis(f, results)
}

func (a *app) analyzeGraph(cmd *cobra.Command, f *analyzeFlags, p *cfg.Program, start time.Time) (*absint.Result, error) {
	config, limit, err := a.analysis(f.analysis, p)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithDeadline(cmd.Context(), start.Add(limit))
	defer cancel()
	result, err := a.traced(ctx, cmd, &f.trace, p, config)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%s: the analysis timed out after %s; raise --timeout, or choose a cheaper analysis%w", p.File.Name, limit, exitTimeout)
	case errors.Is(err, context.Canceled):
		return nil, fmt.Errorf("%s: the analysis was interrupted%w", p.File.Name, exitTimeout)
	}
	return result, err
}

func (a *app) printTree(path string) error {
	file, options, err := a.program(path)
	if err != nil {
		return err
	}
	if options.LanguageOf(file) != frontend.VIMP {
		return errors.New("--ast applies only to VIMP programs")
	}
	return a.write("", func(w io.Writer) error { return frontend.WriteTree(w, file) })
}

func (a *app) printAnalysis(f *analyzeFlags, results []*absint.Result) error {
	switch result := results[0]; {
	case f.dot:
		return a.print(func(p terminal.Printer) { graph.New(result).WriteDOT(p) })
	case f.snapshot:
		return a.print(func(p terminal.Printer) { graph.New(result).WriteSnapshot(p) })
	}
	r := analysis.Cover(results, f.invariants)
	if a.sarif != nil {
		return a.sarif.Add(r)
	}
	if a.json {
		return a.printJSON(r)
	}
	return a.print(func(p terminal.Printer) { r.WriteText(p) })
}
