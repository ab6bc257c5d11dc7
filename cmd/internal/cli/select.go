package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bicorn/frontend/cfg"
)

// selectChecks returns the checks that LINE, LINE:COLUMN or LINE:COLUMN:N names. The last form is
// the Nth of the checks at a position. The others mean divisors only where there is nothing else.
func selectChecks(p *cfg.Program, place string) ([]*cfg.Check, error) {
	var numbers []int
	for field := range strings.SplitSeq(place, ":") {
		n, err := strconv.Atoi(field)
		if numbers = append(numbers, n); err != nil || n < 1 || len(numbers) > 3 {
			return nil, fmt.Errorf("%q is neither LINE nor LINE:COLUMN", place)
		}
	}
	checks := slices.DeleteFunc(slices.Clone(p.Checks), func(c *cfg.Check) bool {
		return c.Pos.Line != numbers[0] || len(numbers) > 1 && c.Pos.Column != numbers[1]
	})
	isDivisor := func(c *cfg.Check) bool { return c.Kind.IsDivisor() }
	switch {
	case len(checks) == 0 || len(numbers) == 3 && numbers[2] > len(checks):
		return nil, fmt.Errorf("%s:%s: there is no check here", p.File.Name, place)
	case len(numbers) == 3:
		return checks[numbers[2]-1 : numbers[2]], nil
	}
	if others := slices.DeleteFunc(slices.Clone(checks), isDivisor); len(others) > 0 {
		return others, nil
	}
	return checks, nil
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
