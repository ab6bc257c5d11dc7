package alarms

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// longestStatement bounds the lines of one alarm.
const longestStatement = 200

var (
	noisePattern = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*|/\*.*?\*/`)
	headPattern  = regexp.MustCompile(`^[}\s]*(else\s+)?(if|while|for|switch)\b`)
)

// statementEnd returns the last line of the statement, or of the head of a block, that starts on a line.
func statementEnd(f *source.File, first int) int {
	depth, isHead := 0, headPattern.MatchString(f.Line(first))
	for n := first; n < first+longestStatement; n++ {
		code := strings.TrimSpace(noisePattern.ReplaceAllString(f.Line(n), ""))
		depth += strings.Count(code, "(") - strings.Count(code, ")")
		ends := strings.HasSuffix(code, ";") || strings.HasSuffix(code, "}") || strings.HasSuffix(code, "{") && !strings.HasSuffix(code, "= {")
		if depth <= 0 && (ends || code == "" && n == first || isHead && strings.HasSuffix(code, ")")) {
			return n
		}
	}
	return first
}

// narrow returns those of sites that a singles out by its columns or its predicate, or all if it singles out none.
func (a Alarm) narrow(sites []site) []site {
	var tests []func(site) bool
	switch {
	case slices.Contains(a.Kinds, cfg.NoneLost):
	case a.predicate != "":
		operand := a.operand()
		tests = append(tests, func(s site) bool { return operand != "" && operand == operandOf(s.Check) })
	case a.Start.Column > 0 && a.End.Column > 0:
		start, end := [2]int{a.Start.Line, a.Start.Column}, [2]int{a.End.Line, a.End.Column}
		order := func(p source.Pos, q [2]int) int { return slices.Compare([]int{p.Line, p.Column}, q[:]) }
		tests = append(tests,
			func(s site) bool { return order(s.Start, start) == 0 && order(s.End, end) == 0 },
			func(s site) bool { return order(s.Start, end) <= 0 && order(s.End, start) > 0 })
	}
	for _, test := range tests {
		if found := keep(sites, test); len(found) > 0 {
			return found
		}
	}
	return sites
}

// The operand of an alarm or a check is the expression that decides it, in a form that both sides can be brought to.
// One with a temporary or a renamed variable of Frama-C's equals none of ours.

var (
	castPattern = regexp.MustCompile(`\((?:(?:unsigned|signed|char|short|int|long|float|double)\s*)+\)`)
	bare        = strings.NewReplacer(" ", "", "(", "", ")", "")

	predicatePatterns = map[cfg.CheckKind]*regexp.Regexp{
		cfg.Overflow:     regexp.MustCompile(`^(?:-\d+ (?:≤|<=) (.*)|(.*) (?:≤|<=) \d+)$`),
		cfg.InBounds:     regexp.MustCompile(`^(?:0 (?:≤|<=) (.*)|(.*) < \d+)$`),
		cfg.ValidDivisor: regexp.MustCompile(`^(.*) (?:≢|!=) 0$`),
		cfg.ValidAccess:  regexp.MustCompile(`^\\valid(?:_read)?\((.*)\)$`),
		cfg.Initialised:  regexp.MustCompile(`^\\initialized\((.*)\)$`),
	}

	elementPattern  = regexp.MustCompile(`^(\w+(?:(?:->|\.)\w+)*)\[([^\[\]]*)\]$`)
	divisionPattern = regexp.MustCompile(`[/%]=? (\w+(?:(?:->|\.)\w+)*|\([^()]*\))$`)
	stepPattern     = regexp.MustCompile(`^(?:(.+)(?:\+(\+)|-(-))|(?:\+(\+)|-(-))(.+))$`)
	// Frama-C spells p[i].x as (p + i)->x, and the address of an element in two ways.
	memberPattern   = regexp.MustCompile(`\((\w+(?:(?:->|\.)\w+)*) \+ ((?:[^()]|\([^()]*\))*)\)->`)
	compoundPattern = regexp.MustCompile(`^(.+?) ([-+*]|<<)= `)
)

// Subject is the same for two alarms of one file and kind if they are about one operation, as far as the report tells.
func (a Alarm) Subject() string { return fmt.Sprint(a.Start, a.End, cmp.Or(a.operand(), a.predicate)) }

func (a Alarm) operand() string {
	if len(a.Kinds) == 1 && predicatePatterns[a.Kinds[0]] != nil {
		if m := predicatePatterns[a.Kinds[0]].FindStringSubmatch(a.predicate); m != nil {
			text := memberPattern.ReplaceAllString(castPattern.ReplaceAllString(strings.Join(m[1:], ""), ""), "$1[$2].")
			if element, isAddress := strings.CutPrefix(text, "&"); isAddress && elementPattern.MatchString(element) {
				text = elementPattern.ReplaceAllString(element, "$1+$2")
			}
			return bare.Replace(text)
		}
	}
	return ""
}

func operandOf(c *cfg.Check) string {
	text, element := castPattern.ReplaceAllString(c.Text, ""), elementPattern.FindStringSubmatch(c.Text)
	switch {
	case c.Kind == cfg.Overflow:
		text = compoundPattern.ReplaceAllString(stepPattern.ReplaceAllString(text, "$1$6$2$3$4${5}1"), "$1$2")
	case c.Kind == cfg.ValidDivisor:
		if m := divisionPattern.FindStringSubmatch(text); m != nil {
			text = m[1]
		}
	case c.Kind == cfg.InBounds && element != nil:
		text = castPattern.ReplaceAllString(element[2], "")
	case c.Kind == cfg.InBounds:
	case element != nil: // the others are about an address
		text = element[1] + "+" + castPattern.ReplaceAllString(element[2], "")
	case strings.HasPrefix(text, "*"):
		text = text[1:]
	default:
		text = "&" + text
	}
	return bare.Replace(text)
}
