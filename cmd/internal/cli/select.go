package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// placePattern matches [FILE:]LINE[:COLUMN[:N]].
var placePattern = regexp.MustCompile(`^(?:(.+?):)??([1-9]\d{0,8})(?::([1-9]\d{0,8}))?(?::([1-9]\d{0,8}))?$`)

// selectChecks returns the checks that LINE, LINE:COLUMN or LINE:COLUMN:N names, each perhaps after a unit or a header and a colon.
// The last form is the Nth of the checks at a position. The others mean divisors only where there is nothing else.
func selectChecks(p *cfg.Program, place string) ([]*cfg.Check, error) {
	match := placePattern.FindStringSubmatch(place)
	if match == nil || match[1] != "" && strings.Trim(match[1], "-0123456789:") == "" {
		return nil, fmt.Errorf("%q is neither LINE nor LINE:COLUMN, with or without FILE: in front", place)
	}
	var numbers []int
	for _, field := range match[2:] {
		if n, err := strconv.Atoi(field); err == nil {
			numbers = append(numbers, n)
		}
	}
	isNamed := fileMatcher(p, match[1])
	lies := func(file string, at source.Pos) bool {
		return at.Line == numbers[0] && (len(numbers) == 1 || at.Column == numbers[1]) && isNamed(file)
	}
	checks := slices.DeleteFunc(slices.Clone(p.Checks), func(c *cfg.Check) bool {
		return !lies(c.Pos.UnitOr(p.File.Name), c.Pos) && !lies(c.Pos.Shown(p.File.Name))
	})
	if match[1] == "" {
		place = p.File.Name + ":" + place
	}
	isDivisor := func(c *cfg.Check) bool { return c.Kind.IsDivisor() }
	switch {
	case len(checks) == 0 || len(numbers) == 3 && numbers[2] > len(checks):
		return nil, fmt.Errorf("%s: there is no check here", place)
	case len(numbers) == 3:
		return checks[numbers[2]-1 : numbers[2]], nil
	}
	if others := slices.DeleteFunc(slices.Clone(checks), isDivisor); len(others) > 0 {
		return others, nil
	}
	return checks, nil
}

// fileMatcher returns which files of p a name stands for: the same file, or if there is none, those whose path ends like it.
// So a stored run still replays from another folder. The empty name is the program's own file.
func fileMatcher(p *cfg.Program, name string) func(file string) bool {
	name = cmp.Or(name, p.File.Name)
	isSame := func(file string) bool { return file == name || absolute(file) == absolute(name) }
	if isSame(p.File.Name) || slices.ContainsFunc(p.Includes, isSame) {
		return isSame
	}
	return func(file string) bool {
		return strings.HasSuffix(absolute(file), string(filepath.Separator)+filepath.Clean(name))
	}
}

// selectOne is selectChecks for a place that must name one check.
func selectOne(p *cfg.Program, place string) (*cfg.Check, error) {
	checks, err := selectChecks(p, place)
	if err != nil {
		return nil, err
	}
	if len(checks) > 1 {
		return nil, fmt.Errorf("%s:%s: there are %d checks here; name one, such as %s", p.File.Name, place, len(checks), p.Place(checks[0]))
	}
	return checks[0], nil
}
