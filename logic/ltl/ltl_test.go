package ltl_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"bicorn/internal/source"
	"bicorn/logic/ltl"
	"bicorn/logic/ltl/ltltest"
	"bicorn/logic/term"
)

var start = source.Pos{Line: 1, Column: 1}

func parse(t *testing.T, text string) *ltl.Spec {
	t.Helper()
	spec, err := ltl.Parse("f", start, text)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestAutomatonAcceptsTheLassosOfWhichTheFormulaIsFalse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		text := ltltest.Formula(random, 1+random.IntN(4), "a", "b", "c")
		spec, err := ltl.Parse("f", start, text)
		if err != nil && strings.Contains(err.Error(), "limit") {
			continue
		}
		states, err := ltl.Refuter(spec.Formula)
		if err != nil {
			t.Fatal(text, err)
		}
		for range 12 {
			word := make([]ltltest.Letter, 1+random.IntN(6))
			for i := range word {
				word[i] = ltltest.Letter(random.IntN(8))
			}
			back := random.IntN(len(word))
			graph := ltltest.Graph{Letters: word}
			for i := range word {
				graph.Next = append(graph.Next, []int{i + 1})
			}
			graph.Next[len(word)-1] = []int{back}
			if holds := ltltest.Holds(spec.Formula, word, back); graph.Accepted(states[0]) == holds {
				t.Fatalf("%s is %v of %v, back to %d, and so says its refuter", text, holds, word, back)
			}
			for _, s := range states {
				if constant := (ltltest.Graph{Letters: word[:1], Next: [][]int{{0}}}); constant.Accepted(s) != word[0].Satisfies(s.Constantly) {
					t.Fatalf("%s: state %d is wrong about the letter %v, repeated", text, s.ID, word[0])
				}
				if s.Universal && !graph.Accepted(s) {
					t.Fatalf("%s: state %d is not universal", text, s.ID)
				}
				for i, e := range s.Edges {
					isOpen := func(e ltl.Edge) bool { return word[0].Satisfies(e.Label) }
					if !e.Rivalled && isOpen(e) && slices.ContainsFunc(s.Edges[i+1:], isOpen) {
						t.Fatalf("%s: state %d has a choice", text, s.ID)
					}
					if !e.Leaves && (e.To.Kind != s.Kind || s.Kind == ltl.All && !e.Accepting) || e.Accepting && (e.Leaves || s.Kind == ltl.None) {
						t.Fatalf("%s: state %d is not of its kind", text, s.ID)
					}
				}
			}
		}
	}
}

func shape(f *ltl.Formula) string {
	switch {
	case f.Op == ltl.Now:
		return term.Format(f.Cond, func(v *term.Term) string { return v.Name })
	case f.X == nil:
		return string(f.Op) + shape(f.Y)
	}
	return "(" + shape(f.X) + string(f.Op) + shape(f.Y) + ")"
}

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		`G F "a" -> F "b"`:                  "(GFa->Fb)",
		`GF"a"->"b"->"c"`:                   "(GFa->(b->c))",
		`!"a" U "b" && "c" || "a" R "b"`:    "(((!aUb)&&c)||(aRb))",
		"\"a\" U \"b\" R\n\t(\"c\"||\"a\")": "(aU(bR(c||a)))",
	} {
		if got := shape(parse(t, text).Formula); got != want {
			t.Errorf("%s reads as %s, not %s", text, got, want)
		}
	}
}

func TestMistakesHaveColumnAndCause(t *testing.T) {
	var large []string
	for _, atom := range "abcdefghijklmnop" {
		large = append(large, `G "`+string(atom)+`"`)
	}
	for text, want := range map[string]string{
		`G ("é" -> X "b")`:          "f:1:11: there is no operator X",
		`G request`:                 `f:1:3: expected an atom in double quotes`,
		`G ("a"`:                    "f:1:7: expected an operator or a closing parenthesis, and the formula ends",
		`"a" "b"`:                   "f:1:5: expected U, R",
		`F "a`:                      "f:1:3: this atom has no closing",
		`F " "`:                     "f:1:3: this atom is empty",
		``:                          "f:1:1: expected an atom",
		strings.Repeat("(", 1<<20):  "f:1:1001: the formula is longer",
		strings.Join(large, " || "): "f:1:1: the automaton of this formula would pass the limit",
	} {
		if _, err := ltl.Parse("f", start, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

func TestFormulasInFiles(t *testing.T) {
	places := func(specs []*ltl.Spec, err error) (found []string) {
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range specs {
			found = append(found, s.Span.Start.String()+" "+s.Text)
		}
		return found
	}
	program := &source.File{Text: "char *s = \"// ltl: no\"; // ltl: G \"a\"\n/* LTL: F\n \"b\" */ // about ltl: nothing\n//@ ltl G (\"c\");\n// LTL (a logic) has \"atoms\""}
	if got := places(ltl.InComments(program)); !slices.Equal(got, []string{`1:33 G "a"`, `2:9 F "b"`, `4:9 G ("c")`}) {
		t.Errorf("in comments: %q", got)
	}
	prp := &source.File{Text: "CHECK( init(main()), LTL( G (\"(a))\" U (\"b\")) ) )\nCHECK(init(main()),LTL(F \"b\"))"}
	if got := places(ltl.InPropertyFile(prp)); !slices.Equal(got, []string{`1:27 G ("(a))" U ("b"))`, `2:24 F "b"`}) {
		t.Errorf("in a property file: %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`G ("request" -> F "grant") && !("a" U true) R GF "b"`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := ltl.Parse("f", start, text); err != nil && len(source.Faults(err)) != 1 {
			t.Errorf("no position: %v", err)
		}
	})
}
