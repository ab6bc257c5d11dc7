package explain

import (
	"slices"
	"strings"

	"bicorn/bridge/internal/symbolic"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// maxFacts bounds the text of one path. Jumps can make the cases of merged paths share facts, which text repeats.
const maxFacts = 200_000

// A Path is what is known of some of the runs that reach a point.
type Path struct {
	Facts      []Fact `json:"facts"`
	Infeasible bool   `json:"infeasible,omitempty"` // the facts contradict each other
}

// A Fact is a formula in source syntax or, for merged paths, a list of cases of which one holds.
type Fact struct {
	source.Pos
	Text   string   `json:"text,omitempty"`
	Cases  [][]Fact `json:"cases,omitempty"`
	Kind   string   `json:"kind"`
	Callee string   `json:"callee,omitempty"` // of a summary
	Engine string   `json:"engine,omitempty"` // that found an invariant or a summary
}

// A speller writes the terms of one path in source syntax.
type speller struct {
	path    *symbolic.Path
	label   func(*term.Term) string // where there is no path
	names   map[*term.Term]string
	taken   map[string]int
	written int
}

func newSpeller(path *symbolic.Path) *speller {
	return &speller{path: path, names: map[*term.Term]string{}, taken: map[string]int{}}
}

// name tells versions that were set at one place apart by primes.
func (s *speller) name(v *term.Term) string {
	if s.names[v] == "" {
		base := v.Name
		if s.path != nil {
			base = s.path.Name(v)
		} else if s.label != nil {
			base = s.label(v)
		}
		s.names[v] = base + strings.Repeat("'", s.taken[base])
		s.taken[base]++
	}
	return s.names[v]
}

func (s *speller) text(t *term.Term) string { return term.Format(s.withFloatsSpelled(t), s.name) }

func (s *speller) facts(facts []*symbolic.Fact) []Fact {
	spelled := make([]Fact, len(facts))
	s.written += len(facts)
	for i, f := range facts {
		fact := &spelled[i]
		fact.Pos, fact.Kind, fact.Engine = f.Pos, string(f.Kind), f.Engine
		if f.Callee != nil {
			fact.Callee = f.Callee.Name
		}
		switch {
		case f.Cases == nil:
			fact.Text = s.text(f.Term)
		case s.written > maxFacts:
			fact.Text = "…"
		default:
			for _, c := range f.Cases {
				fact.Cases = append(fact.Cases, s.facts(c))
			}
		}
	}
	return spelled
}

// state lists the values of vars: the current versions first, and within each group in order of occurrence.
func (s *speller) state(vars []*term.Term, env term.Env) []Value {
	var current, older []Value
	for _, v := range vars {
		if value := (Value{s.name(v), env[v].Int}); s.path == nil || s.path.Current(v) != nil {
			current = append(current, value)
		} else {
			older = append(older, value)
		}
	}
	return slices.Concat(current, older)
}
