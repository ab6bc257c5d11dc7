package experiment

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bicorn/cmd/internal/compare/results"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/internal/taskdef"
	"bicorn/logic/ltl"
)

// isDefinition tells a BenchExec task definition from other YAML.
func isDefinition(f *source.File) bool {
	ok, _ := regexp.MatchString(`(?m)(^|[{,])\s*["']?input_files["']?\s*:`, f.Text) // the pattern is valid
	return ok
}

// addSet reads a pattern from each line, as BenchExec does.
func (e *Experiment) addSet(f *source.File, flags []string) error {
	for i, line := range strings.Split(f.Text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			continue
		}
		pos := source.Pos{Line: i + 1, Column: 1}
		paths, err := taskdef.Glob(f.Name, line)
		if err != nil || len(paths) == 0 {
			return f.Rejectf(pos, "no file matches %q", line)
		}
		for _, path := range paths {
			if extension(path) == ".set" {
				return f.Rejectf(pos, "a set cannot include the set %s", path)
			}
			if err := e.AddTasks(path, flags); err != nil {
				return err
			}
		}
	}
	return nil
}

// addDefinition adds a task for each property that Bicorn supports, or for the one that flags ask for.
func (e *Experiment) addDefinition(f *source.File, flags []string) error {
	def, err := taskdef.Parse(f)
	if err != nil {
		return err
	}
	if e.defined == nil {
		e.defined = map[string]bool{}
	}
	for _, input := range def.Inputs {
		e.defined[input] = true
	}
	if len(def.Inputs) > 1 {
		e.Skipped = append(e.Skipped, f.Name+": it has several input files")
		return nil
	}
	task := results.Task{Name: f.Name, File: def.Inputs[0], Flags: flags}
	if def.DataModel != "" && FlagValue(flags, "data-model") == "" {
		task.Flags = slices.Concat(flags, []string{"--data-model", def.DataModel})
	}
	if IsClauses(task.File) && len(def.Properties) > 0 {
		task.Expected = label(def.Properties[0]) // clauses pose one question
	}
	if IsClauses(task.File) || len(def.Properties) == 0 || FlagValue(flags, "ltl") != "" {
		e.add(task)
		return nil
	}
	return e.addProperties(task, def.Properties)
}

func (e *Experiment) addProperties(task results.Task, properties []taskdef.Property) error {
	wanted := FlagValue(task.Flags, "property")
	if extension(wanted) == ".prp" {
		var err error
		if wanted, err = readProperty(wanted); err != nil {
			return err
		}
	}
	added := false
	for _, p := range properties {
		name, err := readProperty(p.File)
		if _, unsupported := errors.AsType[*source.Error](err); err != nil && !unsupported {
			return fmt.Errorf("%s: %w", task.Name, err)
		}
		if name == "" || wanted != "" && name != wanted {
			continue
		}
		t := task
		if t.Expected, added = label(p), true; wanted == "" {
			t.Flags = slices.Concat(t.Flags, []string{"--property", name})
		}
		e.add(t)
	}
	if !added {
		e.Skipped = append(e.Skipped, task.Name+": it has no property that is supported and asked for")
	}
	return nil
}

func readProperty(path string) (string, error) {
	f, err := readFile(path)
	if err != nil {
		return "", err
	}
	if formulas, err := ltl.InPropertyFile(f); err != nil || formulas != nil {
		return filepath.Abs(path) // no name stands for its formulas
	}
	return property.Parse(f)
}

func label(p taskdef.Property) results.Status {
	switch {
	case p.Expected == nil:
		return ""
	case *p.Expected:
		return results.Proved
	}
	return results.Refuted
}
