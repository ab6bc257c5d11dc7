package facts

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

func TestKnownBitsHoldEveryResult(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		draw := func() (intset.Set, []num.Int) {
			first, step := rapid.Int64Range(0, 300).Draw(t, "first"), rapid.Int64Range(1, 24).Draw(t, "step")
			var members []num.Int
			for i := range rapid.Int64Range(1, 8).Draw(t, "count") {
				members = append(members, num.Of(first+i*step))
			}
			return intset.Between(members[0], members[len(members)-1]).Meet(intset.Congruent(members[0], num.Of(step))), members
		}
		a, xs := draw()
		b, ys := draw()
		for _, op := range []term.Op{term.OpBitAnd, term.OpBitOr, term.OpBitXor} {
			for i := range len(xs) * len(ys) {
				if z, _ := term.Apply(op, xs[i/len(ys)], ys[i%len(ys)]); !byKnownBits(op, a, b).Has(z) {
					t.Fatalf("%s of %v and %v lacks %v", op, a, b, z)
				}
			}
		}
	})
}

func TestKnownBitsKeepAnAlignedAddressInItsPage(t *testing.T) {
	page, offset := intset.Exactly(num.Of(0x4000)), intset.Between(num.Of(0), num.Of(0xff8)).Meet(intset.Congruent(num.Of(0), num.Of(8)))
	if got := bitwise(term.OpBitXor, page, offset); !got.Leq(Add(page, offset)) {
		t.Errorf("got %v", got)
	}
}
