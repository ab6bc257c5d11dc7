package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bicorn/bridge"
	"bicorn/cmd/internal/reduce"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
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

// A reduction tests the candidates for one program.
type reduction struct {
	*app
	flags   *judgeFlags
	reading frontend.Options
	path    string // of the candidate, for the analyzer
	// wrong is the first contradicted claim. Only those of its kind count, so that one bug does not turn into another.
	wrong *bridge.Claim
	// compiles, if set, tests whether the candidate is as valid C as the program was.
	compiles func() bool
}

func reduceFile(ctx context.Context, a *app, f *judgeFlags, path, output string) error {
	file, reading, err := a.program(ctx, path)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bicorn-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	reading.ChecksAssume, reading.Language = f.checksAssume, reading.LanguageOf(file)
	reading.IncludeDirs = append(reading.IncludeDirs, filepath.Dir(file.Name))
	if _, err := a.lower(ctx, file, reading); err != nil {
		return err
	}
	r := &reduction{app: a, flags: f, reading: reading, path: filepath.Join(dir, "candidate."+reading.Language)}
	if reading.Language == frontend.C && strings.Contains(file.Text, "include") {
		linkNeighbours(file.Name, r.path)
	}
	text, err := r.shrink(ctx, file)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "%s: reduced from %s to %d\n", path, terminal.Count(strings.Count(file.Text, "\n"), "line"), strings.Count(text, "\n"))
	return a.writeText(output, text)
}

// linkNeighbours makes what lies beside a program appear beside its candidate, so that the analyzer finds its headers.
// If that fails, the analyzer says which one it misses.
func linkNeighbours(program, candidate string) {
	dir, _ := filepath.Abs(filepath.Dir(program))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.EqualFold(entry.Name(), filepath.Base(candidate)) {
			_ = os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(filepath.Dir(candidate), entry.Name()))
		}
	}
}

func (r *reduction) shrink(ctx context.Context, file *source.File) (string, error) {
	status, done := terminal.Progress(r.stderr)
	defer done()
	text, start := file.Text, time.Now()
	if found, err := r.contradicted(ctx, text, r.timeLimit()); err != nil || !found {
		return "", cmp.Or(err, fmt.Errorf("%s: no claim of the analyzer is contradicted, so there is nothing to reduce", file.Name))
	}
	if r.reading.Language == frontend.C {
		if r.compiles = reduce.Dialect(ctx, r.path, compilerFlags(r.reading)); r.compiles == nil {
			fmt.Fprintln(r.stderr, "bicorn: no C compiler here takes the program, so the result may be C that only Bicorn takes")
		}
	}
	// Random runs test a candidate in a millisecond, so the engines see only what those leave.
	for _, limit := range []time.Duration{0, min(time.Second+2*time.Since(start), r.timeLimit())} {
		text = reduce.Reduce(ctx, text, func(candidate string) bool {
			found, _ := r.contradicted(ctx, candidate, limit) // a candidate that fails is just not taken
			if found = found && (r.compiles == nil || r.compiles()); found {
				status(terminal.Count(strings.Count(candidate, "\n"), "line"))
			}
			return found
		})
	}
	return text, nil
}

func compilerFlags(o frontend.Options) (flags []string) {
	for _, dir := range o.IncludeDirs {
		flags = append(flags, "-I", dir)
	}
	for _, macro := range o.Defines {
		flags = append(flags, "-D", macro)
	}
	return flags
}

// contradicted reports whether a claim about text is contradicted by a random run, or by the engines within limit.
func (r *reduction) contradicted(ctx context.Context, text string, limit time.Duration) (bool, error) {
	file := &source.File{Name: r.path, Text: text}
	if _, err := frontend.ParseContext(ctx, file, r.reading); err != nil {
		return false, err
	}
	if err := os.WriteFile(r.path, []byte(text), 0o666); err != nil {
		return false, err
	}
	report, err := r.flags.askAnalyzer(ctx, r.timeLimit(), r.path)
	if err != nil {
		return false, err
	}
	p, fitted, err := r.fitClaims(ctx, file, r.reading, report)
	if err != nil {
		return false, err
	}
	fitted = slices.DeleteFunc(fitted, func(c bridge.Claim) bool {
		return c.Unread != nil || r.wrong != nil && (c.Verdict != r.wrong.Verdict || c.Check.Kind != r.wrong.Check.Kind)
	})
	wrong := bridge.Falsify(ctx, p, fitted)
	if wrong == nil && limit > 0 && len(fitted) > 0 {
		wrong, err = r.judge(ctx, p, fitted, limit)
	}
	r.wrong = cmp.Or(r.wrong, wrong)
	return wrong != nil, err
}

func (r *reduction) judge(ctx context.Context, p *cfg.Program, fitted []bridge.Claim, limit time.Duration) (*bridge.Claim, error) {
	solving, err := r.solveOptions(&r.flags.engines)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	review, err := bridge.Judge(ctx, p, fitted, bridge.CheckOptions{SolveOptions: solving})
	if err != nil {
		return nil, err
	}
	for _, ruling := range review.Rulings {
		if ruling.Status == bridge.Contradicted {
			return &ruling.Claim, nil
		}
	}
	return nil, nil
}
