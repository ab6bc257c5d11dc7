package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bicorn/cmd/internal/params"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/deadline"
	"bicorn/internal/source"
	"bicorn/internal/taskdef"
	"bicorn/logic/ltl"
)

// languageOptions holds the flags that say how to read a program.
type languageOptions struct {
	name, integers, dataModel, target, volatile string
	properties, entries, includeDirs, defines   []string
	ltl                                         []string
	formulas                                    []*ltl.Spec // of that flag, and of property files
	allEntries                                  bool
}

// A loader reads programs as the flags say.
type loader struct {
	files    *console
	limits   *resources
	reading  *pflag.FlagSet
	language languageOptions
	// verifies says that the command decides all that a file states, and so the formulas in its comments.
	verifies bool
	project  projectOptions
}

func newLoader(files *console, limits *resources) *loader {
	l := &loader{files: files, limits: limits, reading: pflag.NewFlagSet("", pflag.ContinueOnError)}
	flags, o := l.reading, &l.language
	flags.StringVar(&o.name, "language", "", "read the program as `vimp|c` (default: C for .c, .i and .h files)")
	flags.StringArrayVar(&o.properties, "property", nil, "a comma `list` of "+strings.Join(property.Names(), ", ")+" or .prp files; may be repeated (default assertions)")
	flags.StringArrayVar(&o.ltl, "ltl", nil, "a temporal `FORMULA` that every run must satisfy, as in 'G (\"request\" -> F \"grant\")'; may be repeated")
	flags.StringVar(&o.integers, "integers", "machine", "C: integers wrap as on a machine, or are unbounded: `machine|math`")
	flags.StringVar(&o.dataModel, "data-model", "", "C: the width of long, by `LP64|ILP32` (default: the task's, or LP64)")
	flags.StringVar(&o.target, "target", "", "C: the `machine`: "+strings.Join(frontend.Targets(), ", ")+" (default: the build's, or x86_64)")
	flags.StringVar(&o.volatile, "volatile", "plain", "C: only the program changes a volatile object, or each read gives any value: `plain|input`")
	flags.StringArrayVar(&o.entries, "entry", nil, "C: start at `FUNCTION`, with arbitrary arguments; may be repeated (default main)")
	flags.StringArrayVarP(&o.includeDirs, "include-dir", "I", nil, "C: search `DIR` for headers")
	flags.StringArrayVarP(&o.defines, "define", "D", nil, "C: define the macro `NAME[=VALUE]`")
	flags.BoolVar(&o.allEntries, "all-entries", false, "C: take every function with external linkage as an entry")
	l.registerProject()
	return l
}

// languageFlags registers the flags that say how to read a program. Every command that calls load calls it.
func (l *loader) languageFlags(cmd *cobra.Command) {
	cmd.Flags().AddFlagSet(l.reading)
	l.standInForOperand(cmd)
}

// replayCommand returns "bicorn run FILE" with the flags of cmd that say how to read the file.
func (l *loader) replayCommand(cmd *cobra.Command, path string) []string {
	words := []string{"bicorn", "run"}
	if path != l.project.file() {
		words = append(words, asOperand(path))
	}
	return append(words, l.languageWords(cmd)...)
}

// languageWords returns the flags given to cmd that say how to read a program, as words of a command.
func (l *loader) languageWords(cmd *cobra.Command) (words []string) {
	cmd.Flags().Visit(func(given *pflag.Flag) {
		if l.reading.Lookup(given.Name) != nil {
			for _, value := range valuesOf(given) {
				words = append(words, "--"+given.Name+"="+value)
			}
		}
	})
	return words
}

// valuesOf returns the value of a flag, or each if it may be repeated.
func valuesOf(given *pflag.Flag) []string {
	if list, ok := given.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{given.Value.String()}
}

// load reads a program, or the one that a task definition names, and lowers it.
func (l *loader) load(ctx context.Context, path string) (*cfg.Program, error) {
	f, o, err := l.program(ctx, path)
	if err != nil {
		return nil, err
	}
	return l.lower(ctx, f, o)
}

// leastReadingTime lets a program be read under a very short time limit, so that its checks can be listed as UNKNOWN.
const leastReadingTime = 5 * time.Second

