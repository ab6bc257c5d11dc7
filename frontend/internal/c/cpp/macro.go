package cpp

import "slices"

// A macro is a definition.
type macro struct {
	functional bool
	params     []string // the last takes the remaining arguments if it is variadic
	variadic   bool
	body       []item
	dynamic    func(name *Token) Token // computes the expansion of a macro such as __LINE__
	active     bool                    // it is being expanded
}

// An item is a token of a macro's body, with the operators that apply to it.
type item struct {
	Token
	param    int    // the index of the parameter that it names, or -1
	optional []item // not nil for a __VA_OPT__
	quoted   bool   // by #
	pasted   bool   // by ##, to the item before it
}

// define reads what follows the word define.
func (p *preprocessor) define(directive *Token, line []Token) {
	name := macroName(directive, line)
	m, line := &macro{}, line[1:]
	if m.functional = len(line) > 0 && line[0].Text == "(" && !line[0].Spaced; m.functional {
		line = m.readParams(&line[0], line[1:])
	}
	m.body = m.readBody(line)
	p.macros[name] = m
}

func macroName(directive *Token, line []Token) string {
	if len(line) == 0 || line[0].Kind != Identifier {
		malformed(directive, "expected the name of a macro after #%s", directive.Text)
	}
	return line[0].Text
}

// readParams returns what follows the closing parenthesis.
func (m *macro) readParams(opening *Token, line []Token) []Token {
	takes := func(text string) bool {
		found := len(line) > 0 && line[0].Text == text
		if found {
			line = line[1:]
		}
		return found
	}
	for !takes(")") {
		if m.variadic || len(m.params) > 0 && !takes(",") || len(line) == 0 || line[0].Kind != Identifier && line[0].Text != "..." {
			malformed(opening, "expected the parameters of a macro, and then ')'")
		}
		name := "__VA_ARGS__"
		if line[0].Kind == Identifier {
			name, line = line[0].Text, line[1:]
		}
		if slices.Contains(m.params, name) {
			reject(opening, "the macro has two parameters named %s", name)
		}
		if m.params, m.variadic = append(m.params, name), takes("..."); len(m.params) > maxParams {
			reject(opening, "the macro has more parameters than the limit of %d", maxParams)
		}
	}
	return line
}

// maxParams keeps the search for a parameter short. C11 5.2.4.1 asks for 127.
const maxParams = 4096

func (m *macro) readBody(line []Token) []item {
	body := make([]item, 0, len(line))
	for i := 0; i < len(line); i++ {
		var it item
		for ; line[i].isPaste(); i++ {
			if it.pasted = true; i == 0 || i == len(line)-1 {
				malformed(&line[i], "## cannot stand at either end of a macro")
			}
		}
		spaced := line[i].Spaced && i > 0
		if it.quoted = m.functional && line[i].isHash(); it.quoted && i+1 < len(line) {
			i++
		}
		it.Token, it.param = line[i], slices.Index(m.params, line[i].Text)
		if it.Spaced = spaced; m.variadic && it.Text == "__VA_OPT__" {
			inner := optionalPart(line[i:])
			it.optional, i = m.readBody(inner), i+len(inner)+len("()")
		}
		if it.quoted && it.param < 0 && it.optional == nil {
			malformed(&it.Token, "expected a parameter of the macro after #")
		}
		body = append(body, it)
	}
	return body
}

// optionalPart returns what stands in the parentheses of the __VA_OPT__ with which line starts.
func optionalPart(line []Token) []Token {
	for i, depth := 1, 0; i < len(line) && line[1].Text == "(" && line[i].Text != "__VA_OPT__"; i++ {
		if depth += nesting(&line[i]); depth == 0 {
			return line[2:i]
		}
	}
	malformed(&line[0], "expected parentheses after __VA_OPT__, with no other within them")
	return nil
}

// nesting returns how t changes the number of open parentheses.
func nesting(t *Token) int {
	switch t.Text {
	case "(":
		return 1
	case ")":
		return -1
	}
	return 0
}
