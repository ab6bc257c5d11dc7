// Package source reads input files and names positions and errors in them.
package source

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on input, which docs/limits.md states.
const (
	MaxBytes   = 64 << 20 // the size of a file
	MaxNesting = 10_000   // open parentheses, blocks and prefix operators in a program
	MaxFaults  = 100      // the syntax errors of a file that are reported
)

// A Warning tells of something in a file that is read, but perhaps not as its author meant.
type Warning struct {
	Span
	Message string
}

func (w Warning) String() string { return w.Span.String() + ": " + w.Message }

// A File is decoded text whose lines end in "\n".
type File struct {
	Name string
	Text string

	split sync.Once
	lines []string
}

// Read decodes UTF-8, or UTF-16 with a byte-order mark. Bytes that are not UTF-8
// pass through, so that comments may hold anything.
func Read(name string, r io.Reader) (*File, error) {
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	data, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	f := &File{Name: name, Text: strings.ReplaceAll(string(data), "\r\n", "\n")}
	if limited.N == 0 {
		return nil, f.Rejectf(Pos{Line: 1, Column: 1}, "the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	if !strings.Contains(f.Text, "\n") {
		f.Text = strings.ReplaceAll(f.Text, "\r", "\n")
	}
	return f, nil
}

// EndingLinesAtCR returns f as C reads it: a carriage return ends a line, with or without a line feed.
func (f *File) EndingLinesAtCR() *File {
	if !strings.Contains(f.Text, "\r") {
		return f
	}
	return &File{Name: f.Name, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(f.Text)}
}

// Line returns line n without its end, or "" if there is none.
func (f *File) Line(n int) string {
	f.split.Do(func() { f.lines = strings.Split(f.Text, "\n") })
	if n < 1 || n > len(f.lines) {
		return ""
	}
	return f.lines[n-1]
}

// An Error is a fault in an input file.
type Error struct {
	File string
	Pos  Pos
	End  Pos // just past the faulty text; zero if that is not known
	// Syntax tells text that does not parse from input that is ill-formed, unsupported or over a limit.
	Syntax  bool
	Message string
	Next    *Error // a further fault, where the reader goes on after the first
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%s: %s", e.File, e.Pos, e.Message) }

// Chain returns the first of faults with the others behind it, or nil if there is none.
func Chain(faults []*Error) error {
	if len(faults) == 0 {
		return nil
	}
	for i, fault := range faults[1:] {
		faults[i].Next = fault
	}
	return faults[0]
}

// Faults returns each fault in a file that err stands for.
func Faults(err error) (all []*Error) {
	for fault, _ := errors.AsType[*Error](err); fault != nil; fault = fault.Next {
		all = append(all, fault)
	}
	return all
}

// Syntaxf returns a syntax error at pos.
func (f *File) Syntaxf(pos Pos, format string, args ...any) error {
	file, at := pos.Shown(f.Name)
	return &Error{File: file, Pos: at, Syntax: true, Message: fmt.Sprintf(format, args...)}
}

// Rejectf returns an error at pos for input that is ill-formed, unsupported or over a limit.
func (f *File) Rejectf(pos Pos, format string, args ...any) error {
	file, at := pos.Shown(f.Name)
	return &Error{File: file, Pos: at, Message: fmt.Sprintf(format, args...)}
}

// An Unread is a translation unit that is left out of a program, with the reason.
type Unread struct {
	Unit  string
	Fault *Error
}
