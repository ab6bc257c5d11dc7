package linear

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/num"
)

func TestPolynomials(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		var p Poly
		for _, c := range rapid.SliceOfN(rapid.Int64Range(-60, 60), 0, 5).Draw(t, "coefficients") {
			p = append(p, num.Of(c))
		}
		p = p.trimmed()
		const limit = 80
		samples, first := make([]num.Int, limit), int64(limit)
		for i := int64(limit - 1); i >= 0; i-- {
			if samples[i] = p.At(num.Of(i)); samples[i].Sign() > 0 {
				first = i
			}
		}
		if got := p.FirstPositive(num.Of(limit)); !got.Is(first) {
			t.Fatalf("%v is first positive at %d, not %s", p, first, got)
		}
		if q, ok := Fit(samples[:5]); !ok || len(q.Add(p.Mul(Poly{num.Of(-1)}))) > 0 {
			t.Fatalf("the samples of %v give %v", p, q)
		}
	})
}
