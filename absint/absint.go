// Package absint finds invariants by abstract interpretation. It turns a program into equations
// over a list of cooperating domains, and solves them top-down, with side effects.
//
// A result over-approximates all runs. It can prove a check, show that it is false whenever it is
// reached, or show that it is never reached; it never shows that a point is reached. Its invariants
// are inductive, so an SMT solver can confirm them without trusting this package.
package absint

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/equations"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/term"
)

// A Result is a solved analysis. It serves one goroutine at a time.
type Result struct {
	// Program is what was analysed.
	Program *cfg.Program
	// Config is how, with every default spelled out.
	Config Config

	// The solution is that of the image, in which a node or a check may have several copies.
	image    *frontend.Image
	nodes    map[*cfg.Node][]*cfg.Node
	checks   [][]*cfg.Check // by Check.ID
	solution *equations.Solution
	verdicts []verdict.Verdict // by Check.ID
}

// Analyze analyses p. It fails only if c is not valid, or with the error of ctx when that ends first.
func Analyze(ctx context.Context, p *cfg.Program, c Config) (*Result, error) {
	if p.Threads {
		return nil, cfg.ErrThreads
	}
	return AnalyzeImage(ctx, frontend.Flatten(p, false), c)
}

// AnalyzeImage is Analyze for the source of an image, which must have only integers.
func AnalyzeImage(ctx context.Context, image *frontend.Image, c Config) (*Result, error) {
	return AnalyzePart(ctx, image, nil, c)
}

// AnalyzePart is AnalyzeImage for a part of the image, which takes the contracts at its border for granted.
// To its result all else is dead, and the Invariant of a node outside is its contract. Globals must not be shared.
func AnalyzePart(ctx context.Context, image *frontend.Image, part *cfg.Part, c Config) (*Result, error) {
	p := image.Source
	c = c.For(p)
	options, err := c.options()
	if err != nil {
		return nil, err
	}
	if options.Part = part; c.Trace != nil {
		options.Observer = &tracer{config: c}
	}
	solution, err := equations.Solve(ctx, image.Program, options)
	if err != nil {
		return nil, err
	}
	r := &Result{Program: p, Config: c, solution: solution, image: image, verdicts: make([]verdict.Verdict, len(p.Checks))}
	r.findCopies()
	for i, check := range p.Checks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.verdicts[i] = r.agreed(check, solution.Verdict)
	}
	if c.Trace != nil {
		traceResults(r)
	}
	return r, nil
}

// Verdict returns PROVED, REFUTED, DEAD or UNKNOWN for a check of any kind. For a divisor,
// UNKNOWN says that it may be zero, and REFUTED that it is zero whenever it is evaluated.
func (r *Result) Verdict(c *cfg.Check) verdict.Verdict { return r.verdicts[c.ID] }

// Decide is Verdict for a check that is not among those of the program, such as one of a guard.
func (r *Result) Decide(c *cfg.Check) verdict.Verdict {
	if r.hasImage() {
		return verdict.Unknown
	}
	return r.solution.Verdict(c)
}

// Invariant returns a formula over the signature of n. Together these formulas
// are a model of the program's Horn clauses, from which each verdict follows.
// In a program with memory that holds of the nodes of the image. Of one of the source it returns LiveCondition.
func (r *Result) Invariant(n *cfg.Node) *term.Term {
	if r.hasImage() && n.ID < len(r.Program.Nodes) && r.Program.Nodes[n.ID] == n {
		return r.LiveCondition(n)
	}
	return r.solution.Invariant(n)
}

// Condition returns what holds whenever a run is at n, over the variables that the source
// names. It is false if n is unreachable. Unlike Invariant it says nothing of entry values.
func (r *Result) Condition(n *cfg.Node) *term.Term {
	return r.condition(n, r.solution.Shown)
}

// LiveCondition is Condition over the variables that are live at n, which no analysis forgets.
func (r *Result) LiveCondition(n *cfg.Node) *term.Term {
	return r.condition(n, r.image.Program.Live)
}

// State describes the state at n, as in "interval: x=[1,5] | [7,7]; order: {x≤y}", where
// bars part the values from different contexts. It is empty if n is unreachable.
func (r *Result) State(n *cfg.Node) string {
	return r.describeNode(n)
}

// StateOf is State for the variables of a check, which need not be among those of the program.
func (r *Result) StateOf(c *cfg.Check) string {
	if r.hasImage() && (c.ID >= len(r.Program.Checks) || r.Program.Checks[c.ID] != c) {
		return r.describeCopies(c.Node, func(v *cfg.Var) bool { return slices.Contains(c.Vars, v) })
	}
	var states []string
	for _, copied := range r.copiesOf(c) {
		states = append(states, describe(r.solution, r.solution.Activations(copied.Node.Proc), copied.Node, r.shownAt(copied)))
	}
	return alternatives(states)
}

func describe(s *equations.Solution, activations []*equations.Activation, n *cfg.Node, shown []*cfg.Var) string {
	vars := cfg.Terms(shown)
	var states []domain.State
	for _, a := range activations {
		if state := s.State(a, n, vars); state != nil {
			states = append(states, state)
		}
	}
	if states == nil {
		return ""
	}
	across := func(text func(state domain.State) string) string {
		var texts []string
		for _, state := range states {
			if t := text(state); !slices.Contains(texts, t) {
				texts = append(texts, t)
			}
		}
		return strings.Join(texts, " | ")
	}
	var parts []string
	hasFloats := slices.ContainsFunc(shown, isFloat)
	for i, a := range s.Analyses() {
		var values []string
		if a.Relational {
			values = append(values, across(func(state domain.State) string { return s.DescribeOne(state, i, vars) }))
		} else {
			for _, v := range shown {
				if isFloat(v) == (a.Name == "float") {
					values = append(values, v.Name+"="+across(func(state domain.State) string { return s.ValueOf(state, i, v.Term) }))
				}
			}
		}
		if values != nil || !hasFloats && a.Name != "float" {
			parts = append(parts, strings.TrimSpace(a.Name+": "+strings.Join(values, ", ")))
		}
	}
	return cmp.Or(strings.Join(parts, "; "), "⊤")
}

func isFloat(v *cfg.Var) bool { return v.Type != nil && v.Type.Cell.Kind == cfg.Floating }
