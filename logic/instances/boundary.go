package instances

import "bicorn/logic/term"

// maxBranches bounds the ways through the conditionals of one comparison that are looked at.
const maxBranches = 32

// Boundaries returns the terms at and around which a comparison in forall changes its truth, if forall binds one integer.
// A linear matrix that fails anywhere fails at one of them, unless it depends on a remainder
// (Cooper, "Theorem proving in arithmetic without multiplication", 1972).
func Boundaries(forall *term.Term) []*term.Term {
	bound := term.Copies(forall.Bound())
	if len(bound) != 1 || bound[0].Sort != term.Int {
		return nil
	}
	var found term.Set
	branches := map[*term.Term][]*term.Term{}
	for _, c := range term.Collect((*term.Term).IsComparison, forall.Instance(bound...)) {
		for _, f := range unconditional(term.Sub(c.Args[0], c.Args[1]), branches) {
			if at, _ := root(bound[0], f); at != nil && !mentions(at, bound) {
				for _, offset := range []int64{0, 1, -1} {
					found.Add(term.Linearize(term.Add(at, term.Num(offset))).Term())
				}
			}
		}
	}
	return found.Terms
}

// unconditional returns sums without conditionals, one of which equals t unless there are too many.
func unconditional(t *term.Term, known map[*term.Term][]*term.Term) []*term.Term {
	if all, ok := known[t]; ok {
		return all
	}
	l := term.Linearize(t)
	all := []*term.Term{term.Const(l.Const)}
	for _, s := range l.Summands {
		options := []*term.Term{s.Atom}
		if s.Atom.Op == term.OpIte {
			options = append(append([]*term.Term{}, unconditional(s.Atom.Args[1], known)...), unconditional(s.Atom.Args[2], known)...)
		}
		var longer []*term.Term
		for _, sum := range all {
			for _, option := range options[:min(len(options), maxBranches-len(longer))] {
				longer = append(longer, term.Add(sum, term.Mul(term.Const(s.Coeff), option)))
			}
		}
		all = longer
	}
	known[t] = all
	return all
}
