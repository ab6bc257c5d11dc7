package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bicorn/frontend"
	"bicorn/frontend/project"
	"bicorn/internal/source"
)

// projectOptions holds the flags that name the other units of a program.
type projectOptions struct {
	database        string
	links, excluded []string
}

func (l *loader) registerProject() {
	l.reading.StringArrayVar(&l.project.links, "link", nil, "C: link with the translation unit `FILE`; may be repeated")
	l.reading.StringVar(&l.project.database, "project", "", "C: take the units and their flags from `FILE`, a compile_commands.json or its folder")
	l.reading.StringArrayVar(&l.project.excluded, "exclude", nil, "C: leave out the units of the project in this file or folder, which may be a `PATTERN`")
}

// standInForOperand lets the database of --project be the operand of a command that is given none.
func (l *loader) standInForOperand(cmd *cobra.Command) {
	count, run := cmd.Args, cmd.RunE
	if count == nil || run == nil || count(cmd, nil) == nil {
		return
	}
	completed := func(operands []string) []string {
		if len(operands) == 0 && l.project.database != "" {
			return []string{l.project.file()}
		}
		return operands
	}
	cmd.Args = func(cmd *cobra.Command, operands []string) error { return count(cmd, completed(operands)) }
	cmd.RunE = func(cmd *cobra.Command, operands []string) error { return run(cmd, completed(operands)) }
}

// file returns the path of the database, or "".
func (o projectOptions) file() string {
	if info, err := os.Stat(o.database); err == nil && info.IsDir() {
		return filepath.Join(o.database, project.FileName)
	}
	return o.database
}

// addUnits completes o with the units that the flags link with f, which may be the database itself.
func (l *loader) addUnits(f *source.File, o *frontend.Options) error {
	database := l.project.file()
	if database == "" && filepath.Base(f.Name) == project.FileName {
		database = f.Name
	}
	if o.Database = database == f.Name; o.Database {
		o.Language = frontend.C
	}
	switch {
	case database == "" && l.project.excluded != nil:
		return errors.New("--exclude leaves out units of a --project")
	case (database != "" || l.project.links != nil) && o.LanguageOf(f) != frontend.C:
		return errors.New("--link and --project are for C programs")
	}
	listed, err := l.listedUnits(database)
	if err != nil {
		return err
	}
	flagsOf := func(path string) project.Flags { return project.FlagsAmong(listed, absolute(path)) }
	taken := map[string]bool{absolute(f.Name): true}
	if o.Build = database != ""; !o.Database {
		o.Flags = flagsOf(f.Name)
	}
	for _, path := range l.project.links {
		if u := (frontend.Unit{Unit: project.Unit{Path: path, Language: project.LanguageOf(path), Flags: flagsOf(path)}}); !taken[absolute(path)] {
			if u.File, err = l.files.read(path); err != nil {
				return err
			}
			taken[absolute(path)], o.Units = true, append(o.Units, u)
		}
	}
	for _, u := range listed {
		if !taken[u.Path] {
			o.Units = append(o.Units, l.openUnit(u, database))
		}
	}
	return nil
}

// listedUnits returns those of a database, which may be "", that are not excluded.
func (l *loader) listedUnits(database string) ([]project.Unit, error) {
	if database == "" {
		return nil, nil
	}
	f, err := l.files.read(database)
	if err != nil {
		return nil, withBuildAdvice(err)
	}
	units, err := project.Read(f)
	for _, pattern := range l.project.excluded {
		count := len(units)
		if units = slices.DeleteFunc(units, func(u project.Unit) bool { return matches(pattern, u.Path) }); err == nil && len(units) == count {
			err = fmt.Errorf("--exclude %s matches no unit of %s", pattern, database)
		}
	}
	return units, err
}

func withBuildAdvice(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; make the database with 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON', 'meson setup' or 'bear -- make'", err)
	}
	return err
}

// matches reports whether a pattern fits a path or a folder around it. One without a slash may fit just the last part.
func matches(pattern, path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		whole, _ := filepath.Match(absolute(pattern), path) // a malformed pattern matches nothing
		last, _ := filepath.Match(pattern, filepath.Base(path))
		if whole || last {
			return true
		}
	}
	return false
}

// openUnit reads a unit of a database, and names it from the working folder if it lies in there.
func (l *loader) openUnit(listed project.Unit, database string) frontend.Unit {
	u := frontend.Unit{Unit: listed}
	if l.files.files == nil { // which knows no working folder
		u.Path, u.Flags = shortened(listed.Path), listed.Flags.WithPaths(shortened)
	}
	if u.Language == project.C && u.Fault == nil {
		f, err := l.files.read(listed.Path)
		if err != nil {
			u.Fault = &source.Error{File: database, Pos: u.Pos, Message: err.Error()}
			return u
		}
		u.File = &source.File{Name: u.Path, Text: f.Text}
	}
	return u
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// shortened returns an absolute path from the working folder, if it lies in there.
func shortened(path string) string {
	if short, err := filepath.Rel(absolute("."), path); err == nil && short != ".." && !strings.HasPrefix(short, ".."+string(filepath.Separator)) {
		return short
	}
	return path
}
