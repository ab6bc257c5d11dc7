package sweep

import (
	"maps"
	"slices"

	"bicorn/horn/internal/logic"
	"bicorn/logic/chc"
	"bicorn/logic/instances"
	"bicorn/logic/term"
)

// maxGainSize bounds a conditional whose branches are followed one by one.
const maxGainSize = 40

// A loop is a rule that is repeated from some state, with a guess at its variables in each round.
type loop struct {
	*rule
	*logic.Normalizer
	round *term.Term
	forms term.Binding // over round
}

// repeat returns the state after one or more rounds of r, or nil. An integer without an evident closed form
// is taken to move by its entry in strides, and by default to stay as it is.
func (st *state) repeat(r *rule, strides term.Binding) *state {
	l := &loop{rule: r, Normalizer: logic.NewNormalizer(), round: term.NewVar("round", term.Int), forms: term.Bind(r.params, st.args)}
	for _, v := range r.inputs {
		l.forms[v] = almostConstant(l.round, v.Name, v.Sort)
	}
	l.guessScalars(strides)
	start := maps.Clone(l.forms)
	for i, v := range r.params {
		if instances.IsArray(v) && r.next[i] != v {
			places, ok := logic.Writes(r.next[i], v)
			if !ok {
				return nil
			}
			l.forms[v] = logic.Swept(l.round, start[v], start.Apply(r.next[i]), term.Map(start.Substituter(), places))
		}
	}
	repeat := &chc.Repeat{Index: l.round, Count: term.NewVar("rounds", term.Int),
		State: chc.Atom{Pred: r.clause.Head.Pred, Args: term.Map(l.forms.Substituter(), r.params)}}
	needs := term.And(st.needs, term.Le(term.Num(1), repeat.Count), l.throughout(l.follows(), repeat.Count))
	return &state{previous: st, rule: r, values: l.forms, loop: repeat, args: repeat.StateAt(repeat.Count).Args, needs: needs}
}

func (l *loop) at(round, t *term.Term) *term.Term { return term.Binding{l.round: round}.Apply(t) }

// guessScalars lets counters count, and gives a variable that depends on nothing else that changes its last value.
func (l *loop) guessScalars(strides term.Binding) {
	irregular := logic.VarSet{}
	for i, v := range l.params {
		if irregular[v] = l.next[i] != v; v.Sort == term.Int {
			if step := term.Linearize(term.Sub(l.next[i], v)); len(step.Summands) == 0 {
				l.forms[v], irregular[v] = term.Add(l.forms[v], term.Mul(step.Term(), l.round)), false
			}
		}
	}
	for i, v := range l.params {
		switch {
		case !irregular[v] || instances.IsArray(v):
		case !slices.ContainsFunc(term.Vars(l.next[i]), func(u *term.Term) bool { return irregular[u] }):
			last := l.at(term.Sub(l.round, term.Num(1)), l.forms.Apply(l.next[i]))
			l.forms[v] = term.Ite(term.Eq(l.round, term.Num(0)), l.forms[v], last)
		case strides == nil && v.Sort == term.Int && l.gain(l.next[i], v) != nil:
			l.forms[v] = term.Add(l.forms[v], l.gain(l.next[i], v))
		case strides[v] != nil:
			l.forms[v] = term.Add(l.forms[v], term.Mul(strides[v], l.round))
		}
	}
}

// gain returns what the rounds so far have added to v if they all took the same branches of next, whichever those are.
// It is nil unless each branch adds a constant.
func (l *loop) gain(next, v *term.Term) *term.Term {
	sum := term.Linearize(next)
	parts := []*term.Term{term.Mul(term.Const(sum.Const), l.round)}
	for _, s := range sum.Summands {
		if s.Atom == v {
			continue
		}
		if s.Atom.Op != term.OpIte || term.Size(s.Atom) > maxGainSize {
			return nil
		}
		one, other := l.gain(s.Atom.Args[1], v), l.gain(s.Atom.Args[2], v)
		if one == nil || other == nil {
			return nil
		}
		parts = append(parts, term.Mul(term.Const(s.Coeff), term.Ite(term.NewVar("branch", term.Bool), one, other)))
	}
	return term.Add(parts...)
}

// follows returns the condition that a round can be taken, and leads to the guess for the next.
func (l *loop) follows() *term.Term {
	now := l.forms.Substituter()
	conditions := []*term.Term{now(l.guard)}
	for i, v := range l.params {
		got, want := now(l.next[i]), l.at(term.Add(l.round, term.Num(1)), l.forms[v])
		if !instances.IsArray(v) {
			conditions = append(conditions, term.Eq(got, want))
			continue
		}
		places, _ := logic.Writes(l.next[i], v)
		for _, place := range term.Map(now, places) {
			conditions = append(conditions, term.Eq(term.Select(got, place), term.Select(want, place)))
		}
	}
	return l.Normal(term.And(conditions...))
}

// throughout returns the formula that condition holds in each of count rounds.
// It states the first and the last round without a quantifier, which is all that a linear comparison takes.
func (l *loop) throughout(condition, count *term.Term) *term.Term {
	parts := []*term.Term{l.at(term.Num(0), condition), l.at(term.Sub(count, term.Num(1)), condition)}
	varies := func(t *term.Term) bool { return slices.Contains(term.Vars(t), l.round) }
	bends := func(s term.Summand) bool { return s.Atom != l.round && varies(s.Atom) }
	for _, c := range term.Conjuncts(condition) {
		if varies(c) && (!c.IsComparison() || slices.ContainsFunc(term.Linearize(term.Sub(c.Args[0], c.Args[1])).Summands, bends)) {
			within := term.And(term.Le(term.Num(0), l.round), term.Lt(l.round, count))
			parts = append(parts, term.Forall([]*term.Term{l.round}, term.Implies(within, c)))
		}
	}
	return term.And(parts...)
}
