package chcio_test

import (
	"slices"
	"strings"
	"testing"

	"bicorn/internal/source"
	"bicorn/logic/chcio"
	"bicorn/logic/smtlib"
)

// The rules are those of the format checker of CHC-COMP.
func TestScriptsHaveTheStrictShape(t *testing.T) {
	for _, text := range []string{
		`(assert (forall ((x Int)) (=> (and (> x 0) (< x 0)) false)))`,
		declarations + `(assert (P 1)) (assert (forall ((x Int)) (=> (P x) (Q x)))) (assert (not (Q 2))) (assert (not (P 2)))`,
		declarations + `(assert (forall ((x Int)) (=> (and (> x 0) (P x) (< x 9) (Q (+ x 1))) (P x))))`,
		list + `(assert (R (cons 1 (as nil (L Int)))))`,
	} {
		script, err := read(text)
		if err != nil {
			t.Fatal(err)
		}
		var written strings.Builder
		if err := chcio.WriteScript(&written, script.System, chcio.Header{}); err != nil {
			t.Fatal(err)
		}
		commands, err := smtlib.Parse(&source.File{Text: written.String()})
		if err != nil {
			t.Fatal(err)
		}
		preds, queries := map[string]bool{}, 0
		isAtom := func(e *smtlib.Sexp) bool {
			return preds[e.Text] || preds[e.Head()] && !slices.ContainsFunc(e.List, (*smtlib.Sexp).IsList)
		}
		for _, c := range commands {
			if c.Head() == "declare-fun" {
				preds[c.List[1].Text] = true
			}
			if c.Head() != "assert" {
				continue
			}
			forall := c.List[1]
			body, head := forall.List[2].List[1], forall.List[2].List[2]
			atoms := body.List[1 : len(body.List)-1]
			if queries > 0 || len(forall.List[1].List) == 0 || body.Head() != "and" || isAtom(body.List[len(body.List)-1]) ||
				slices.ContainsFunc(atoms, func(e *smtlib.Sexp) bool { return !isAtom(e) }) || !isAtom(head) && !head.Is("false") {
				t.Errorf("the clause at %s is out of shape:\n%s", c.Pos, &written)
			}
			if head.Is("false") {
				queries++
			}
		}
		if len(preds) == 0 || queries != 1 {
			t.Errorf("there are %d predicates and %d queries:\n%s", len(preds), queries, &written)
		}
	}
}
