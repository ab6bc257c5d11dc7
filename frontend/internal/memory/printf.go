package memory

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
)

// maxField bounds the width and the precision of a directive.
const maxField = 1 << 20

// directivePattern has groups for the flags, the width, the precision with its dot, the length and the verb.
var directivePattern = regexp.MustCompile(`%([-+ #0']*)(\*|\d*)(\.\*|\.\d*|)(hh|ll|[hlLqjzt]|)([diouxXcspfFeEgGaAn%])`)

// Given is a width or a precision that an argument gives.
const Given = -2

// A Directive is one conversion in a format.
type Directive struct {
	Verb      byte
	Precision int // -1 if there is none
	Arguments int // how many it takes

	flags, length string
	width         int
}

// Directives returns those of a format.
func Directives(format string) (list []Directive) {
	for _, parts := range directivePattern.FindAllStringSubmatch(format, -1) {
		d := Directive{flags: parts[1], Precision: -1, length: parts[4], Verb: parts[5][0]}
		count := func(text string) int {
			if text == "*" {
				d.Arguments++
				return Given
			}
			n, _ := strconv.ParseInt(text, 10, 32) // none is 0, and too many digits are the largest
			return int(min(n, maxField))
		}
		if d.width = count(parts[2]); parts[3] != "" {
			d.Precision = count(parts[3][1:])
		}
		if d.Verb != '%' {
			d.Arguments++
		}
		list = append(list, d)
	}
	return list
}

// IsPlain reports whether Directives knows each conversion of a format. It lacks wide characters, numbered arguments and %m.
func IsPlain(format string) bool {
	isWide := func(d Directive) bool { return d.length == "l" && (d.Verb == 's' || d.Verb == 'c') }
	return !strings.Contains(directivePattern.ReplaceAllString(format, ""), "%") && !slices.ContainsFunc(Directives(format), isWide)
}

// A printer hands out the arguments of one call.
type printer struct {
	*Memory
	call    *cfg.Print
	args    []Pointer
	list    Pointer
	guessed bool // some of the text is not what a library would write
}

// Sprintf returns what printf writes for the format at a pointer. The arguments after args lie at list.
// The text is not exact if the format is not plain or has a %n, or if a string has a byte that is invalid or has no value yet.
func (m *Memory) Sprintf(call *cfg.Print, format Pointer, args []Pointer, list Pointer) (text string, exact bool) {
	p := &printer{Memory: m, call: call, args: args, list: list}
	pattern := p.text(format, math.MaxInt)
	text = directivePattern.ReplaceAllStringFunc(pattern, func(text string) string {
		d := Directives(text)[0]
		if d.width == Given {
			d.width = p.count()
		}
		if d.Precision == Given {
			d.Precision = p.count()
		}
		if d.width < 0 {
			d.width, d.flags = -d.width, d.flags+"-"
		}
		return p.convert(d)
	})
	return text, !p.guessed && IsPlain(pattern)
}

// text returns the bytes from at up to a zero, or else limit of them.
func (p *printer) text(at Pointer, limit int) string {
	var text []byte
	for ; len(text) < limit; at.Offset = at.Offset.Add(num.Of(1)) {
		v, known := p.Peek(at, cfg.Cell{Bits: 8})
		b, _ := v.Offset.Int64()
		if p.guessed = p.guessed || !known; b == 0 {
			break
		}
		text = append(text, byte(b))
	}
	return string(text)
}

