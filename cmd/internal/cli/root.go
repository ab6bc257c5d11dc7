// Package cli is the command line: one file for each command, which reads flags,
// calls the libraries and hands the result to a renderer.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"bicorn/internal/child"
)

const version = "0.1.0"

// An app is what all commands share. Each command is a type of its own, which adds its flags.
type app struct {
	*console
	*loader
	*resources
}

func newApp(c *console, r *resources) *app { return &app{c, newLoader(c, r), r} }

// commands lists the constructors of the commands, in the order of the help.
var commands = []func(*app) *cobra.Command{
	// Verifying.
	checkCommand,
	analyzeCommand,
	crosscheckCommand,
	runCommand,

	// Clauses.
	exportCommand,
	solveCommand,

	// Understanding.
	explainCommand,
	serveCommand,
	lspCommand,

	// Experiments.
	testCommand,
	generateCommand,
	reduceCommand,
	compareCommand,
}

// Main runs the command line of this process and returns its exit code.
// The first interrupt ends the work in hand as a deadline would; a second kills the process.
func Main() int {
	limits := &resources{}
	if os.Getenv("GOGC") == "" {
		limits.pacer = startPacer()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer child.Sweep()
	context.AfterFunc(ctx, stop)
	streams := &console{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, interrupt: ctx}
	return streams.exitCode(rootCommand(newApp(streams, limits)).ExecuteContext(ctx))
}

func rootCommand(a *app) *cobra.Command {
	var showVersion bool
	root := &cobra.Command{
		Use:   "bicorn",
		Short: "Verify programs by abstract interpretation and Horn solving, with checked evidence",
		Example: `  bicorn check program.vimp                         decide every check
  bicorn check program.c --certificate proof.smt2   and write a proof for any SMT solver
  bicorn analyze program.vimp --analysis int        the native analysis alone, without Z3
  bicorn export program.vimp -o program.smt2        the Horn clauses`,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, operands []string) error {
			return cmp.Or(a.validate(), a.noteOutputs(cmd, operands))
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !showVersion {
				return cmd.Help()
			}
			_, err := fmt.Fprintf(a.stdout, "bicorn %s\nZ3 %s\n", version, a.z3Version())
			return err
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.Flags().BoolVar(&showVersion, "version", false, "print the versions of Bicorn and Z3")
	shared := root.PersistentFlags()
	shared.BoolVar(&a.json, "json", false, "print reports as JSON")
	shared.Float64Var(&a.timeout, "timeout", 10, "wall time per file, in `seconds`")
	shared.IntVar(&a.jobs, "jobs", runtime.GOMAXPROCS(0), "use up to `N` cores")
	shared.StringVar(&a.z3Path, "z3", "", "the Z3 `program` (default $BICORN_Z3, or z3 on the PATH)")
	cobra.EnableCommandSorting = false
	for _, command := range commands {
		root.AddCommand(showUsage(command(a)))
	}
	return root
}
