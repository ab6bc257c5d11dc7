package kernel

import (
	"testing"

	"bicorn/internal/testenv"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A counter counts from 0 while it is below a limit, and fails at a goal.
type counter struct {
	chc.System
	x                 *term.Term
	start, step, fail *chc.Clause
}

func newCounter(limit, goal int64) *counter {
	x := term.NewVar("x", term.Int)
	p := &chc.Pred{Name: "P", Params: []*term.Term{x}}
	at := func(t *term.Term) *chc.Atom { return &chc.Atom{Pred: p, Args: []*term.Term{t}} }
	c := &counter{
		x:     x,
		start: &chc.Clause{Constraint: term.Eq(x, term.Num(0)), Head: at(x)},
		step:  &chc.Clause{Body: []chc.Atom{*at(x)}, Constraint: term.Lt(x, term.Num(limit)), Head: at(term.Add(x, term.Num(1)))},
		fail:  &chc.Clause{Body: []chc.Atom{*at(x)}, Constraint: term.Eq(x, term.Num(goal))},
	}
	c.System = chc.System{Preds: []*chc.Pred{p}, Clauses: []*chc.Clause{c.start, c.step, c.fail}}
	return c
}

func (c *counter) apply(clause *chc.Clause, x *term.Term, premises ...*chc.Derivation) *chc.Derivation {
	return &chc.Derivation{Clause: clause, Values: term.Binding{c.x: x}, Premises: premises}
}

// count derives P(from+rounds) from start, which derives P(from).
func (c *counter) count(start *chc.Derivation, from *term.Term, rounds int64) *chc.Derivation {
	r := &chc.Repeat{Index: term.NewVar("i", term.Int), Count: term.Num(rounds), Start: start}
	x := term.Add(from, r.Index)
	r.State = chc.Atom{Pred: c.Preds[0], Args: []*term.Term{x}}
	r.Body = c.apply(c.step, x, &chc.Derivation{Hole: r})
	return &chc.Derivation{Repeat: r}
}

func (c *counter) refutation(goal int64) *chc.Derivation {
	return c.apply(c.fail, term.Num(goal), c.count(c.apply(c.start, term.Num(0)), term.Num(0), goal))
}

func TestLongGroundRefutationNeedsNoSolver(t *testing.T) {
	const n = 100_000
	c := newCounter(n, n)
	d := c.apply(c.start, term.Num(0))
	for i := range int64(n) {
		d = c.apply(c.step, term.Num(i), d)
	}
	if err := CheckRefutation(t.Context(), nil, &c.System, c.apply(c.fail, term.Num(n), d)); err != nil {
		t.Error(err)
	}
}

func TestNestedSegments(t *testing.T) {
	for limit, valid := range map[int64]bool{1e12: true, 1e12 - 1: false} {
		c := newCounter(limit, 1e12)
		d := c.refutation(1e12)
		outer := d.Premises[0].Repeat
		x := term.Mul(term.Num(1e6), outer.Index)
		outer.Count, outer.State.Args[0], outer.Body = term.Num(1e6), x, c.count(&chc.Derivation{Hole: outer}, x, 1e6)
		if err := CheckRefutation(t.Context(), testenv.Z3(t), &c.System, d); (err == nil) != valid {
			t.Errorf("with the limit %d: %v", limit, err)
		}
	}
}

func TestMalformedRefutations(t *testing.T) {
	type parts struct {
		*counter
		root *chc.Derivation
		loop *chc.Repeat
	}
	stray := term.NewVar("y", term.Int)
	for name, damage := range map[string]func(p parts){
		"":                 func(parts) {},
		"foreign clause":   func(p parts) { p.Clauses = p.Clauses[1:] },
		"no query":         func(p parts) { *p.root = *p.loop.Start },
		"false constraint": func(p parts) { p.loop.Start.Values[p.x] = term.Num(1) },
		"other fact":       func(p parts) { p.loop.Count = term.Num(9) },
		"no premise":       func(p parts) { p.root.Premises = nil },
		"nil premise":      func(p parts) { p.root.Premises[0] = nil },
		"query as premise": func(p parts) { p.root.Premises[0] = p.refutation(10) },
		"cycle":            func(p parts) { p.loop.Start = p.root.Premises[0] },
		"cycle in a body":  func(p parts) { p.loop.Body.Premises[0] = p.root.Premises[0] },
		"hole as start":    func(p parts) { p.loop.Start = &chc.Derivation{Hole: p.loop} },
		"foreign hole":     func(p parts) { p.loop.Body.Premises[0].Hole = &chc.Repeat{State: p.loop.State} },
		"two forms":        func(p parts) { p.root.Hole = p.loop },
		"empty node":       func(p parts) { p.loop.Body = &chc.Derivation{} },
		"no value":         func(p parts) { p.root.Values = nil },
		"Boolean value":    func(p parts) { p.loop.Start.Values[p.x] = term.False },
		"ill-sorted value": func(p parts) { p.loop.Body.Values[p.x] = term.Ite(p.loop.Index, p.loop.Index, term.Num(0)) },
		"unbound variable": func(p parts) { p.loop.Body.Values[p.x] = term.Add(p.loop.Index, term.Sub(stray, stray)) },
		"index as count":   func(p parts) { p.loop.Count = p.loop.Index },
		"constant index":   func(p parts) { p.loop.Index = term.Num(0) },
		"short state":      func(p parts) { p.loop.State.Args = nil },
		"idle body":        func(p parts) { p.loop.Body = p.loop.Body.Premises[0] },
		"negative count":   func(p parts) { p.loop.Count, p.loop.State.Args[0] = term.Num(-10), term.Neg(p.loop.Index) },
		"guard in a round": func(p parts) { p.step.Constraint = term.Ne(p.x, term.Num(7)) },
		"division by zero": func(p parts) { p.start.Constraint = term.Eq(term.Div(p.x, p.x), p.x) },
		"zero in a round":  func(p parts) { p.step.Constraint = term.Eq(term.Mod(p.x, p.x), term.Num(0)) },
	} {
		c := newCounter(10, 10)
		d := c.refutation(10)
		damage(parts{c, d, d.Premises[0].Repeat})
		if err := CheckRefutation(t.Context(), testenv.Z3(t), &c.System, d); (err == nil) != (name == "") {
			t.Errorf("damage %q: got %v", name, err)
		}
	}
}
