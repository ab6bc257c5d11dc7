package term

// longChain is the number of cases from which a chain of if-then-elses, such as a switch leaves, is worth lifting.
// Z3 4.8 needs seconds to compare one of 500 integers with anything, and a moment for 500 comparisons.
const longChain = 24

func isLongChain(t *Term) bool {
	for range longChain {
		if t.Op != OpIte || t.Sort != Int {
			return false
		}
		t = t.Args[2]
	}
	return true
}

// isArithmetic reports whether t computes an integer from its arguments without choosing among them.
func isArithmetic(t *Term) bool { return t.Sort == Int && t.Op != OpIte }

// chainIn returns a long chain that is an operand of t or of the arithmetic in it, or nil.
func chainIn(t *Term, seen map[*Term]bool) *Term {
	for _, a := range t.Args {
		if isLongChain(a) {
			return a
		}
		if isArithmetic(a) && !seen[a] {
			seen[a] = true
			if chain := chainIn(a, seen); chain != nil {
				return chain
			}
		}
	}
	return nil
}

// liftChain turns a comparison that has a long chain into a chain of comparisons with the same meaning.
// Other chains over the same conditions are taken apart along with it.
func liftChain(comparison *Term) *Term {
	chain := chainIn(comparison, map[*Term]bool{})
	var lift func(t, chain *Term) *Term
	lift = func(t, chain *Term) *Term {
		if chain == nil || chain.Op != OpIte {
			return t
		}
		cond := chain.Args[0]
		return Ite(cond, takeArm(t, cond, 1), lift(takeArm(t, cond, 2), chain.Args[2]))
	}
	return lift(comparison, chain)
}

// takeArm replaces each if-then-else on cond in the arithmetic of t by its argument number arm.
func takeArm(t, cond *Term, arm int) *Term {
	memo := map[*Term]*Term{}
	var take func(*Term) *Term
	take = func(a *Term) *Term {
		switch {
		case a.Op == OpIte && a.Args[0] == cond:
			return a.Args[arm]
		case len(a.Args) == 0 || a != t && !isArithmetic(a):
			return a
		case memo[a] == nil:
			memo[a] = a.With(Map(take, a.Args)...)
		}
		return memo[a]
	}
	return take(t)
}
