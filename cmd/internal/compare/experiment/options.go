package experiment

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"bicorn/cmd/internal/compare/results"
	"bicorn/cmd/internal/compare/table"
)

// Options are what a command line says of an experiment. Its limits win over a file's.
type Options struct {
	Configs, Tools, Proved, Refuted []string // each is NAME or NAME=TEXT
	Property, DataModel, TaskFlags  string
	Formulas                        []string
	// The preset configurations run if there are no others, unless one of these says otherwise.
	Defaults, NoDefaults bool
	Limits               results.Limits
	Repeats              int
	// Entries makes a task of each of these functions in each program. EntriesOf, if set, adds those that it finds for a task.
	Entries   []string
	EntriesOf func(file string, flags []string) ([]string, error)
}

// New returns the experiment on the tasks and experiment files at paths, or as much of it as precedes an error.
func New(paths []string, o Options) (*Experiment, error) {
	e := &Experiment{Limits: o.Limits, Repeats: o.Repeats}
	for _, flag := range [][]string{{"--property", o.Property}, {"--data-model", o.DataModel}} {
		if flag[1] != "" {
			o.TaskFlags += " " + shellquote.Join(flag...)
		}
	}
	for _, formula := range o.Formulas {
		o.TaskFlags += " " + shellquote.Join("--ltl", formula)
	}
	for _, path := range paths {
		if err := e.Add(path, o.TaskFlags); err != nil {
			return e, err
		}
	}
	if err := e.splitByEntry(o); err != nil {
		return e, err
	}
	for _, config := range o.Configs {
		name, text, found := strings.Cut(config, "=")
		flags := &text
		if !found {
			flags = nil
		}
		if err := e.AddConfig(name, flags); err != nil {
			return e, fmt.Errorf("--config: %w", err)
		}
	}
	wantsDefaults := o.Defaults || len(e.Configs) == 0 && !o.NoDefaults
	if err := e.addTools(o); err != nil || !wantsDefaults {
		return e, err
	}
	return e, e.AddDefaults()
}

// splitByEntry puts in place of each program one task for each entry. A label says nothing of those.
func (e *Experiment) splitByEntry(o Options) error {
	if o.Entries == nil && o.EntriesOf == nil {
		return nil
	}
	whole := e.Tasks
	e.Tasks, e.taskIndex = nil, nil
	for _, t := range whole {
		entries := o.Entries
		switch {
		case IsClauses(t.File) || extension(t.File) == ".vimp":
			e.add(t)
			continue
		case flagValues(t.Flags, "entry") != nil || slices.Contains(t.Flags, "--all-entries"):
			return fmt.Errorf("%s names its entries itself, so --entry and --all-entries do not apply", t.Name)
		case o.EntriesOf != nil:
			found, err := o.EntriesOf(t.File, t.Flags)
			if err != nil {
				return err
			}
			entries = slices.Concat(entries, found)
		}
		for _, entry := range entries {
			e.add(results.Task{Name: t.Name + ":" + entry, File: t.File, Flags: append(slices.Clip(t.Flags), "--entry="+entry)})
		}
	}
	return nil
}

func (e *Experiment) addTools(o Options) error {
	var specs []ToolSpec
	for _, tool := range o.Tools {
		name, command, _ := strings.Cut(tool, "=")
		specs = append(specs, ToolSpec{Name: name, Command: command})
	}
	for k, text := range slices.Concat(o.Proved, o.Refuted) {
		name, pattern, _ := strings.Cut(text, "=")
		switch i := slices.IndexFunc(specs, func(s ToolSpec) bool { return s.Name == name }); {
		case i < 0 || pattern == "":
			return fmt.Errorf("a pattern is NAME=REGEXP, with the name of a --tool, not %q", text)
		case k < len(o.Proved):
			specs[i].Proved = pattern
		default:
			specs[i].Refuted = pattern
		}
	}
	for _, spec := range specs {
		if err := e.AddTool(spec); err != nil {
			return fmt.Errorf("--tool: %w", err)
		}
	}
	return nil
}

// ReportSkipped prints a line for each task definition that gave no task.
func (e *Experiment) ReportSkipped(w io.Writer) {
	for _, skipped := range e.Skipped {
		fmt.Fprintln(w, "bicorn: skipped", table.Printable(skipped))
	}
}
