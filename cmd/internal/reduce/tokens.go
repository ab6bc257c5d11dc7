package reduce

import (
	"regexp"
	"slices"
	"strings"
)

// A program is a list of tokens. A line for the preprocessor, or a PARAM header, is one token with its end.
type program []string

var tokenPattern = regexp.MustCompile(`(?m)\A\s*//\s*PARAM:.*\n|^[ \t]*#(?:\\\n|.)*\n?|//.*|(?s:/\*.*?\*/)|(?:u8|[LuU])?"(?:\\.|[^"\\\n])*"|(?:u8|[LuU])?'(?:\\.|[^'\\\n])*'|\.?\d(?:[eEpP][-+]|[\w.])*|[\w$\pL]+|<<=|>>=|\.\.\.|[-+*/%&|^<>=!]=|&&|\|\||\+\+|--|<<|>>|->|\S`)

// scan returns the tokens of VIMP or C, without comments.
func scan(text string) program {
	return slices.DeleteFunc(tokenPattern.FindAllString(text, -1), func(t string) bool {
		return !isLine(t) && (strings.HasPrefix(t, "//") || strings.HasPrefix(t, "/*"))
	})
}

func isLine(token string) bool { return strings.HasSuffix(token, "\n") }

func isWord(token string) bool {
	c := token[0]
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// at returns token i, or a blank beyond either end.
func (p program) at(i int) string {
	if i < 0 || i >= len(p) {
		return " "
	}
	return p[i]
}

// with returns p with other tokens in place of those from i up to j.
func (p program) with(i, j int, others ...string) program { return slices.Concat(p[:i], others, p[j:]) }

// after returns the position that follows token i, or the bracket that closes it.
func (p program) after(i int) int {
	for depth := 0; i < len(p); {
		switch p[i] {
		case "(", "{", "[":
			depth++
		case ")", "}", "]":
			depth--
		}
		if i++; depth <= 0 {
			break
		}
	}
	return i
}

// String lays p out with one statement a line.
func (p program) String() string {
	var b strings.Builder
	blocks, parentheses, fresh := 0, 0, true
	for i, t := range p {
		if t == "}" {
			blocks--
		}
		switch {
		case isLine(t) && !fresh:
			b.WriteByte('\n')
		case fresh && !isLine(t):
			b.WriteString(strings.Repeat("  ", max(blocks, 0)))
		case !fresh && p.spaceBefore(i):
			b.WriteByte(' ')
		}
		b.WriteString(t)
		switch t {
		case "{":
			blocks++
		case "(":
			parentheses++
		case ")":
			parentheses--
		}
		next := p.at(i + 1)
		ends := t == ";" && parentheses == 0 || t == "{" && next != "}" || t == "}" && next != "else" && next != ";"
		if fresh = ends || isLine(t); ends {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

func (p program) spaceBefore(i int) bool {
	last, t := p.at(i-1), p[i]
	isPrefix := last == "!" || last == "~" || last == "-" && t[0] != '-' && !p.endsOperand(i-2)
	isCall := t == "(" && p.endsOperand(i-1)
	if t == "[" && last != "," || t == "]" || last == "[" || last == "->" || t == "->" || last == "." || t == "." && p.endsOperand(i-1) {
		return false
	}
	return !isPrefix && !isCall && last != "(" && last != "{" && !slices.Contains([]string{";", ",", ")"}, t)
}

func (p program) endsOperand(i int) bool {
	return p.at(i) == ")" || p.at(i) == "]" || isWord(p.at(i)) && !slices.Contains([]string{"if", "while", "for", "switch", "return"}, p[i])
}
