// Package horntest gives tests clauses, from text or at random.
package horntest

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/term"
)

// Read parses SMT-LIB commands in which x, y, z and n are integer variables and a and b Boolean ones.
func Read(t testing.TB, commands string) *chc.System {
	t.Helper()
	const variables = `(declare-var x Int) (declare-var y Int) (declare-var z Int) (declare-var n Int)
		(declare-var a Bool) (declare-var b Bool)`
	script, err := chcio.ReadScript(&source.File{Name: "test.smt2", Text: variables + commands})
	if err != nil {
		t.Fatal(err)
	}
	return script.System
}

// Vars returns three integer variables and a Boolean one.
func Vars() []*term.Term {
	return []*term.Term{term.NewVar("x", term.Int), term.NewVar("y", term.Int), term.NewVar("z", term.Int), term.NewVar("b", term.Bool)}
}

// Term draws a linear term of the given sort over vars, which must have both sorts.
func Term(t *rapid.T, sort term.Sort, vars []*term.Term, depth int) *term.Term {
	pick := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") }
	integer := func() *term.Term { return Term(t, term.Int, vars, depth-1) }
	formula := func() *term.Term { return Term(t, term.Bool, vars, depth-1) }
	constant := func() *term.Term { return term.Num(int64(pick(7) - 3)) }
	variable := func() *term.Term {
		fitting := slices.DeleteFunc(slices.Clone(vars), func(v *term.Term) bool { return v.Sort != sort })
		return fitting[pick(len(fitting))]
	}
	forms := []func() *term.Term{variable, variable, constant,
		func() *term.Term { return term.Add(integer(), integer()) },
		func() *term.Term { return term.Mul(constant(), integer()) },
		func() *term.Term { return term.Ite(formula(), integer(), integer()) },
		func() *term.Term {
			return term.Make([]term.Op{term.OpDiv, term.OpMod, term.OpQuo, term.OpRem}[pick(4)], integer(), term.Num([]int64{2, 3, -2}[pick(3)]))
		},
	}
	if sort == term.Bool {
		forms = []func() *term.Term{
			func() *term.Term { return term.Le(integer(), integer()) },
			func() *term.Term { return term.Eq(integer(), integer()) },
			variable,
			func() *term.Term { return term.Not(formula()) },
			func() *term.Term { return term.And(formula(), formula()) },
			func() *term.Term { return term.Or(formula(), formula()) },
			func() *term.Term { return term.Eq(formula(), formula()) },
			func() *term.Term { return term.Ite(formula(), formula(), formula()) },
		}
	}
	if depth <= 0 {
		forms = forms[:3]
	}
	return forms[pick(len(forms))]()
}

// System draws a small system with one query. Its clauses may have two atoms in the body, and may be recursive.
func System(t *rapid.T) *chc.System {
	system := &chc.System{}
	for i := range rapid.IntRange(1, 4).Draw(t, "predicates") {
		params := Vars()[rapid.IntRange(0, 2).Draw(t, "first"):rapid.IntRange(3, 4).Draw(t, "last")]
		system.Preds = append(system.Preds, &chc.Pred{Name: fmt.Sprint("P", i), Params: params})
	}
	vars := Vars()
	atom := func(p *chc.Pred, depth int) chc.Atom {
		return chc.Atom{Pred: p, Args: term.Map(func(v *term.Term) *term.Term { return Term(t, v.Sort, vars, depth) }, p.Params)}
	}
	add := func(head *chc.Pred, body ...*chc.Pred) {
		c := &chc.Clause{Constraint: Term(t, term.Bool, vars, 2)}
		for _, p := range body {
			c.Body = append(c.Body, atom(p, 0))
		}
		if head != nil {
			c.Head = new(atom(head, 1))
		}
		system.Clauses = append(system.Clauses, c)
	}
	var previous []*chc.Pred
	for _, p := range system.Preds {
		add(p, previous...)
		previous = []*chc.Pred{p}
	}
	anyPred := rapid.SampledFrom(system.Preds)
	for range rapid.IntRange(0, 3).Draw(t, "more") {
		add(anyPred.Draw(t, "head"), rapid.SliceOfN(anyPred, 0, 2).Draw(t, "body")...)
	}
	add(nil, previous...)
	return system
}
