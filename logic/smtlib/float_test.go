package smtlib_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/logic/ieee"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// pattern returns the bits of a number whose fields are often at their ends, or near each other's.
func pattern(rng *rand.Rand, f ieee.Format) string {
	field := func(bits uint8, near int64) string {
		all := new(big.Int).Lsh(big.NewInt(1), uint(bits))
		v := []*big.Int{big.NewInt(0), big.NewInt(1), big.NewInt(-1), big.NewInt(near + rng.Int64N(9) - 4), big.NewInt(near + rng.Int64N(9) - 4),
			new(big.Int).Mul(big.NewInt(rng.Int64()), big.NewInt(rng.Int64()))}[rng.IntN(6)]
		return fmt.Sprintf("#b%0*b", bits, v.Mod(v, all))
	}
	return fmt.Sprintf("(fp #b%d %s %s)", rng.IntN(2), field(f.Exponent, 1<<(f.Exponent-1)), field(f.Precision-1, 0))
}

// Each term is read with variables and printed. What we fold it to on constants must be what Z3 makes of both texts.
func TestFloatsMeanWhatTheyDoToZ3(t *testing.T) {
	forms := []string{
		"(fp.add R x y)", "(fp.sub R x y)", "(fp.mul R x y)", "(fp.div R x y)", "(fp.sqrt R x)", "(fp.roundToIntegral R x)", "(fp.neg x)", "(fp.abs x)",
		"(fp.leq x y)", "(fp.gt x y)", "(fp.eq x y)", "(= x y)", "(fp.isNaN x)", "(fp.isInfinite x)", "(fp.isNegative x)", "(fp.isPositive x)",
		"(fp.isNormal x)", "(fp.isSubnormal x)", "(fp.isZero x)", "((_ to_fp 8 24) R x)", "((_ to_fp 11 53) R x)", "((_ to_fp 15 64) R x)",
		"((_ fp.to_sbv 8) R x)", "((_ to_fp 8 24) R #x89abcdef)", "((_ to_fp_unsigned 8 24) R #x89abcdef)", "((_ to_fp 11 53) R 0.1)",
	}
	oracle, rng := testenv.Solver(t), rand.New(rand.NewPCG(1, 2))
	for range 600 {
		f := []ieee.Format{ieee.Half, ieee.Single, ieee.Double, ieee.Extended}[rng.IntN(4)]
		form := strings.Replace(forms[rng.IntN(len(forms))], " R ", " "+ieee.Rounding(max(rng.IntN(8)-3, 0)).String()+" ", 1)
		bound := func(body string) string {
			return fmt.Sprintf("(let ((x %s) (y %s)) %s)", pattern(rng, f), pattern(rng, f), body)
		}
		text := bound("HOLE")
		folded := readTerm(t, strings.Replace(text, "HOLE", form, 1))
		if !folded.IsConst() {
			continue // unspecified
		}
		open := readTerm(t, fmt.Sprintf("(forall ((x %s) (y %[1]s) (z %s)) (= z %s))", term.Float(f), folded.Sort, form))
		value, name := smtlib.Term(folded, nil), func(v *term.Term) string { return v.Name }
		vars := term.Copies(open.Bound())
		goal := fmt.Sprintf("(let ((z %s)) (and (= z %s) %s))", value, form, smtlib.Term(open.Instance(vars...), name))
		if answer, err := oracle.Ask("(simplify " + strings.Replace(text, "HOLE", goal, 1) + ")"); err != nil || answer != "true" {
			t.Fatalf("%s is not %s: %v %v", strings.Replace(text, "HOLE", form, 1), value, answer, err)
		}
	}
}

func readTerm(t *testing.T, text string) *term.Term {
	t.Helper()
	file := &source.File{Text: text}
	items, err := smtlib.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	read, err := smtlib.NewReader(file).Term(items[0])
	if err != nil {
		t.Fatal(text, err)
	}
	return read
}