func (d Directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

// next returns an argument, as a value of the cell.
func (p *printer) next(c cfg.Cell) (v Pointer) {
	if len(p.args) > 0 {
		if v, p.args = p.args[0], p.args[1:]; c.Kind == cfg.Address {
			return v
		}
		return Pointer{Offset: decode(c, encode(c, p.base(v.Object).Add(v.Offset)))}
	}
	v, _ = p.Peek(p.list, c)
	p.list.Offset = p.list.Offset.Add(num.Of(cfg.ArgumentSlot))
	return v
}

func (p *printer) count() int {
	n, _ := p.next(cfg.Cell{Kind: cfg.Signed, Bits: min(uint8(p.modulus.BitLen()-1), 32)}).Offset.Int64()
	return int(min(max(n, -maxField), maxField))
}

func (p *printer) convert(d Directive) string {
	word := uint8(p.modulus.BitLen() - 1)
	switch d.Verb {
	case 'n':
		p.next(cfg.Cell{Kind: cfg.Address, Bits: word})
		p.guessed = true
		return ""
	case '%':
		return "%"
	case 'c':
		b, _ := p.next(cfg.Cell{Bits: 8}).Offset.Int64()
		return d.pad("", string([]byte{byte(b)}), false)
	case 's':
		if d.Precision < 0 {
			d.Precision = math.MaxInt
		}
		return d.pad("", p.text(p.next(cfg.Cell{Kind: cfg.Address, Bits: word}), d.Precision), false)
	case 'p':
		if address := p.Address(p.next(cfg.Cell{Kind: cfg.Address, Bits: word})); !address.IsZero() {
			return d.pad("0x", address.Big().Text(16), false)
		}
		return d.pad("", "(nil)", false)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		c := cfg.Cell{Bits: map[string]uint8{"hh": 8, "h": 16, "": min(word, 32), "l": max(word, 32), "z": word, "t": word, "ll": 64, "L": 64, "q": 64, "j": 64}[d.length]}
		if d.Verb == 'd' || d.Verb == 'i' {
			c.Kind = cfg.Signed
		}
		return d.integer(p.next(c).Offset, c.Kind == cfg.Signed)
	}
	format := p.call.Double
	if d.length == "L" {
		format = p.call.LongDouble
	}
	text := d.float(ieee.Number{Format: format, Bits: p.next(cfg.FloatCell(format)).Offset})
	if d.Verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (d Directive) float(x ieee.Number) string {
	const usualPrecision, leastFixedExponent = 6, -4
	sign, verb, precision := d.sign(x.IsNegative()), d.Verb|('a'-'A'), d.Precision
	switch {
	case x.IsNaN():
		return d.pad(sign, "nan", false)
	case x.IsInfinite():
		return d.pad(sign, "inf", false)
	case verb == 'a' && x.Format == ieee.Double && !x.IsZero() && x.WithSign(false).Bits.Less(x.Format.LeastNormal().Bits):
		// The GNU library does not normalise it. So print it with the leading 1 of the least normal number, and take that away.
		x.Bits = x.Bits.Add(x.Format.LeastNormal().Bits)
		digits, exponent, _ := strings.Cut(x.WithSign(false).Big().Text('x', max(precision, -1))[len("0x1"):], "p")
		carry := map[string]string{"-1022": "0", "-1021": "1"}[exponent]
		return d.pad(sign+"0x", carry+digits+"p-1022", true)
	case verb == 'a':
		digits, exponent, _ := strings.Cut(x.WithSign(false).Big().Text('x', max(precision, -1))[2:], "p")
		n, _ := strconv.Atoi(exponent) // it has just been printed
		return d.pad(sign+"0x", fmt.Sprintf("%sp%+d", digits, n), true)
	case precision < 0:
		precision = usualPrecision
	}
	v, trims := x.WithSign(false).Big(), verb == 'g' && !d.has("#")
	if verb == 'g' {
		verb, precision = 'e', max(precision, 1)-1
		_, exponent, _ := strings.Cut(v.Text(verb, precision), "e")
		if n, _ := strconv.Atoi(exponent); leastFixedExponent <= n && n <= precision {
			verb, precision = 'f', precision-n
		}
	}
	digits, exponent, scientific := strings.Cut(v.Text(verb, precision), "e")
	if trims && precision > 0 {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	} else if d.has("#") && precision == 0 {
		digits += "."
	}
	if scientific {
		digits += "e" + exponent
	}
	return d.pad(sign, digits, true)
}

func (d Directive) integer(v num.Int, signed bool) string {
	digits, prefix := v.Abs().Big().Text(map[byte]int{'d': 10, 'i': 10, 'u': 10, 'o': 8, 'x': 16, 'X': 16}[d.Verb]), ""
	if v.IsZero() && d.Precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.Precision-len(digits), 0)) + digits
	switch {
	case signed:
		prefix = d.sign(v.Sign() < 0)
	case !d.has("#") || d.Verb == 'u':
	case d.Verb == 'o' && !strings.HasPrefix(digits, "0"):
		prefix = "0"
	case d.Verb != 'o' && !v.IsZero():
		prefix = "0x"
	}
	text := d.pad(prefix, digits, d.Precision < 0)
	if d.Verb == 'X' {
		return strings.ToUpper(text)
	}
	return text
}

func (d Directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	}
	return ""
}

// pad fills the width of d. Zeros, if it asks for them and they are allowed, go after the prefix.
func (d Directive) pad(prefix, body string, zeros bool) string {
	room := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has("-"):
		return prefix + body + strings.Repeat(" ", room)
	case d.has("0") && zeros:
		return prefix + strings.Repeat("0", room) + body
	}
	return strings.Repeat(" ", room) + prefix + body
}
