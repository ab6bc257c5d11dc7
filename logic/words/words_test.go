package words_test

import (
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/testenv"
	"bicorn/logic/num"
	"bicorn/logic/term"
	"bicorn/logic/words"
)

// A drawing makes random terms whose variables each have a value.
type drawing struct {
	*rapid.T
	env term.Env
}

func (d drawing) between(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(d.T, "number") }

func pick[E any](d drawing, among ...E) E { return among[d.between(0, len(among)-1)] }

// number favours the values next to a power of two.
func (d drawing) number(bits int) num.Int {
	n := num.Pow2(uint(d.between(0, bits))).Mul(num.Of(int64(pick(d, 0, 1, -1))))
	return n.Add(num.Of(int64(pick(d, 0, -1, d.between(-40, 40)))))
}

func (d drawing) word(width, depth int) *term.Term {
	operand := func(width int) *term.Term { return d.word(width, depth-1) }
	switch form := d.between(0, min(depth, 1)*10+1); {
	case form == 0:
		return term.Word(d.number(width), width)
	case form == 1:
		v := term.NewVar("w", term.BitVec(width))
		d.env[v] = term.Word(d.number(width), width).Value()
		return v
	case form == 2:
		return term.Make(pick(d, term.OpBVNot, term.OpBVNeg), operand(width))
	case form == 3:
		return term.Ite(d.ofWords(depth-1), operand(width), operand(width))
	case form == 4:
		low := d.between(0, 9)
		return term.Extract(operand(low+width+d.between(0, 2)), low+width-1, low)
	case form == 5:
		return term.Resize(pick(d, term.OpZeroExtend, term.OpSignExtend), operand(d.between(1, width)), width)
	case form == 6 && width > 1:
		high := d.between(1, width-1)
		return term.Make(term.OpConcat, operand(high), operand(width-high))
	}
	return term.Make(term.OpBVAnd+term.Op(d.between(0, int(term.OpBVAShr-term.OpBVAnd))), operand(width), operand(width))
}

func (d drawing) ofWords(depth int) *term.Term {
	width := pick(d, 1, 3, 8, 32, 70)
	return term.Make(pick(d, term.OpEq, term.OpBVULe, term.OpBVULt, term.OpBVSLe, term.OpBVSLt), d.word(width, depth), d.word(width, depth))
}

func (d drawing) value(t *term.Term) term.Value {
	v, err := d.env.Eval(t)
	if err != nil {
		d.Fatalf("%s: %v", t, err)
	}
	return v
}

// check draws many cases for each of rapid's, since there are many operators to meet.
func check(t *testing.T, law func(drawing)) {
	testenv.Check(t, func(t *rapid.T) {
		for range 40 {
			law(drawing{t, term.Env{}})
		}
	})
}

func TestAWordKeepsItsValueAsAnInteger(t *testing.T) {
	check(t, func(d drawing) {
		word := d.word(pick(d, 1, 4, 8, 32, 70), d.between(1, 3))
		n, images := words.AsIntegers(word, d.ofWords(0)), map[*term.Term]*term.Term{}
		term.Walk(func(t *term.Term) {
			want := d.value(t)
			if t.Sort.Width() > 0 {
				want = d.value(words.Value(t, n.Type(t.Sort).Signed))
			}
			if t.Op == term.OpVar {
				images[t] = term.NewVar("i", term.Int)
				d.env[images[t]] = want
				return
			}
			images[t] = n.Apply(t, term.Map(func(a *term.Term) *term.Term { return images[a] }, t.Args))
			if got := d.value(images[t]); !got.Eq(want) || !term.TheoryOf(images[t]).Within(term.Integers) {
				d.Fatalf("%s is %v, but %s is %v", t, want.Int, images[t], got.Int)
			}
		}, word)
	})
}

