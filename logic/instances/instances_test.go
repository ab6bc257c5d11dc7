package instances_test

import (
	"fmt"
	"testing"

	"bicorn/internal/testenv"
	"bicorn/logic/instances"
	"bicorn/logic/lemma"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

var (
	ints       = term.Array(term.Int, term.Int)
	a, b, c    = term.NewVar("a", ints), term.NewVar("b", ints), term.NewVar("c", ints)
	base, i, k = term.NewVar("base", term.Int), term.NewVar("i", term.Int), term.NewVar("k", term.Int)
)

func address(t *term.Term) *term.Term { return term.Add(base, term.Mul(term.Num(4), t)) }

func TestMatchesFollowArraysAndSolveAddresses(t *testing.T) {
	positive := term.Forall([]*term.Term{k}, term.Lt(term.Num(0), term.Select(a, address(k))))
	m := instances.NewMatcher(term.Eq(b, term.Store(a, address(i), i)), term.Select(b, address(term.Num(7))),
		term.Select(b, i), term.Select(c, address(term.Num(9))))
	if got := fmt.Sprint(m.Tuples(positive)); got != "[[i] [7]]" {
		t.Errorf("got %s", got)
	}
}

func TestWeakenKeepsTheInstancesThatMatter(t *testing.T) {
	s, positive := testenv.Solver(t), term.Forall([]*term.Term{k}, term.Lt(term.Num(0), term.Select(a, k)))
	for element, want := range map[int64]smt.Result{0: smt.Unsat, 1: smt.Sat} {
		weaker := instances.Weaken(term.And(positive, term.Eq(term.Select(a, i), term.Num(element))))
		if got, _ := s.Solve(weaker); got != want || lemma.IsQuantified(weaker) {
			t.Errorf("%s is %s, want %s", weaker, got, want)
		}
	}
}

func TestBoundariesDecideWhatValuesWouldEnumerate(t *testing.T) {
	avoids := term.Forall([]*term.Term{k}, term.Ne(term.Ite(term.Lt(k, base), term.Mul(term.Num(2), k), term.Num(1)), term.Mul(term.Num(2), i)))
	if got, _ := lemma.Solve(testenv.Solver(t), term.And(avoids, term.Lt(term.Add(i, term.Num(1000)), base))); got != smt.Unsat {
		t.Errorf("got %s", got)
	}
}
