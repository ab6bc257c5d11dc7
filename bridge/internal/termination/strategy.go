package termination

import (
	"math/rand/v2"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Site is an input, as reached from one cut point.
type Site struct {
	From  *cfg.Node
	Havoc *cfg.Edge
}

// A strategy gives each input a value: a term over the signature of the cut point that the activation passed last.
// It makes up its choices as they are needed.
type strategy struct {
	*graph
	choices map[Site]*term.Term
	random  *rand.Rand // nil if all new choices are constants
	draw    func(*cfg.Var) num.Int
}

func (s *strategy) choice(site Site) *term.Term {
	if s.choices[site] == nil {
		s.choices[site] = s.invent(site)
	}
	return s.choices[site]
}

func (s *strategy) invent(site Site) *term.Term {
	constant := term.Const(s.draw(site.Havoc.Var))
	vars := readable(s.Program, site.From)
	if s.random == nil || len(vars) == 0 || s.random.IntN(3) == 0 {
		return constant
	}
	if edges := s.boundaries(site); len(edges) > 0 && s.random.IntN(4) > 0 {
		return term.Add(edges[s.random.IntN(len(edges))], term.Num([...]int64{0, 0, 1, -1}[s.random.IntN(4)]))
	}
	v := vars[s.random.IntN(len(vars))].Term
	return [...]*term.Term{v, term.Add(v, constant), term.Sub(constant, v), term.Mul(constant, v), term.Add(term.Mul(constant, v), term.Num(1))}[s.random.IntN(5)]
}

// boundaries returns the values of an input at which a condition of its step, or of the next, is an equality.
func (g *graph) boundaries(site Site) []*term.Term {
	if found, ok := g.edges[site]; ok {
		return found
	}
	var found term.Set
	state := cfg.Terms(readable(g.Program, site.From))
	for _, rule := range g.from[g.Pred(site.From)] {
		conditions := []*term.Term{rule.Constraint}
		for _, next := range g.from[rule.Head.Pred] {
			conditions = append(conditions, term.Bind(next.Body[0].Args, rule.Head.Args).Apply(next.Constraint))
		}
		lift := term.Bind(rule.Body[0].Args, origin(rule).Params).Substituter()
		for input, havoc := range g.Havocs(rule) {
			if havoc != site.Havoc {
				continue
			}
			for _, c := range term.Collect((*term.Term).IsComparison, conditions...) {
				gap := term.Linearize(term.Sub(c.Args[0], c.Args[1]))
				value := lift(term.Linearize(term.Sub(input, term.Mul(term.Const(gap.Coeff(input)), gap.Term()))).Term())
				if isOver(state, value) {
					found.Add(value)
				}
			}
		}
	}
	g.edges[site] = found.Terms
	return found.Terms
}

// isOver reports whether t has no variables but the given distinct ones.
func isOver(vars []*term.Term, t *term.Term) bool {
	return len(term.Vars(append(slices.Clip(vars), t)...)) == len(vars)
}

// readable returns the variables of the signature of n whose values a machine at n has.
func readable(p *cfg.Program, n *cfg.Node) (vars []*cfg.Var) {
	for _, v := range p.Signature(n) {
		if v.CopyOf == nil || n == n.Proc.Entry {
			vars = append(vars, v)
		}
	}
	return vars
}

// stateOf returns the values of the readable variables at the node of m.
func stateOf(p *cfg.Program, m *frontend.Machine) term.Env {
	env := term.Env{}
	for _, v := range readable(p, m.Node()) {
		if v.CopyOf != nil {
			env.Set(v.Term, m.Value(v.CopyOf))
		} else {
			env.Set(v.Term, m.Value(v))
		}
	}
	return env
}

// A follower makes a run take its inputs from a strategy.
type follower struct {
	program *cfg.Program
	choice  func(Site) *term.Term
	isCut   func(*cfg.Node) bool
	passed  map[int]mark // by the depth of the activation
	machine *frontend.Machine
}

// A mark is a cut point with its state.
type mark struct {
	node  *cfg.Node
	state term.Env
}

// observe must see each point of the run.
func (f *follower) observe(m *frontend.Machine) {
	if f.machine = m; f.isCut(m.Node()) {
		f.passed[len(m.Calls())] = mark{m.Node(), stateOf(f.program, m)}
	}
}

func (f *follower) draw() num.Int {
	last := f.passed[len(f.machine.Calls())]
	value, _ := last.state.Eval(f.choice(Site{last.node, f.machine.Node().Out[0]})) // beyond the limit on integers any value will do
	return value.Int
}
