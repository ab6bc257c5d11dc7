package kernel_test

import (
	"errors"
	"strings"
	"testing"

	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// lists has a system in which P pairs each list with its length, and the query is a length below some bound.
type lists struct {
	sort   term.Sort
	x, n   *term.Term
	length *term.Function
}

const empty, cons = 0, 1

func newLists(t *testing.T) lists {
	d := &term.Datatype{Name: "List"}
	d.Constructors = []term.Constructor{{Name: "nil"}, {Name: "cons", Fields: []term.Field{{Name: "head", Sort: term.Int}, {Name: "tail", Sort: d.Sort()}}}}
	if err := term.Close(d); err != nil {
		t.Fatal(err)
	}
	l := lists{sort: d.Sort(), x: term.NewVar("x", d.Sort()), n: term.NewVar("n", term.Int)}
	l.length = function(l.x, func(f *term.Function) *term.Term {
		return term.Ite(term.MadeBy(l.x, empty), term.Num(0), next(f.Call(tail(l.x))))
	})
	return l
}

func function(param *term.Term, body func(*term.Function) *term.Term) *term.Function {
	f := &term.Function{Name: "f", Params: []*term.Term{param}, Result: term.Int}
	f.Body = body(f)
	return f
}

func tail(x *term.Term) *term.Term { return term.FieldOf(x, cons, 1) }
func next(n *term.Term) *term.Term { return term.Add(n, term.Num(1)) }

func (l lists) system(bound int64) (*chc.System, *chc.Pred) {
	p := &chc.Pred{Name: "P", Params: []*term.Term{l.x, l.n}}
	at := func(args ...*term.Term) *chc.Atom { return &chc.Atom{Pred: p, Args: args} }
	body := []chc.Atom{*at(l.x, l.n)}
	return &chc.System{Preds: []*chc.Pred{p}, Clauses: []*chc.Clause{
		{Constraint: term.True, Head: at(term.Zero(l.sort), term.Num(0))},
		{Body: body, Constraint: term.True, Head: at(l.sort.Datatype().Construct(cons, term.NewVar("h", term.Int), l.x), next(l.n))},
		{Body: body, Constraint: term.Lt(l.n, term.Num(bound))},
	}}, p
}

// atLeast returns the law that lengths reach bound, with the proof that suits 0.
func (l lists) atLeast(bound int64) *term.Law {
	law := &term.Law{Vars: []*term.Term{l.x}, Claim: term.Le(term.Num(bound), l.length.Call(l.x))}
	law.Proof = []term.Citation{{Func: l.length, At: law.Vars}, {Law: law, At: []*term.Term{tail(l.x)}}}
	return law
}

func TestACertificateProvesTheLawsOfItsFolds(t *testing.T) {
	l := newLists(t)
	system, p := l.system(0)
	m, k := chc.Model{p: term.Eq(l.n, l.length.Call(l.x))}, kernel.Checker{Solver: testenv.Solver(t)}
	l.length.Laws = []*term.Law{l.atLeast(0)}
	var certificate strings.Builder
	if err := errors.Join(k.Check(system.Clauses, nil, m), k.Write(&certificate, nil, system, m)); err != nil {
		t.Fatal(err)
	}
	if text := certificate.String(); !strings.Contains(text, "induction hypothesis") || strings.Contains(text, "-rec") || strings.Contains(text, "forall") {
		t.Errorf("got\n%s", text)
	}
	testenv.Recheck(t, certificate.String())
}

// Each of these laws, if it were believed, would exclude the empty list, which the clauses do derive.
func TestASpoiltLawIsRejected(t *testing.T) {
	for name, spoil := range map[string]func(lists, *term.Law){
		"the base case fails": func(lists, *term.Law) {},
		"no proof":            func(_ lists, law *term.Law) { law.Proof = nil },
		"it assumes itself":   func(_ lists, law *term.Law) { law.Proof[1].At = law.Vars },
		"it assumes a longer list": func(l lists, law *term.Law) {
			law.Proof[1].At = []*term.Term{l.sort.Datatype().Construct(cons, term.Num(0), l.x)}
		},
		"it assumes the tail of the empty list": func(l lists, law *term.Law) {
			law.Proof = append(law.Proof, term.Citation{Law: law, At: []*term.Term{term.Zero(l.sort)}}, term.Citation{Func: l.length, At: []*term.Term{tail(l.x)}})
		},
		"two laws assume each other": func(l lists, law *term.Law) {
			twin := l.atLeast(1)
			law.Proof, twin.Proof = []term.Citation{{Law: twin, At: law.Vars}}, []term.Citation{{Law: law, At: law.Vars}}
		},
		"it cites a false law": func(l lists, law *term.Law) { law.Proof = []term.Citation{{Law: l.atLeast(2), At: law.Vars}} },
		"it cites a law with a stray variable": func(l lists, law *term.Law) {
			stray := &term.Law{Vars: []*term.Term{l.n}, Claim: law.Claim}
			law.Proof = []term.Citation{{Law: stray, At: stray.Vars}}
		},
		"it cites a function that never ends": func(l lists, law *term.Law) {
			law.Proof = []term.Citation{{Func: function(l.x, func(f *term.Function) *term.Term { return next(f.Call(l.x)) }), At: law.Vars}}
		},
		"an instance of the wrong sort": func(l lists, law *term.Law) { law.Proof[1].At = []*term.Term{l.n} },
		"an empty citation":             func(_ lists, law *term.Law) { law.Proof[0] = term.Citation{} },
	} {
		l := newLists(t)
		system, p := l.system(1)
		l.length.Laws = []*term.Law{l.atLeast(1)}
		spoil(l, l.length.Laws[0])
		if kernel.CheckModel(testenv.Solver(t), system, chc.Model{p: term.Eq(l.n, l.length.Call(l.x))}) == nil {
			t.Errorf("accepted: %s", name)
		}
	}
}

func TestOnlyAClosedFunctionThatDescendsIsAccepted(t *testing.T) {
	l, zero := newLists(t), term.Num(0)
	unless := func(condition, call *term.Term) *term.Term { return term.Ite(condition, zero, next(call)) }
	isEmpty, before := term.MadeBy(l.x, empty), term.Sub(l.n, term.Num(1))
	for name, c := range map[string]struct {
		param *term.Term
		body  func(f *term.Function) *term.Term
		ends  bool
	}{
		"two fields down": {l.x, func(f *term.Function) *term.Term {
			return unless(term.Or(isEmpty, term.MadeBy(tail(l.x), empty)), f.Call(tail(tail(l.x))))
		}, true},
		"down to zero":           {l.n, func(f *term.Function) *term.Term { return unless(term.Le(l.n, zero), f.Call(before)) }, true},
		"down without a bound":   {l.n, func(f *term.Function) *term.Term { return unless(term.Eq(l.n, zero), f.Call(before)) }, false},
		"the same argument":      {l.x, func(f *term.Function) *term.Term { return unless(isEmpty, f.Call(l.x)) }, false},
		"a field that is absent": {l.x, func(f *term.Function) *term.Term { return next(f.Call(tail(l.x))) }, false},
		"a second field that is absent": {l.x, func(f *term.Function) *term.Term {
			return unless(isEmpty, f.Call(tail(tail(l.x))))
		}, false},
		"a call in the condition": {l.x, func(f *term.Function) *term.Term { return unless(term.Lt(zero, f.Call(l.x)), zero) }, false},
		"through another function": {l.x, func(f *term.Function) *term.Term {
			return next(function(l.x, func(*term.Function) *term.Term { return f.Call(l.x) }).Call(l.x))
		}, false},
		"under a quantifier": {l.x, func(f *term.Function) *term.Term {
			return unless(term.Exists([]*term.Term{l.n}, term.And(term.Lt(zero, l.n), term.Eq(l.n, f.Call(l.x)))), zero)
		}, false},
		"a stray variable": {l.x, func(*term.Function) *term.Term { return l.n }, false},
		"no body":          {l.x, func(*term.Function) *term.Term { return nil }, false},
	} {
		system, p := l.system(0)
		call := function(c.param, c.body).Call(c.param)
		m := chc.Model{p: term.And(term.Le(zero, l.n), term.Or(term.Le(call, zero), term.Lt(zero, call)))}
		if err := kernel.CheckModel(testenv.Solver(t), system, m); (err == nil) != c.ends {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
