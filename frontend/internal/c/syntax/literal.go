package syntax

import (
	"encoding/binary"
	"errors"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

func (p *parser) number(t *cpp.Token) *Expr {
	n, err := cpp.ParseInteger(t.Text)
	if err != nil {
		return p.float(t, err)
	}
	v := num.Of(int64(n.Value))
	if v.Sign() < 0 {
		v = v.Add(power(64))
	}
	return p.node(&Expr{Op: Const, C: p.typeOfConstant(n, v), Token: t.Text, Value: v}, t)
}

// typeOfConstant returns the first type of C11 6.4.4.1 that holds v.
func (p *parser) typeOfConstant(n cpp.Integer, v num.Int) *ctype.Type {
	for k := ctype.Int + ctype.Kind(n.Longs); k <= ctype.LongLong; k++ {
		switch bits := p.Basic(k).Bits(); {
		case !n.Unsigned && v.BitLen() < bits:
			return p.Basic(k)
		case (n.Unsigned || !n.Decimal) && v.BitLen() <= bits:
			return p.Integer(k, true)
		}
	}
	// gcc gives a decimal constant beyond long long the widest type that it has.
	if p.Has(ctype.Int128) {
		return p.Basic(ctype.Int128)
	}
	return p.Integer(ctype.LongLong, true)
}

// The groups are the digits, and a suffix between two places for the mark of an imaginary constant.
var floatConstant = regexp.MustCompile(`^(?i)((?:\d+\.\d*|\.\d+)(?:e[-+]?\d+)?|\d+e[-+]?\d+|0x[\da-f]*\.?[\da-f]*p[-+]?\d+)([ij]?)([flqwd]?|f\d+x?)([ij]?)$`)

// maxFloatLength is well above the 11,500 digits that the least long double has.
const maxFloatLength = 100_000

// float reads a floating constant, or else reports why the token is no integer.
func (p *parser) float(t *cpp.Token, notInteger error) *Expr {
	m := floatConstant.FindStringSubmatch(strings.ToLower(t.Text))
	if m == nil || len(t.Text) > maxFloatLength {
		rejectf(t, "%v", notInteger)
	}
	kind, plain := map[string]ctype.Kind{"": ctype.Double, "d": ctype.Double, "f": ctype.Float, "l": ctype.LongDouble, "w": ctype.LongDouble, "q": ctype.Float128}[m[3]]
	e := &Expr{Op: Float, C: p.Basic(kind), Token: t.Text}
	if !plain {
		sym := p.visible["_Float"+m[3][1:]]
		if sym == nil || sym.meaning != typeName || !sym.typ.IsFloat() {
			rejectf(t, "the suffix of %s is not supported", t.Describe())
		}
		e.C = sym.typ
	}
	value, err := parseFloat(m[1], e.C)
	if err != nil {
		rejectf(t, "%s is not a floating constant", t.Describe())
	}
	if e.detail = value; m[2]+m[4] != "" {
		e.C = &ctype.Type{Kind: ctype.Complex, Elem: e.C}
	}
	return p.node(e, t)
}

func parseFloat(text string, t *ctype.Type) (*big.Float, error) {
	if t.Kind != ctype.Float && t.Kind != ctype.Double {
		v, _, err := big.ParseFloat(text, 0, t.Precision(), big.ToNearestEven)
		return v, err
	}
	v, err := strconv.ParseFloat(text, 8*int(t.Size()))
	if errors.Is(err, strconv.ErrRange) {
		err = nil // it is infinite
	}
	return big.NewFloat(v), err
}

// unitType returns the type of the code units of a literal.
func (p *parser) unitType(prefix string) *ctype.Type {
	switch prefix {
	case "L":
		return p.WideChar()
	case "u":
		return p.Holding(16, true)
	case "U":
		return p.Holding(32, true)
	}
	return p.Char()
}

func (p *parser) character(t *cpp.Token) *Expr {
	v, prefix, err := cpp.ParseCharacter(t.Text, p.UnsignedChar)
	if err != nil {
		rejectf(t, "%v", err)
	}
	e := &Expr{Op: Const, C: p.Basic(ctype.Int), Token: t.Text, Value: num.Of(v)}
	if prefix != "" {
		e.C = p.unitType(prefix)
	}
	return p.node(e, t)
}

// stringLiteral reads adjacent ones as one.
func (p *parser) stringLiteral() *Expr {
	if p.token.Kind != cpp.String {
		p.unexpected("a string")
	}
	first, start, prefix := p.token, p.index, ""
	for p.token.Kind == cpp.String {
		if own := cpp.Prefix(p.take().Text); own != "" {
			prefix = own
		}
	}
	var bytes []byte
	spelling, unit := []string{}, p.unitType(prefix)
	add := func(u uint32) { bytes = binary.LittleEndian.AppendUint32(bytes, u)[:len(bytes)+int(unit.Size())] }
	for _, t := range p.tokens[start:p.index] {
		units, err := cpp.Decode(t.Text, prefix)
		if err != nil {
			rejectf(first, "%v", err)
		}
		for _, u := range units {
			add(u)
		}
		spelling = append(spelling, t.Text)
	}
	add(0)
	return p.node(&Expr{Op: String, C: ctype.ArrayOf(unit, int64(len(bytes))/unit.Size()), Token: strings.Join(spelling, " "), detail: bytes}, first)
}
