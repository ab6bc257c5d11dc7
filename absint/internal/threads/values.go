package threads

import (
	"slices"

	"bicorn/absint/internal/digest"
	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/value"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxThresholds bounds the constants of the program that widening tries, the smallest first.
const maxThresholds = 24

// tokenBits places the tokens above every 64-bit constant.
const tokenBits = 70

// values computes with states, in a domain that relates no two variables.
//
// A handle is a variable that copies connect to the id of a thread. In a state it holds a token in place of
// the id of a unique thread. Ids mean nothing as numbers, so in any term but a copy a handle has any value.
type values struct {
	domain     *domain.Product
	cfg        *cfg.Program
	globals    []*term.Term
	footprints map[*cfg.Proc][]*term.Term
	handles    map[*term.Term]bool
	constants  []num.Int
	vars       map[*term.Term][]*term.Term
	intern     func(*term.Term) *term.Term
}

func newValues(p *cfg.Program) *values {
	return &values{
		domain: domain.NewProduct([]domain.Analysis{{New: value.Integers}}, &domain.Setting{Program: p}),
		cfg:    p, globals: cfg.Terms(p.Globals), handles: findHandles(p), constants: findConstants(p),
		vars: map[*term.Term][]*term.Term{}, footprints: map[*cfg.Proc][]*term.Term{}, intern: term.Share(),
	}
}

// footprint returns the shared variables that a thread or its descendants can access, given its routine.
// The thread keeps copies of these alone.
func (v *values) footprint(routine *cfg.Proc) []*term.Term {
	shared, known := v.footprints[routine]
	if known {
		return shared
	}
	entered, accessed := map[*cfg.Proc]bool{routine: true}, map[*cfg.Var]bool{}
	for work := []*cfg.Proc{routine}; len(work) > 0; work = work[1:] {
		for _, n := range work[0].Order {
			for _, e := range n.Out {
				if g, _ := v.cfg.Access(e); g != nil && !accessed[g] {
					accessed[g], shared = true, append(shared, g.Term)
				}
				if e.Callee != nil && !entered[e.Callee] {
					entered[e.Callee], work = true, append(work, e.Callee)
				}
			}
		}
	}
	v.footprints[routine] = shared
	return shared
}

func findHandles(p *cfg.Program) map[*term.Term]bool {
	var work []*term.Term
	copies := map[*term.Term][]*term.Term{}
	link := func(v *cfg.Var, t *term.Term) {
		if v != nil && t.Op == term.OpVar {
			copies[v.Term], copies[t] = append(copies[v.Term], t), append(copies[t], v.Term)
		}
	}
	for _, n := range p.Nodes {
		for _, e := range n.Out {
			for i, arg := range e.Args {
				link(e.Callee.Params[i], arg)
			}
			switch {
			case e.Var == nil || e.Kind == cfg.Havoc:
			case e.Kind == cfg.Call:
				link(e.Var, e.Callee.Result.Term)
			case e.Kind != cfg.Sync:
				link(e.Var, e.Expr)
			case e.Action.Op == cfg.Spawn || e.Action.Op == cfg.Self:
				work = append(work, e.Var.Term)
			}
		}
	}
	handles := map[*term.Term]bool{}
	for ; len(work) > 0; work = work[1:] {
		if !handles[work[0]] {
			handles[work[0]], work = true, append(work, copies[work[0]]...)
		}
	}
	return handles
}

func findConstants(p *cfg.Program) []num.Int {
	constants := []num.Int{{}}
	for _, c := range term.Collect((*term.Term).IsConst, p.Conditions()...) {
		constants = append(constants, c.Val.Sub(num.Of(1)), c.Val, c.Val.Add(num.Of(1)))
	}
	constants = num.Ascending(constants)
	slices.SortStableFunc(constants, func(a, b num.Int) int { return a.Abs().Cmp(b.Abs()) })
	return num.Ascending(constants[:min(len(constants), maxThresholds)])
}

func (v *values) thresholds(x *term.Term) []num.Int {
	if r := v.cfg.VarOf(x).Range; r != nil {
		return num.Ascending(append(slices.Clone(v.constants), r.Lo, r.Hi))
	}
	return v.constants
}

func (v *values) varsOf(t *term.Term) []*term.Term {
	vars, known := v.vars[t]
	if !known {
		vars = term.Vars(t)
		v.vars[t] = vars
	}
	return vars
}

func (v *values) handlesOf(t *term.Term) []*term.Term {
	return slices.DeleteFunc(slices.Clone(v.varsOf(t)), func(x *term.Term) bool { return !v.handles[x] })
}

// The functions that return a value return a state that speaks of one variable only.

func (v *values) valueOf(s domain.State, x *term.Term) domain.State {
	return v.domain.Project(s, []*term.Term{x})
}

// valueFor returns the value that x gets from e.
func (v *values) valueFor(s domain.State, x, e *term.Term) domain.State {
	switch {
	case e.Op == term.OpVar:
		return v.domain.Rename(v.valueOf(s, e), []*term.Term{e}, []*term.Term{x})
	case v.handles[x] && (!e.IsConst() || e.Val.BitLen() >= tokenBits):
		return v.domain.Top()
	}
	return v.valueOf(v.domain.Assign(v.domain.Forget(s, v.handlesOf(e)), x, e, domain.Alone{}), x)
}

// anyValue returns the values that a run can choose for x.
func (v *values) anyValue(x *cfg.Var) domain.State {
	return v.restrict(v.domain.Top(), x.Range.Contains(x.Term))
}

func (v *values) firstValue(x *cfg.Var) domain.State {
	if x.Arbitrary {
		return v.anyValue(x)
	}
	return v.valueFor(v.domain.Top(), x.Term, term.Const(x.Init))
}

// idValue returns the value of x as the id of a thread, which may be nil.
func (v *values) idValue(x *cfg.Var, t *digest.Thread) domain.State {
	if t == nil || !t.IsUnique() {
		return v.domain.Top()
	}
	return v.domain.Assign(v.domain.Top(), x.Term, term.Const(num.Pow2(tokenBits).Add(num.Of(int64(t.ID)))), domain.Alone{})
}

// token returns the ID of the unique thread whose id e must be.
func (v *values) token(s domain.State, e *term.Term) (id int, known bool) {
	if !v.handles[e] {
		return 0, false
	}
	c, constant := v.domain.Facts(s, e).Constant()
	n, small := c.Sub(num.Pow2(tokenBits)).Int64()
	return int(n), constant && small && n >= 0
}

func (v *values) replace(s domain.State, x *term.Term, value domain.State) domain.State {
	return v.domain.Meet(v.domain.Forget(s, []*term.Term{x}), value)
}

// initial returns the values with which the first thread starts.
func (v *values) initial() domain.State {
	s := v.domain.Top()
	for _, x := range slices.Concat(v.cfg.Globals, v.cfg.Main.Locals) {
		if x.Proc == nil || x.Arbitrary {
			s = v.domain.Meet(s, v.firstValue(x))
		}
	}
	return s
}

// set gives x, unless it is nil, a value.
func (v *values) set(s state, x *cfg.Var, value domain.State) state {
	if x == nil {
		return s
	}
	return state{v.replace(s.values, x.Term, value), v.forget(s.facts, func(t *term.Term) bool { return t == x.Term })}
}

// assign is x := e, where x may be nil. No other thread can store a variable of e.
func (v *values) assign(s state, x *cfg.Var, e *term.Term) state {
	if x == nil {
		return s
	}
	after := v.set(s, x, v.valueFor(s.values, x.Term, e))
	if e.Op == term.OpVar && !x.IsShared() {
		if original := after.facts.original(e); original != x.Term {
			after.facts = after.facts.with(fact{original, x.Term})
		}
	}
	return after
}

func (v *values) restrict(s domain.State, cond *term.Term) domain.State {
	handles := v.handlesOf(cond)
	kept := v.domain.Assume(v.domain.Forget(s, handles), cond, domain.Alone{})
	return v.domain.Meet(v.domain.Forget(kept, handles), v.domain.Project(s, handles))
}

// assume keeps what satisfies cond, and if asked to, remembers that as a fact.
func (v *values) assume(s state, cond *term.Term, remember bool) state {
	original := v.intern(s.facts.original(cond))
	if slices.Contains(s.facts, fact{holds: v.intern(term.Not(original))}) {
		return state{}
	}
	if s.values = v.restrict(v.restrict(s.values, cond), original); remember {
		s.facts = s.facts.with(fact{holds: original})
	}
	return s
}
