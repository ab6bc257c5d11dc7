package taskdef

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bicorn/internal/source"
)

func TestParse(t *testing.T) {
	dir := filepath.Join(t.TempDir(), `set\[1]`)
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	input := filepath.Join(dir, "p.c")
	if err := os.WriteFile(input, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	parse := func(text string) (*Task, error) {
		return Parse(&source.File{Name: filepath.Join(dir, "p.yml"), Text: text})
	}
	task, err := parse(`format_version: 2.0
input_files: ['*.c']
properties:
  - {property_file: a.prp, expected_verdict: false}
  - {property_file: b.prp}
options: {language: C, data_model: lp64}
---
# caf` + "\xe9")
	if err != nil {
		t.Fatal(err)
	}
	a, b := task.Properties[0], task.Properties[1]
	if task.Inputs[0] != input || task.DataModel != "LP64" || a.File != filepath.Join(dir, "a.prp") || *a.Expected || b.Expected != nil {
		t.Errorf("got %+v", task)
	}
	for text, want := range map[string]string{
		"input_files: p.c":                        ":1:1: a task definition needs format_version",
		"format_version: '2.0'":                   "needs input_files",
		"format_version: '2.0'\ninput_files: q.c": `:2:14: no input file matches "q.c"`,
		"format_version: '2.0'\nproperties: 3":    ":2:1: a value of this kind",

		"format_version: '2.0'\ninput_files: p.c\noptions: {data_model: 32bit}": ":3:23: the data_model must be",
		"format_version: '2.0'\ninput_files: p.c\n---\nproperties: []":          ":3:1: a second YAML document",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
