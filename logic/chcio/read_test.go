package chcio_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
)

const declarations = "(declare-fun P (Int) Bool) (declare-fun Q (Int) Bool)\n"

const list = "(declare-datatypes ((L 1)) ((par (T) ((nil) (cons (head T) (tail (L T))))))) (declare-fun R ((L Int)) Bool) "

var accepted = map[string]string{
	"; a comment\r(assert (P 1))":                              "P(1) :- true.\n",
	`(assert (P 1)) (exit) isn't ) "SMT`:                       "P(1) :- true.\n",
	`(assert (forall ((x Int)) (P (as x Int))))`:               "P(x) :- true.\n",
	`(assert (P (! (+ 1 2) :named three))) (assert (Q three))`: "P(3) :- true.\nQ(3) :- true.\n",
	`(define-sort M (E) (Array Int E)) (assert (forall ((a (M Int))) (=> (forall ((i Int)) (< i (select a i))) (P (select a 0)))))`: "P(a[0]) :- forall i: i < a[i].\n",
	`(assert (P (select (lambda ((x Int)) (ite (= x 2) 7 0)) 2)))`:                                                                  "P(7) :- true.\n",
	`(assert (forall ((r Real)) (=> (< 1 (/ r 2)) (P (to_int (+ r 0.5))))))`:                                                        "P(to_int(r + (1/2))) :- (1/2) * r > 1.\n",
	`(assert (P (bv2nat (concat #b1 ((_ rotate_left 1) #x9)))))`:                                                                    "P(19) :- true.\n",
	list + `(assert (R (cons 1 (as nil (L Int)))))`:                                                                                 "R(cons(1, nil)) :- true.\n",
	list + `(assert (forall ((l (L Int))) (=> (R l) (P (match l ((nil 0) ((cons h t) h)))))))`:                                      "P(is_nil(l) ? 0 : head(l)) :- R(l), true.\n",
	`(declare-datatypes () ((E z (s (p O))) (O (t (q E))))) (assert (forall ((e E)) (=> (is-s e) (P 1))))`:                          "P(1) :- is_s(e).\n",

	`(assert (forall ((x Int)) (=> (and (P x) (> x 0)) (Q (+ x 1)))))`:              "Q(x + 1) :- P(x), x > 0.\n",
	`(assert (forall ((x Int)) (or (not (P x)) (Q x))))`:                            "Q(x) :- P(x), true.\n",
	`(assert (not (exists ((x Int)) (and (P x) (Q x)))))`:                           "false :- P(x), Q(x), true.\n",
	`(assert (forall ((x Int)) (=> (P x) (> x 0))))`:                                "false :- P(x), x <= 0.\n",
	`(assert (forall ((x Int)) (=> (or (P x) (Q x)) false)))`:                       "false :- P(x), true.\nfalse :- Q(x), true.\n",
	`(assert (and (P 1) (Q 2)))`:                                                    "P(1) :- true.\nQ(2) :- true.\n",
	`(define-fun next ((x Int)) Int (+ x 1)) (assert (let ((y 2)) (P (next y))))`:   "P(3) :- true.\n",
	`(declare-var x Int) (declare-rel R ()) (rule (=> (P x) R) name) (query R)`:     "R() :- P(x), true.\nfalse :- R(), true.\n",
	`(assert (! (P 1) :named one)) (check-sat) (get-model) (exit) (assert (P 1.5))`: "P(1) :- true.\n",

	`(define-fun f ((x Int)) Int (abs x)) (define-fun abs ((x Int)) Int 7) (assert (and (P (f 1)) (Q (abs 1))))`: "P(1) :- true.\nQ(7) :- true.\n",
}

