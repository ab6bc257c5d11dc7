package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bicorn/bridge"
	"bicorn/cmd/internal/report"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
)

// An explainCmd is the command explain, with its flags.
type explainCmd struct {
	*app
	methodFlags
	smt bool
}

func explainCommand(a *app) *cobra.Command {
	f := &explainCmd{app: a}
	cmd := &cobra.Command{
		Use:   "explain FILE[:LINE]",
		Short: "Show the facts known at a line, and the sequent behind each check",
		Long: `Check a program, and show the sequent behind each check: the facts known on each path, and the claim.
With a line, show the facts known before it. An older version of a variable is named by where it was set, as in y@4:3.`,
		Example: `  bicorn explain program.vimp
  bicorn explain program.c:12 --smt
  bicorn explain program.vimp --playground`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.explain(cmd, args[0]) },
	}
	a.languageFlags(cmd)
	f.register(cmd)
	cmd.Flags().BoolVar(&f.smt, "smt", false, "print the query of each sequent, as it was sent to Z3")
	return withPage(a, cmd, true)
}

// splitLine parts FILE:LINE, unless a file has that very name. The line is 0 if there is none.
// A column may follow, as in the positions of a report, and is ignored.
func splitLine(operand string) (path string, line int, err error) {
	i := strings.LastIndexByte(operand, ':')
	if _, missing := os.Stat(operand); missing == nil || i < 0 {
		return operand, 0, nil
	}
	if line, err = strconv.Atoi(operand[i+1:]); err != nil || line < 1 {
		return "", 0, fmt.Errorf("%s is neither a file nor FILE:LINE, with a line from 1 on", operand)
	}
	if file, first, err := splitLine(operand[:i]); err == nil && first > 0 {
		return file, first, nil
	}
	return operand[:i], line, nil
}

func (f *explainCmd) explain(cmd *cobra.Command, operand string) error {
	start := time.Now()
	path, line, err := splitLine(operand)
	if err != nil {
		return err
	}
	p, err := f.loadWithThreads(cmd.Context(), path, false)
	if err != nil {
		return err
	}
	if err := admitProperty(p); err != nil {
		return err
	}
	options, limit, err := f.checkOptions(&f.methodFlags, p)
	if err != nil {
		return err
	}
	const sequentShare = 5 // the last part in so many of the time is kept for the sequents
	checking, cancel := context.WithDeadline(cmd.Context(), start.Add(limit-limit/sequentShare))
	defer cancel()
	progress, done := terminal.Progress(f.stderr)
	options.Progress, options.KeepInvariant = progress, true
	reports, err := bridge.Verify(checking, []*cfg.Program{p}, bridge.VerifyOptions{CheckOptions: options})
	if done(); err != nil {
		return err
	}
	checked := reports[0]
	ctx, stop := sequentTime(cmd.Context(), start.Add(limit))
	defer stop()
	points, err := bridge.Explain(ctx, checked, bridge.ExplainOptions{Line: line, Z3: options.Z3})
	if err != nil {
		return err
	}
	x := report.NewExplanation(checked, points, line, f.replayCommand(cmd, path))
	x.Incomplete, x.SMT = ctx.Err() != nil, f.smt
	return f.show(x)
}

// sequentTime leaves a moment to explain what was decided, even after the deadline or an interrupt.
func sequentTime(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	const moment = time.Second
	if errors.Is(ctx.Err(), context.Canceled) {
		return context.WithTimeout(context.WithoutCancel(ctx), moment)
	}
	return context.WithTimeout(ctx, max(time.Until(deadline), moment))
}
