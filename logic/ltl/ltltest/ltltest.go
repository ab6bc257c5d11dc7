// Package ltltest gives tests random formulas, and their meaning on lassos and finite graphs.
package ltltest

import (
	"math/rand/v2"
	"slices"

	"bicorn/internal/scc"
	"bicorn/logic/ltl"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Formula returns the text of a formula of at most the given depth.
func Formula(random *rand.Rand, depth int, atoms ...string) string {
	ops := []string{"G", "F", "G", "F", "!", "U", "R", "&&", "||", "->"}
	switch op := ops[random.IntN(len(ops))]; {
	case depth == 0 || random.IntN(12) == 0:
		return `"` + atoms[random.IntN(len(atoms))] + `"`
	case op == "G" || op == "F" || op == "!":
		return op + " " + Formula(random, depth-1, atoms...)
	default:
		return "(" + Formula(random, depth-1, atoms...) + " " + op + " " + Formula(random, depth-1, atoms...) + ")"
	}
}

// A Letter has a bit for each atom, by its index.
type Letter uint

// Satisfies reports whether a condition on atoms holds of l.
func (l Letter) Satisfies(cond *term.Term) bool {
	env := term.Env{}
	for _, v := range term.Vars(cond) {
		env.Set(v, num.OfBool(l>>v.Index&1 == 1))
	}
	return env.Holds(cond)
}

// Holds computes from the definitions whether f is true of the word that goes on at the letter back after its last.
func Holds(f *ltl.Formula, word []Letter, back int) bool { return truths(f, word, back)[0] }

func truths(f *ltl.Formula, word []Letter, back int) []bool {
	if f == nil {
		return make([]bool, len(word))
	}
	x, y, result := truths(f.X, word, back), truths(f.Y, word, back), make([]bool, len(word))
	for i := range word {
		// reaches reports whether y has some value at a later letter, and x has it at all before.
		reaches := func(value, ignoringX bool) bool {
			for k, steps := i, 0; steps < len(word); steps++ {
				if y[k] == value || !ignoringX && x[k] != value {
					return y[k] == value
				}
				if k++; k == len(word) {
					k = back
				}
			}
			return false
		}
		result[i] = map[ltl.Op]bool{
			ltl.Now: f.Op == ltl.Now && word[i].Satisfies(f.Cond), ltl.Not: !y[i], ltl.And: x[i] && y[i], ltl.Or: x[i] || y[i], ltl.Implies: !x[i] || y[i],
			ltl.Eventually: reaches(true, true), ltl.Always: !reaches(false, true), ltl.Until: reaches(true, false), ltl.Release: !reaches(false, false),
		}[f.Op]
	}
	return result
}

// A Graph has a letter and successors for each node. Its paths start at the first.
type Graph struct {
	Letters []Letter
	Next    [][]int
}

// Accepted reports whether an automaton accepts some endless path of g.
func (g Graph) Accepted(first *ltl.State) bool {
	type pair struct {
		node  int
		state *ltl.State
	}
	successors := func(p pair, onlyAccepting bool) (next []pair) {
		for _, e := range p.state.Edges {
			if (e.Accepting || !onlyAccepting) && g.Letters[p.node].Satisfies(e.Label) {
				for _, n := range g.Next[p.node] {
					next = append(next, pair{n, e.To})
				}
			}
		}
		return next
	}
	for _, members := range scc.Of([]pair{{0, first}}, func(p pair) []pair { return successors(p, false) }) {
		for _, p := range members {
			if slices.ContainsFunc(successors(p, true), func(q pair) bool { return slices.Contains(members, q) }) {
				return true
			}
		}
	}
	return false
}
