package smtlib_test

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/logic/smt"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

const datatypes = `(declare-datatypes ((Tree 0) (Forest 0)) (((leaf) (node (label Int) (children Forest))) ((none) (some (first Tree) (rest Forest)))))
(declare-datatypes ((Pair 2)) ((par (X Y) ((pair (left X) (right Y))))))`

// grammar gives the forms of each kind of term. A capital letter after $ stands for a term of that kind, and the leaves come first.
var grammar = map[string][]string{
	"B": {"true", "false", "(not $B)", "(and $B $B)", "(or $B $B $B)", "(xor $B $B)", "(=> $B $B)", "(ite $B $B $B)", "(distinct $I $I $I)",
		"(< $I $I)", "(<= $R $R $I)", "(> $R $R)", "(= $R $I)", "(is_int $R)", "(= $A $A)", "(= $N $N)", "(= $F $F)", "(= $T $T)", "(= $P $P)",
		"((_ is node) $T)", "(select $F $V)", "(bvule $W $W)", "(bvult $W $W)", "(bvuge $W $W)", "(bvugt $W $W)", "(bvsle $W $W)", "(bvslt $W $W)",
		"(bvsge $W $W)", "(bvsgt $W $W)", "(bvumul_noovfl $W $W)"},
	"I": {"0", "1", "(- 3)", "4", "(+ $I $I)", "(- $I $I)", "(* $I $I)", "(div $I $I)", "(mod $I $I)", "(rem $I $I)", "(abs $I)",
		"(to_int $R)", "(bv2nat $W)", "(bv2nat $H)", "(select $A $I)", "(label $T)", "(left $P)", "(match $T ((leaf 0) ((node n c) (+ n $I))))"},
	"R": {"0.0", "1.5", "(- 0.25)", "3.0", "(+ $R $R $I)", "(- $R)", "(* $R $R)", "(/ $R $R)", "(/ $I $I)", "(to_real $I)", "(ite $B $R $R)"},
	"W": {"#x0", "#x1", "#x7", "#x8", "#xf", "(_ bv10 4)", "(bvnot $W)", "(bvneg $W)", "(bvand $W $W)", "(bvor $W $W)", "(bvxor $W $W)",
		"(bvnand $W $W)", "(bvnor $W $W)", "(bvxnor $W $W)", "(bvadd $W $W $W)", "(bvsub $W $W)", "(bvmul $W $W)", "(bvudiv $W $W)",
		"(bvurem $W $W)", "(bvsdiv $W $W)", "(bvsrem $W $W)", "(bvsmod $W $W)", "(bvshl $W $W)", "(bvlshr $W $W)", "(bvashr $W $W)",
		"((_ rotate_left 5) $W)", "((_ rotate_right 3) $W)", "(ext_rotate_left $W $W)", "(ext_rotate_right $W $W)", "((_ repeat 4) $V)",
		"((_ int2bv 4) $I)", "((_ extract 68 65) $H)", "((_ zero_extend 3) $V)", "((_ sign_extend 3) $V)", "(right $P)"},
	"V": {"#b0", "#b1", "(bvcomp $W $W)", "(bvredor $W)", "(bvredand $W)", "((_ extract 2 2) $W)"},
	"H": {"(_ bv1 72)", "#xffffffffffffffffff", "(concat $W #x8000000000000000 $W)", "((_ sign_extend 68) $W)", "(bvmul $H $H)", "(bvashr $H $H)", "(bvsmod $H $H)"},
	"A": {"((as const (Array Int Int)) 0)", "((as const (Array Int Int)) 1)", "(store $A $I $I)", "(select $N $I)", "(ite $B $A $A)"},
	"N": {"((as const (Array Int (Array Int Int))) ((as const (Array Int Int)) 0))", "(store $N $I $A)"},
	"F": {"((as const (Array (_ BitVec 1) Bool)) true)", "((as const (Array (_ BitVec 1) Bool)) false)", "(store $F $V $B)", "(store (store $F #b0 $B) #b1 $B)"},
	"T": {"leaf", "(node $I $S)", "(first $S)", "(ite $B $T $T)"},
	"S": {"none", "(some $T $S)", "(children $T)", "(rest $S)"},
	"P": {"((as pair (Pair Int (_ BitVec 4))) 2 #x3)", "((as pair (Pair Int (_ BitVec 4))) $I $W)"},
}

var nonterminal = regexp.MustCompile(`\$[A-Z]`)

