package claims_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"bicorn/bridge/internal/claims"
	"bicorn/frontend"
	"bicorn/internal/source"
)

const program = `fun main() {
  PROVED = a / b + c / d;
  __voblint_check(PROVED != (1));
}`

func fit(program, report string) (string, error) {
	r, err := claims.Read(&source.File{Name: "report", Text: report})
	if err != nil {
		return "", err
	}
	p, err := frontend.Parse(&source.File{Name: "p.vimp", Text: program}, frontend.Options{Probes: r.Probes()})
	if err != nil {
		return "", err
	}
	fitted, err := r.Fit(p)
	var texts []string
	for _, c := range fitted {
		if c.Unread != nil {
			texts = append(texts, c.Unread.Reason)
			continue
		}
		texts = append(texts, fmt.Sprintf("%s: %s", c.Check.Text, c.Verdict))
	}
	return strings.Join(texts, "; "), err
}

const (
	divisors = "Arithmetic diagnostics\n2:3 pp0 ERROR division by zero whenever this operation is evaluated: c / d\n\n"
	checks   = "Assertion checks\n3:3  pp1  PROVED != 1  DEAD\n"
)

var reports = map[string]string{
	divisors + checks:                          "a / b: PROVED; c / d: REFUTED; PROVED != 1: DEAD",
	"Arithmetic diagnostics\nNone\n" + checks:  "a / b: PROVED; c / d: PROVED; PROVED != 1: DEAD",
	checks + "\nanalysed in 3 ms\n":            "PROVED != 1: DEAD",
	divisors + "Assertion checks\nNone":        "report:5:5: the report has no row for the check at p.vimp:3:3",
	checks + "3:3 pp1 PROVED != 1 DEAD":        "report:3:1: the report does not fit the program: p.vimp:3:3 has no check that the report has not named before",
	"Assertion checks\n3:3 pp1 x < 1 PROVED":   "report:2:1: the report does not fit the program: p.vimp:3:3 checks PROVED != 1, not x < 1",
	"Assertion checks\n3:3 pp1 PROVED != 1 OK": "report:2:1: expected a condition, and the verdict PROVED, REFUTED, DEAD or UNKNOWN",

	"Assertion checks\n3:3\u00a0pp1\tPROVED != 1 \x1b[32mDEAD\x1b[0m": "PROVED != 1: DEAD",

	// Which of the two divisions is meant is open, so neither is claimed safe.
	`{"diagnostics": [{"line": 2, "severity": "error", "operation": "division"}]}`: "a / b: UNKNOWN; c / d: UNKNOWN",
	`{"invariants": [{"line": 4, "column": 1, "formula": "a / 0 == 0"}]}`:          "a / 0 == 0: PROVED",
	"{\"invariants\": [\n{\"line\": 9, \"formula\": \"1\"}]}":                      "report:2:1: the report does not fit the program: p.vimp:9 is not where a statement starts",
	`{"invariants": [{"line": 2, "formula": "a <"}]}`:                              `p.vimp:2:3: the claim "a <" does not parse: expected an expression, found the end of the file`,
	"{\n\"checks\": 5}":                                                          `report:2:11: this is no JSON list of claims: in "checks": expected a list, found number`,
	`{"checks": [{"line": "3"}]}`:                                                `report:1:24: this is no claim: in "line": expected an integer, found string`,
	`{"checks": [], "invariant": []}`:                                            `report:1:16: unknown key "invariant": did you mean "invariants"?`,
	`{"checks": [], "loops": [{"line": 2, "formula": "0"}]}`:                     `report:1:16: unknown key "loops": claims go under "checks", "diagnostics" or "invariants"`,
	`{"checks": [{"line": 3, "verdict": "DEAD"}], "Checks": []}`:                 `report:1:46: the key "Checks" comes twice, and the first would be lost`,
	`{"checks": [{"line": 3, "col": 9, "verdict": "DEAD"}]}`:                     `report:1:25: unknown key "col": did you mean "column"?`,
	`{"checker": "mine", "checks": [{"line": 3, "verdict": "DEAD", "time": 1}]}`: "PROVED != 1: DEAD",
	`{"diagnostics": [{"line": 2, "kind": "shift"}]}`:                            "a / b: PROVED; c / d: PROVED; report:1:18: only the diagnostics of divisors are judged",
	`{"version": 2, "checks": []}`:                                               "report:1:1: the claims have version 2, and this release reads version 1",
}

func TestReports(t *testing.T) { expect(t, program, reports) }

func TestLookalikesOnOneLine(t *testing.T) {
	expect(t, `fun main() {
  __voblint_check(a - (b - 1)); __voblint_check(a - b - 1);
  b = 1; x = a / b; b = 0; x = a / b;
}`, map[string]string{
		`{"checks": [{"line": 2, "verdict": "DEAD", "condition": "a-b-1"}]}`:   "a - b - 1: DEAD",
		`{"checks": [{"line": 2, "verdict": "DEAD", "condition": "(a-b)-1"}]}`: "report:1:13: the report does not fit the program: p.vimp:2 has several checks that (a-b)-1 could mean",

		`{"diagnostics": [{"line": 3, "severity": "error", "message": "division by zero: a / b"}]}`:                                               "a / b: UNKNOWN; a / b: UNKNOWN",
		`{"diagnostics": [{"line": 3, "column": 28, "severity": "error", "operation": "division"}]}`:                                              "a / b: PROVED; a / b: REFUTED",
		`{"diagnostics": [{"line": 3, "severity": "error", "operation": "division"}, {"line": 3, "severity": "error", "operation": "division"}]}`: "a / b: REFUTED; a / b: REFUTED",
	})
}

func TestOperationIsNeededOnlyWhereAmbiguous(t *testing.T) {
	expect(t, "fun main() {\n  x = a % b;\n  y = a / c + a % d;\n}", map[string]string{
		`{"diagnostics": [{"line": 2, "severity": "error"}]}`: "a % b: REFUTED; a / c: PROVED; a % d: PROVED",
		`{"diagnostics": [{"line": 3, "severity": "error"}]}`: `report:1:18: the report does not fit the program: p.vimp:3 has a division and a remainder: say which is meant, as "operation"`,
	})
}

func expect(t *testing.T, program string, reports map[string]string) {
	t.Helper()
	for report, want := range reports {
		got, err := fit(program, report)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", report, got, want)
		}
	}
}

func FuzzReports(f *testing.F) {
	for report := range reports {
		f.Add(report)
	}
	f.Fuzz(func(t *testing.T, report string) {
		_, err := fit(program, report)
		if bad, ok := errors.AsType[*source.Error](err); err != nil && (!ok || bad.Pos.Line < 1) {
			t.Errorf("the error has no position: %v", err)
		}
	})
}
