package absint_test

import (
	"testing"

	"bicorn/absint"
	"bicorn/frontend/verdict"
	"bicorn/logic/intset"
)

func constants() absint.ValueDomain {
	return absint.ValueDomain{
		Name: "constant",
		Round: func(s intset.Set) intset.Set {
			if _, ok := s.Constant(); ok {
				return s
			}
			return intset.Set{}
		},
		Text: func(s intset.Set) string {
			if c, ok := s.Constant(); ok {
				return c.String()
			}
			return "any"
		},
	}
}

func TestOwnValueDomain(t *testing.T) {
	p := parse(t, "fun main() { k = 3; i = 0; while (i < 9) { i = i + k; } __voblint_check(k * k == 9 && i != 1); __voblint_check(k == 3); }")
	own := []absint.ValueDomain{constants()}
	r := analyze(t, p, absint.Config{Domains: own})
	if state := r.StateOf(p.Checks[1]); state != "constant: k=3" || r.Verdict(p.Checks[0]) != verdict.Unknown {
		t.Errorf("got %s and %s", state, r.Verdict(p.Checks[0]))
	}
	if got := analyze(t, p, absint.Config{Domains: own, Analyses: []string{"constant", "interval"}}).Verdict(p.Checks[0]); got != verdict.Proved {
		t.Errorf("beside intervals: got %s", got)
	}
	for _, bad := range [][]absint.ValueDomain{{{Name: "empty"}}, {constants(), constants()}} {
		if _, err := (absint.Config{Domains: bad}).Resolve(); err == nil {
			t.Errorf("%v is accepted", bad)
		}
	}
}