// expand fills in a form. With hide, each leaf is a variable, whose value it records.
func expand(t *rapid.T, form string, depth int, hide func(leaf string) string) string {
	if !strings.Contains(form, "$") {
		return hide(form)
	}
	return nonterminal.ReplaceAllStringFunc(form, func(hole string) string {
		forms := grammar[hole[1:]]
		if depth == 0 {
			forms = slices.DeleteFunc(slices.Clone(forms), nonterminal.MatchString)
		}
		return expand(t, rapid.SampledFrom(forms).Draw(t, hole), depth-1, hide)
	})
}

func TestEveryOperatorMeansWhatItDoesToZ3(t *testing.T) {
	oracle, session := testenv.Solver(t), testenv.Solver(t)
	oracle.Send(datatypes)
	testenv.Check(t, func(t *rapid.T) {
		r := smtlib.NewReader(&source.File{})
		parse := func(text string) []*smtlib.Sexp {
			items, err := smtlib.Parse(&source.File{Text: text})
			if err != nil {
				t.Fatal(err)
			}
			return items
		}
		read := func(text string) *term.Term {
			value, err := r.Term(parse(text)[0])
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			return value
		}
		for _, command := range parse(datatypes) {
			if err := r.DeclareDatatypes(command); err != nil {
				t.Fatal(err)
			}
		}
		env, lets := term.Env{}, "(unused 0)"
		hide := func(leaf string) string {
			if rapid.Bool().Draw(t, "constant") {
				return leaf
			}
			v := term.NewVar(fmt.Sprint("k", len(env)), read(leaf).Sort)
			env[v], lets = read(leaf).Value(), lets+" ("+v.Name+" "+leaf+")"
			_ = r.Declare(&smtlib.Sexp{Text: v.Name}, smtlib.Constant(v))
			return v.Name
		}
		var same []string
		for _, form := range grammar[rapid.SampledFrom(slices.Sorted(maps.Keys(grammar))).Draw(t, "kind")] {
			text := expand(t, form, rapid.IntRange(0, 2).Draw(t, "depth"), hide)
			symbolic := read(text)
			value, err := env.Eval(symbolic)
			if errors.Is(err, term.ErrUnspecified) {
				continue
			}
			literal := term.Literal(symbolic.Sort, value)
			if folded := env.Binding().Apply(symbolic); err != nil || !term.Equal(folded, literal) || !symbolic.IsWellSorted() {
				t.Fatalf("%s evaluates to %s (%v), and folds to %s", text, literal, err, folded)
			}
			same = append(same, "(= "+text+" "+smtlib.Term(symbolic, func(v *term.Term) string { return v.Name })+" "+smtlib.Term(literal, nil)+")")
			if v := term.NewVar("v", literal.Sort); form == grammar["A"][2] || literal.Sort.Theory() != term.Arrays {
				if result, found := session.Solve(term.Eq(v, literal), v); result != smt.Sat || !found[v].Eq(value) {
					t.Fatalf("%s comes back from the solver as %v %v", literal, result, found)
				}
			}
		}
		for _, claim := range same {
			if reply, err := oracle.Ask("(push)(assert (let (" + lets + ") (not " + claim + ")))(check-sat)(pop)"); reply != "unsat" {
				t.Fatalf("Z3 says %s (%v) to the negation of %s, where %s", reply, err, claim, lets)
			}
		}
	})
}

// Z3 4.8.12 lacks these operators, or errs on the last two, so they are held to their definitions.
func TestOverflowOperatorsTestTheExactResult(t *testing.T) {
	for a := range 8 {
		for b := range 8 {
			s, u := a-a&4*2, b-b&4*2
			outside := func(n int) bool { return n < -4 || n > 3 }
			for form, want := range map[string]bool{
				"(bvuaddo A B)": a+b > 7, "(bvusubo A B)": a < b, "(bvumulo A B)": a*b > 7, "(bvsaddo A B)": outside(s + u),
				"(bvssubo A B)": outside(s - u), "(bvsmulo A B)": outside(s * u), "(bvsdivo A B)": u != 0 && outside(s/u), "(bvnego A)": outside(-s),
				"(< (sbv_to_int A) (ubv_to_int B))": s < b, "((_ bit2bool 1) A)": a&2 != 0, "(= A (mkbv true true false))": a == 3,
				"(bvsmul_noovfl A B)": s*u <= 3, "(bvsmul_noudfl A B)": s*u >= -4,
			} {
				text := strings.NewReplacer("A", fmt.Sprintf("#b%03b", a), "B", fmt.Sprintf("#b%03b", b)).Replace(form)
				if got, err := read(text); err != nil || got != term.Truth(want) {
					t.Errorf("%s is %v (%v)", text, got, err)
				}
			}
		}
	}
}
