package quantified

import (
	"fmt"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/term"
)

// indices are the variables that cubes quantify. All share them, so that one query can break many guesses.
var indices = []*term.Term{term.NewVar("k", term.Int), term.NewVar("k1", term.Int), term.NewVar("k2", term.Int)}

func isIndex(v *term.Term) bool { return slices.Contains(indices, v) }

// A cube stands for the states at a place in which its literals hold for some indices. The guess is that there are none.
type cube struct {
	at       *place
	literals []*term.Term
	indices  int   // how many the literals use
	parent   *cube // the cube that this one leads to
	doubt    int   // how many unlikely guesses this one rests on
	followed map[*edge]bool
}

func (c *cube) formula() *term.Term { return term.And(c.literals...) }
func (c *cube) denial() *term.Term  { return term.Forall(indices, term.Not(c.formula())) }

// lineage returns c and the cubes that it leads to, as far as they are at one place.
func (c *cube) lineage(at *place) (found []*cube) {
	for ; c != nil; c = c.parent {
		if c.at == at {
			found = append(found, c)
		}
	}
	return found
}

// cube returns a cube that formula implies, or nil if it would need too many indices. Of the variables that are
// no parameters, those that say where a parameter is read become indices, and the others are projected away.
func (at *place) cube(formula *term.Term) *cube {
	var own []*term.Term
	for _, read := range term.Collect(isRead, formula) {
		for _, v := range term.Vars(read.Args[1]) {
			if at.params[arrayOf(read)] && v.Sort == term.Int && !at.params[v] && !slices.Contains(own, v) {
				own = append(own, v)
			}
		}
	}
	if len(own) > len(indices) {
		return nil
	}
	kept := logic.SetOf(slices.Concat(own, at.pred.Params))
	covers, rename := kept.Coverer(), term.Bind(own, indices).Substituter()
	literals := slices.DeleteFunc(term.Conjuncts(at.Exists(formula, kept)), func(l *term.Term) bool {
		return !covers(l) || term.TheoryOf(l).Has(term.Quantifiers)
	})
	return &cube{at: at, literals: term.Map(at.Normal, term.Map(rename, literals)), indices: len(own), followed: map[*edge]bool{}}
}

// isNew reports whether this is the first time that it is asked about these literals.
func (c *cube) isNew() bool {
	var numbers []int
	for _, l := range c.literals {
		if c.at.numbers[l] == 0 {
			c.at.numbers[l] = len(c.at.numbers) + 1
		}
		numbers = append(numbers, c.at.numbers[l])
	}
	slices.Sort(numbers)
	key := fmt.Sprint(numbers)
	defer func() { c.at.seen[key] = true }()
	return !c.at.seen[key] && !slices.Contains(c.literals, term.False)
}
