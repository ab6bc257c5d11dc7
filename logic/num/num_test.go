package num_test

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/num"
)

// edgy draws numbers at and across the ends of a machine word.
var edgy = rapid.Custom(func(t *rapid.T) *big.Int {
	base := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{0, math.MinInt64, math.MaxInt64, 1 << 32, -1 << 31})).Draw(t, "base")
	v := new(big.Int).Lsh(big.NewInt(base), rapid.SampledFrom([]uint{0, 0, 0, 1, 70}).Draw(t, "shift"))
	return v.Add(v, big.NewInt(rapid.Int64Range(-2, 2).Draw(t, "offset")))
})

func TestArithmeticAgreesWithBig(t *testing.T) {
	type pair struct {
		ours    func(a, b num.Int) num.Int
		theirs  func(z, a, b *big.Int) *big.Int
		divides bool
	}
	operations := map[string]pair{
		"add": {num.Int.Add, (*big.Int).Add, false}, "sub": {num.Int.Sub, (*big.Int).Sub, false}, "mul": {num.Int.Mul, (*big.Int).Mul, false},
		"and": {num.Int.And, (*big.Int).And, false}, "or": {num.Int.Or, (*big.Int).Or, false}, "xor": {num.Int.Xor, (*big.Int).Xor, false},
		"quo": {num.Int.Quo, (*big.Int).Quo, true}, "rem": {num.Int.Rem, (*big.Int).Rem, true},
		"div": {num.Int.Div, (*big.Int).Div, true}, "mod": {num.Int.Mod, (*big.Int).Mod, true},
		"gcd": {num.GCD, func(z, a, b *big.Int) *big.Int { return z.GCD(nil, nil, a, b) }, false},
	}
	testenv.Check(t, func(t *rapid.T) {
		for range 20 {
			x, y := edgy.Draw(t, "x"), edgy.Draw(t, "y")
			a, b := num.OfBig(x), num.OfBig(y)
			for name, op := range operations {
				if op.divides && y.Sign() == 0 {
					continue
				}
				if got, want := op.ours(a, b), num.OfBig(op.theirs(new(big.Int), x, y)); !got.Eq(want) || got.Hash() != want.Hash() {
					t.Fatalf("%s(%s, %s) = %s, want %s", name, x, y, got, want)
				}
			}
			if back, ok := num.Parse(a.String()); !ok || !back.Eq(a) || a.Cmp(b) != x.Cmp(y) || !a.Neg().Add(a).IsZero() {
				t.Fatalf("text, order or negation is wrong for %s and %s", x, y)
			}
		}
	})
}

func TestDivisionByZeroIsTotal(t *testing.T) {
	if a, zero := num.Of(-7), num.Of(0); !a.Quo(zero).IsZero() || !a.Rem(zero).Eq(a) {
		t.Errorf("got %s and %s", a.Quo(zero), a.Rem(zero))
	}
}
