package ltl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bicorn/internal/scc"
	"bicorn/logic/term"
)

// The limits on a translation, which docs/limits.md states.
const (
	MaxStates   = 64
	maxBranches = 200_000
)

// ErrTooLarge says that a formula is past them.
var ErrTooLarge = fmt.Errorf("the automaton of this formula would pass the limit of %d states or %d cases; state its parts as several formulas", MaxStates, maxBranches)

// A State is one of a Büchi automaton. A run reads a letter on each edge, and accepts if it takes Accepting edges for ever.
type State struct {
	ID int
	// Text is a formula that holds of the sequences which the state accepts.
	Text  string
	Edges []Edge
	// Constantly is the condition on a letter under which the state accepts that letter, repeated for ever.
	Constantly *term.Term
	// Universal says that the state accepts everything.
	Universal bool
	Kind      Kind
}

// A Kind says which of the edges that lie on cycles through a state are Accepting.
type Kind uint8

// The kinds of state.
const (
	None Kind = iota
	All
	Some
)

// An Edge may be taken on the letters that satisfy its Label.
type Edge struct {
	Label     *term.Term
	To        *State
	Accepting bool
	// Leaves says that no path leads back.
	Leaves bool
	// Rivalled says that a later edge of the state may be open on a letter on which this one is.
	Rivalled bool
}

// A node is a set of obligations. A run that stays in its component must not put off any of the promises for ever.
type node struct {
	obligations []*Formula
	branches    []branch
	targets     []*node // by branch
	component   int
	promises    []int
	kind        Kind
}

// Refuter returns the states of an automaton that accepts exactly the sequences of which f is false. Runs start at the first.
func Refuter(f *Formula) ([]*State, error) {
	t := &tableau{budget: maxBranches}
	nodes := t.explore(t.normal(f, false))
	if nodes == nil {
		return nil, ErrTooLarge
	}
	for i, members := range scc.Of(nodes[:1], func(n *node) []*node { return n.targets }) {
		classify(i, members)
	}
	return degeneralise(nodes[0])
}

// explore returns the sets of obligations that f leads to, or nil if they are too many.
func (t *tableau) explore(f *Formula) []*node {
	nodes := []*node{{obligations: []*Formula{f}}}
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		n.branches = t.expand(branch{label: term.True}, n.obligations...)
		for _, b := range n.branches {
			var next []*Formula
			for _, id := range t.essential(b.next) {
				next = append(next, t.formulas[id])
			}
			k := slices.IndexFunc(nodes, func(old *node) bool { return slices.Equal(old.obligations, next) })
			if k < 0 {
				k, nodes = len(nodes), append(nodes, &node{obligations: next})
			}
			if n.targets = append(n.targets, nodes[k]); len(nodes) > MaxStates {
				return nil
			}
		}
	}
	if t.budget < 0 {
		return nil
	}
	return nodes
}

func classify(component int, members []*node) {
	var inner []branch
	var promises []int
	for _, n := range members {
		for i, b := range n.branches {
			if slices.Contains(members, n.targets[i]) {
				inner, promises = append(inner, b), append(promises, b.postponed...)
			}
		}
	}
	promises = slices.Compact(slices.Sorted(slices.Values(promises)))
	isNeverKept := func(promise int) bool {
		return !slices.ContainsFunc(inner, func(b branch) bool { return !slices.Contains(b.postponed, promise) })
	}
	for _, n := range members {
		switch n.component = component; {
		case inner == nil || slices.ContainsFunc(promises, isNeverKept):
		case len(promises) == 0:
			n.kind = All
		default:
			n.kind, n.promises = Some, promises
		}
	}
}

// degeneralise pairs each node with the promise that a run waits for. An edge accepts if the last one is kept.
func degeneralise(first *node) (states []*State, err error) {
	type waiting struct {
		*node
		promise int
	}
	for keys := []waiting{{first, 0}}; len(states) < len(keys); {
		if len(keys) > MaxStates {
			return nil, ErrTooLarge
		}
		from := keys[len(states)]
		s := &State{ID: len(states), Constantly: term.True, Universal: from.obligations == nil, Kind: from.kind}
		var texts []string
		for _, f := range from.obligations {
			s.Constantly, texts = term.And(s.Constantly, f.Constantly()), append(texts, f.Text)
		}
		s.Text = cmp.Or(strings.Join(texts, " && "), "true")
		for i, b := range from.branches {
			to, e := waiting{from.targets[i], from.promise}, Edge{Label: b.label, Leaves: from.targets[i].component != from.component}
			for to.promise < len(from.promises) && !slices.Contains(b.postponed, from.promises[to.promise]) {
				to.promise++
			}
			if e.Accepting = !e.Leaves && from.kind != None && to.promise == len(from.promises); e.Accepting || e.Leaves {
				to.promise = 0
			}
			if !slices.Contains(keys, to) {
				keys = append(keys, to)
			}
			e.To = &State{ID: slices.Index(keys, to)}
			s.add(e)
		}
		states = append(states, s)
	}
	for _, s := range states {
		for i, e := range s.Edges {
			s.Edges[i].To = states[e.To.ID]
			s.Edges[i].Rivalled = slices.ContainsFunc(s.Edges[i+1:], func(later Edge) bool { return mayHold(term.And(e.Label, later.Label)) })
		}
	}
	return states, nil
}

// mayHold reports whether a condition is true of some letter, or has too many atoms to try them all.
func mayHold(cond *term.Term) bool {
	const fewAtoms = 6
	atoms := term.Vars(cond)
	if len(atoms) == 0 || len(atoms) > fewAtoms {
		return cond != term.False
	}
	return mayHold(term.Binding{atoms[0]: term.True}.Apply(cond)) || mayHold(term.Binding{atoms[0]: term.False}.Apply(cond))
}

// add gives s an edge, or widens the label of one that is otherwise the same.
func (s *State) add(e Edge) {
	if i := slices.IndexFunc(s.Edges, func(old Edge) bool { return old.To.ID == e.To.ID && old.Accepting == e.Accepting }); i >= 0 {
		s.Edges[i].Label = term.Or(s.Edges[i].Label, e.Label)
	} else {
		s.Edges = append(s.Edges, e)
	}
}
