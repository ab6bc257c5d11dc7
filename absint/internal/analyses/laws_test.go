package analyses

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"bicorn/absint/internal/domain"
	"bicorn/internal/testenv"
	"bicorn/logic/lemma"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

var (
	x, y, z = variable("x", 0), variable("y", 1), variable("z", 2)
	vars    = []*term.Term{x, y, z}
	primed  = []*term.Term{variable("x'", 5), variable("y'", 4), variable("z'", 3)}

	small  = rapid.Int64Range(-9, 9)
	number = rapid.Map(rapid.OneOf(small, small, small, rapid.Int64Range(-300, 300), rapid.Int64()), num.Of)
)

func variable(name string, index int) *term.Term { return term.NewIndexedVar(name, term.Int, index) }

var (
	intOps = []term.Op{term.OpConst, term.OpVar, term.OpAdd, term.OpMul, term.OpQuo, term.OpRem, term.OpDiv, term.OpMod,
		term.OpBitAnd, term.OpBitOr, term.OpBitXor, term.OpIte}
	boolOps = []term.Op{term.OpEq, term.OpLe, term.OpLt, term.OpNot, term.OpAnd, term.OpOr}
)

func drawInt(t *rapid.T, depth int) *term.Term {
	switch op := rapid.SampledFrom(intOps).Draw(t, "op"); {
	case op == term.OpConst || depth == 0 && op%3 == 0:
		return term.Const(number.Draw(t, "constant"))
	case op == term.OpVar || depth == 0:
		return rapid.SampledFrom(vars).Draw(t, "variable")
	case op == term.OpIte:
		return term.Ite(drawBool(t, depth-1), drawInt(t, depth-1), drawInt(t, depth-1))
	case op == term.OpDiv || op == term.OpMod:
		return term.Make(op, drawInt(t, depth-1), term.Num(rapid.SampledFrom([]int64{-3, 2, 4, 7, 256, 1 << 32}).Draw(t, "divisor")))
	default:
		return term.Make(op, drawInt(t, depth-1), drawInt(t, depth-1))
	}
}

func drawBool(t *rapid.T, depth int) *term.Term {
	switch op := rapid.SampledFrom(boolOps).Draw(t, "connective"); {
	case slices.Contains(boolOps[:3], op):
		return term.Make(op, drawInt(t, depth), drawInt(t, 0))
	case depth == 0 || op == term.OpNot:
		return term.Ne(drawInt(t, depth), drawInt(t, 0))
	default:
		return term.Make(op, drawBool(t, depth-1), drawBool(t, depth-1))
	}
}

// A sample is a state, with some of the valuations that it must contain.
type sample struct {
	state   domain.State
	members []term.Env
}

// drawSample abstracts a few valuations: by joining them, or by assuming things that hold of one.
func drawSample(t *rapid.T, d *domain.Product) (s sample) {
	for range rapid.IntRange(1, 3).Draw(t, "members") {
		env, state := term.Env{}, d.Top()
		for i, v := range vars {
			env.Set(v, number.Draw(t, v.Name))
			value := term.Const(env[v].Int)
			known := []*term.Term{term.Eq(v, value), term.Eq(v, value), term.Le(v, value), term.Le(value, v), term.Le(v, vars[i/2]), term.True}
			if cond := rapid.SampledFrom(known).Draw(t, "known"); env.Holds(cond) {
				state = d.Assume(state, cond, domain.Alone{})
			}
		}
		s = sample{d.Join(s.state, state), append(s.members, env)}
	}
	return s
}

func requireMembers(t *rapid.T, d *domain.Product, what string, s domain.State, members ...term.Env) {
	t.Helper()
	formula := d.Formula(s, vars)
	for _, env := range members {
		if !env.Holds(formula) {
			t.Fatalf("%s is %s, which lacks x=%s y=%s z=%s", what, formula, env[x], env[y], env[z])
		}
	}
}

// forEach checks a property of every analysis alone, and of lists that cooperate.
func forEach(t *testing.T, property func(*rapid.T, *domain.Product)) {
	lists := map[string]*rapid.Generator[[]domain.Analysis]{"together": rapid.Map(rapid.Permutation(All()), func(all Table) []domain.Analysis { return all[:2] })}
	for _, a := range All() {
		lists[a.Name] = rapid.Just([]domain.Analysis{a})
	}
	for name, list := range lists {
		t.Run(name, func(t *testing.T) {
			testenv.Check(t, func(t *rapid.T) {
				property(t, domain.NewProduct(list.Draw(t, "analyses"), &domain.Setting{
					Refinement: domain.Refinement(rapid.IntRange(0, 2).Draw(t, "refinement")),
				}))
			})
		})
	}
}