// lower returns the graph of a program. It refuses a header which the command would overwrite.
func (l *loader) lower(ctx context.Context, f *source.File, o frontend.Options) (*cfg.Program, error) {
	p, err := whileReading(ctx, l, f, func(ctx context.Context) (*cfg.Program, error) { return frontend.ParseContext(ctx, f, o) })
	if err != nil {
		return nil, withLanguageAdvice(f, o, err)
	}
	for _, header := range p.Includes {
		if err := l.files.spare(header); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// whileReading gives read the time that the reading of f may take.
func whileReading[T any](ctx context.Context, l *loader, f *source.File, read func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, max(l.limits.timeLimit(), leastReadingTime))
	defer cancel()
	result, err := deadline.Run(ctx, func() (T, error) { return read(ctx) })
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("%s: the time ran out while it was read; raise --timeout%w", f.Name, exitUndecided)
	case errors.Is(err, context.Canceled):
		err = interruptedReading(f.Name)
	}
	return result, err
}

// withLanguageAdvice adds advice to err if a file that is no VIMP was taken for that only by default.
func withLanguageAdvice(f *source.File, o frontend.Options, err error) error {
	bad, ok := errors.AsType[*source.Error](err)
	switch extension := filepath.Ext(f.Name); {
	case !ok || !bad.Syntax || o.Language != "" || o.LanguageOf(f) != frontend.VIMP || extension == ".vimp":
		return err
	case extension == ".smt2":
		return fmt.Errorf("%w\nthe file was read as VIMP; for Horn clauses use 'bicorn solve'", err)
	}
	return fmt.Errorf("%w\nthe file was read as VIMP; for C add --language c", err)
}

// loadWithThreads is load for a command that knows threads, and perhaps partial graphs.
func (l *loader) loadWithThreads(ctx context.Context, path string, partial bool) (*cfg.Program, error) {
	f, o, err := l.program(ctx, path)
	if err != nil {
		return nil, err
	}
	o.Threads, o.Partial = true, partial
	return l.lower(ctx, f, o)
}

var errSeveralReadings = errors.New("only check, analyze and run --replay take several properties or entries; give one of each")

// program is readings for a command that takes one property and one entry.
func (l *loader) program(ctx context.Context, path string) (*source.File, frontend.Options, error) {
	f, readings, err := l.readings(ctx, path)
	if err == nil && len(readings) > 1 {
		err = errSeveralReadings
	}
	if err != nil {
		return nil, frontend.Options{}, err
	}
	return f, readings[0], nil
}

// readings returns the text of the program that path stands for, and the options with which to read it for each property and entry.
func (l *loader) readings(ctx context.Context, path string) (f *source.File, readings []frontend.Options, err error) {
	flags := l.language
	flags.properties, flags.entries = commaLists(flags.properties), commaLists(flags.entries)
	for i, given := range flags.properties {
		if flags.properties[i], err = l.property(given, &flags); err != nil {
			return nil, nil, err
		}
	}
	if err := flags.parseFormulas(); err != nil {
		return nil, nil, err
	}
	if f, err = l.files.read(path); err == nil && isTask(path) {
		f, err = l.openTask(f, &flags)
	}
	if err != nil && path == l.project.file() {
		return nil, nil, withBuildAdvice(err)
	} else if err != nil {
		return nil, nil, err
	}
	o, err := flags.options()
	if o.FS, o.Memo = l.files.files, new(frontend.Memo); err == nil {
		err = l.addUnits(f, &o)
	}
	l.limits.pacer.expect(sourceBytes(f, o.Units))
	if err == nil && flags.allEntries && o.LanguageOf(f) == frontend.C {
		var all []string
		all, err = whileReading(ctx, l, f, func(ctx context.Context) ([]string, error) { return frontend.Entries(ctx, f, o) })
		flags.entries = append(flags.entries, all...)
	}
	questions, unread := flags.withFormulas(f, o, l.verifies)
	for _, o := range questions {
		for _, o.Entry = range params.Distinct(flags.entries) {
			readings = append(readings, o)
		}
	}
	if len(readings) == 1 {
		readings[0].Memo = nil // it would only keep the tree alive, and the caller may read another text with these options
	}
	return f, readings, cmp.Or(err, unread)
}

