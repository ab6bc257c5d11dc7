package term_test

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/term"
)

func TestLambdaReadsLikeTheArrayThatItSpells(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		small := func() *term.Term { return term.Num(rapid.Int64Range(0, 3).Draw(t, "number")) }
		k, shift, choice := term.NewVar("k", term.Int), term.NewVar("shift", term.Int), term.NewVar("choice", term.Bool)
		rule, spelt := term.Lambda(k, term.Add(k, shift)), term.ConstArray(term.Int, term.Num(0))
		for i := range int64(4) {
			spelt = term.Store(spelt, term.Num(i), term.Add(term.Num(i), shift))
		}
		for range 3 {
			index, element := small(), small()
			rule, spelt = term.Ite(choice, rule, term.Store(rule, index, element)), term.Ite(choice, spelt, term.Store(spelt, index, element))
		}
		// The binding has the bound variable too, which must not be captured.
		at, index := term.Binding{shift: small(), choice: term.Truth(rapid.Bool().Draw(t, "choice")), k: small()}, small()
		if got, want := term.Select(at.Apply(rule), index), term.Select(at.Apply(spelt), index); !term.Equal(got, want) {
			t.Fatalf("%s at %s is %s, want %s", at.Apply(rule), index, got, want)
		}
	})
}
