package explicit

import "bicorn/logic/term"

// A trie is a set of tuples of small numbers, in which 0 stands for any number.
type trie struct {
	next  []*trie
	isEnd bool
}

func (t *trie) insert(tuple []int) {
	for _, n := range tuple {
		for len(t.next) <= n {
			t.next = append(t.next, nil)
		}
		if t.next[n] == nil {
			t.next[n] = &trie{}
		}
		t = t.next[n]
	}
	t.isEnd = true
}

// covers reports whether one tuple of t stands for all that this one does.
func (t *trie) covers(tuple []int) bool {
	if t == nil || len(t.next) == 0 {
		return t != nil && t.isEnd
	}
	n := tuple[0]
	return t.next[0].covers(tuple[1:]) || n > 0 && n < len(t.next) && t.next[n].covers(tuple[1:])
}

// formula says that params have the values that some tuple numbers. Values with the same continuation share it.
func (t *trie) formula(params []*term.Term, values []term.Set) *term.Term {
	if t == nil || len(t.next) == 0 {
		return term.Truth(t != nil && t.isEnd)
	}
	var rests term.Set
	var tests []*term.Term
	for n, next := range t.next {
		test := term.True
		if n > 0 {
			test = term.Eq(params[0], values[0].Terms[n-1])
		}
		if i, isNew := rests.Add(next.formula(params[1:], values[1:])); isNew {
			tests = append(tests, test)
		} else {
			tests[i] = term.Or(tests[i], test)
		}
	}
	for i, rest := range rests.Terms {
		tests[i] = term.And(tests[i], rest)
	}
	return term.Or(tests...)
}
