package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// A Pos is a place in a file. Both numbers start at 1, and a column counts characters.
// The zero value is no place.
//
// In C the file is a translation unit, and text from a header has the place of its #include.
type Pos struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	// Elsewhere is nil for the text of the program's own file.
	*Elsewhere `yaml:"-"`
}

// Elsewhere says that a position lies in a linked unit, in a header, or in both.
type Elsewhere struct {
	Unit   string `json:"file,omitempty"`  // empty for the program's own file
	Header Origin `json:"origin,omitzero"` // zero for the text of the unit itself
	// Written is the header, or else the unit.
	Written *File `json:"-"`
}

// An Origin is where text of a header is written.
type Origin struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// UnitOr returns the name of the unit of p, given that of the program's own file.
func (p Pos) UnitOr(own string) string {
	if p.Elsewhere == nil {
		return own
	}
	return cmp.Or(p.Unit, own)
}

// OwnLine returns the line of p in the program's own file, or -1 if it lies in another unit.
func (p Pos) OwnLine() int {
	if p.UnitOr("") != "" {
		return -1
	}
	return p.Line
}

// Plain returns the two numbers of p.
func (p Pos) Plain() Pos { return Pos{Line: p.Line, Column: p.Column} }

// Shown returns the file and the place at which people are shown p, given the name of the program's own file.
func (p Pos) Shown(own string) (string, Pos) {
	if p.Elsewhere != nil && p.Header.File != "" {
		return p.Header.File, Pos{Line: p.Header.Line, Column: p.Header.Column}
	}
	return p.UnitOr(own), p.Plain()
}

// From returns FILE:LINE:COLUMN for what is shown.
func (p Pos) From(own string) string {
	file, at := p.Shown(own)
	return file + ":" + at.String()
}

// String returns LINE:COLUMN for what is shown, after the last part of the name of any file but the program's own.
func (p Pos) String() string {
	file, at := p.Shown("")
	if file != "" {
		file = filepath.Base(file) + ":"
	}
	return fmt.Sprintf("%s%d:%d", file, at.Line, at.Column)
}

// Compare orders positions as they stand in their unit, and units by name after the program's own file.
// All that one #include brings has one place.
func (p Pos) Compare(q Pos) int {
	if p.Elsewhere != q.Elsewhere {
		if order := strings.Compare(p.UnitOr(""), q.UnitOr("")); order != 0 {
			return order
		}
	}
	return cmp.Or(p.Line-q.Line, p.Column-q.Column)
}

// After returns the position that follows text, which starts at p.
func (p Pos) After(text string) Pos {
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		p.Line, p.Column, text = p.Line+strings.Count(text, "\n"), 1, text[i+1:]
	}
	p.Column += utf8.RuneCountInString(text)
	return p
}

// Holding returns the text that is shown for pos, and the place in it. The program's own file is f.
func (f *File) Holding(pos Pos) (*File, Pos) {
	if pos.Elsewhere != nil && pos.Written != nil {
		f = pos.Written
	}
	_, at := pos.Shown("")
	return f, at
}

// A Span is a stretch of a file: where a construct is written. End is just past its last character.
// The zero value is no stretch.
type Span struct {
	File       string
	Start, End Pos
}

func (s Span) String() string { return s.File + ":" + s.Start.String() }
