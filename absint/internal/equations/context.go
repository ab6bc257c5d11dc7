package equations

import (
	"slices"
	"strings"

	"bicorn/absint/internal/domain"
	"bicorn/frontend/cfg"
)

// A Policy says which calls of a procedure are analysed apart.
type Policy uint8

// The policies.
const (
	NoContexts  Policy = iota
	EntryStates        // those whose parameters have different abstract values
	CallStrings        // those whose last call sites differ
)

// A Context is what a policy keeps of a call. Any choice of contexts is sound.
type Context struct {
	Values []string    // what each analysis says of the parameters
	Sites  []*cfg.Node // the latest first
	// Overflow marks the context of all calls past the bound on contexts.
	Overflow bool
}

// String returns c in brackets. Different contexts of a procedure have different texts.
func (c Context) String() string {
	if c.Overflow {
		return "[others]"
	}
	if c.Values != nil {
		return "[" + strings.Join(c.Values, "; ") + "]"
	}
	sites := make([]string, len(c.Sites))
	for i, n := range c.Sites {
		sites[i] = n.String()
	}
	return "[" + strings.Join(sites, ", ") + "]"
}

// An Activation is a procedure in a context.
type Activation struct {
	Proc    *cfg.Proc
	Context Context
	id      int32
}

// route chooses the activation that a call enters.
func (s *System) route(caller *Activation, call *cfg.Edge, entry domain.State) *Activation {
	var c Context
	switch f := call.Callee; {
	case s.options.Policy == CallStrings:
		c.Sites = slices.Concat([]*cfg.Node{call.From}, caller.Context.Sites)
		c.Sites = c.Sites[:min(len(c.Sites), s.options.Depth)]
	case s.options.Policy == EntryStates && len(f.Params) > 0:
		params := cfg.Terms(f.Params)
		values := s.Project(entry, params)
		for i := range s.Analyses() {
			c.Values = append(c.Values, s.DescribeOne(values, i, params))
		}
	}
	callee := s.activation(call.Callee, c)
	s.routes[At(caller, call.From)] = callee
	if s.options.Observer != nil {
		s.options.Observer.Route(s, caller, call, entry, callee)
	}
	return callee
}

func (s *System) activation(f *cfg.Proc, c Context) *Activation {
	d, key := &s.procs[f.ID], c.String()
	if a := d.contexts[key]; a != nil {
		return a
	}
	if len(d.contexts) >= s.options.MaxContexts && !c.Overflow {
		return s.activation(f, Context{Overflow: true})
	}
	if d.contexts == nil {
		d.contexts = map[string]*Activation{}
	}
	a := &Activation{Proc: f, Context: c, id: int32(len(s.activations))}
	d.contexts[key], s.activations = a, append(s.activations, a)
	return a
}
