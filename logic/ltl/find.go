package ltl

import (
	"regexp"
	"strings"

	"bicorn/internal/source"
)

var (
	// commentOrLiteral matches literals too, so that what looks like a comment within them is passed over.
	commentOrLiteral = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	stated           = regexp.MustCompile(`(?s)^/[/*]+[@\s]*(?i:ltl)(?:\s*:(.*?)|\s+([GF!(\s]*".*?))[;\s]*(?:\*/)?$`)
	checkLine        = regexp.MustCompile(`CHECK\s*\(\s*init\s*\(\s*main\s*\(\s*\)\s*\)\s*,\s*LTL\s*\(((?:"[^"]*"|[^"])*?)\)\s*\)\s*(?:\n|$)`)
)

// InComments returns the formula of each comment of a program that starts with "ltl:". The colon may be left out before a formula.
func InComments(f *source.File) ([]*Spec, error) {
	var found [][2]int
	if !strings.Contains(strings.ToLower(f.Text), "ltl") {
		return nil, nil
	}
	for _, at := range commentOrLiteral.FindAllStringIndex(f.Text, -1) {
		if within := stated.FindStringSubmatchIndex(f.Text[at[0]:at[1]]); within != nil {
			found = append(found, [2]int{at[0] + max(within[2], within[4]), at[0] + max(within[3], within[5])})
		}
	}
	return parseEach(f, found)
}

// InPropertyFile returns the formula of each line CHECK( init(main()), LTL( ... ) ), if the file has atoms and nothing but such lines.
func InPropertyFile(f *source.File) ([]*Spec, error) {
	var found [][2]int
	if !strings.Contains(f.Text, `"`) || strings.TrimSpace(checkLine.ReplaceAllString(f.Text, "")) != "" {
		return nil, nil
	}
	for _, at := range checkLine.FindAllStringSubmatchIndex(f.Text, -1) {
		found = append(found, [2]int{at[2], at[3]})
	}
	return parseEach(f, found)
}

func parseEach(f *source.File, stretches [][2]int) (specs []*Spec, err error) {
	pos, passed := source.Pos{Line: 1, Column: 1}, 0
	for _, s := range stretches {
		pos, passed = pos.After(f.Text[passed:s[0]]), s[0]
		spec, err := Parse(f.Name, pos, f.Text[s[0]:s[1]])
		if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}
