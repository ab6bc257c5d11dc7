package translate

import (
	"slices"

	"bicorn/internal/scc"
	"bicorn/logic/term"
	"bicorn/logic/unfold"
)

// rangeEffort bounds the proof of a law about a fold.
var rangeEffort = unfold.Effort{Instances: 40, Depth: 3}

// A measure says which integers stand for the values of a datatype.
type measure struct {
	value *term.Term
	parts []*term.Term // over value
	// construct returns the parts of a value, given those of its fields.
	construct func(constructor int, fields [][]*term.Term) []*term.Term
	limits    func(parts []*term.Term) *term.Term
	isExact   bool // equal parts mean equal values
}

// A measurer is the Change of datatypes to their measures. It leaves all other sorts but integers to chance.
type measurer struct {
	more     func(group []term.Sort) []fold
	prover   unfold.Prover
	measures map[term.Sort]*measure
	hasMore  bool
}

// measure returns that of a datatype, and nil for any other sort.
func (m *measurer) measure(s term.Sort) *measure {
	if s.Datatype() == nil || m.measures[s] != nil {
		return m.measures[s]
	}
	inner := func(s term.Sort) []term.Sort {
		return slices.DeleteFunc(s.Components(), func(c term.Sort) bool { return c.Datatype() == nil || m.measures[c] != nil })
	}
	for _, group := range scc.Of([]term.Sort{s}, inner) {
		if has(group, func(recurring, _ int) bool { return recurring > 0 }) {
			m.addFolds(group)
		} else {
			m.addFields(group[0])
		}
	}
	return m.measures[s]
}

func (m *measurer) parts(t *term.Term) []*term.Term {
	if own := m.measure(t.Sort); own != nil {
		return term.Map(term.Binding{own.value: t}.Substituter(), own.parts)
	}
	return integerPart(t)
}

func (m *measurer) limits(s term.Sort, parts []*term.Term) *term.Term {
	if own := m.measure(s); own != nil {
		return own.limits(parts)
	}
	return term.True
}

func (m *measurer) isExact(s term.Sort) bool {
	return s.Theory().Within(term.Integers) || m.measure(s) != nil && m.measure(s).isExact
}

func (m *measurer) apply(t *term.Term, operands [][]*term.Term, assume func(*term.Term)) []*term.Term {
	own := m.measure(t.Sort)
	switch {
	case own != nil && t.IsConst():
		t = t.Expand()
		for _, field := range t.Args {
			operands = append(operands, m.apply(field, nil, assume))
		}
		return own.construct(int(t.Index), operands)
	case t.Op == term.OpConstruct:
		return own.construct(int(t.Index), operands)
	case t.Op == term.OpIte:
		return Choose(operands)
	case t.Op == term.OpEq && m.isExact(t.Args[0].Sort):
		return []*term.Term{term.AllEq(operands[0], operands[1])}
	case t.Op == term.OpEq:
		return []*term.Term{term.And(term.AllEq(operands[0], operands[1]), term.NewVar("same", term.Bool))}
	case own == nil && !slices.ContainsFunc(t.Args, func(a *term.Term) bool { return a.Sort.Datatype() != nil }):
		return applyToIntegers(t, operands, assume)
	}
	unknown := Change{Parts: m.parts}.split(term.NewVar("any", t.Sort))
	assume(m.limits(t.Sort, unknown))
	return unknown
}

// byCases returns the parts of own.value, from those of its fields.
func (m *measurer) byCases(own *measure) (parts []*term.Term) {
	for c, constructor := range slices.Backward(own.value.Sort.Datatype().Constructors) {
		fields := make([][]*term.Term, len(constructor.Fields))
		for i := range fields {
			fields[i] = m.parts(term.FieldOf(own.value, c, i))
		}
		if here := own.construct(c, fields); parts == nil {
			parts = here
		} else {
			parts = Choose([][]*term.Term{{term.MadeBy(own.value, c)}, here, parts})
		}
	}
	return parts
}

