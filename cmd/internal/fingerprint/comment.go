package fingerprint

import (
	"iter"
	"regexp"
	"strings"
)

// lexemes matches the literals and the comments of C and VIMP. A comment may be cut off by the end of the text.
var lexemes = regexp.MustCompile(`"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|//.*|/\*(?s:.*?)(?:\*/|\z)`)

// Comments yields the offsets at which each comment of a text starts and ends.
func Comments(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for _, at := range lexemes.FindAllStringIndex(text, -1) {
			if text[at[0]] == '/' && !yield(at[0], at[1]) {
				return
			}
		}
	}
}

func withoutComments(text string) string {
	var code strings.Builder
	from := 0
	for start, end := range Comments(text) {
		code.WriteString(text[from:start])
		from = end
	}
	return code.String() + text[from:]
}
