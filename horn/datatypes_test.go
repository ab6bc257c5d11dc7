package horn_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"bicorn/horn"
	"bicorn/horn/internal/enumerate"
	"bicorn/horn/internal/horntest"
	"bicorn/horn/internal/induct"
	"bicorn/horn/internal/spacer"
	"bicorn/internal/testenv"
	"bicorn/logic/chc"
)

// The first line of each file gives the answer, and the engine that must find it.
func TestDatatypesHaveCertificates(t *testing.T) {
	paths, err := filepath.Glob("testdata/datatypes/*.smt2")
	if err != nil || paths == nil {
		t.Fatal("no files: ", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			var want chc.Status
			var engine string
			if err == nil {
				_, err = fmt.Sscanf(string(text), "; %s by %s", &want, &engine)
			}
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			answer := horn.Solve(ctx, horntest.Read(t, string(text)), horn.SolveOptions{Z3: testenv.Z3(t), Engines: []string{engine}})
			if answer.Status != want {
				t.Fatalf("got %s: %s", answer.Status, answer.Reason)
			}
			var certificate strings.Builder
			if err := answer.Certify(ctx, &certificate); err != nil {
				t.Fatal(err)
			}
			testenv.Recheck(t, certificate.String())
		})
	}
}

// randomDatatypes draws clauses over lists of options, with selectors that may not fit.
func randomDatatypes(t *rapid.T) string {
	forms := map[byte][]string{
		'I': {"x", "y", "0", "1", "(+ $I 1)", "(value $O)"},
		'O': {"o", "none", "(some $I)", "(head $L)"},
		'L': {"k", "l", "nil", "(cons $O $L)", "(cons $O $L)", "(tail $L)"},
		'B': {"true", "true", "(= $L $L)", "(= $O $O)", "(< $I $I)", "((_ is cons) $L)", "((_ is some) $O)", "(not $B)", "(or $B $B)"},
	}
	var fill func(text string, depth int) string
	fill = func(text string, depth int) string {
		before, after, found := strings.Cut(text, "$")
		if !found {
			return text
		}
		options := forms[after[0]]
		if depth == 0 {
			options = options[:2]
		}
		return before + fill(rapid.SampledFrom(options).Draw(t, "form"), depth-1) + fill(after[1:], depth)
	}
	return fill(`(declare-datatypes ((Option 0) (List 0)) (((none) (some (value Int))) ((nil) (cons (head Option) (tail List)))))
		(declare-var k List) (declare-var l List) (declare-var o Option)
		(declare-rel P (List Int)) (declare-rel Q (List Option)) (declare-rel bad ())
		(rule (=> $B (P $L $I)))
		(rule (=> (and (P l x) $B) (P $L $I)))
		(rule (=> (and (P l x) $B) (Q $L $O)))
		(rule (=> (and (P k y) (Q l o) $B $B (= $L $L)) bad))
		(query bad)`, 2)
}

// Engines on their own are not checked, so this finds faults that the kernel would only turn into unknown.
func TestEnginesAgreeOnDatatypes(t *testing.T) {
	z3, answered := testenv.Z3(t), map[chc.Status]int{}
	testenv.Check(t, func(rt *rapid.T) {
		text, by := randomDatatypes(rt), map[chc.Status]string{}
		system := horntest.Read(t, text)
		for name, solve := range map[string]func(context.Context) chc.Answer{
			"enumerate": func(ctx context.Context) chc.Answer {
				return enumerate.Engine{}.Solve(ctx, &chc.Problem{System: system, Z3: z3, Lemmas: &chc.Lemmas{}})
			},
			"induct": func(ctx context.Context) chc.Answer {
				return induct.Engine{}.Solve(ctx, &chc.Problem{System: system, Z3: z3, Lemmas: &chc.Lemmas{}})
			},
			"Spacer and the folds": func(ctx context.Context) chc.Answer {
				return horn.Solve(ctx, system, horn.SolveOptions{Z3: z3, Engines: []string{spacer.Engine{Global: true}.Name()}})
			},
		} {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			status := solve(ctx).Status
			cancel()
			by[status] = name
			answered[status]++
		}
		if by[chc.Sat] != "" && by[chc.Unsat] != "" {
			rt.Fatalf("%s says sat and %s says unsat of\n%s", by[chc.Sat], by[chc.Unsat], text)
		}
	})
	t.Log(answered)
}
