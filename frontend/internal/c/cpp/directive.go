package cpp

import (
	"strconv"
	"strings"
)

// A file is one that is being read.
type file struct {
	*lexer
	header     *header
	searched   int // how many folders of the search path an #include_next passes over
	conditions []condition
	begun      bool // something has been read from it

	presumedName string // as #line has set them
	lineShift    int
}

// A condition is an open #if.
type condition struct {
	at             Token
	taken, hasElse bool
	guard          string // X, if the file starts with this #ifndef X and it has no other branch
}

func (p *preprocessor) file() *file { return p.files[len(p.files)-1] }

// read returns the next token of the files, and obeys the directives before it.
func (p *preprocessor) read() Token {
	for {
		f := p.file()
		t := f.take()
		p.spend(1, &t)
		if f.annotations != nil {
			p.annotate(f.lexer)
		}
		switch {
		case t.startsLine && t.isHash():
			p.directive(f, t)
		case t.Kind == EOF && len(f.conditions) > 0:
			open := &f.conditions[len(f.conditions)-1].at
			malformed(open, "unterminated #%s", open.Text)
		case t.Kind == EOF && len(p.files) > 1 && !p.collecting:
			p.files = p.files[:len(p.files)-1]
		default:
			f.begun, p.lastRead = true, t
			return t
		}
		f.begun = true
	}
}

func (p *preprocessor) directive(f *file, hash Token) {
	if f.peek().startsLine {
		return
	}
	name := f.take()
	if name.Text == "include" || name.Text == "include_next" || name.Text == "import" {
		p.include(f, &hash, &name)
		return
	}
	line := f.line()
	p.spend(len(line), &name)
	switch name.Text {
	case "define":
		p.define(&name, line)
	case "undef":
		delete(p.macros, macroName(&name, line))
	case "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif":
		for !p.branch(f, &name, line) {
			name, line = p.skip(f)
		}
	case "line":
		f.renumber(&name, p.expandLine(line, &name))
	case "error":
		reject(&hash, "#error %s", Spell(line))
	case "warning":
		p.warn(&hash, "#warning %s", Spell(line))
	case "pragma":
		p.pragma(&name, line)
	case "ident", "sccs":
	default:
		if name.Kind != Number {
			malformed(&name, "unknown directive %s", name.Describe())
		}
		f.renumber(&name, append([]Token{name}, line...))
	}
}

// branch obeys a conditional directive, and reports whether the text after it is read.
func (p *preprocessor) branch(f *file, name *Token, line []Token) bool {
	opens := strings.HasPrefix(name.Text, "if")
	if opens {
		f.conditions = append(f.conditions, condition{at: *name})
		checkNesting(len(f.conditions), name)
	} else if len(f.conditions) == 0 {
		malformed(name, "#%s without #if", name.Text)
	}
	c := &f.conditions[len(f.conditions)-1]
	if name.Text == "endif" {
		if f.conditions = f.conditions[:len(f.conditions)-1]; c.guard != "" && f.peek().Kind == EOF {
			f.header.guard = c.guard
		}
		return true
	}
	if c.hasElse {
		malformed(name, "#%s after #else", name.Text)
	}
	if c.guard, c.hasElse = "", name.Text == "else"; c.taken {
		return false
	}
	switch strings.TrimPrefix(name.Text, "el") {
	case "if":
		c.taken = p.holds(name, line)
	case "ifdef":
		macroName(name, line)
		c.taken = p.isDefined(&line[0])
	case "ifndef":
		if guard := macroName(name, line); opens && !f.begun {
			c.guard = guard
		}
		c.taken = !p.isDefined(&line[0])
	default:
		c.taken = true
	}
	return c.taken
}

// skip passes over a group, and returns the directive that ends it.
func (p *preprocessor) skip(f *file) (name Token, line []Token) {
	for depth := 0; ; {
		t := f.take()
		f.annotations = nil
		p.spend(1, &t)
		if t.Kind == EOF {
			open := &f.conditions[len(f.conditions)-1].at
			malformed(open, "unterminated #%s", open.Text)
		}
		if !t.startsLine || !t.isHash() || f.peek().startsLine {
			continue
		}
		switch name = f.take(); name.Text {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "elifdef", "elifndef", "else", "endif":
			if depth == 0 {
				return name, f.line()
			}
			if name.Text == "endif" {
				depth--
			}
		}
	}
}

// renumber obeys a #line or a line marker.
func (f *file) renumber(directive *Token, line []Token) {
	if len(line) == 0 {
		malformed(directive, "expected a number after #line")
	}
	n, err := strconv.ParseUint(line[0].Text, 10, 32)
	if err != nil {
		malformed(&line[0], "expected the number of a line, not %s", line[0].Describe())
	}
	f.lineShift = int(n) - int(line[len(line)-1].end.line) - 1
	if len(line) > 1 && line[1].Kind == String {
		f.presumedName = unquote(line[1].Text)
	}
}

// unquote undoes the # operator: C11 6.10.9.
func unquote(literal string) string {
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(literal[strings.IndexByte(literal, '"')+1 : len(literal)-1])
}

func (p *preprocessor) pragmaOperator(name *Token) {
	opening, text, closing := p.expanded(), p.expanded(), p.expanded()
	if opening.Text != "(" || text.Kind != String || closing.Text != ")" {
		malformed(name, "expected a string in parentheses after _Pragma")
	}
	l := newLexer(name.In, unquote(text.Text))
	l.place = text.start
	var line []Token
	for l.peek().Kind != EOF {
		t := l.take()
		t.start, t.end = name.start, name.end
		line = append(line, t)
	}
	p.pragma(name, line)
}

func (p *preprocessor) pragma(at *Token, line []Token) {
	if len(line) == 0 {
		return
	}
	switch word := line[0].Text; {
	case word == "once":
		p.file().header.once = true
	case (word == "push_macro" || word == "pop_macro") && len(line) > 2 && line[2].Kind == String:
		name := unquote(line[2].Text)
		if saved := p.pushed[name]; word == "push_macro" {
			p.pushed[name] = append(saved, p.macros[name])
		} else if n := len(saved) - 1; n >= 0 {
			p.macros[name], p.pushed[name] = saved[n], saved[:n]
		}
	case word == "GCC" && len(line) > 2 && line[1].Text == "error":
		reject(at, "#pragma %s", Spell(line))
	default:
		p.Notes = append(p.Notes, Note{Before: len(p.Tokens), At: *at, Tokens: line, Pragma: true})
	}
}
