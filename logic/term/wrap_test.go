package term_test

import (
	"testing"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

func TestSplitWrapsKeepsTheValue(t *testing.T) {
	x := term.NewVar("x", term.Int)
	inner := term.Mod(x, term.Num(1024))
	nested := term.Add(inner, term.Mod(term.Sub(term.Mul(term.Num(3), inner), term.Num(700)), term.Num(256)))
	split := term.SplitWraps()(nested)
	if term.Equal(split, nested) {
		t.Fatal("no wrap was split")
	}
	for v := int64(-3100); v <= 3100; v++ {
		if env := (term.Env{x: term.Value{Int: num.Of(v)}}); !env.Holds(term.Eq(split, nested)) {
			t.Fatalf("the values differ at %d", v)
		}
	}
}
