package memory

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
)

// maxField bounds the width and the precision of a directive.
const maxField = 1 << 20

// Directive matches one of printf. Its groups are the flags, the width, the precision with its dot, the length and the verb.
var Directive = regexp.MustCompile(`%([-+ #0']*)(\*|\d*)(\.\*|\.\d*|)(hh|ll|[hlLqjzt]|)([diouxXcspfFeEgGaAn%])`)

// A printer hands out the arguments of one call.
type printer struct {
	*Memory
	args []Pointer
	list Pointer
}

// Sprintf returns what printf writes for the format at a pointer. The arguments after args lie at list.
func (m *Memory) Sprintf(format Pointer, args []Pointer, list Pointer) string {
	p := &printer{m, args, list}
	return Directive.ReplaceAllStringFunc(string(m.Text(format, math.MaxInt)), func(text string) string {
		parts := Directive.FindStringSubmatch(text)
		d := directive{flags: parts[1], width: p.count(parts[2]), precision: -1, length: parts[4], verb: parts[5][0]}
		if parts[3] != "" {
			d.precision = p.count(parts[3][1:])
		}
		if d.width < 0 {
			d.width, d.flags = -d.width, d.flags+"-"
		}
		return p.convert(d)
	})
}

type directive struct {
	flags, length    string
	width, precision int // the precision is negative if there is none
	verb             byte
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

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

func (p *printer) count(text string) int {
	n, _ := strconv.ParseInt(text, 10, 32)
	if text == "*" {
		n, _ = p.next(cfg.Cell{Kind: cfg.Signed, Bits: 32}).Offset.Int64()
	}
	return int(min(max(n, -maxField), maxField))
}

func (p *printer) convert(d directive) string {
	word := uint8(p.modulus.BitLen() - 1)
	switch d.verb {
	case '%':
		return "%"
	case 'c':
		b, _ := p.next(cfg.Cell{Bits: 8}).Offset.Int64()
		return d.pad("", string([]byte{byte(b)}), false)
	case 's':
		if d.precision < 0 {
			d.precision = math.MaxInt
		}
		return d.pad("", string(p.Text(p.next(cfg.Cell{Kind: cfg.Address, Bits: word}), d.precision)), false)
	case 'p':
		if address := p.Address(p.next(cfg.Cell{Kind: cfg.Address, Bits: word})); !address.IsZero() {
			return d.pad("0x", address.Big().Text(16), false)
		}
		return d.pad("", "(nil)", false)
	case 'd', 'i', 'o', 'u', 'x', 'X':
		c := cfg.Cell{Bits: map[string]uint8{"hh": 8, "h": 16, "": 32, "l": word, "z": word, "t": word, "ll": 64, "L": 64, "q": 64, "j": 64}[d.length]}
		if d.verb == 'd' || d.verb == 'i' {
			c.Kind = cfg.Signed
		}
		return d.integer(p.next(c).Offset, c.Kind == cfg.Signed)
	}
	return fmt.Sprint(p.next(cfg.Cell{Bits: 64}).Offset)
}

func (d directive) integer(v num.Int, signed bool) string {
	digits, prefix := v.Abs().Big().Text(map[byte]int{'d': 10, 'i': 10, 'u': 10, 'o': 8, 'x': 16, 'X': 16}[d.verb]), ""
	if v.IsZero() && d.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	switch {
	case signed:
		prefix = d.sign(v.Sign() < 0)
	case !d.has("#") || d.verb == 'u':
	case d.verb == 'o' && !strings.HasPrefix(digits, "0"):
		prefix = "0"
	case d.verb != 'o' && !v.IsZero():
		prefix = "0x"
	}
	text := d.pad(prefix, digits, d.precision < 0)
	if d.verb == 'X' {
		return strings.ToUpper(text)
	}
	return text
}

func (d directive) sign(negative bool) string {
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
func (d directive) pad(prefix, body string, zeros bool) string {
	room := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has("-"):
		return prefix + body + strings.Repeat(" ", room)
	case d.has("0") && zeros:
		return prefix + strings.Repeat("0", room) + body
	}
	return strings.Repeat(" ", room) + prefix + body
}
