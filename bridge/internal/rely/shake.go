package rely

import (
	"math/rand/v2"
	"slices"

	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A solver's models differ from each other as little as they can, so each refutes few facts.
// A random walk from one, within the premise of the rule, refutes most of the others for less than one more query costs.

// movesPerClass is how often one round of the walk tries to move each class.
const movesPerClass = 6

// A class is variables that a premise says are equal, with its other conjuncts that mention them.
type class struct {
	vars        []*term.Term
	constraints *term.Term
}

// classesOf returns those of vars, but for the ones that the premise fixes.
func classesOf(premise *term.Term, vars []*term.Term) (classes []*class) {
	of := map[*term.Term]*class{}
	for _, v := range vars {
		of[v] = &class{[]*term.Term{v}, term.True}
	}
	var others []*term.Term
	for _, c := range term.Conjuncts(premise) {
		if c.Op != term.OpEq || of[c.Args[0]] == nil || of[c.Args[1]] == nil {
			others = append(others, c)
		} else if a, b := of[c.Args[0]], of[c.Args[1]]; a != b {
			for _, v := range b.vars {
				a.vars, of[v] = append(a.vars, v), a
			}
		}
	}
	conjuncts, isFixed := map[*class][]*term.Term{}, map[*class]bool{}
	for _, c := range others {
		mentioned := term.Vars(c)
		for _, v := range mentioned {
			conjuncts[of[v]] = append(conjuncts[of[v]], c)
			isFixed[of[v]] = isFixed[of[v]] || c.Op == term.OpEq && c.Args[0] == v && len(mentioned) == 1
		}
	}
	for _, v := range vars {
		if c := of[v]; c.vars[0] == v && !isFixed[c] {
			c.constraints, classes = term.And(conjuncts[c]...), append(classes, c)
		}
	}
	return classes
}

// shake changes env within classes, and shows visit each change. It goes on as long as some visit of a round reports news.
func shake(random *rand.Rand, classes []*class, env term.Env, visit func() (isNews bool)) {
	steps := []int64{1, -1, 4, -4, 8, -8, 48, -48, 1001, -1001}
	for isNews := true; isNews; {
		isNews = false
		for _, c := range slices.Repeat(classes, movesPerClass) {
			old := env[c.vars[0]].Int
			value := old.Add(num.Of(steps[random.IntN(len(steps))]))
			if random.IntN(3) == 0 {
				value = env[classes[random.IntN(len(classes))].vars[0]].Int
			}
			if c.set(env, value); value.Eq(old) || !env.Holds(c.constraints) {
				c.set(env, old)
			} else if visit() {
				isNews = true
			}
		}
	}
}

func (c *class) set(env term.Env, value num.Int) {
	for _, v := range c.vars {
		env.Set(v, value)
	}
}
