package absint

import (
	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/equations"
	"bicorn/absint/internal/solver"
	"bicorn/frontend/cfg"
)

// A Context is what the context policy keeps of a call.
type Context struct {
	// Kind is unit, entry_state or call_string, or overflow for all calls past the bound on contexts.
	Kind   string   `json:"kind"`
	Values []string `json:"values,omitzero"` // what each analysis says of the parameters
	Sites  []string `json:"sites,omitzero"`  // the latest call first

	text string
}

func (c Context) String() string { return c.text }

func contextOf(config Config, a *equations.Activation) Context {
	c := Context{text: a.Context.String()}
	switch {
	case a.Context.Overflow:
		c.Kind = "overflow"
	case config.Context == "entry-state":
		c.Kind, c.Values = "entry_state", append([]string{}, a.Context.Values...)
	case config.Context == "call-string":
		c.Kind, c.Sites = "call_string", []string{}
		for _, n := range a.Context.Sites {
			c.Sites = append(c.Sites, n.String())
		}
	default:
		c.Kind, c.text = "unit", "unit"
	}
	return c
}

// An Unknown is what the solver finds a value for.
type Unknown struct {
	// Kind is local (Node, Context), activation_seed (Procedure, Context) or analysis_global (Name).
	Kind      string  `json:"kind"`
	Node      string  `json:"node,omitempty"`
	Procedure string  `json:"procedure,omitempty"`
	Name      string  `json:"name,omitempty"`
	Context   Context `json:"context,omitzero"`
}

func (u Unknown) String() string {
	switch {
	case u.Node != "":
		return "(" + u.Node + ", " + u.Context.text + ")"
	case u.Procedure != "":
		return "Seed(" + u.Procedure + ", " + u.Context.text + ")"
	}
	return "Global " + u.Name
}

// An Event is a step of the solver. docs/analyze.md lists the kinds and what each field means for them.
// After the last step come events of the kind "result", with the final Value of each Unknown that matters.
type Event struct {
	Kind  string
	Depth int // of nested queries
	// Current is the unknown whose right-hand side reads or writes Unknown, or else Unknown itself.
	// For a route they are the call and the seed that it goes to.
	Current, Unknown Unknown
	// Old and Value describe the state of Unknown before the step, and the state that the step carries.
	Old, Value func() string
	// Descends reports of an update whether Value lies below Old, as after narrowing.
	Descends func() bool
	// The flags of Unknown: it is being solved, is up to date, is a widening point.
	Called, Stable, WideningPoint bool
}

// A tracer puts the solver's steps into the terms of the program.
type tracer struct {
	config Config
	depth  int
}

func (t *tracer) Step(s *equations.System, e solver.Event[equations.Unknown, domain.State]) {
	t.depth = e.Depth
	t.config.Trace(Event{
		Kind: string(e.Kind), Depth: e.Depth, Current: t.unknown(s, e.Current), Unknown: t.unknown(s, e.Unknown),
		Old: stateText(s, e.Unknown, e.Old), Value: stateText(s, e.Unknown, e.Value), Descends: func() bool { return s.Leq(e.Value, e.Old) },
		Called: e.Called, Stable: e.Stable, WideningPoint: e.Widens,
	})
}

func (t *tracer) Route(s *equations.System, caller *equations.Activation, call *cfg.Edge, entry domain.State, callee *equations.Activation) {
	t.Step(s, solver.Event[equations.Unknown, domain.State]{
		Kind: "route", Depth: t.depth, Current: equations.At(caller, call.From), Unknown: equations.Seed(callee), Value: entry,
	})
}

func (t *tracer) unknown(s *equations.System, x equations.Unknown) Unknown {
	switch a, n, g := s.Decode(x); {
	case g != nil:
		return Unknown{Kind: "analysis_global", Name: g.Name}
	case n == nil:
		return Unknown{Kind: "activation_seed", Procedure: a.Proc.Name, Context: contextOf(t.config, a)}
	default:
		return Unknown{Kind: "local", Node: n.String(), Context: contextOf(t.config, a)}
	}
}

func stateText(s *equations.System, x equations.Unknown, state domain.State) func() string {
	return func() string { return s.Describe(state, cfg.Terms(s.VarsOf(x))) }
}

func traceResults(r *Result) {
	t := &tracer{config: r.Config}
	for _, x := range r.solution.Unknowns() {
		t.Step(r.solution.System, solver.Event[equations.Unknown, domain.State]{Kind: "result", Current: x, Unknown: x, Value: r.solution.Value(x)})
	}
}
