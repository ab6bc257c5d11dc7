package syntax

import (
	"regexp"
	"strings"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
)

// attributes holds those that change a type or the flow of control. The others are read and dropped.
type attributes struct {
	packed, noReturn, transparent bool
	weak                          bool
	aligned, vectorSize           int64
	lastAligned                   int64 // which counts for a type, as the greatest does for an object
	mode                          *cpp.Token
	alias                         *renaming
}

// attributes reads any number of __attribute__((...)) and [[...]].
func (p *parser) attributes(a *attributes) {
	for p.is("__attribute__") || p.is("[") && p.ahead(1).Text == "[" {
		at, opening, closing := p.token, "[", "]"
		if p.accept("__attribute__") {
			opening, closing = "(", ")"
		}
		p.expect(opening)
		p.expect(opening)
		for !p.accept(closing) {
			if !p.accept(",") {
				p.attribute(a, at)
			}
		}
		p.expect(closing)
	}
}

var hookSection = regexp.MustCompile(`^\.(preinit|init|fini|ctors|dtors)`)

// dialect matches the options of gcc that change what a program means.
var dialect = regexp.MustCompile(`wrapv|no-strict-overflow|fast|finite-math|unsafe-math|associative-math|reciprocal-math|no-signed-zeros|` +
	`single-precision-constant|short-enums|pack-struct`)

// refuseDialect takes a token of an optimize attribute or pragma.
func refuseDialect(t *cpp.Token) {
	if t.Kind == cpp.String && dialect.MatchString(t.Text) {
		rejectf(t, "the option %s changes the meaning of C, and is not supported", t.Text)
	}
}

func (p *parser) attribute(a *attributes, at *cpp.Token) {
	if p.token.Kind != cpp.Identifier && p.token.Kind != cpp.Keyword {
		p.unexpected("an attribute")
	}
	name := strings.Trim(p.take().Text, "_")
	if p.accept(":") { // after a prefix such as gnu::
		p.expect(":")
		if name != "gnu" {
			p.take()
			name = ""
		} else {
			name = strings.Trim(p.take().Text, "_")
		}
	} else if at.Text == "[" {
		name = "" // gcc ignores its own without the prefix, and the standard's change nothing
	}
	switch name {
	case "constructor", "destructor", "cleanup", "weakref", "ifunc", "scalar_storage_order", "ms_struct", "copy":
		rejectf(at, "the %s attribute is not supported", name)
	case "alias":
		p.expect("(")
		a.alias = &renaming{at: at, symbol: string(p.stringLiteral().Bytes()), defines: true}
		p.renamed = append(p.renamed, a.alias)
		p.expect(")")
	case "section":
		p.expect("(")
		if hookSection.Match(p.stringLiteral().Bytes()) {
			rejectf(at, "constructor and destructor sections are not supported")
		}
		p.expect(")")
	case "packed":
		a.packed = true
	case "weak":
		a.weak = true
	case "optimize":
		for i := 0; p.ahead(i).Text != ")" && p.ahead(i).Kind != cpp.EOF; i++ {
			refuseDialect(p.ahead(i))
		}
	case "noreturn":
		a.noReturn = true
	case "transparent_union":
		a.transparent = true
	case "aligned":
		align := p.MaxAlign
		if p.is("(") && p.ahead(1).Text != ")" {
			align = p.alignas()
		}
		a.aligned, a.lastAligned = max(a.aligned, align), align
	case "vector_size":
		a.vectorSize = p.alignas()
	case "mode":
		p.expect("(")
		a.mode = p.identifier()
		p.expect(")")
	}
	if p.is("(") {
		p.skipParentheses()
	}
}

// maxAlign is the greatest alignment that gcc takes for ELF.
const maxAlign = 1 << 28

// alignas reads a type or a power of two in parentheses.
func (p *parser) alignas() int64 {
	if p.startsType(p.ahead(1)) {
		return p.enclosedType().Align()
	}
	at := p.expect("(")
	n := p.count("an alignment")
	if n&(n-1) != 0 || n > maxAlign {
		rejectf(at, "%d is not a power of two up to 2^28", n)
	}
	p.expect(")")
	return n
}

// withMode returns t in the size that a mode attribute names.
func (p *parser) withMode(t *ctype.Type, mode *cpp.Token) *ctype.Type {
	name, word := strings.Trim(mode.Text, "_"), p.Basic(p.Word).Bits()
	bits := map[string]int{"QI": 8, "byte": 8, "HI": 16, "SI": 32, "DI": 64, "TI": 128, "word": word, "pointer": word, "unwind_word": word}[name]
	float := map[string]ctype.Kind{"H": ctype.Float16, "S": ctype.Float, "D": ctype.Double, "X": ctype.LongDouble, "T": ctype.Float128}[name[:min(1, len(name))]]
	switch {
	case t.Kind == ctype.Pointer && bits == word:
		return t
	case t.IsInteger() && t.Kind != ctype.Bool && bits > 0 && p.Holding(bits, false) != nil:
		return p.Holding(bits, t.Base().Unsigned).Qualified(t.Qualifiers)
	case float == ctype.Void || !p.Has(float):
	case t.IsFloat() && name[1:] == "F":
		return p.Basic(float).Qualified(t.Qualifiers)
	case t.Kind == ctype.Complex && name[1:] == "C":
		return &ctype.Type{Kind: ctype.Complex, Elem: p.Basic(float), Qualifiers: t.Qualifiers}
	}
	rejectf(mode, "the mode %s is not supported for %s", name, t)
	return nil
}

func vectorOf(elem *ctype.Type, size int64, at *cpp.Token) *ctype.Type {
	if !elem.IsInteger() && !elem.IsFloat() || size%elem.Size() != 0 {
		rejectf(at, "there is no vector of %d bytes of %s", size, elem)
	}
	return &ctype.Type{Kind: ctype.Vector, Elem: elem.Unqualified(), Len: size / elem.Size(), Qualifiers: elem.Qualifiers}
}
