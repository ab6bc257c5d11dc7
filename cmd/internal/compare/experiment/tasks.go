package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bicorn/cmd/internal/compare/results"
	"bicorn/frontend/project"
	"bicorn/internal/child"
	"bicorn/internal/source"
	"bicorn/internal/taskdef"
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsClauses tells a file of Horn clauses from a program.
func IsClauses(path string) bool { return extension(path) == ".smt2" }

func isInput(path string) bool {
	return slices.Contains([]string{".vimp", ".c", ".i", ".smt2"}, extension(path))
}

func isYAML(path string) bool { return extension(path) == ".yml" || extension(path) == ".yaml" }

func readFile(path string) (*source.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return source.Read(path, f)
}

// AddTasks adds the tasks at a path, each with the given flags. The path names a program, a file of
// clauses, a folder, a table (.tsv), a task definition (.yml) or a list of patterns (.set).
func (e *Experiment) AddTasks(path string, flags []string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return e.addFolder(path, flags)
	case isInput(path) || filepath.Base(path) == project.FileName:
		e.add(results.Task{Name: path, File: path, Flags: flags})
		return nil
	case !isYAML(path) && extension(path) != ".tsv" && extension(path) != ".set":
		return fmt.Errorf("%s is no task: expected a folder, a compile_commands.json, or a .vimp, .c, .i, .smt2, .tsv, .yml or .set file", path)
	}
	f, err := readFile(path)
	switch {
	case err != nil:
		return err
	case isYAML(path):
		return e.addDefinition(f, flags)
	case extension(path) == ".tsv":
		return e.addTable(f, flags)
	}
	return e.addSet(f, flags)
}

// add keeps one of two equal tasks, and the label if either has one.
func (e *Experiment) add(t results.Task) {
	t.Name, t.File = filepath.Clean(t.Name), filepath.Clean(t.File)
	id := t.ID()
	if i, ok := e.taskIndex[id]; ok {
		if e.Tasks[i].Expected == "" {
			e.Tasks[i].Expected = t.Expected
		}
		return
	}
	if e.taskIndex == nil {
		e.taskIndex = map[string]int{}
	}
	e.taskIndex[id], e.Tasks = len(e.Tasks), append(e.Tasks, t)
}

// addFolder adds what a folder's tasks.tsv lists or, if it has none, all that lies in and under it.
// An input that a task definition names is not added a second time.
func (e *Experiment) addFolder(dir string, flags []string) error {
	var inputs []string
	if err := e.walk(dir, flags, &inputs); err != nil {
		return err
	}
	for _, path := range inputs {
		// SV-COMP keeps the source of a preprocessed input beside it.
		if !e.defined[path] && !e.defined[strings.TrimSuffix(path, ".c")+".i"] {
			e.add(results.Task{Name: path, File: path, Flags: flags})
		}
	}
	return nil
}

func (e *Experiment) walk(dir string, flags []string, inputs *[]string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == "tasks.tsv" }) {
		return e.AddTasks(filepath.Join(dir, "tasks.tsv"), flags)
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			err = e.walk(path, flags, inputs)
		case isInput(path):
			*inputs = append(*inputs, path)
		case isYAML(path):
			var f *source.File
			if f, err = readFile(path); err == nil && isDefinition(f) {
				err = e.addDefinition(f, flags)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addTable reads tab-separated columns under a header: "file", and optionally "expected" and "flags".
func (e *Experiment) addTable(f *source.File, flags []string) error {
	var header []string
	for i, line := range strings.Split(f.Text, "\n") {
		row, pos := cells(line), source.Pos{Line: i + 1, Column: 1}
		switch {
		case strings.Join(row, "") == "" || strings.HasPrefix(line, "#"):
		case header == nil:
			if header = strings.Split(strings.ToLower(strings.Join(row, "\t")), "\t"); !slices.Contains(header, "file") {
				return f.Rejectf(pos, `the first row must name the columns, separated by tabs, and one must be "file"`)
			}
		default:
			if err := e.addRow(f.Name, header, row, flags); err != nil {
				return f.Rejectf(pos, "%v", err)
			}
		}
	}
	return nil
}

// quotedCell matches a cell that a spreadsheet has put in quotes. Any other quote is text.
var quotedCell = regexp.MustCompile(`^"((?:[^"]|"")*)"$`)

func cells(line string) []string {
	row := strings.Split(line, "\t")
	for i := range row {
		row[i] = strings.TrimSpace(row[i])
		if m := quotedCell.FindStringSubmatch(row[i]); m != nil {
			row[i] = strings.TrimSpace(strings.ReplaceAll(m[1], `""`, `"`))
		}
	}
	return row
}

func (e *Experiment) addRow(table string, header, row, flags []string) error {
	cell := func(column string) string {
		if i := slices.Index(header, column); i >= 0 && i < len(row) {
			return row[i]
		}
		return ""
	}
	path := taskdef.Beside(table, cell("file"))
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return fmt.Errorf("there is no file %q", cell("file"))
	}
	own, err := child.Split(cell("flags"))
	if err != nil {
		return err
	}
	task := results.Task{Name: path, File: path, Flags: slices.Concat(flags, own)}
	switch strings.ToLower(cell("expected")) {
	case "true", "sat", "safe":
		task.Expected = results.Proved
	case "false", "unsat", "unsafe":
		task.Expected = results.Refuted
	case "", "unknown":
	default:
		return fmt.Errorf("expected must be true, false or empty, not %q", cell("expected"))
	}
	e.add(task)
	return nil
}