func TestLatticeLaws(t *testing.T) {
	forEach(t, func(t *rapid.T, d *domain.Product) {
		a, b := drawSample(t, d), drawSample(t, d)
		w := domain.Widening{Round: rapid.IntRange(0, 50).Draw(t, "round")}
		if rapid.Bool().Draw(t, "thresholds") {
			w.Thresholds = func(*term.Term) []num.Int { return []num.Int{num.Of(-5), num.Of(0), num.Of(8)} }
		}
		joined, widened := d.Join(a.state, b.state), d.Widen(a.state, b.state, w)
		for what, above := range map[string]domain.State{"the join": joined, "the widening": widened, "the top": d.Top()} {
			requireMembers(t, d, what, above, slices.Concat(a.members, b.members)...)
			if !d.Leq(a.state, above) || !d.Leq(b.state, above) || !d.Leq(above, above) {
				t.Fatalf("%s is not seen to be above its operands and itself", what)
			}
		}
		if d.Leq(a.state, b.state) {
			requireMembers(t, d, "a greater state", b.state, a.members...)
		}
		requireMembers(t, d, "the meet", d.Meet(joined, a.state), a.members...)
		requireMembers(t, d, "the narrowing", d.Narrow(widened, b.state, w), b.members...)
		requireMembers(t, d, "renaming there and back", d.Rename(d.Rename(a.state, vars, primed), primed, vars), a.members...)
	})
}

func TestWideningBecomesStable(t *testing.T) {
	forEach(t, func(t *rapid.T, d *domain.Product) {
		s, v, e := drawSample(t, d).state, rapid.SampledFrom(vars).Draw(t, "target"), drawInt(t, 1)
		for round := 0; ; round++ {
			next := d.Assign(s, v, e, domain.Alone{})
			if d.Leq(next, s) {
				return
			}
			if s = d.Widen(s, next, domain.Widening{Round: round}); round > 200 {
				t.Fatalf("%s := %s still grows: %s", v, e, d.Formula(s, vars))
			}
		}
	})
}

func TestStepsAgreeWithConcreteArithmetic(t *testing.T) {
	forEach(t, func(t *rapid.T, d *domain.Product) {
		for range 5 {
			s, e, cond := drawSample(t, d), drawInt(t, 2), drawBool(t, 2)
			t.Logf("in %s: x := %s, or assume %s", d.Formula(s.state, vars), e, cond)
			assigned, known := d.Assign(s.state, x, e, domain.Alone{}), d.Facts(s.state, e)
			assumed := map[bool]domain.State{true: d.Assume(s.state, cond, domain.Alone{}), false: d.Assume(s.state, term.Not(cond), domain.Alone{})}
			for _, env := range s.members {
				requireMembers(t, d, "the guarded state", assumed[env.Holds(cond)], env)
				after := maps.Clone(env)
				if after[x], _ = env.Eval(e); !known.Has(after[x].Int) {
					t.Fatalf("%s is not in %+v", after[x], known)
				}
				requireMembers(t, d, "the assignment", assigned, after)
				requireMembers(t, d, "forgetting", d.Forget(s.state, vars[:1]), after)
				requireMembers(t, d, "the projection", d.Project(s.state, vars[1:]), after)
			}
		}
	})
}

// A certificate knows of a non-linear operation only the lemmas, so a domain must know no more.
func TestLemmasCertifyEachOperator(t *testing.T) {
	solver := testenv.Solver(t)
	forEach(t, func(t *rapid.T, d *domain.Product) {
		op := rapid.SampledFrom([]term.Op{term.OpMul, term.OpQuo, term.OpRem, term.OpBitAnd, term.OpBitOr, term.OpBitXor}).Draw(t, "op")
		s, e := d.Project(drawSample(t, d).state, vars[:2]), term.Make(op, x, rapid.SampledFrom(vars[:2]).Draw(t, "operand"))
		broken := term.And(d.Formula(s, vars), term.Eq(z, e), term.Not(d.Formula(d.Assign(s, z, e, domain.Alone{}), vars)))
		if result, _ := lemma.Solve(solver, broken); result != smt.Unsat {
			t.Fatalf("%s is %s", broken, result)
		}
	})
}
