package cpp

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An Integer is an integer constant.
type Integer struct {
	Value             uint64
	Decimal, Unsigned bool
	Longs             int // how many its suffix has
}

// ParseInteger reads an integer constant.
func ParseInteger(text string) (Integer, error) {
	digits := strings.TrimRight(text, "uUlL")
	suffix := text[len(digits):]
	longs := strings.Trim(suffix, "uU")
	v, err := strconv.ParseUint(digits, 0, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return Integer{}, fmt.Errorf("the constant %.40s is too large for any type", text)
	case err != nil || strings.ContainsAny(digits, "_oO") || len(suffix) > len(longs)+1 || !slices.Contains([]string{"", "l", "L", "ll", "LL"}, longs):
		return Integer{}, fmt.Errorf("%.40s is not an integer constant", text)
	}
	return Integer{Value: v, Decimal: digits[0] != '0', Unsigned: suffix != longs, Longs: len(longs)}, nil
}

// Prefix returns the encoding prefix of a string or a character constant.
func Prefix(literal string) string { return literal[:strings.IndexAny(literal, `"'`)] }

// ParseCharacter returns the value of a character constant as gcc has it, and its prefix.
func ParseCharacter(literal string, unsignedChar bool) (v int64, prefix string, err error) {
	prefix = Prefix(literal)
	units, err := Decode(literal, prefix)
	switch {
	case err != nil:
		return 0, "", err
	case len(units) == 0:
		return 0, "", errors.New("the character constant is empty")
	case prefix == "L":
		return int64(int32(units[len(units)-1])), prefix, nil
	case prefix != "":
		return int64(units[len(units)-1]), prefix, nil
	case len(units) == 1 && !unsignedChar:
		return int64(int8(units[0])), "", nil
	}
	var word uint32
	for _, u := range units {
		word = word<<8 | u
	}
	return int64(int32(word)), "", nil
}

// Decode returns the code units between the quotes of a literal, in the encoding that prefix names.
func Decode(literal, prefix string) (units []uint32, err error) {
	mask := map[string]uint32{"": 1<<8 - 1, "u8": 1<<8 - 1, "u": 1<<16 - 1, "U": 1<<32 - 1, "L": 1<<32 - 1}[prefix]
	for s := literal[len(Prefix(literal))+1 : len(literal)-1]; s != ""; {
		r, n := utf8.DecodeRuneInString(s)
		isUnit := false
		if r == '\\' {
			if r, n, isUnit, err = unescape(s); err != nil {
				return nil, err
			}
		} else if n == 1 {
			r, isUnit = rune(s[0]), true
		}
		switch s = s[n:]; {
		case isUnit || prefix == "U" || prefix == "L":
			units = append(units, uint32(r)&mask)
		case prefix == "u":
			for _, u := range utf16.AppendRune(nil, r) {
				units = append(units, uint32(u))
			}
		default:
			for _, b := range utf8.AppendRune(nil, r) {
				units = append(units, uint32(b))
			}
		}
	}
	return units, nil
}

// unescape reads the escape sequence with which s starts. It gives a code unit, or else a character to encode.
func unescape(s string) (r rune, n int, isUnit bool, err error) {
	digits := func(from, most int, base rune) {
		for n = from; n < len(s) && n-from < most; n++ {
			d, bad := strconv.ParseUint(s[n:n+1], int(base), 8)
			if bad != nil {
				return
			}
			r = r*base + rune(d)
		}
	}
	switch c := s[1]; {
	case '0' <= c && c <= '7':
		digits(1, 3, 8)
	case c == 'x':
		if digits(2, len(s), 16); n == 2 {
			err = errors.New(`\x has no digits`)
		}
	case c == 'u' || c == 'U':
		length := map[byte]int{'u': 4, 'U': 8}[c]
		if digits(2, length, 16); n < 2+length || !utf8.ValidRune(r) {
			err = fmt.Errorf("%s is not the name of a character", s[:n])
		}
		return r, n, false, err
	default:
		if i := strings.IndexByte("abefnrtvE", c); i >= 0 {
			return rune("\a\b\x1b\f\n\r\t\v\x1b"[i]), 2, true, nil
		}
		r, n = utf8.DecodeRuneInString(s[1:])
		return r, n + 1, false, nil
	}
	return r, n, true, err
}
