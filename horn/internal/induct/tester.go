package induct

import (
	"context"
	"math/rand/v2"
	"slices"

	"bicorn/logic/term"
)

// The tests. Small values are often equal, and keep functions such as powers within reach.
const (
	tests     = 48
	maxNodes  = 6 // of a value, roughly
	maxNumber = 3
)

// A tester evaluates terms on random values, which each variable keeps.
type tester struct {
	ctx     context.Context
	random  *rand.Rand
	samples map[*term.Term][]term.Value
}

func newTester(ctx context.Context) *tester {
	return &tester{ctx: ctx, random: rand.New(rand.NewPCG(1, 1)), samples: map[*term.Term][]term.Value{}}
}

// sample returns the value of the variable v in each test.
func (t *tester) sample(v *term.Term) []term.Value {
	for len(t.samples[v]) < tests {
		t.samples[v] = append(t.samples[v], t.draw(v.Sort, t.random.IntN(maxNodes)).Value())
	}
	return t.samples[v]
}

// draw returns a constant with about so many constructors that have fields.
func (t *tester) draw(sort term.Sort, nodes int) *term.Term {
	d := sort.Datatype()
	switch {
	case sort == term.Int:
		return term.Num(t.random.Int64N(maxNumber + 1))
	case sort == term.Bool:
		return term.Truth(t.random.IntN(2) == 0)
	case nodes < -maxNodes:
		return term.Zero(sort)
	}
	recurs := func(c int) (n int) {
		for _, f := range d.Constructors[c].Fields {
			if f.Sort == sort {
				n++
			}
		}
		return n
	}
	order := t.random.Perm(len(d.Constructors))
	c := order[max(0, slices.IndexFunc(order, func(c int) bool { return (recurs(c) > 0) == (nodes > 0) }))]
	var fields []*term.Term
	for _, f := range d.Constructors[c].Fields {
		share := nodes - 1
		switch {
		case f.Sort == sort:
			share = (nodes - 1 + t.random.IntN(recurs(c))) / recurs(c)
		case nodes >= 0 && len(f.Sort.Components()) == 1: // such as a unary number, as the element of a list
			share = t.random.IntN(maxNumber)
		}
		fields = append(fields, t.draw(f.Sort, share))
	}
	return d.Construct(c, fields...)
}

// results returns the constant that u is in each test, or nil where it has none.
func (t *tester) results(u *term.Term) []*term.Term {
	vars, results := term.Vars(u), make([]*term.Term, tests)
	for i := 0; i < tests && t.ctx.Err() == nil; i++ {
		env := term.Env{}
		for _, v := range vars {
			env[v] = t.sample(v)[i]
		}
		if value, err := env.Eval(u); err == nil {
			results[i] = term.Literal(u.Sort, value)
		}
	}
	return results
}

// count returns the number of tests in which condition holds.
func (t *tester) count(condition *term.Term) int {
	return len(slices.DeleteFunc(t.results(condition), func(result *term.Term) bool { return result != term.True }))
}

// constant returns the one value of u in the tests in which condition holds, or nil.
func (t *tester) constant(u, condition *term.Term) *term.Term {
	var values term.Set
	holds := t.results(condition)
	for i, result := range t.results(u) {
		if result != nil && holds[i] == term.True {
			values.Add(result)
		}
	}
	if len(values.Terms) != 1 {
		return nil
	}
	return values.Terms[0]
}