func TestASumKeepsItsValueAsALinearForm(t *testing.T) {
	check(t, func(d drawing) {
		width := pick(d, 1, 4, 32)
		shared := d.word(width, 1)
		word := term.Make(pick(d, term.OpBVAdd, term.OpBVSub), term.Make(term.OpBVMul, d.word(width, 0), shared), pick(d, shared, d.word(width, 2)))
		l, want := words.Linearize(word), d.value(word)
		if sum := words.Sum(l, width); !d.value(sum).Eq(want) || d.value(words.IsZero(l, width)).IsTrue() != want.Int.IsZero() {
			d.Fatalf("%s is not %s", word, sum)
		}
	})
}

func (d drawing) integer(w *words.Words, depth int) *term.Term {
	operand := func() *term.Term { return d.integer(w, depth-1) }
	switch d.between(0, min(depth, 1)*5+1) {
	case 0:
		return term.Const(d.number(pick(d, 3, 33)))
	case 1:
		value := d.number(pick(d, 3, 33))
		r := words.Range{Lo: value.Sub(d.number(8).Abs()), Hi: value.Add(d.number(8).Abs())}
		v, word := term.NewVar("i", term.Int), term.NewVar("w", term.BitVec(r.Type().Width))
		d.env[v], d.env[word] = term.Value{Int: value}, term.Word(value, r.Type().Width).Value()
		w.Let(v, word, r)
		return v
	case 2:
		return term.Ite(term.Make(pick(d, term.OpEq, term.OpLe, term.OpLt), operand(), operand()), operand(), operand())
	case 3:
		divisor := pick(d, num.Pow2(uint(d.between(0, 33))), num.Of(3), num.Of(-2), num.Of(-1))
		return term.Make(pick(d, term.OpDiv, term.OpMod, term.OpQuo, term.OpRem), operand(), term.Const(divisor))
	}
	return term.Make(pick(d, term.OpAdd, term.OpMul, term.OpQuo, term.OpRem, term.OpBitAnd, term.OpBitOr, term.OpBitXor), operand(), operand())
}

func TestABoundedIntegerKeepsItsValueAsAWord(t *testing.T) {
	check(t, func(d drawing) {
		w := words.AsWords()
		integer, width := d.integer(w, d.between(1, 3)), d.between(1, 70)
		want := d.value(integer).Int
		if r := w.Range(integer); r.Holds(term.Const(want)) != term.True {
			d.Fatalf("%s is %v, outside %v", integer, want, r)
		}
		if word := w.Word(integer, width); !d.value(word).Eq(term.Word(want, width).Value()) {
			d.Fatalf("%s is %v, but %s is %v", integer, want, word, d.value(word).Int)
		}
		formula := term.Make(pick(d, term.OpEq, term.OpLe, term.OpLt), integer, pick(d, term.Const(want), d.integer(w, 1)))
		if image := w.Formula(formula); !d.value(image).Eq(d.value(formula)) || term.TheoryOf(image).Has(term.Ints) {
			d.Fatalf("%s became %s", formula, image)
		}
	})
}

func TestRangesFollowFromTheirFormula(t *testing.T) {
	check(t, func(d drawing) {
		w := words.AsWords()
		defined, parts := d.integer(w, 2), []*term.Term{}
		for _, v := range term.Vars(defined) {
			r := w.Range(v)
			parts = append(parts, pick(d, r.Holds(v), term.And(term.Lt(term.Const(r.Lo.Sub(num.Of(1))), v), term.Ge(term.Neg(v), term.Const(r.Hi.Neg())))))
		}
		y := term.NewVar("y", term.Int)
		d.env[y] = d.value(defined)
		ranges := words.Ranges(term.And(append(parts, pick(d, term.Eq(y, defined), term.Eq(term.Neg(y), term.Neg(defined))))...))
		if _, ok := ranges[y]; !ok {
			d.Fatalf("%s has no range", defined)
		}
		for v, r := range ranges {
			if !d.env.Holds(r.Holds(v)) {
				d.Fatalf("%s is outside %v, where y is %s", v, r, defined)
			}
		}
	})
}
