package library

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
)

// scanners gives, for each function like scanf, the parameters before its format.
var scanners = map[string][]string{"scanf": nil, "fscanf": {"FILE *stream"}, "sscanf": {"const char *s"}}

// scanner returns the name that a function has in scanners. The GNU library's headers give it a prefix.
func scanner(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "__isoc99_"), "__isoc23_")
}

// ScanFormat returns which argument is the format, if the function is like scanf.
func ScanFormat(name string) (index int, ok bool) {
	before, ok := scanners[scanner(name)]
	return len(before), ok
}

// conversion matches one of scanf. Its groups are the *, the width, the length and the verb or the set.
var conversion = regexp.MustCompile(`^%(\*?)(\d{0,9})(hh|ll|[hlLqjzt]|)([diouxXnaAeEfFgGcs%]|\[\^\]?[^\]]*\]|\[\]?[^\]]*\])`)

// Scanner returns the model of a function like scanf for one format and a number of further arguments. That has no loop
// over the format, which no prover would get through. It is nil if the format is not modelled, or lacks an argument.
func Scanner(name, format string, arguments int, target *ctype.Target) *syntax.Func {
	text, ok := scannerText(name, format, arguments)
	if !ok {
		return nil
	}
	return parser("models/"+scanner(name)+".c", text, target.Name)().Func(scannerName)
}

const scannerName = "__bicorn_scanf"

func scannerText(name, format string, arguments int) (text string, ok bool) {
	params := append(slices.Clone(scanners[scanner(name)]), "const char *format")
	for i := range arguments {
		params = append(params, fmt.Sprint("void *to", i))
	}
	lines := []string{`#include "scan.h"`, fmt.Sprintf("int %s(%s) {", scannerName, strings.Join(params, ", ")), "START"}
	switch scanner(name) {
	case "sscanf":
		lines[0] = "#define FROM_STRING\n" + lines[0]
	case "fscanf":
		lines = append(lines, "__bicorn_read(stream, 1);")
	}
	for used := 0; format != ""; {
		line, length := fmt.Sprintf("LITERAL(%d)", format[0]), 1
		switch parts := conversion.FindStringSubmatch(format); {
		case strings.IndexByte(" \t\n\v\f\r", format[0]) >= 0:
			line = "SPACES"
		case parts != nil:
			width, _ := strconv.Atoi(parts[2])
			d := directive{to: "NULL", width: width, length: parts[3], verb: parts[4]}
			if parts[1] == "" && d.verb != "%" {
				d.kept, d.to, used = 1, fmt.Sprint("to", used), used+1
			}
			line, length = d.String(), len(parts[0])
		case format[0] == '%':
			line = ""
		}
		if line == "" || used > arguments {
			return "", false
		}
		lines, format = append(lines, line), format[length:]
	}
	return strings.Join(append(lines, "return done;", "}\n"), "\n"), true
}

type directive struct {
	kept, width      int // the width is 0 if there is none
	to, length, verb string
}

// String returns the macros of scan.h for d, or nothing if there are none.
func (d directive) String() string {
	switch verb := d.verb[0]; {
	case verb == '%':
		return "SPACES LITERAL('%')"
	case verb == 'n':
		name, _ := d.integerType(true)
		return fmt.Sprintf("COUNT(%d, %s, %s)", d.kept, name, d.to)
	case strings.IndexByte("diouxX", verb) >= 0:
		return d.integer()
	case strings.IndexByte("cs[", verb) < 0:
		return fmt.Sprintf("SPACES FLOAT(%d, %s, %s)", d.kept, cmp.Or(map[string]string{"": "float", "l": "double"}[d.length], "long double"), d.to)
	case d.length != "": // wide characters
		return ""
	case verb == 'c':
		return fmt.Sprintf("TEXT(%d, %s, %d, 1, 0)", d.kept, d.to, max(d.width, 1))
	case verb == 's':
		return fmt.Sprintf("SPACES TEXT(%d, %s, %s, !IS_SPACE(c), 1)", d.kept, d.to, d.limit())
	case d.verb == "[]" || d.verb == "[^]": // the set does not end
		return ""
	}
	return fmt.Sprintf("TEXT(%d, %s, %s, %s, 1)", d.kept, d.to, d.limit(), member(d.verb[1:len(d.verb)-1]))
}

func (d directive) limit() string {
	if d.width == 0 {
		return "SIZE_MAX"
	}
	return strconv.Itoa(d.width)
}

// integerType returns the type that d stores, and how the name of a function for inputs spells it.
func (d directive) integerType(signed bool) (name, input string) {
	name = cmp.Or(map[string]string{"hh": "char", "h": "short", "": "int", "l": "long", "z": "__PTRDIFF_TYPE__", "t": "__PTRDIFF_TYPE__"}[d.length], "long long")
	if input = strings.ReplaceAll(name, " ", ""); signed {
		return name, input
	}
	return "unsigned " + name, "u" + input
}

func (d directive) integer() string {
	signed, base := d.verb == "d" || d.verb == "i", map[string]int{"d": 10, "u": 10, "o": 8, "x": 16, "X": 16}[d.verb]
	name, input := d.integerType(signed)
	greatest := "LONG_MAX"
	if strings.HasSuffix(name, "long long") {
		greatest = "LLONG_MAX"
	}
	if !signed {
		greatest = "U" + greatest
	}
	// The greatest value of some digits. Those of %i may be decimal, or hexadecimal after 0x.
	most := func(digits int) float64 {
		if base == 0 {
			return max(math.Pow10(digits), math.Pow(16, float64(digits-2))) - 1
		}
		return math.Pow(float64(base), float64(digits)) - 1
	}
	var lo, hi int64
	if d.width > 0 && most(d.width) < 1<<53 {
		lo, hi = -int64(most(d.width-1)), int64(most(d.width))
	}
	return fmt.Sprintf("SPACES INTEGER(%d, %s, %s, %d, %s, %s, %d, %s, %d, %d)",
		d.kept, name, d.to, base, d.limit(), greatest, strings.Count("di", d.verb), input, lo, hi)
}

// member returns the condition that c is in a set, which is given without its brackets.
func member(set string) string {
	set, negated := strings.CutPrefix(set, "^")
	var tests []string
	for i := range len(set) {
		if set[i] == '-' && i > 0 && i+1 < len(set) && set[i-1] <= set[i+1] {
			tests = append(tests, fmt.Sprintf("BETWEEN(c, %d, %d)", set[i-1], set[i+1]))
		} else {
			tests = append(tests, fmt.Sprint("c == ", set[i]))
		}
	}
	if negated {
		return "!(" + strings.Join(tests, " || ") + ")"
	}
	return strings.Join(tests, " || ")
}
