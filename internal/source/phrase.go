package source

import "strings"

// Phrase returns the text from pos to the end of its statement, argument, head of a block or line.
func (f *File) Phrase(pos Pos) string {
	characters := []rune(f.Line(pos.Line))
	if pos.Column < 1 || pos.Column > len(characters) {
		return ""
	}
	line := string(characters[pos.Column-1:])
	depth, quote, escaped := 0, rune(0), false
	for i, r := range line {
		switch {
		case escaped:
			escaped = false
		case quote != 0:
			if escaped = r == '\\'; r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '(' || r == '[':
			depth++
		case depth > 0 && (r == ')' || r == ']'):
			depth--
		case i > 0 && (depth == 0 && strings.ContainsRune(";,{})]", r) || strings.HasPrefix(line[i:], "//")):
			return strings.TrimSpace(line[:i])
		}
	}
	return strings.TrimSpace(line)
}
