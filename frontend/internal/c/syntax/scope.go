package syntax

import (
	"strings"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

// A meaning is what kind of thing a name stands for.
type meaning uint8

const (
	variable meaning = iota
	function
	typeName
	enumerator
	tag
	localLabel
)

// Tags and local labels have names of their own, which these set apart.
const (
	tagPrefix   = "tag "
	labelPrefix = "label "
)

// A symbol is a declared name.
type symbol struct {
	name    string
	meaning meaning
	typ     *ctype.Type // unless it is a variable or a function
	v       *Var
	f       *Func
	value   num.Int // of an enumerator, or the number of a local label
	builtIn bool    // the declaration is ours, and gives way to one of the user's

	level  int
	hidden *symbol
}

// scopes holds the names that are visible. Level 0 is around the file.
type scopes struct {
	visible  map[string]*symbol
	declared []*symbol // in order
	starts   []int     // where in declared each open scope starts
}

const fileLevel = 1

func (s *scopes) level() int { return len(s.starts) }

func (s *scopes) open() { s.starts = append(s.starts, len(s.declared)) }

// close ends a scope and returns its symbols, which stay valid until the next is bound.
func (s *scopes) close() []*symbol {
	start := s.starts[s.level()-1]
	gone := s.declared[start:]
	for _, sym := range gone {
		s.visible[sym.name] = sym.hidden
	}
	s.declared, s.starts = s.declared[:start], s.starts[:s.level()-1]
	return gone
}

// bind makes a name visible, in the place of any that the innermost scope has.
func (s *scopes) bind(sym symbol) *symbol {
	sym.level, sym.hidden = s.level(), s.visible[sym.name]
	if old := s.here(sym.name); old != nil {
		sym.hidden = old.hidden
	}
	s.visible[sym.name], s.declared = &sym, append(s.declared, &sym)
	return &sym
}

// here returns what the innermost scope says of a name, or nil.
func (s *scopes) here(name string) *symbol {
	if sym := s.visible[name]; sym != nil && sym.level == s.level() {
		return sym
	}
	return nil
}

func (s *scopes) isTypeName(t *cpp.Token) bool {
	if t.Kind != cpp.Identifier {
		return false
	}
	sym := s.visible[t.Text]
	return sym != nil && sym.meaning == typeName
}

// introduce binds a name that must be new to its scope.
func (p *parser) introduce(name *cpp.Token, sym symbol) *symbol {
	sym.name, sym.builtIn = name.Text, name.In.BuiltIn
	if old := p.here(sym.name); old != nil && !old.builtIn {
		if sym.builtIn {
			return &sym
		}
		rejectf(name, "%s is declared twice", name.Text)
	}
	return p.bind(sym)
}

// predeclare declares bool, true and false around a file that may lack them, and the types that gcc knows by name.
func (p *parser) predeclare() {
	p.bind(symbol{name: "bool", meaning: typeName, typ: p.Basic(ctype.Bool)})
	p.bind(symbol{name: "false", meaning: enumerator, typ: p.Basic(ctype.Int)})
	p.bind(symbol{name: "true", meaning: enumerator, typ: p.Basic(ctype.Int), value: num.Of(1)})
	for name, kind := range map[string]ctype.Kind{
		"_Float16": ctype.Float16, "_Float32": ctype.Float, "_Float64": ctype.Double, "_Float32x": ctype.Double, "_Float64x": ctype.LongDouble,
		"_Float128": ctype.Float128, "__float128": ctype.Float128, "__float80": ctype.LongDouble, "__int128_t": ctype.Int128, "__uint128_t": ctype.Int128,
	} {
		if t := *p.Integer(kind, name == "__uint128_t"); p.Has(kind) && (p.IsX86() || !strings.HasPrefix(name, "__f")) {
			if name[1] == 'F' && kind != ctype.Float128 {
				t.Variant = name
			}
			p.bind(symbol{name: name, meaning: typeName, typ: &t})
		}
	}
}

// lookUp returns the symbol of a name that is used, or nil.
func (p *parser) lookUp(name string) *symbol {
	sym := p.visible[name]
	if sym != nil && sym.level == 0 {
		p.supplied[name] = true
	}
	return sym
}

// suppliedBooleans returns declarations of those that the file has used.
func (p *parser) suppliedBooleans() (text string) {
	if p.supplied["true"] || p.supplied["false"] {
		text = "enum { false, true };"
	}
	if p.supplied["bool"] {
		text += " typedef _Bool bool;"
	}
	return text
}