// addFields measures a datatype that does not recur by the number of its constructor, unless it has only one,
// and by the parts of all fields. Those of the other constructors are zero.
func (m *measurer) addFields(s term.Sort) {
	constructors := s.Datatype().Constructors
	own := &measure{value: term.NewVar("value", s), isExact: true}
	type place struct{ constructor, field, from, to int }
	var places []place
	var zeros []*term.Term
	isTagged := len(constructors) > 1
	if isTagged {
		zeros = append(zeros, term.Num(0))
	}
	for c, constructor := range constructors {
		for i, f := range constructor.Fields {
			field := term.Map(func(t *term.Term) *term.Term { return term.Zero(t.Sort) }, m.parts(term.NewVar(f.Name, f.Sort)))
			fits := len(zeros)+len(field) <= maxFields
			if own.isExact = own.isExact && fits && m.isExact(f.Sort); fits {
				places, zeros = append(places, place{c, i, len(zeros), len(zeros) + len(field)}), append(zeros, field...)
			}
		}
	}
	own.construct = func(constructor int, fields [][]*term.Term) []*term.Term {
		parts := slices.Clone(zeros)
		if isTagged {
			parts[0] = term.Num(int64(constructor))
		}
		for _, p := range places {
			if p.constructor == constructor {
				copy(parts[p.from:], fields[p.field])
			}
		}
		return parts
	}
	own.limits = func(parts []*term.Term) *term.Term {
		tag := term.Num(0)
		if isTagged {
			tag = parts[0]
		}
		all := []*term.Term{term.Le(term.Num(0), tag), term.Lt(tag, term.Num(int64(len(constructors))))}
		for _, p := range places {
			field := parts[p.from:p.to]
			all = append(all, term.Ite(term.Eq(tag, term.Num(int64(p.constructor))),
				m.limits(constructors[p.constructor].Fields[p.field].Sort, field), term.AllEq(field, zeros[p.from:p.to])))
		}
		return term.And(all...)
	}
	own.parts, m.measures[s] = m.byCases(own), own
}

// addFolds measures datatypes that recur through each other.
func (m *measurer) addFolds(group []term.Sort) {
	folds := append([]fold{size}, m.more(group)...)
	m.hasMore = m.hasMore || len(folds) > 1
	isNatural := make([]bool, len(folds))
	for _, s := range group {
		own := &measure{value: term.NewVar("value", s)}
		for _, f := range folds {
			own.parts = append(own.parts, (&term.Function{Name: f.name, Params: []*term.Term{own.value}, Result: term.Int}).Call(own.value))
		}
		own.construct = func(constructor int, fields [][]*term.Term) (parts []*term.Term) {
			for k, f := range folds {
				parts = append(parts, f.of(nodeOf(group, s, constructor, fields, k)))
			}
			return parts
		}
		own.limits = func(parts []*term.Term) *term.Term {
			all := term.True
			for k, part := range parts {
				all = term.And(all, term.Implies(term.Truth(isNatural[k]), term.Le(term.Num(0), part)))
			}
			return all
		}
		m.measures[s] = own
	}
	for _, s := range group {
		for k, body := range m.byCases(m.measures[s]) {
			m.measures[s].parts[k].Func.Body = body
		}
	}
	for k := range folds {
		isNatural[k] = m.provesNatural(group, k)
	}
	m.measures[group[0]].isExact = isUnary(group) && m.provesInjective(m.measures[group[0]].parts[0].Func)
}

// nodeOf returns what the fold numbered k sees of a value. The number for a field is its first part.
func nodeOf(group []term.Sort, s term.Sort, constructor int, fields [][]*term.Term, k int) node {
	n := node{sort: s, constructor: constructor}
	for i, f := range s.Datatype().Constructors[constructor].Fields {
		if slices.Contains(group, f.Sort) {
			n.below = append(n.below, fields[i][k])
		} else if len(fields[i]) > 0 {
			n.data = append(n.data, term.AsInt(fields[i][0]))
		}
	}
	return n
}

// isUnary reports whether a group is the numbers zero, succ(zero) and so on.
func isUnary(group []term.Sort) bool {
	return !isVaried(group) && !has(group, holdsData) && !has(group, branches)
}

func (m *measurer) provesNatural(group []term.Sort, k int) bool {
	var laws []*term.Law
	for _, s := range group {
		laws = append(laws, &term.Law{Vars: []*term.Term{m.measures[s].value}, Claim: term.Le(term.Num(0), m.measures[s].parts[k])})
	}
	if !m.prover.Prove(rangeEffort, laws...) {
		return false
	}
	for i, s := range group {
		m.measures[s].parts[k].Func.Laws = laws[i : i+1 : i+1]
	}
	return true
}

func (m *measurer) provesInjective(f *term.Function) bool {
	x, y := term.NewVar("x", f.Params[0].Sort), term.NewVar("y", f.Params[0].Sort)
	law := &term.Law{Vars: []*term.Term{x, y}, Claim: term.Implies(term.Eq(f.Call(x), f.Call(y)), term.Eq(x, y))}
	if !m.prover.Prove(rangeEffort, law) {
		return false
	}
	f.Laws = append(f.Laws, law)
	return true
}
