package rewrite

import (
	"testing"

	"bicorn/horn/internal/horntest"
	"bicorn/internal/testenv"
	"bicorn/logic/term"
)

func TestDropsOnlyWrapsThatCannotOccur(t *testing.T) {
	for rule, want := range map[string]int{
		`(=> (and (L x y) (<= 0 x 254)) (L (mod (+ x 1) 256) y))`:                         0,
		`(=> (and (L x y) (<= 0 x 255)) (L (mod (+ x 1) 256) y))`:                         1,
		`(=> (and (L x y) (<= 0 x 255)) (L (ite (< x 9) (mod (+ x 1) 256) x) y))`:         0,
		`(=> (and (L x y) (<= 0 x 254)) (L (mod (+ x 1) 256) (mod (- x 1) 256)))`:         1,
		`(=> (and (L x y) (<= 0 x 9) (= z (mod (+ (mod (+ x 1) 256) 1) 65536))) (L z y))`: 0,
		`(=> (and (L x y) (= (mod x 256) 3)) (L x y))`:                                    1,
	} {
		c := horntest.Read(t, `(declare-rel L (Int Int)) (rule `+rule+`)`).Clauses[0]
		dropped := map[*term.Term]bool{}
		dropWraps(testenv.Solver(t), c, term.Collect(term.IsWrap, c.Terms()...), dropped)
		if d := without(c, dropped); len(term.Collect(term.IsWrap, d.Terms()...)) != want {
			t.Errorf("%s became %s", c, d)
		}
	}
}

func TestWrapOnceIsExactWithinOneModulus(t *testing.T) {
	x, far := term.NewVar("x", term.Int), term.NewVar("far", term.Int)
	wrap := term.Mod(x, term.Num(256))
	near := term.And(term.Le(term.Num(-256), x), term.Lt(x, term.Num(512)))
	if !testenv.Solver(t).Valid(term.Eq(term.WrapOnce(wrap, far), term.Ite(near, wrap, far))) {
		t.Errorf("%s is not %s", term.WrapOnce(wrap, far), wrap)
	}
}
