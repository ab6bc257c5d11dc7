// Package project reads compile_commands.json, in which a build lists its translation units and their flags.
//
// The entry
//
//	{"directory": "/p/build", "file": "../a.c", "command": "cc -I../include -DN=8 -m32 -O2 -c ../a.c"}
//
// gives the unit /p/a.c with one folder of headers, one macro and the target i386. Flags that change no meaning are passed over.
// The format is clang's JSON Compilation Database, which CMake, Meson and Bear write.
package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"bicorn/internal/jsonerr"
	"bicorn/internal/source"
)

// FileName is what builds call a database.
const FileName = "compile_commands.json"

// C is the Language of the units that Bicorn reads.
const C = "C"

// A Unit is a file that the build compiles.
type Unit struct {
	Path     string // absolute
	Language string // such as C, "C++" or "assembly"
	Flags    Flags
	Pos      source.Pos // of its entry in the database
	// Fault says why the command cannot be read, or that the file is gone. It is nil if all is well.
	Fault *source.Error
}

// An entry is a unit as the database spells it.
type entry struct {
	Directory, File, Command string
	Arguments                []string
}

// Read returns the units of a database, in order. Of a file that is compiled several times the first command counts.
// A path that is relative even with its directory starts at the folder of f.
func Read(f *source.File) ([]Unit, error) {
	top := source.Pos{Line: 1, Column: 1}
	var entries []entry
	if err := json.Unmarshal([]byte(f.Text), &entries); err != nil {
		at, cause := jsonerr.Explain(top, f.Text, err)
		return nil, f.Syntaxf(at, "this is not a compilation database: %s", cause)
	}
	home, err := filepath.Abs(filepath.Dir(f.Name))
	if err != nil {
		return nil, err
	}
	var units []Unit
	seen := map[string]bool{}
	for i, at := range positions(f.Text, len(entries)) {
		e := entries[i]
		if e.File == "" || e.Command == "" && len(e.Arguments) == 0 {
			return nil, f.Rejectf(at, `an entry needs a "file", and a "command" or "arguments"`)
		}
		e.Directory = within(home, e.Directory)
		if u := e.unit(f, at); !seen[u.Path] {
			seen[u.Path], units = true, append(units, u)
		}
	}
	return units, nil
}

// positions returns where each of the n elements of a valid JSON list starts.
func positions(text string, n int) []source.Pos {
	list, at, passed := make([]source.Pos, n), source.Pos{Line: 1, Column: 1}, 0
	decoder := json.NewDecoder(strings.NewReader(text))
	_, _ = decoder.Token() // the bracket
	for i := range list {
		var element json.RawMessage
		_ = decoder.Decode(&element) // it has been decoded before
		start := int(decoder.InputOffset()) - len(element)
		at, passed = at.After(text[passed:start]), start
		list[i] = at
	}
	return list
}

func (e entry) unit(database *source.File, at source.Pos) Unit {
	u := Unit{Path: filepath.Clean(within(e.Directory, e.File)), Pos: at}
	words, err := e.words()
	var c command
	if err == nil {
		c = *parseCommand(e.Directory, words)
	}
	if info, missing := os.Stat(u.Path); missing != nil {
		err = missing
	} else if !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", u.Path)
	}
	u.Flags, u.Language = c.Flags, language(c.language, u.Path)
	if gone, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s does not exist, so the database is stale; configure and build the project again", gone.Path)
	}
	if err != nil {
		u.Fault = &source.Error{File: database.Name, Pos: at, Message: err.Error()}
	}
	return u
}

// maxResponseFiles bounds those of one command, and so ends a cycle of them.
const maxResponseFiles = 200

// words returns the command, with the words of each @FILE in its place.
func (e entry) words() (words []string, err error) {
	if words = e.Arguments; len(words) == 0 {
		words, err = shellquote.Split(e.Command)
	}
	for i, opened := 1, 0; i < len(words) && err == nil; {
		name, isFile := strings.CutPrefix(words[i], "@")
		if !isFile {
			i++
			continue
		}
		if opened++; opened > maxResponseFiles {
			return nil, fmt.Errorf("the response files of %s form a cycle, or are more than the limit of %d", e.File, maxResponseFiles)
		}
		var f *source.File
		if f, err = open(within(e.Directory, name)); err == nil {
			var inner []string
			inner, err = shellquote.Split(f.Text)
			words = slices.Concat(words[:i], inner, words[i+1:])
		}
	}
	if err == nil && len(words) == 0 {
		err = errors.New("it is empty")
	}
	if err != nil {
		return nil, fmt.Errorf("the command for %s cannot be read: %w", e.File, err)
	}
	return words, nil
}

// open reads a regular file. A device or a pipe could block for ever.
func open(path string) (*source.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	r, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return source.Read(path, r)
}

// LanguageOf returns the language of a file by its name. One that tells none is C.
func LanguageOf(path string) string {
	if told := language("", path); told != unknown {
		return told
	}
	return C
}

const unknown = "another language"

// language returns that of a file, given what the command says of it.
func language(stated, path string) string {
	extension := filepath.Ext(path)
	switch {
	case strings.HasPrefix(stated, "assembler") || slices.Contains([]string{".s", ".S", ".sx", ".asm"}, extension):
		return "assembly"
	case stated == "c" || stated == "cpp-output" || (stated == "" || stated == "none") && (extension == ".c" || extension == ".i"):
		return C
	case stated == "c++" || slices.Contains([]string{".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".ii"}, extension):
		return "C++"
	}
	return cmp.Or(stated, unknown)
}
