package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/internal/taskdef"
)

// languageOptions holds the flags that say how to read a program.
type languageOptions struct {
	name, integers, dataModel, property, entry string
	includeDirs, defines                       []string
}

var properties = []string{property.UnreachCall, property.NoOverflow, property.Termination, property.NoDataRace}

// languageFlags registers the flags that say how to read a program. Every command that calls load calls it.
func (a *app) languageFlags(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &a.language
	flags.StringVar(&o.name, "language", "", "read the program as `vimp|c` (default: C for .c, .i and .h files)")
	flags.StringVar(&o.property, "property", "", "the `property`: "+strings.Join(properties, ", ")+" or a .prp file (default: all assertions)")
	flags.StringVar(&o.integers, "integers", "machine", "C: integers wrap as on a machine, or are unbounded: `machine|math`")
	flags.StringVar(&o.dataModel, "data-model", "", "C: the width of long, by `LP64|ILP32` (default: the task's, or LP64)")
	flags.StringVar(&o.entry, "entry", "", "C: start at `FUNCTION`, with arbitrary arguments (default main)")
	flags.StringArrayVarP(&o.includeDirs, "include-dir", "I", nil, "C: search `DIR` for headers")
	flags.StringArrayVarP(&o.defines, "define", "D", nil, "C: define the macro `NAME[=VALUE]`")
}

// load reads a program, or the one that a task definition names, and lowers it.
func (a *app) load(path string) (*cfg.Program, error) {
	f, o, err := a.program(path)
	if err != nil {
		return nil, err
	}
	return parse(f, o)
}

// parse is frontend.Parse, with advice if a file that is no VIMP was taken for that only by default.
func parse(f *source.File, o frontend.Options) (*cfg.Program, error) {
	p, err := frontend.Parse(f, o)
	bad, ok := errors.AsType[*source.Error](err)
	switch extension := filepath.Ext(f.Name); {
	case !ok || !bad.Syntax || o.Language != "" || o.LanguageOf(f) != frontend.VIMP || extension == ".vimp":
		return p, err
	case extension == ".smt2":
		return nil, fmt.Errorf("%w\nthe file was read as VIMP; for Horn clauses use 'bicorn solve'", err)
	}
	return nil, fmt.Errorf("%w\nthe file was read as VIMP; for C add --language c", err)
}

// loadWithThreads is load for a command that knows threads. It also returns the options that it read the program with.
func (a *app) loadWithThreads(path string) (*cfg.Program, frontend.Options, error) {
	f, o, err := a.program(path)
	if err != nil {
		return nil, o, err
	}
	o.Threads = true
	p, err := parse(f, o)
	return p, o, err
}

// program returns the text of the program that path stands for, and the options with which to read it.
func (a *app) program(path string) (f *source.File, o frontend.Options, err error) {
	flags := a.language
	if flags.property, err = a.property(flags.property); err != nil {
		return nil, o, err
	}
	if f, err = a.read(path); err == nil && isTask(path) {
		f, err = a.openTask(f, &flags)
	}
	if err != nil {
		return nil, o, err
	}
	o, err = flags.options()
	a.asked = o.Property
	return f, o, err
}

func (o languageOptions) options() (frontend.Options, error) {
	model := strings.ToUpper(o.dataModel)
	switch {
	case o.integers != "machine" && o.integers != "math":
		return frontend.Options{}, fmt.Errorf("--integers must be machine or math, not %q", o.integers)
	case model != "" && model != "LP64" && model != "ILP32":
		return frontend.Options{}, fmt.Errorf("--data-model must be LP64 or ILP32, not %q", o.dataModel)
	}
	return frontend.Options{
		Language: strings.ToLower(o.name), Property: o.property, Entry: o.entry,
		MathIntegers: o.integers == "math", ILP32: model == "ILP32", IncludeDirs: o.includeDirs, Defines: o.defines,
	}, nil
}

func isTask(path string) bool { return filepath.Ext(path) == ".yml" || filepath.Ext(path) == ".yaml" }

// property returns the property that a name or the path of a property file stands for.
func (a *app) property(name string) (string, error) {
	if name == "" || slices.Contains(properties, name) {
		return name, nil
	}
	f, err := a.read(name)
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(name) != ".prp" {
		return "", fmt.Errorf("--property must be %s or a property file, not %q", strings.Join(properties, ", "), name)
	} else if err != nil {
		return "", err
	}
	return property.Parse(f)
}

// openTask reads the program of a task definition, which supplies what the flags leave open.
func (a *app) openTask(f *source.File, flags *languageOptions) (*source.File, error) {
	task, err := taskdef.Parse(f)
	start := source.Pos{Line: 1, Column: 1}
	switch {
	case err != nil:
		return nil, err
	case len(task.Inputs) != 1:
		return nil, f.Rejectf(start, "the task has %d input files, and a program must be one file", len(task.Inputs))
	case task.Language != "" && !strings.EqualFold(task.Language, frontend.C) && !strings.EqualFold(task.Language, frontend.VIMP):
		return nil, f.Rejectf(start, "the language %s is not supported", task.Language)
	}
	flags.name, flags.dataModel = cmp.Or(flags.name, task.Language), cmp.Or(flags.dataModel, task.DataModel)
	if flags.property == "" {
		if flags.property, err = a.taskProperty(f.Name, task); err != nil {
			return nil, err
		}
	}
	return a.read(task.Inputs[0])
}

// taskProperty returns the first of our properties that a task asks for.
func (a *app) taskProperty(path string, task *taskdef.Task) (string, error) {
	var asked []string
	var refusal error
	for _, p := range task.Properties {
		if name, err := a.property(p.File); err == nil {
			asked = append(asked, name)
		} else if _, unsupported := errors.AsType[*source.Error](err); unsupported {
			refusal = cmp.Or(refusal, err)
		} else {
			return "", err
		}
	}
	for _, name := range properties {
		if !slices.Contains(asked, name) {
			continue
		}
		if len(task.Properties) > 1 {
			fmt.Fprintf(a.stderr, "bicorn: %s has several properties: taking %s; --property chooses another\n", path, name)
		}
		return name, nil
	}
	return "", refusal
}
