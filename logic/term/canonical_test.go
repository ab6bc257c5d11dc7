package term_test

import (
	"math/big"
	"testing"

	"bicorn/logic/term"
)

func TestCanonTellsTermsApartButNotNames(t *testing.T) {
	spellings := func(names ...string) (all []string) {
		x, y := term.NewVar(names[0], term.Int), term.NewVar(names[1], term.Int)
		b, a := term.NewVar(names[0], term.Bool), term.NewVar(names[1], term.Array(term.Int, term.Int))
		zeros := term.Zero(a.Sort)
		for _, list := range [][]*term.Term{
			{}, {x}, {b}, {a}, {x, x}, {x, y}, {x, y, term.Lt(x, y)}, {x, y, term.Lt(y, x)}, {x, y, term.Le(x, y)},
			{term.Num(1)}, {term.True}, {term.Num(12)}, {term.Num(1), term.Num(2)}, {term.Num(-1)},
			{term.Zero(term.BitVec(8))}, {term.Zero(term.BitVec(9))}, {term.Zero(term.Real)}, {term.Rational(big.NewRat(1, 2))}, {term.Rational(big.NewRat(1, 3))},
			{zeros}, {term.Store(zeros, term.Num(1), term.Num(2))}, {term.Store(zeros, term.Num(2), term.Num(1))},
			{term.Forall([]*term.Term{x}, term.Lt(term.Select(a, x), y))}, {term.Forall([]*term.Term{y}, term.Lt(term.Select(a, x), y))},
			{term.Forall([]*term.Term{x}, term.Le(term.Select(a, x), y))},
		} {
			var c term.Canon
			c.Add(list...)
			all = append(all, string(c.Bytes))
		}
		return all
	}
	first, renamed := map[string]int{}, spellings("p", "q")
	for i, spelled := range spellings("x", "y") {
		if j, seen := first[spelled]; seen || renamed[i] != spelled {
			t.Errorf("list %d is spelled like list %d, or otherwise under other names", i, j)
		}
		first[spelled] = i
	}
}