func sourceBytes(f *source.File, units []frontend.Unit) int {
	bytes := len(f.Text)
	for _, u := range units {
		if u.File != nil {
			bytes += len(u.File.Text)
		}
	}
	return bytes
}

// commaLists returns the items of the values of a repeated flag. A comma in the name of a file parts nothing.
func commaLists(values []string) (items []string) {
	for _, value := range values {
		if _, missing := os.Stat(value); missing == nil {
			items = append(items, value)
		} else {
			items = append(items, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
		}
	}
	return items
}

func (o languageOptions) options() (frontend.Options, error) {
	model := strings.ToUpper(o.dataModel)
	switch {
	case o.integers != "machine" && o.integers != "math":
		return frontend.Options{}, fmt.Errorf("--integers must be machine or math, not %q", o.integers)
	case model != "" && model != "LP64" && model != "ILP32":
		return frontend.Options{}, fmt.Errorf("--data-model must be LP64 or ILP32, not %q", o.dataModel)
	case o.target != "" && !slices.Contains(frontend.Targets(), o.target):
		return frontend.Options{}, fmt.Errorf("--target must be one of %s, not %q", strings.Join(frontend.Targets(), ", "), o.target)
	case o.target != "" && model != "" && model != frontend.DataModel(o.target):
		return frontend.Options{}, fmt.Errorf("the target %s does not have the data model %s", o.target, model)
	case o.volatile != "plain" && o.volatile != "input":
		return frontend.Options{}, fmt.Errorf("--volatile must be plain or input, not %q", o.volatile)
	}
	return frontend.Options{
		Target: o.target, VolatileInput: o.volatile == "input",
		Language:     strings.ToLower(o.name),
		MathIntegers: o.integers == "math", ILP32: model == "ILP32", IncludeDirs: o.includeDirs, Defines: o.defines,
	}, nil
}

func isTask(path string) bool { return filepath.Ext(path) == ".yml" || filepath.Ext(path) == ".yaml" }

// property returns the property that a name or the path of a property file stands for. The formulas of such a file join those of flags.
func (l *loader) property(name string, flags *languageOptions) (string, error) {
	if slices.Contains(property.Names(), name) {
		return name, nil
	}
	f, err := l.files.read(name)
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(name) != ".prp" {
		return "", fmt.Errorf("--property must be %s or a property file, not %q", strings.Join(property.Names(), ", "), name)
	} else if err != nil {
		return "", err
	}
	if formulas, err := ltl.InPropertyFile(f); err != nil || formulas != nil {
		flags.formulas = append(flags.formulas, formulas...)
		return property.Temporal, err
	}
	return property.Parse(f)
}

// openTask reads the program of a task definition, which supplies what the flags leave open.
func (l *loader) openTask(f *source.File, flags *languageOptions) (*source.File, error) {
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
	if flags.properties == nil && flags.formulas == nil {
		name, err := l.taskProperty(f.Name, task, flags)
		if err != nil {
			return nil, err
		}
		flags.properties = []string{name}
	}
	return l.files.read(task.Inputs[0])
}

// taskProperty returns the first of our properties that a task asks for.
func (l *loader) taskProperty(path string, task *taskdef.Task, flags *languageOptions) (string, error) {
	var stated languageOptions
	var asked []string
	var refusal error
	for _, p := range task.Properties {
		if name, err := l.property(p.File, &stated); err == nil {
			asked = append(asked, name)
		} else if _, unsupported := errors.AsType[*source.Error](err); unsupported {
			refusal = cmp.Or(refusal, err)
		} else {
			return "", err
		}
	}
	for _, name := range property.Names() {
		if !slices.Contains(asked, name) {
			continue
		}
		if len(task.Properties) > 1 {
			fmt.Fprintf(l.files.stderr, "bicorn: %s has several properties: taking %s; --property chooses another\n", path, name)
		}
		if name == property.Temporal {
			flags.formulas = stated.formulas
		}
		return name, nil
	}
	return "", refusal
}