var refused = map[string]string{
	`(declare-fun S (String) Bool)`:                                                             "2:17: strings and sequences are not supported",
	`(declare-fun F (RoundingMode) Bool)`:                                                       "floating-point arithmetic",
	`(declare-sort U 0)`:                                                                        "uninterpreted sorts",
	`(assert (P 1.5))`:                                                                          "2:12: argument 1 of \"P\" must be of sort Int, not Real",
	`(declare-fun B ((_ BitVec 99999999999999999999)) Bool)`:                                    "2:17: the width of a bit-vector",
	`(assert (= #b1 ((_ repeat 2000000000) #xff)))`:                                             "2:16: the width of a bit-vector",
	`(assert (= #b1 ((_ extract 8 8) #xff)))`:                                                   "2:16: the width of a bit-vector",
	`(declare-datatype T ((c (f T))))`:                                                          "has no finite value",
	`(declare-datatypes (X) ((T n (c (f (T (T X))))))) (declare-rel R ((T Int)))`:               "nested beyond the limit",
	`(define-sort D (X) (Array X X)) (declare-rel R ((D (D (D (D (D (D (D (D (D Int)))))))))))`: "nested beyond the limit",
	`(assert (forall ((x Int)) (=> (forall ((y Int)) (P (+ x y))) (Q x))))`:                     "2:31: not a Horn clause: this quantifier",
	`(assert (P (select (lambda ((x Int)) (+ x 1)) 2)))`:                                        "2:20: a lambda is not supported",
	`(rule (P 1)) (query (not (Q 0)))`:                                                          `2:26: not a Horn clause: the query negates "Q"`,
	`(query P) (rule (P 1))`:                                                                    "2:11: rules after a query",
	`(assert (P 1)) (query P)`:                                                                  "2:16: assert cannot be mixed",
	`(rule (P 1)) (assert (not (P 1)))`:                                                         "2:14: assert cannot be mixed",
	`(declare-var x Int) (assert (> x 0))`:                                                      "2:32: declare-var quantifies",
	`(declare-const b Bool) (check-sat b)`:                                                      "with assumptions",
	`(assert (forall ((P Bool)) (P 1)))`:                                                        `2:28: "P" is a variable here`,
	`(assert (let ((|-1| 5)) (P -1)))`:                                                          "2:16: \"-1\" cannot be a name",
	`(assert (forall ((x Int)) (or (P x) (Q x))))`:                                              "2:37: not a Horn clause: it has two heads",
	`(assert (exists ((x Int)) (P x)))`:                                                         "2:9: not a Horn clause: this quantifier",
	`(assert (P (ite (Q 1) 1 2)))`:                                                              "inside an argument",
	`(declare-fun f (Int) Int)`:                                                                 "uninterpreted functions",
	`(assert (P true))`:                                                                         "2:12",
	`(assert (P 1 2))`:                                                                          "2:9",
	`(assert (P y))`:                                                                            "2:12",
	`(assert (P 1)`:                                                                             "2:1: this '(' is never closed",
	`(check-sat) (assert (P 1))`:                                                                "after check-sat",
	`(push 1)`:                                                                                  `"push" is not supported`,
}

func read(text string) (*chcio.Script, error) {
	return chcio.ReadScript(&source.File{Name: "f", Text: text})
}

func TestReadsLooseForms(t *testing.T) {
	for text, want := range accepted {
		if script, err := read(declarations + text); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := script.System.String(); got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestRefusesByName(t *testing.T) {
	for text, want := range refused {
		if _, err := read(declarations + text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAnswerStartsItsLine(t *testing.T) {
	for text, want := range map[string]chc.Status{
		"trying sat first\nunsat": chc.Unsat,
		"sat (model)":             chc.Sat,
		"timeout is 5\nsat in 2s": chc.Sat,
		"timeout":                 chc.Unknown,
		"not known to be sat":     "",
	} {
		if out, err := chcio.ReadOutput(&source.File{Text: text}, chcio.Symbols{}); err != nil || out.Status != want {
			t.Errorf("%q gives %v, %v; want %q", text, out, err, want)
		}
	}
}

// FuzzReadScript requires a positioned error, or clauses that can be written and read again.
func FuzzReadScript(f *testing.F) {
	for _, seeds := range []map[string]string{accepted, refused} {
		for text := range seeds {
			f.Add(declarations + text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		script, err := read(text)
		if err != nil {
			if bad, ok := errors.AsType[*source.Error](err); !ok || bad.Pos.Line < 1 {
				t.Fatalf("an error without a position: %v", err)
			}
			return
		}
		var written strings.Builder
		if err := chcio.WriteScript(&written, script.System, chcio.Header{}); err != nil {
			t.Fatal(err)
		}
		if _, err := read(written.String()); err != nil {
			t.Fatalf("%v\n%s", err, &written)
		}
	})
}

// FuzzReadOutput requires an error, or a model that can be written.
func FuzzReadOutput(f *testing.F) {
	script, err := read(declarations)
	if err != nil {
		f.Fatal(err)
	}
	f.Add("sat\n((define-fun P ((x!0 Int)) Bool (! (Q x!0) :weight 0)) (define-fun Q ((y Int)) Bool (<= y (- 1))))")
	f.Add("sat\n(model (define-fun P ((x Int)) Bool (and (> x 0) (exists ((y Int)) (= x y)))))")
	f.Fuzz(func(t *testing.T, text string) {
		if out, err := chcio.ReadOutput(&source.File{Text: text}, chcio.ScriptSymbols(script.System)); err == nil {
			if err := chcio.WriteModel(io.Discard, script.System.Preds, out.Model); err != nil {
				t.Fatal(err)
			}
		}
	})
}
