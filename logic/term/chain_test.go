package term

import (
	"testing"

	"bicorn/logic/num"
)

func TestLiftingChainsKeepsTheMeaning(t *testing.T) {
	x := NewVar("x", Int)
	double, square := Num(-1), x
	for i := range int64(2 * longChain) {
		isCase := Eq(x, Num(i))
		double, square = Ite(isCase, Num(2*i), double), Ite(isCase, Num(i*i), square)
	}
	for _, formula := range []*Term{Eq(double, Mul(Num(2), x)), Lt(Add(double, Num(15)), square), Le(Mod(square, Num(7)), Ite(Lt(x, Num(9)), double, x))} {
		lifted := SplitWraps()(formula)
		if lifted.IsComparison() {
			t.Errorf("the chain stays within %s", formula.Op)
		}
		for n := int64(-2); n < 2*longChain+2; n++ {
			env := Env{}
			if env.Set(x, num.Of(n)); env.Holds(lifted) != env.Holds(formula) {
				t.Errorf("they differ at %d", n)
			}
		}
	}
}
