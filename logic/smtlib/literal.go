package smtlib

import (
	"math/big"
	"strconv"
	"strings"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxDigits bounds a numeral, whose conversion takes more than linear time.
const maxDigits = 100_000

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isNumeral reports whether text is a numeral or a decimal, perhaps after the sign that Z3 allows.
func isNumeral(text string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	return isDigits(whole) && (fraction == "" || isDigits(fraction))
}

// literal reads a number or a bit-vector. It returns nil for any other token.
func (r *Reader) literal(e *Sexp) (*term.Term, error) {
	isWord := strings.HasPrefix(e.Text, "#x") || strings.HasPrefix(e.Text, "#b")
	switch {
	case e.Quoted || !isWord && !isNumeral(e.Text):
		return nil, nil
	case len(strings.TrimPrefix(e.Text, "-")) > maxDigits:
		return nil, r.File.Rejectf(e.Pos, "this numeral is longer than the limit of %d digits", maxDigits)
	case isWord:
		return r.word(e)
	case strings.Contains(e.Text, "."):
		v, _ := new(big.Rat).SetString(e.Text)
		return term.Rational(v), nil
	}
	v, _ := num.Parse(e.Text)
	return term.Const(v), nil
}

func (r *Reader) word(e *Sexp) (*term.Term, error) {
	digits, bits := e.Text[2:], 1
	if e.Text[1] == 'x' {
		bits = 4
	}
	v, ok := new(big.Int).SetString(digits, 1<<bits)
	if !ok || strings.ContainsAny(digits, "+-") {
		return nil, r.File.Syntaxf(e.Pos, "%.40q is no bit-vector", e.Text)
	}
	if err := r.checkWidth(e, bits*len(digits)); err != nil {
		return nil, err
	}
	return term.Word(num.OfBig(v), bits*len(digits)), nil
}

func (r *Reader) checkWidth(e *Sexp, width int) error {
	if width < 1 || width > term.MaxWidth {
		return r.File.Rejectf(e.Pos, "the width of a bit-vector must be from 1 to the limit of %d", term.MaxWidth)
	}
	return nil
}

// index returns the numeral e, or -1. One too large for any use is cut down to another such.
func index(e *Sexp) int {
	if e.Quoted || !isDigits(e.Text) {
		return -1
	}
	n, _ := strconv.ParseInt(e.Text, 10, 32)
	return int(n)
}

// indexedConstant reads (_ bv5 8), and (_ as-array f) for a defined function.
func (r *Reader) indexedConstant(e *Sexp) (*term.Term, error) {
	if t := floatConstant(e); t != nil {
		return t, nil
	}
	if len(e.List) != 3 {
		return nil, r.unknown(e, "symbol")
	}
	if digits, ok := strings.CutPrefix(e.List[1].Text, "bv"); ok && isDigits(digits) {
		if err := r.checkWidth(e, index(e.List[2])); err != nil {
			return nil, err
		}
		value, err := r.literal(&Sexp{Pos: e.Pos, Text: digits})
		if err != nil {
			return nil, err
		}
		return term.Word(value.Val, index(e.List[2])), nil
	}
	f, ok := r.functions[e.List[2].Text]
	if !ok || !e.List[1].Is("as-array") || len(f.Params) != 1 {
		return nil, r.unknown(e, "symbol")
	}
	params := []*term.Term{term.NewVar("index", f.Params[0])}
	body, err := f.Apply(e, params)
	if err != nil {
		return nil, err
	}
	return r.table(e, params, body)
}
