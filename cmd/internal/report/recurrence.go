package report

import (
	"cmp"
	"slices"
	"strings"

	"bicorn/bridge"
	"bicorn/cmd/internal/replay"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Recurrence is a set of states that a run comes to at the end of the counterexample and never leaves, if it makes the Choices.
type Recurrence struct {
	At      string             `json:"at"`
	State   map[string]num.Int `json:"state"`
	Set     string             `json:"set"`
	Choices []Choice           `json:"choices"`
	// Lasso says that the run comes back to the very same state, if each round takes the Inputs.
	Lasso  bool      `json:"lasso,omitempty"`
	Inputs []num.Int `json:"inputs,omitempty"`
}

// A Choice is the value of the input at a position, over the variables as they were at the point From.
type Choice struct {
	source.Pos
	Value string     `json:"value"`
	From  source.Pos `json:"from"`

	havoc   *cfg.Edge
	isLocal bool // it matters where the run comes from
}

// newRecurrence lays out the endless run of c. It leaves out what the set says of ghost, which may be nil.
func newRecurrence(c *bridge.Cycle, ghost *cfg.Var) *Recurrence {
	p, e := c.Image.Source, c.Endless
	r := &Recurrence{At: describe(e.At), State: map[string]num.Int{}, Choices: []Choice{}, Lasso: e.Period > 0}
	for v, value := range e.State {
		if x := p.VarOf(v); !x.Hidden && !x.IsObject {
			r.State[spellAt(p, e.At, v)] = value
		}
	}
	if r.Lasso {
		var equations []string
		for _, v := range c.Values {
			equations = append(equations, v.Name+" == "+v.String())
		}
		r.Set, r.Inputs = cmp.Or(strings.Join(equations, " && "), "true"), e.Round
		return r
	}
	r.Set = spellAt(p, e.At, equated(without(ghost, e.Set)))
	for _, choice := range e.Choices {
		r.Choices = append(r.Choices, Choice{Pos: choice.Havoc.Pos, Value: spellAt(p, choice.From, choice.Value), From: choice.From.Pos,
			havoc: choice.Havoc, isLocal: !choice.Value.IsConst() || slices.ContainsFunc(e.Choices, choice.Rivals)})
	}
	return r
}

// without returns a consequence of set that does not mention ghost.
func without(ghost *cfg.Var, set *term.Term) *term.Term {
	parts := func() []*term.Term {
		return term.Map(func(t *term.Term) *term.Term { return without(ghost, t) }, set.Args)
	}
	switch {
	case ghost == nil || !slices.Contains(term.Vars(set), ghost.Term):
		return set
	case set.Op == term.OpAnd:
		return term.And(parts()...)
	case set.Op == term.OpOr:
		return term.Or(term.Disjuncts(term.Or(parts()...))...)
	}
	return term.True
}

func (t *Termination) addRecurrence(c *bridge.Cycle) {
	r := newRecurrence(c, nil)
	start, set := "the run comes to the "+r.At, "from there it never leaves the set: "+r.Set
	if len(r.State) > 0 && !r.Lasso {
		start += " with " + replay.FormatInitial(r.State)
	}
	switch {
	case !c.IsLoop():
		set = "that call never returns, and the calls of " + c.Endless.At.Proc.Name + " within it stay in the set: " + r.Set
		if r.Lasso {
			set = "that call never returns, and again and again makes one with: " + r.Set
		}
	case r.Lasso:
		set = "from there it comes back again and again with: " + r.Set
	}
	t.Recurrence, t.Summary = r, append([]string{start, set}, r.conditions(r.Lasso)...)
}
