package absint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bicorn/absint/internal/analyses"
	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/equations"
	"bicorn/absint/internal/solver"
	"bicorn/absint/internal/value"
	"bicorn/frontend/cfg"
)

// maxContexts bounds the contexts of a procedure, as docs/analyze.md states.
const maxContexts = 512

// A Config chooses an analysis. Its zero value is the default, and so is that of each field.
// Names are spelled as on the command line; the first of each list is the default.
type Config struct {
	// Analyses are distinct names from [Analyses], which cooperate in one solve.
	Analyses []string
	// Domains are the caller's own, which Analyses may name too. If there are any, they are its default.
	Domains []ValueDomain
	// Context is none, entry-state or call-string.
	Context string
	// ContextDepth is how many call sites a call string keeps.
	ContextDepth int
	// Globals is the rule that merges side effects: warrow, join, per-origin, warrow-per-origin or
	// bounded-narrowing. The last is the default for flow-insensitive program globals.
	Globals string
	// NarrowBound is the N of bounded-narrowing. Nil stands for 5.
	NarrowBound *int
	// ProgramGlobals is flow-sensitive or flow-insensitive.
	ProgramGlobals string
	// IntRefinement is fixpoint, once or never. It concerns the analysis int.
	IntRefinement string
	// Widening is thresholds or plain.
	Widening string
	// Solver is top-down or worklist.
	Solver string
	// Trace, if not nil, is told each step of the solver.
	Trace func(Event)
}

// Analyses returns the names of all analyses.
func Analyses() []string { return analyses.All().Names() }

// For returns c with the analyses that are the default for p, if it names none: float joins interval where there are floats.
func (c Config) For(p *cfg.Program) Config {
	if p.UsesFloats && len(c.Analyses)+len(c.Domains) == 0 {
		c.Analyses = []string{"interval", "float"}
	}
	return c
}

// Resolve returns c with every default spelled out, or an error that says what is wrong with it.
func (c Config) Resolve() (Config, error) {
	_, err := c.options()
	return c, err
}

// options spells out the defaults of c, and translates it.
func (c *Config) options() (equations.Options, error) {
	table, defaults := analyses.All(), []string(nil)
	for _, d := range c.Domains {
		if d.Name == "" || d.Round == nil || d.Text == nil || slices.Contains(table.Names(), d.Name) {
			return equations.Options{}, fmt.Errorf("the value domain %q needs a Name of its own, a Round and a Text", d.Name)
		}
		table, defaults = append(table, (&value.Family{Round: d.Round, Text: d.Text}).Analysis(d.Name)), append(defaults, d.Name)
	}
	if defaults == nil {
		defaults = []string{"interval"}
	}
	if len(c.Analyses) == 0 {
		c.Analyses = defaults
	}
	if c.NarrowBound == nil {
		c.NarrowBound = new(5)
	}
	found, err := table.Find(c.Analyses...)
	choose := func(field *string, what string, names ...string) int {
		if *field == "" {
			*field = names[0]
		}
		i := slices.Index(names, *field)
		if i < 0 && err == nil {
			err = fmt.Errorf("there is no %s %q; choose from %s", what, *field, strings.Join(names, ", "))
		}
		return i
	}
	o := equations.Options{Analyses: found, Depth: c.ContextDepth, NarrowBound: *c.NarrowBound, MaxContexts: maxContexts}
	o.SharedGlobals = choose(&c.ProgramGlobals, "placement of program globals", "flow-sensitive", "flow-insensitive") == 1
	if o.SharedGlobals && c.Globals == "" {
		c.Globals = "bounded-narrowing"
	}
	o.Policy = equations.Policy(choose(&c.Context, "context policy", "none", "entry-state", "call-string"))
	o.Rule = solver.Rule(choose(&c.Globals, "update rule", "warrow", "join", "per-origin", "warrow-per-origin", "bounded-narrowing"))
	o.Refinement = domain.Refinement(choose(&c.IntRefinement, "refinement", "fixpoint", "once", "never"))
	o.PlainWidening = choose(&c.Widening, "widening", "thresholds", "plain") == 1
	o.Worklist = choose(&c.Solver, "solver", "top-down", "worklist") == 1
	if err == nil && min(o.Depth, o.NarrowBound) < 0 {
		err = errors.New("neither the context depth nor the narrowing bound can be negative")
	}
	return o, err
}
