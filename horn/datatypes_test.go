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
	"bicorn/horn/internal/bmc"
	"bicorn/horn/internal/enumerate"
	"bicorn/horn/internal/horntest"
	"bicorn/horn/internal/induct"
	"bicorn/horn/internal/spacer"
	"bicorn/horn/internal/translate"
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

// An engine on its own is not checked, so this finds faults that the kernel would only turn into unknown.
func TestEnginesAgreeOnDatatypes(t *testing.T) {
	z3 := testenv.Z3(t)
	for seed := range 30 {
		text, by := rapid.Custom(randomDatatypes).Example(seed), map[chc.Status]string{}
		system := horntest.Read(t, text)
		ask := func(name string, engine chc.Engine, via *translate.Translation) {
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			defer cancel()
			p := &chc.Problem{System: system, Z3: z3, Lemmas: &chc.Lemmas{}}
			if via != nil {
				image := via.Translate(ctx, system, z3)
				if image == nil {
					return
				}
				p.System = image.System()
			}
			if status := engine.Solve(ctx, p).Status; status == chc.Sat || via == nil {
				by[status] = name
			}
		}
		ask("enumerate", enumerate.Engine{}, nil)
		ask("induct", induct.Engine{}, nil)
		ask("folds", spacer.Engine{}, []*translate.Translation{translate.Sizes, translate.Sums, translate.Shapes}[seed%3])
		if by[chc.Sat] != "" {
			ask("bmc", bmc.Engine{}, nil)
		}
		if by[chc.Sat] != "" && by[chc.Unsat] != "" {
			t.Errorf("%s says sat and %s says unsat of\n%s", by[chc.Sat], by[chc.Unsat], text)
		}
	}
}
