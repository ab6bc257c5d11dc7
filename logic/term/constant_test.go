package term_test

import (
	"testing"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

func TestSharedConstantsHaveTheirValues(t *testing.T) {
	for n := range uint(66) {
		for _, power := range []num.Int{num.Pow2(n), num.Pow2(n).Neg()} {
			for offset := int64(-2); offset <= 2; offset++ {
				v := power.Add(num.Of(offset))
				if shared, own := term.Const(v), term.NewConst(v); !shared.Val.Eq(v) || !term.Equal(shared, own) || shared == own {
					t.Errorf("the constant %s is %s", v, shared.Val)
				}
			}
		}
	}
}
