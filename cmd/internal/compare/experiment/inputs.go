package experiment

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bicorn/cmd/internal/compare/results"
	"bicorn/frontend/project"
	"bicorn/internal/source"
	"bicorn/logic/smtlib"
)

// identify notes all that a task's answer depends on. Flags are those of every configuration.
func identify(t *results.Task, flags []string) error {
	text, err := os.ReadFile(t.File)
	if err != nil {
		return err
	}
	t.SHA256 = fmt.Sprintf("%x", sha256.Sum256(text))
	if IsClauses(t.File) {
		t.Query = strings.Contains(string(text), "query") && hasQuery(t.File)
		return nil
	}
	flags = slices.Concat(t.Flags, flags)
	t.Dependencies, err = hashFiles(dependencies(t.File, flags))
	return err
}

// hasQuery reports whether a file asks by Z3's command query. It need not be in a logic that we read.
func hasQuery(path string) bool {
	f, err := readFile(path)
	if err != nil {
		return false
	}
	commands, _ := smtlib.Parse(f) // none if it is malformed
	return slices.ContainsFunc(commands, func(e *smtlib.Sexp) bool { return e.Head() == "query" })
}

var (
	directivePattern = regexp.MustCompile(`(?m)^(?:[ \t]|/\*.*?\*/)*(?:#|%:)[ \t]*\D(?:\\\n|.)*`)
	pathPattern      = regexp.MustCompile(`"[^"\n]+"|<[^<>\n]+>|[\w./+-]*\.\w+`)
	includePattern   = regexp.MustCompile(`^(?:-I|--include-dir)=?`)
)

// dependencies lists the files that flags name as properties or further units, and those that the program may include.
// Another tool may read what we cannot, or take other branches of an #if. So nothing is preprocessed:
// every file counts that any directive, or any flag such as -D, names in any of the folders that are searched.
func dependencies(program string, flags []string) []string {
	found, dirs := []string{program}, []string{}
	add := func(path string) {
		if isFile(path) && !slices.Contains(found, path) {
			found = append(found, path)
		}
	}
	for i, word := range flags {
		if dir := includePattern.ReplaceAllString(word, ""); dir != word && dir != "" {
			dirs = append(dirs, dir)
		} else if dir != word && i+1 < len(flags) {
			dirs = append(dirs, flags[i+1])
		}
	}
	for _, value := range slices.Concat(flagValues(flags, "property"), flagValues(flags, "link")) {
		for path := range strings.SplitSeq(value, ",") {
			add(path)
		}
	}
	for _, u := range units(append(flagValues(flags, "project"), program), add) {
		add(u.Path)
		for _, path := range u.Flags.Includes {
			add(path)
			add(filepath.Join(u.Flags.Directory, path))
		}
		for _, dir := range slices.Concat(u.Flags.QuoteDirs, u.Flags.IncludeDirs, u.Flags.SystemDirs, u.Flags.AfterDirs) {
			if !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	for i := 0; i < len(found); i++ {
		f, err := readFile(found[i])
		if err != nil {
			f = &source.File{} // a run will say so
		}
		directives := strings.Join(directivePattern.FindAllString(f.Text, -1), "\n")
		for _, name := range pathPattern.FindAllString(directives+"\n"+strings.Join(defines(flags), "\n"), -1) {
			if name = strings.Trim(name, `"<>`); filepath.IsAbs(name) {
				add(name)
				continue
			}
			for _, dir := range append([]string{filepath.Dir(found[i]), filepath.Dir(program)}, dirs...) {
				add(filepath.Join(dir, name))
			}
		}
	}
	return found[1:]
}

// units returns those of the compilation databases among paths, and hands each of these to add.
func units(paths []string, add func(string)) (all []project.Unit) {
	for _, path := range paths {
		if !isFile(path) {
			path = filepath.Join(path, project.FileName)
		}
		if extension(path) != ".json" {
			continue
		}
		if f, err := readFile(path); err == nil {
			listed, _ := project.Read(f) // a run will say what is wrong
			add(path)
			all = append(all, listed...)
		}
	}
	return all
}

// defines returns the macros that flags define.
func defines(flags []string) (macros []string) {
	for i, word := range flags {
		if strings.HasPrefix(word, "-D") || i > 0 && flags[i-1] == "-D" {
			macros = append(macros, word)
		}
	}
	return append(macros, flagValues(flags, "define")...)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// hashFiles returns a hash of the names and contents of files, or "" if there are none.
func hashFiles(paths []string) (string, error) {
	if len(paths) == 0 {
		return "", nil
	}
	all := sha256.New()
	for _, path := range paths {
		hash, err := hashFile(path)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(all, "%q %s\n", path, hash)
	}
	return fmt.Sprintf("%x", all.Sum(nil)), nil
}
