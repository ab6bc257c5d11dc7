// Package taskdef reads the task definitions (.yml) and property files (.prp) of BenchExec,
// which SV-COMP and CHC-COMP use. The format is described in BenchExec's
// doc/task-definition-example.yml.
package taskdef

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"bicorn/internal/source"
)

// A Task is one task definition. Its paths lead from the working directory.
type Task struct {
	Inputs     []string // at least one
	Properties []Property
	Language   string // "" if the file names none
	DataModel  string // "ILP32", "LP64" or ""
}

// A Property is a property file, and the verdict that the task expects for it.
type Property struct {
	File     string
	Expected *bool // nil if there is no label
}

// Parse reads a task definition of format 1.0 or 2.x. It requires the input files to exist,
// but does not open the property files.
func Parse(f *source.File) (*Task, error) {
	var doc struct {
		Version    yaml.Node `yaml:"format_version"`
		Inputs     yaml.Node `yaml:"input_files"`
		Properties []struct {
			File     string    `yaml:"property_file"`
			Expected yaml.Node `yaml:"expected_verdict"`
		}
		Options struct {
			Language  string
			DataModel yaml.Node `yaml:"data_model"`
		}
	}
	if err := Decode(f, &doc); err != nil {
		return nil, err
	}
	if v := doc.Version.Value; v != "1.0" && !strings.HasPrefix(v, "2.") {
		return nil, f.Rejectf(Position(&doc.Version), "a task definition needs format_version '2.0', not %q", v)
	}
	inputs, err := inputFiles(f, &doc.Inputs)
	if err != nil {
		return nil, err
	}
	task := &Task{Inputs: inputs, Language: doc.Options.Language}
	if task.DataModel, err = DataModel(f, &doc.Options.DataModel); err != nil {
		return nil, err
	}
	for _, p := range doc.Properties {
		if p.File == "" {
			return nil, f.Rejectf(source.Pos{Line: 1, Column: 1}, "a property has no property_file")
		}
		property := Property{File: Beside(f.Name, p.File)}
		// CHC-COMP writes "inconsistent" where its solvers disagreed.
		if word := p.Expected.Value; word != "inconsistent" && word != "unknown" && p.Expected.Decode(&property.Expected) != nil {
			return nil, f.Syntaxf(Position(&p.Expected), "the expected_verdict must be true, false or inconsistent, not %.40q", word)
		}
		task.Properties = append(task.Properties, property)
	}
	return task, nil
}

// DataModel returns "ILP32" or "LP64", or "" for a node that is absent or empty.
func DataModel(f *source.File, node *yaml.Node) (string, error) {
	var model string
	if err := node.Decode(&model); err != nil {
		return "", YAMLError(f, err)
	}
	if name := strings.ToUpper(model); name == "" || name == "ILP32" || name == "LP64" {
		return name, nil
	}
	return "", f.Rejectf(Position(node), "the data_model must be ILP32 or LP64, not %q", model)
}

func inputFiles(f *source.File, node *yaml.Node) ([]string, error) {
	patterns := node.Content
	if node.Kind == yaml.ScalarNode {
		patterns = []*yaml.Node{node}
	}
	if len(patterns) == 0 {
		return nil, f.Rejectf(Position(node), "a task definition needs input_files")
	}
	var files []string
	for _, pattern := range patterns {
		matches, err := Glob(f.Name, pattern.Value)
		if err != nil || len(matches) == 0 || pattern.Value == "" {
			return nil, f.Rejectf(Position(pattern), "no input file matches %q", pattern.Value)
		}
		files = append(files, matches...)
	}
	return files, nil
}

// Beside resolves a path that is written in a file against that file's folder.
func Beside(file, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// Glob lists what matches a pattern that is written in a file. The name of that file's folder is no pattern.
func Glob(file, pattern string) ([]string, error) {
	return filepath.Glob(Beside(Literal(file), pattern))
}

// Literal returns the pattern that matches path and nothing else.
func Literal(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", `\`, `\\`).Replace(path)
}
