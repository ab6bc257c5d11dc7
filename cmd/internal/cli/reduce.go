package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bicorn/bridge"
	"bicorn/cmd/internal/reduce"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

func reduceCommand(a *app) *cobra.Command {
	var f judgeFlags
	var output string
	cmd := &cobra.Command{
		Use:   "reduce FILE --analyzer COMMAND",
		Short: "Shrink a program on which an analyzer is wrong",
		Long: `Shrink a program for as long as a claim of the analyzer is contradicted, and print the result.
The time limit is for each candidate. After Ctrl-C the smallest so far is printed.`,
		Example: `  bicorn generate --count 200 -o gen
  bicorn crosscheck gen --analyzer 'voblint {}'
  bicorn reduce gen/random-17.vimp --analyzer 'voblint {}' -o small.vimp`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.analyzer == "" {
				return errors.New("reduce needs --analyzer 'COMMAND {}'")
			}
			return reduceFile(cmd.Context(), a, &f, args[0], output)
		},
	}
	a.languageFlags(cmd)
	f.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE` instead of standard output")
	return cmd
}

func reduceFile(ctx context.Context, a *app, f *judgeFlags, path, output string) error {
	file, reading, err := a.program(ctx, path)
	if err != nil {
		return err
	}
	reading.ChecksAssume, reading.Language = f.checksAssume, reading.LanguageOf(file)
	reading.IncludeDirs = append(reading.IncludeDirs, filepath.Dir(file.Name))
	if _, err := a.lower(ctx, file, reading); err != nil {
		return err
	}
	status, done := terminal.Progress(a.stderr)
	text, err := reduce.Analyzer{
		Claims: func(ctx context.Context, candidate *source.File) (*cfg.Program, []bridge.Claim, error) {
			report, err := f.askAnalyzer(ctx, a.timeLimit(), candidate.Name)
			if err != nil {
				return nil, nil, err
			}
			return a.fitClaims(ctx, candidate, reading, report)
		},
		Engines: func() (bridge.SolveOptions, error) { return a.solveOptions(&f.engines) },
		Reading: reading,
		Limit:   a.timeLimit(),
		Shrunk:  func(text string) { status(lineCount(text)) },
		Warn:    func(text string) { fmt.Fprintln(a.stderr, "bicorn:", text) },
	}.Shrink(ctx, file)
	if done(); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "%s: reduced from %s to %d\n", path, lineCount(file.Text), strings.Count(text, "\n"))
	return a.writeText(output, text)
}

func lineCount(text string) string { return terminal.Count(strings.Count(text, "\n"), "line") }
