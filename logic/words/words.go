package words

import (
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Words writes comparisons of bounded integers over bit-vectors. Each operation is as wide as its result needs to be
// exact, or as its user looks at: under a remainder by 2^32, a product has 32 bits.
type Words struct {
	bounds bounds
	leaves map[*term.Term]*term.Term
	order  []*term.Term // of the leaves
	memo   map[request]*term.Term
}

// A request asks for the lowest bits of an integer, or for a formula with the width 0.
type request struct {
	t     *term.Term
	width int
}

// AsWords returns a conversion that knows no variable yet.
func AsWords() *Words {
	return &Words{bounds: bounds{}, leaves: term.Binding{}, memo: map[request]*term.Term{}}
}

// Let says that the integer variable v is a word, read as the Type of r, and lies in r.
func (w *Words) Let(v, word *term.Term, r Range) {
	w.bounds[v], w.leaves[v], w.order = &r, word, append(w.order, v)
}

// Range returns bounds on the integer t, or nil if it has none.
func (w *Words) Range(t *term.Term) *Range { return w.bounds.of(t) }

// Formula returns t without the variables of Let. A comparison stays one of integers only if it has no bounds.
func (w *Words) Formula(t *term.Term) *term.Term { return w.at(t, 0) }

// Restate returns a formula over words, floats and Booleans alone that is satisfiable if t is, with the variables of Let in their ranges.
// What rests on other sorts is left to chance.
func (w *Words) Restate(t *term.Term) *term.Term {
	isForeign := func(t *term.Term) bool { return t.Sort != term.Bool && t.Sort.Width() == 0 && !t.Sort.IsFloat() }
	parts := []*term.Term{term.Rewriter(func(t *term.Term) *term.Term {
		if !isForeign(t) && (t.Func != nil || slices.ContainsFunc(t.Args, isForeign)) {
			return term.NewVar("any", t.Sort)
		}
		return t
	})(w.Formula(t))}
	for _, v := range w.order {
		parts = append(parts, w.InRange(v))
	}
	return term.And(parts...)
}

// InRange returns the condition that the word for v lies in its range, which Formula takes for granted.
func (w *Words) InRange(v *term.Term) *term.Term {
	whole := AsWords()
	whole.Let(v, w.leaves[v], w.bounds[v].Type().Range())
	return whole.Formula(w.bounds[v].Holds(v))
}

// Word returns the lowest bits of the integer t.
func (w *Words) Word(t *term.Term, width int) *term.Term { return w.at(t, width) }

func (w *Words) at(t *term.Term, width int) *term.Term {
	r, ok := w.memo[request{t, width}]
	if !ok {
		if width == 0 {
			r = w.keepSort(t)
		} else {
			r = w.lowBits(t, width)
		}
		w.memo[request{t, width}] = r
	}
	return r
}

func (w *Words) keepSort(t *term.Term) *term.Term {
	if word := w.leaves[t]; word != nil {
		return Value(word, w.bounds[t].Type().Signed)
	}
	if t.Op == term.OpIntToBV {
		return w.Word(t.Args[0], t.Sort.Width())
	}
	if t.IsComparison() {
		if compared := w.compare(t.Op, term.Linearize(term.Sub(t.Args[0], t.Args[1]))); compared != nil {
			return compared
		}
	}
	if args := term.Map(w.Formula, t.Args); !slices.Equal(args, t.Args) {
		return t.With(args...)
	}
	return t
}

// Value returns the integer that a word stands for.
func Value(word *term.Term, signed bool) *term.Term {
	if !signed {
		return term.Make(term.OpBVToInt, word)
	}
	half := pow2(word.Sort.Width() - 1)
	return term.Sub(Value(term.Make(term.OpBVXor, word, term.Word(half, word.Sort.Width())), false), term.Const(half))
}

// common returns the narrowest type that holds each of terms, if there is one.
func (w *Words) common(terms ...*term.Term) (Type, bool) {
	var all Range
	for _, t := range terms {
		r := w.bounds.of(t)
		if r == nil {
			return Type{}, false
		}
		all = all.Hull(*r)
	}
	return all.Type(), all.Type().Width <= term.MaxWidth
}

// compare returns "l op 0", or nil. It splits the constant between the sides so that the words are narrowest,
// since x < y needs no more bits than x and y, and a signed wrap no more than its modulus.
func (w *Words) compare(op term.Op, l term.Linear) *term.Term {
	if op == term.OpLt {
		op, l.Const = term.OpLe, above(l.Const)
	}
	switch r := w.bounds.of(l.Term()); {
	case r == nil:
		return nil
	case r.Lo.Sign() > 0 || r.Hi.Sign() < 0 || r.Hi.IsZero() && op == term.OpLe:
		return term.Truth(op == term.OpLe && r.Lo.Sign() <= 0)
	}
	left, right := sides(term.Linear{Summands: l.Summands})
	var best func() *term.Term
	var narrowest int
	for _, strict := range []bool{false, true} {
		constant := l.Const.Sub(num.OfBool(strict))
		for _, onLeft := range []num.Int{offset(left), offset(right).Add(constant)} {
			left.Const, right.Const = onLeft, onLeft.Sub(constant)
			a, b := left.Term(), right.Term()
			if t, ok := w.common(a, b); ok && (best == nil || t.Width < narrowest) && (!strict || op == term.OpLe) {
				narrowest, best = t.Width, func() *term.Term {
					return term.Make(relation(op, t.Signed, strict), w.Word(a, t.Width), w.Word(b, t.Width))
				}
			}
		}
	}
	if best == nil {
		return nil
	}
	return best()
}

// offset returns the constant that makes l a signed wrap, as in (x + 128) mod 256 - 128, and otherwise 0.
func offset(l term.Linear) num.Int {
	if len(l.Summands) == 1 && l.Summands[0].Coeff.Is(1) && l.Summands[0].Atom.Op == term.OpMod {
		wrap := l.Summands[0].Atom
		if k, ok := exponent(wrap.Args[1]); ok && k > 1 && term.Linearize(wrap.Args[0]).Const.Sub(pow2(k-1)).BitLen() < k-1 {
			return pow2(k - 1).Neg()
		}
	}
	return num.Int{}
}

func relation(op term.Op, signed, strict bool) term.Op {
	switch {
	case op == term.OpEq:
		return op
	case signed && strict:
		return term.OpBVSLt
	case signed:
		return term.OpBVSLe
	case strict:
		return term.OpBVULt
	}
	return term.OpBVULe
}

// resize returns the lowest bits of the integer that a word stands for.
func resize(word *term.Term, signed bool, width int) *term.Term {
	switch {
	case width <= word.Sort.Width():
		return term.Extract(word, width-1, 0)
	case signed:
		return term.Resize(term.OpSignExtend, word, width)
	}
	return term.Resize(term.OpZeroExtend, word, width)
}

// lowBits returns a word that is congruent to t.
func (w *Words) lowBits(t *term.Term, width int) *term.Term {
	own, isBounded := w.common(t)
	switch {
	case t.IsConst():
		return term.Word(t.Val, width)
	case w.leaves[t] != nil:
		return resize(w.leaves[t], own.Signed, width)
	case isBounded && own.Width < width:
		return resize(w.Word(t, own.Width), own.Signed, width)
	}
	both := func(op term.Op) *term.Term { return term.Make(op, w.Word(t.Args[0], width), w.Word(t.Args[1], width)) }
	switch t.Op {
	case term.OpAdd, term.OpMul:
		if t.IsNonlinear() {
			return both(term.OpBVMul)
		}
		return w.sum(t, width)
	case term.OpBitAnd:
		return both(term.OpBVAnd)
	case term.OpBitOr:
		return both(term.OpBVOr)
	case term.OpBitXor:
		return both(term.OpBVXor)
	case term.OpBVToInt:
		return resize(w.Formula(t.Args[0]), false, width)
	case term.OpIte:
		return term.Ite(w.Formula(t.Args[0]), w.Word(t.Args[1], width), w.Word(t.Args[2], width))
	case term.OpDiv, term.OpMod, term.OpQuo, term.OpRem:
		if word := w.division(t, width); word != nil {
			return word
		}
	}
	return term.Resize(term.OpIntToBV, w.Formula(t), width)
}

func (w *Words) sum(t *term.Term, width int) *term.Term {
	l := term.Linearize(reduced(t, width))
	for i, s := range l.Summands {
		l.Summands[i].Atom = w.Word(s.Atom, width)
	}
	return Sum(l, width)
}

// division returns the lowest bits of a quotient or remainder, or nil.
func (w *Words) division(t *term.Term, width int) *term.Term {
	x, y := t.Args[0], t.Args[1]
	own, isBounded := w.common(t, x, y)
	truncates := t.Op == term.OpQuo || t.Op == term.OpRem
	isQuotient := t.Op == term.OpQuo || t.Op == term.OpDiv
	k, isShift := exponent(y)
	switch isShift = isShift && k > 0 && (!truncates || isBounded && !own.Signed); {
	case isShift && !isQuotient:
		return resize(w.Word(x, min(k, width)), false, width)
	case isShift && k+width <= term.MaxWidth:
		return term.Extract(w.Word(x, k+width), k+width-1, k)
	case !isBounded:
		return nil
	case own.Signed && !truncates: // from the truncating one, which is one step off where its remainder is negative
		zero, rest := term.Num(0), term.Rem(x, y)
		sign := term.Ite(term.Lt(y, zero), term.Num(-1), term.Num(1))
		if isQuotient {
			return w.Word(term.Sub(term.Quo(x, y), term.Ite(term.Lt(rest, zero), sign, zero)), width)
		}
		return w.Word(term.Add(rest, term.Ite(term.Lt(rest, zero), term.Mul(sign, y), zero)), width)
	}
	quotient, remainder := term.OpBVUDiv, term.OpBVURem
	if own.Signed {
		quotient, remainder = term.OpBVSDiv, term.OpBVSRem
	}
	a, b, zero := w.Word(x, own.Width), w.Word(y, own.Width), term.Word(num.Int{}, own.Width)
	if isQuotient {
		return resize(term.Ite(term.Eq(b, zero), zero, term.Make(quotient, a, b)), own.Signed, width)
	}
	return resize(term.Make(remainder, a, b), own.Signed, width)
}
