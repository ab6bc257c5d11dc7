package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bicorn/cmd/internal/lsp"
	"bicorn/cmd/internal/params"
	"bicorn/frontend"
	"bicorn/frontend/project"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

// An lspCmd is the command lsp, with its flags. The editor's settings set the same flags.
type lspCmd struct {
	*app
	methodFlags
}

func lspCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Check programs in an editor as you type: the language server",
		Long: `Speak the Language Server Protocol on standard input and output, for C and VIMP.
The editor starts this command. Its settings have the names of these flags, and win over them.`,
		Example: `  bicorn lsp
  bicorn lsp --property assertions,no-ub --timeout 20`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			given := lsp.Settings{}
			cmd.Flags().Visit(func(flag *pflag.Flag) { given[flag.Name] = valuesOf(flag) })
			plan := func(ctx context.Context, r lsp.Request) (*lsp.Job, error) {
				return planFor(ctx, r, *a.resources, given)
			}
			return lsp.Serve(cmd.Context(), a.stdin, a.stdout, lsp.Config{Version: version, Plan: plan})
		},
	}
	(&lspCmd{app: a}).register(cmd)
	cmd.Flags().Bool("stdio", true, "accepted for the editors that pass it")
	return cmd
}

func (f *lspCmd) register(cmd *cobra.Command) {
	f.languageFlags(cmd)
	f.analysis = params.Register(cmd.Flags())
}

// planFor reads a buffer with the flags that were given and the settings of the editor.
func planFor(ctx context.Context, r lsp.Request, limits resources, given lsp.Settings) (*lsp.Job, error) {
	f := &lspCmd{app: newApp(&console{stdout: io.Discard, stderr: io.Discard, interrupt: context.Background(), files: r.Files}, &limits)}
	if err := f.settle(r, given); err != nil {
		return nil, err
	}
	if (frontend.Options{Language: f.language.name}).LanguageOf(&frontend.File{Name: r.Path}) != frontend.C {
		f.project = projectOptions{}
	}
	file, readings, err := f.readings(ctx, r.Path)
	if err != nil {
		return nil, err
	}
	if readings[0].LanguageOf(file) != frontend.C {
		readings = forVIMP(readings)
	} else if readings, err = f.forC(ctx, file, readings); err != nil || readings == nil {
		return &lsp.Job{}, err
	}
	job := &lsp.Job{}
	for _, reading := range readings {
		reading.Threads, reading.Partial = true, true
		p, err := f.lower(ctx, file, reading)
		if err != nil {
			return nil, err
		}
		job.Programs = append(job.Programs, p)
	}
	job.Options.Z3, job.NoSolver = f.z3()
	job.Options.Jobs, job.Options.KeepInvariant = f.jobs, true
	job.Options.Analysis, job.Limit, err = f.configure(f.analysis, job.Programs[0])
	return job, err
}

// pathFlags lists the flags whose values are paths.
var pathFlags = []string{"include-dir", "link", "project"}

// settle sets the flags. No setting can name a command, since a project that one only reads may bring its own.
func (f *lspCmd) settle(r lsp.Request, given lsp.Settings) error {
	cmd := &cobra.Command{}
	f.register(cmd)
	flags := cmd.Flags()
	flags.Float64Var(&f.timeout, "timeout", f.timeout, "")
	flags.IntVar(&f.jobs, "jobs", f.jobs, "")
	f.language.name, f.verifies = r.Language, true
	settings := maps.Clone(given)
	maps.DeleteFunc(settings, func(name string, _ []string) bool { return flags.Lookup(name) == nil })
	for name, values := range r.Settings {
		if flags.Lookup(name) == nil {
			return fmt.Errorf("there is no setting %q; see 'bicorn lsp --help'", name)
		} else if len(values) > 0 {
			settings[name] = values
		}
	}
	for name, values := range settings {
		for _, value := range values {
			if slices.Contains(pathFlags, name) && !filepath.IsAbs(value) {
				value, _ = filepath.Abs(filepath.Join(r.Root, value)) // without a working folder it names nothing
			}
			if err := flags.Set(name, value); err != nil {
				return err
			}
		}
	}
	return f.validate()
}

// forC completes the readings of a C file with what no setting has said: the flags of its build and, where there is no main, the entries.
// It returns none for a file without functions, such as a header.
func (f *lspCmd) forC(ctx context.Context, file *frontend.File, readings []frontend.Options) (all []frontend.Options, err error) {
	if f.project.database == "" {
		for _, database := range project.DatabasesFor(file.Name) {
			if opened, err := f.open(database); err == nil { // so the server knows to check again when one comes or changes
				opened.Close()
			}
		}
		flags, _ := project.FlagsFor(file.Name)
		for i := range readings {
			readings[i].Flags = flags
		}
	}
	if readings[0].Entry != "" {
		return readings, nil
	}
	entries, err := whileReading(ctx, f.loader, file, func(ctx context.Context) ([]string, error) { return frontend.Entries(ctx, file, readings[0]) })
	if faults := source.Faults(err); len(faults) == 1 && faults[0].Pos == (source.Pos{Line: 1, Column: 1}) && faults[0].End.Line == 0 && !faults[0].Syntax {
		return nil, nil // it blames no text, only the lack of a function
	}
	if slices.Contains(entries, "main") {
		return readings, nil
	}
	for _, reading := range readings {
		for _, reading.Entry = range entries {
			all = append(all, reading)
		}
	}
	return all, err
}

// forVIMP leaves out the readings that only mean something in C: one server has both languages.
func forVIMP(readings []frontend.Options) []frontend.Options {
	plain := readings[0]
	readings = slices.DeleteFunc(readings, func(r frontend.Options) bool { return property.Named(r.Property).OnlyC || r.Entry != plain.Entry })
	if plain.Property = ""; len(readings) == 0 {
		readings = append(readings, plain)
	}
	for i := range readings {
		readings[i].Entry = ""
	}
	return readings
}
