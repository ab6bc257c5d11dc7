// Package experiment says what a comparison runs: tasks, configurations, limits and repeats,
// gathered from the command line and from experiment files.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bicorn/cmd/internal/compare/results"
	"bicorn/internal/child"
)

// The placeholders in a tool's command.
const (
	InputMark   = "{}"      // the task's file
	ClausesMark = "{smt2}"  // its Horn clauses
	LogicMark   = "{logic}" // the logic of their constraints
)

// The default patterns of a tool's answers.
const (
	SatPattern   = `^\s*sat\s*$`
	UnsatPattern = `^\s*unsat\s*$`
)

// An Experiment is every configuration on every task. A limit of zero stands for its default.
type Experiment struct {
	Tasks   []results.Task
	Configs []results.Config
	Limits  results.Limits
	Repeats int
	// Skipped names the task definitions that gave no task, and why.
	Skipped []string

	taskIndex map[string]int
	defined   map[string]bool     // the inputs of task definitions
	versions  map[string][]string // by a tool's name, the command that prints its version
}

// A preset is a configuration that its name alone selects.
type preset struct{ name, text, version string }

func configPresets() []preset {
	return []preset{
		{name: "intervals", text: "--engine absint --analysis interval"},
		{name: "native", text: "--engine absint"},
		{name: "spacer", text: "--engine spacer --no-invariants"},
		{name: "hybrid"},
	}
}

func toolPresets() []preset {
	return []preset{
		{"z3", "z3 {smt2}", "z3 --version"},
		{"golem", "golem --logic={logic} {smt2}", "golem --version"},
		{"eldarica", "eld {smt2}", "eld -h"},
	}
}

func findPreset(presets []preset, name, form string) (preset, error) {
	var names []string
	for _, p := range presets {
		if p.name == name {
			return p, nil
		}
		names = append(names, p.name)
	}
	return preset{}, fmt.Errorf("%q is no preset (%s): %s", name, strings.Join(names, ", "), form)
}

// AddDefaults puts the four standard configurations first.
func (e *Experiment) AddDefaults() error {
	others := e.Configs
	e.Configs = nil
	for _, p := range configPresets() {
		if slices.ContainsFunc(others, func(c results.Config) bool { return c.Name == p.name }) {
			continue
		}
		if err := e.AddConfig(p.name, nil); err != nil {
			return err
		}
	}
	e.Configs = append(e.Configs, others...)
	return nil
}

// AddConfig adds Bicorn with flags, or the preset of that name if flags is nil.
func (e *Experiment) AddConfig(name string, flags *string) error {
	if flags == nil {
		p, err := findPreset(configPresets(), name, "give its flags")
		if err != nil {
			return err
		}
		flags = &p.text
	}
	words, err := child.Split(*flags)
	if err != nil {
		return err
	}
	return e.addColumn(results.Config{Name: name, Flags: words})
}

// A ToolSpec describes another solver. Only the name is required for a preset.
type ToolSpec struct {
	Name, Command   string
	Proved, Refuted string // patterns; by default a line that is "sat", and one that is "unsat"
	Version         string // a command that prints the version
}

// AddTool adds another solver.
func (e *Experiment) AddTool(spec ToolSpec) error {
	if spec.Command == "" {
		p, err := findPreset(toolPresets(), spec.Name, "give its command")
		if err != nil {
			return err
		}
		spec.Command, spec.Version = p.text, cmp.Or(spec.Version, p.version)
	}
	command, commandErr := child.Split(spec.Command)
	version, versionErr := child.Split(spec.Version)
	if err := cmp.Or(commandErr, versionErr); err != nil {
		return err
	}
	if !Mentions(command, InputMark) && !Mentions(command, ClausesMark) {
		return fmt.Errorf("the command of %s needs %s for the task's file or %s for its clauses", spec.Name, InputMark, ClausesMark)
	}
	tool := &results.Tool{Command: command, Proved: cmp.Or(spec.Proved, SatPattern), Refuted: cmp.Or(spec.Refuted, UnsatPattern)}
	for _, pattern := range []string{tool.Proved, tool.Refuted} {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("a pattern of %s: %w", spec.Name, err)
		}
	}
	if e.versions == nil {
		e.versions = map[string][]string{}
	}
	e.versions[spec.Name] = version
	return e.addColumn(results.Config{Name: spec.Name, Tool: tool})
}

func (e *Experiment) addColumn(c results.Config) error {
	switch {
	case strings.TrimSpace(c.Name) == "":
		return errors.New("a configuration needs a name")
	case slices.ContainsFunc(e.Configs, func(d results.Config) bool { return d.Name == c.Name }):
		return fmt.Errorf("two configurations are named %q", c.Name)
	}
	e.Configs = append(e.Configs, c)
	return nil
}

// Mentions reports whether a command holds a placeholder.
func Mentions(command []string, mark string) bool {
	return slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, mark) })
}

// FlagValue returns the last value that words give the flag --name, or "".
func FlagValue(words []string, name string) string {
	values := append([]string{""}, flagValues(words, name)...)
	return values[len(values)-1]
}

func flagValues(words []string, name string) (values []string) {
	for i, word := range words {
		if v, ok := strings.CutPrefix(word, "--"+name+"="); ok {
			values = append(values, v)
		} else if word == "--"+name && i+1 < len(words) {
			values = append(values, words[i+1])
		}
	}
	return values
}
