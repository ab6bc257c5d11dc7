package termination

import (
	"math/rand/v2"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A strategy gives each input a value: a term over the signature of the cut point that the activation passed last.
// It makes up its choices as they are needed.
type strategy struct {
	*search
	choices map[kernel.Site]*term.Term
	random  *rand.Rand // nil if all new choices are constants
	draw    func(*cfg.Var) num.Int
}

func (s *strategy) choice(site kernel.Site) *term.Term {
	if s.choices[site] == nil {
		s.choices[site] = s.invent(site)
	}
	return s.choices[site]
}

func (s *strategy) invent(site kernel.Site) *term.Term {
	constant := term.Const(s.draw(site.Havoc.Var))
	vars := kernel.Readable(s.Program, site.From)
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
func (s *search) boundaries(site kernel.Site) []*term.Term {
	if found, ok := s.boundary[site]; ok {
		return found
	}
	var found term.Set
	state := cfg.Terms(kernel.Readable(s.Program, site.From))
	for _, rule := range s.From(s.Pred(site.From)) {
		conditions := []*term.Term{rule.Constraint}
		for _, next := range s.From(rule.Head.Pred) {
			conditions = append(conditions, term.Bind(next.Body[0].Args, rule.Head.Args).Apply(next.Constraint))
		}
		lift := term.Bind(rule.Body[0].Args, kernel.Origin(rule).Params).Substituter()
		for input, havoc := range s.Havocs(rule) {
			if havoc != site.Havoc {
				continue
			}
			for _, c := range term.Collect((*term.Term).IsComparison, conditions...) {
				gap := term.Linearize(term.Sub(c.Args[0], c.Args[1]))
				value := lift(term.Linearize(term.Sub(input, term.Mul(term.Const(gap.Coeff(input)), gap.Term()))).Term())
				if kernel.IsOver(state, value) {
					found.Add(value)
				}
			}
		}
	}
	s.boundary[site] = found.Terms
	return found.Terms
}

// A follower makes a run take its inputs from a strategy.
type follower struct {
	program *cfg.Program
	choice  func(kernel.Site) *term.Term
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
		f.passed[len(m.Calls())] = mark{m.Node(), kernel.StateOf(f.program, m)}
	}
}

func (f *follower) draw() num.Int {
	last := f.passed[len(f.machine.Calls())]
	value, _ := last.state.Eval(f.choice(kernel.Site{From: last.node, Havoc: f.machine.Node().Out[0]})) // beyond the limit on integers any value will do
	return value.Int
}

func (s *search) isPatience(v *cfg.Var) bool {
	return s.options.Product != nil && v == s.options.Product.Patience
}

// random returns the inputs of a seed. The automaton of a product gets ample patience, and waits longer for some seeds before it moves.
func (s *search) random(seed uint64) func(*cfg.Var) num.Int {
	draw, random := s.sampler(seed), rand.New(rand.NewPCG(seed, 1))
	odds, patience := [...]int{2, 2, 2, 8, 40}[seed%5], [...]int64{100, 100, 2000}[seed%3]
	return func(v *cfg.Var) num.Int {
		switch {
		case s.isPatience(v):
			return num.Of(patience)
		case s.options.Product != nil && s.options.Product.IsCoin(v):
			return num.OfBool(random.IntN(odds) == 0)
		}
		return draw(v)
	}
}
