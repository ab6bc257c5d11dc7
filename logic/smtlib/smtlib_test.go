package smtlib_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/logic/num"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

var x, y = term.NewVar("x", term.Int), term.NewVar("y", term.Int)

func read(text string) (*term.Term, error) {
	f := &source.File{Name: "t.smt2", Text: text}
	items, err := smtlib.Parse(f)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	r := smtlib.NewReader(f)
	for _, v := range []*term.Term{x, y} {
		if err := r.Declare(&smtlib.Sexp{Text: v.Name}, smtlib.Constant(v)); err != nil {
			return nil, err
		}
	}
	return r.Term(items[0])
}

// A sample is a term and its value, which was computed without the constructors' simplifications.
type sample struct {
	term  *term.Term
	value num.Int
}

func drawSample(t *rapid.T, env term.Env) sample {
	pool := []sample{{x, env[x].Int}, {y, env[y].Int}}
	for _, c := range rapid.SliceOfN(rapid.Int64Range(-3, 3), 2, 2).Draw(t, "constants") {
		pool = append(pool, sample{term.Num(c), num.Of(c)})
	}
	for range 8 {
		a, b := rapid.SampledFrom(pool).Draw(t, "a"), rapid.SampledFrom(pool).Draw(t, "b")
		p, q, yes, also := term.AsBool(a.term), term.AsBool(b.term), !a.value.IsZero(), !b.value.IsZero()
		next := rapid.SampledFrom([]sample{
			{term.Add(a.term, b.term), a.value.Add(b.value)}, {term.Sub(a.term, b.term), a.value.Sub(b.value)},
			{term.Mul(a.term, b.term), a.value.Mul(b.value)}, {term.Quo(a.term, b.term), a.value.Quo(b.value)},
			{term.Rem(a.term, b.term), a.value.Rem(b.value)}, {term.Mod(a.term, term.Num(4)), a.value.Mod(num.Of(4))},
			{term.Eq(a.term, b.term), num.OfBool(a.value.Eq(b.value))}, {term.Lt(a.term, b.term), num.OfBool(a.value.Less(b.value))},
			{term.Not(term.Le(a.term, b.term)), num.OfBool(b.value.Less(a.value))},
			{term.And(p, q), num.OfBool(yes && also)}, {term.Or(p, term.Not(q)), num.OfBool(yes || !also)},
			{term.Ite(p, b.term, x), map[bool]num.Int{true: b.value, false: env[x].Int}[yes]},
		}).Draw(t, "next")
		pool = append(pool, sample{term.AsInt(next.term), next.value})
	}
	return pool[len(pool)-1]
}

func TestATermMeansTheSameToUsOurReaderAndZ3(t *testing.T) {
	solver := testenv.Solver(t)
	testenv.Check(t, func(t *rapid.T) {
		env := term.Env{x: term.Value{Int: num.Of(rapid.Int64Range(-9, 9).Draw(t, "x"))}, y: term.Value{Int: num.Of(rapid.Int64Range(-3, 3).Draw(t, "y"))}}
		s := drawSample(t, env)
		text := smtlib.Term(s.term, func(v *term.Term) string { return v.Name })
		back, err := read(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, candidate := range []*term.Term{s.term, back, term.Linearize(s.term).Term()} {
			if got, err := env.Eval(candidate); err != nil || !got.Eq(term.Value{Int: s.value}) {
				t.Fatalf("%s is %s (%v), want %s", candidate, got, err, s.value)
			}
		}
		reply, err := solver.Ask("(simplify (let ((x " + constant(env[x].Int) + ") (y " + constant(env[y].Int) + ")) " + text + "))")
		if err != nil || reply != constant(s.value) {
			t.Fatalf("Z3 takes %s for %s (%v), want %s", text, reply, err, s.value)
		}
	})
}

func constant(v num.Int) string { return smtlib.Term(term.Const(v), nil) }

func TestSharedTermsPrintSmall(t *testing.T) {
	power := x
	for range 60 {
		power = term.Mul(power, power)
	}
	if text := smtlib.Term(power, func(v *term.Term) string { return v.Name }); len(text) > 5000 {
		t.Errorf("sixty squarings take %d bytes", len(text))
	}
}

func TestUsersTextStaysText(t *testing.T) {
	var names smtlib.Names
	hostile := "a|b)\n(assert false)\r;\\"
	items, err := smtlib.Parse(&source.File{Text: smtlib.Comment(hostile) + "\n" + names.New(hostile) + " " + names.New("and")})
	if err != nil || len(items) != 2 || items[0].IsList() || items[1].Is("and") {
		t.Errorf("got %v, %v", items, err)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	if _, err := read(strings.Repeat("(", smtlib.MaxNesting+1)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{`(let ((a (+ x 1))) (ite (< a y 3) (div a (- 2)) |y|))`, `(! (=> (distinct x y) false) :named "a""b")`, `(mod x`, `#x1F ; c`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := read(text)
		if bad, ok := errors.AsType[*source.Error](err); err != nil && (!ok || bad.Pos.Line < 1) {
			t.Errorf("the error has no position: %v", err)
		}
	})
}

func TestADefinitionKeepsItsMeaningWithoutIte(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		env := term.Env{x: term.Value{Int: num.Of(rapid.Int64Range(-9, 9).Draw(t, "x"))}, y: term.Value{Int: num.Of(rapid.Int64Range(-3, 3).Draw(t, "y"))}}
		s, pieces := drawSample(t, env), y
		for i := range int64(8) {
			pieces = term.Ite(term.Eq(x, term.Num(i)), term.Num(i*i%5-2), pieces)
		}
		formula := term.Le(s.term, pieces)
		text := new(smtlib.Signature).Definition(formula, func(v *term.Term) string { return v.Name })
		back, err := read(text)
		if err != nil || env.Holds(back) != env.Holds(formula) {
			t.Fatalf("%s became %s: %v", formula, text, err)
		}
		if term.Size(s.term) < 6 && strings.Contains(text, "ite") {
			t.Fatalf("%s still has an ite", text)
		}
	})
}

func TestNamesAvoidTheKeywordsOfCvc5(t *testing.T) {
	var names smtlib.Names
	for _, word := range []string{"char", "match", "update", "is", "simplify", "include"} {
		if names.New(word) == word {
			t.Errorf("%s is kept", word)
		}
	}
}
