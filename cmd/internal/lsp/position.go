package lsp

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"bicorn/internal/source"
)

// An encoding says what the columns of the protocol count. Ours count characters, from 1.
type encoding protocol.PositionEncodingKind

const (
	utf8Units  = encoding(protocol.PositionEncodingKindUTF8)
	utf16Units = encoding(protocol.PositionEncodingKindUTF16)
	characters = encoding(protocol.PositionEncodingKindUTF32)
)

// byteOrderMark takes a column if an editor leaves it in the buffer, but none of ours.
const byteOrderMark = "\uFEFF"

// bestEncoding returns the first that the client offers and we know, or else the one that every client has.
func bestEncoding(offered []protocol.PositionEncodingKind) encoding {
	for _, kind := range offered {
		if slices.Contains([]encoding{utf8Units, utf16Units, characters}, encoding(kind)) {
			return encoding(kind)
		}
	}
	return utf16Units
}

func (e encoding) width(r rune) uint32 {
	switch e {
	case utf8Units:
		return uint32(utf8.RuneLen(r))
	case utf16Units:
		return uint32(utf16.RuneLen(r))
	}
	return 1
}

// A ruler translates the positions of one file.
type ruler struct {
	*source.File
	encoding
}

// shift returns the characters of a line that come before our first column.
func (r ruler) shift(line int) int {
	if line == 1 && strings.HasPrefix(r.Text, byteOrderMark) {
		return 1
	}
	return 0
}

// position returns pos for the client. No place becomes the start of the file.
func (r ruler) position(pos source.Pos) protocol.Position {
	p, left := protocol.Position{Line: uint32(max(pos.Line-1, 0))}, pos.Column+r.shift(pos.Line)
	for _, character := range r.Line(pos.Line) {
		if left--; left <= 0 {
			break
		}
		p.Character += r.width(character)
	}
	return p
}

// pos returns the character in which p lies.
func (r ruler) pos(p protocol.Position) source.Pos {
	line, passed := int(p.Line)+1, uint32(0)
	pos := source.Pos{Line: line, Column: 1 - r.shift(line)}
	for _, character := range r.Line(line) {
		if passed += r.width(character); passed > p.Character {
			break
		}
		pos.Column++
	}
	return pos
}

// span returns the range from start to end, or over the phrase at start if the end is not known.
func (r ruler) span(start, end source.Pos) protocol.Range {
	if end.Compare(start) <= 0 {
		end = start.After(r.Phrase(source.Pos{Line: start.Line, Column: start.Column + r.shift(start.Line)}))
	}
	return protocol.Range{Start: r.position(start), End: r.position(end)}
}

func (r ruler) endOfLine(line int) protocol.Position {
	return r.position(source.Pos{Line: line, Column: 1}.After(r.Line(line)))
}

// wordAt returns the identifier in which pos lies, or "".
func (r ruler) wordAt(pos source.Pos) string {
	line, at := []rune(r.Line(pos.Line)), pos.Column-1+r.shift(pos.Line)
	inWord := func(i int) bool {
		return 0 <= i && i < len(line) && (line[i] == '_' || unicode.IsLetter(line[i]) || unicode.IsDigit(line[i]))
	}
	if !inWord(at) {
		return ""
	}
	start, end := at, at
	for inWord(start - 1) {
		start--
	}
	for inWord(end) {
		end++
	}
	if before := string(line[:start]); strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->") {
		return "" // a member is no variable
	}
	return string(line[start:end])
}
