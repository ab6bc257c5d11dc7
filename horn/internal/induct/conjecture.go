package induct

import (
	"encoding/binary"
	"slices"

	"bicorn/logic/term"
)

// The extent of the search for lemmas.
const (
	maxTermSize  = 7
	maxTerms     = 20_000
	varsPerSort  = 3
	maxFunctions = 12
	fingerprint  = tests / 2 // the tests that sort terms into classes
)

// An operator is a function, a constructor or a built-in from which terms are made.
type operator struct {
	template *term.Term // applied to distinct variables
	results  map[string]*term.Value
}

// A class is the smallest of the terms that agree in all tests.
type class struct {
	term   *term.Term
	values []*term.Value // nil where it has none
}

// An equation joins a term to the first of its class.
type equation struct{ later, first *term.Term }

// An enumeration lists terms by size, and equates those that no test tells apart, as QuickSpec does.
type enumeration struct {
	*theory
	operators []*operator
	classes   map[string]*class
	bySize    [maxTermSize + 1][]*class
	equated   []equation // whose instances are no news
	listed    term.Set
	count     int
}

// addSignature takes the functions of the goals, the constructors of their sorts, and some variables of each sort.
func (e *enumeration) addSignature() {
	var claims []*term.Term
	for _, goal := range e.goals {
		claims = append(claims, goal.Claim)
	}
	functions := term.Callees(claims...)
	var sorts []term.Sort
	var templates []*term.Term
	for _, f := range functions[:min(len(functions), maxFunctions)] {
		templates = append(templates, f.Call(f.Params...))
		if x, y := term.NewVar("x", f.Result), term.NewVar("y", f.Result); f.Result == term.Int {
			templates = append(templates, term.Add(x, y), term.Num(0), term.Num(1))
		} else if f.Result == term.Bool {
			templates = append(templates, term.Or(x, y), term.And(x, y), term.True, term.False)
		}
	}
	for i := 0; i < len(templates); i++ {
		for _, t := range append([]*term.Term{templates[i]}, templates[i].Args...) {
			if !slices.Contains(sorts, t.Sort) {
				sorts, templates = append(sorts, t.Sort), append(templates, constructors(t.Sort)...)
			}
		}
	}
	for _, t := range templates {
		if t.IsConst() {
			e.addLeaf(t, slices.Repeat([]term.Value{t.Value()}, tests))
		} else if !slices.ContainsFunc(e.operators, func(o *operator) bool { return sameRoot(o.template, t) }) {
			e.operators = append(e.operators, &operator{t, map[string]*term.Value{}})
		}
	}
	for _, sort := range sorts {
		for i := range varsPerSort {
			v := term.NewVar(string(rune('x'+i)), sort)
			e.addLeaf(v, e.tester.sample(v))
		}
	}
}

func constructors(sort term.Sort) (templates []*term.Term) {
	if d := sort.Datatype(); d != nil {
		for c, constructor := range d.Constructors {
			var fields []*term.Term
			for _, f := range constructor.Fields {
				fields = append(fields, term.NewVar(f.Name, f.Sort))
			}
			templates = append(templates, d.Construct(c, fields...))
		}
	}
	return templates
}

func (e *enumeration) addLeaf(t *term.Term, values []term.Value) {
	c := &class{term: t}
	for i := range fingerprint {
		c.values = append(c.values, &values[i])
	}
	e.classify(c, 1)
}

// classify returns the class that agrees with c, which is c if it is the first.
func (e *enumeration) classify(c *class, size int) *class {
	key := c.term.Sort.String() + keyOf(c.values)
	if e.classes[key] == nil {
		e.classes[key], e.bySize[size] = c, append(e.bySize[size], c)
	}
	return e.classes[key]
}

func keyOf(values []*term.Value) string {
	key := make([]byte, 0, 8*len(values))
	for _, v := range values {
		var h uint64
		if v != nil {
			h = v.Hash()
		}
		key = binary.LittleEndian.AppendUint64(key, h)
	}
	return string(key)
}

// equations returns the new equations for the terms of a size. Those with more variables come first, as they say more.
func (e *enumeration) equations(size int) (laws []*term.Law) {
	var made []*class
	for _, o := range e.operators {
		e.combine(o, nil, size-1, func(c *class) { made = append(made, c) })
	}
	variety := map[*class]int{}
	for _, c := range made {
		variety[c] = len(term.Vars(c.term))
	}
	slices.SortStableFunc(made, func(a, b *class) int { return variety[b] - variety[a] })
	for _, c := range made {
		first := e.classify(c, size)
		isNews := first != c && e.isNews(c.term, first.term)
		if e.listed.Add(c.term); !isNews {
			continue
		}
		if law := lawOf(term.Eq(c.term, first.term)); e.tester.counterexample(law, 1) == nil {
			e.equated, laws = append(e.equated, equation{c.term, first.term}), append(laws, law)
		}
	}
	return laws
}

// combine applies o in each way to args and further classes, whose sizes add up to size.
func (e *enumeration) combine(o *operator, args []*class, size int, yield func(*class)) {
	missing := len(o.template.Args) - len(args)
	if missing == 0 {
		if c := e.apply(o, args); c != nil {
			yield(c)
		}
		return
	}
	for own := 1; own <= size-missing+1; own++ {
		for _, c := range e.bySize[own] {
			if (missing > 1 || own == size) && c.term.Sort == o.template.Args[len(args)].Sort && e.count < maxTerms && e.ctx.Err() == nil {
				e.combine(o, append(slices.Clip(args), c), size-own, yield)
			}
		}
	}
}

// apply returns o at args, or nil if a definition or an equation so far rewrites that term.
func (e *enumeration) apply(o *operator, args []*class) *class {
	operands := make([]*term.Term, len(args))
	for i, a := range args {
		operands[i] = a.term
	}
	c := &class{term: o.template.With(operands...)}
	if !sameRoot(c.term, o.template) || c.term.IsCall() && (operands[0].Op == term.OpConstruct || operands[0].IsConst()) {
		return nil
	}
	e.count++
	point, values := make([]*term.Value, len(args)), make([]term.Value, len(args))
	for test := range fingerprint {
		for i, a := range args {
			point[i] = a.values[test]
		}
		key := keyOf(point)
		result, ok := o.results[key]
		if !ok && !slices.Contains(point, nil) {
			for i, v := range point {
				values[i] = *v
			}
			if v, err := o.template.Compute(values); err == nil {
				result = &v
			}
			o.results[key] = result
		}
		c.values = append(c.values, result)
	}
	return c
}

// isNews reports whether a = b is about functions, and no earlier equation rewrites a.
func (e *enumeration) isNews(a, b *term.Term) bool {
	if !a.IsCall() && !b.IsCall() {
		return false
	}
	return !slices.ContainsFunc(e.equated, func(earlier equation) bool {
		values := term.Binding{}
		if !matches(earlier.later, a, values) {
			return false
		}
		// One that only permutes, such as x + y = y + x, must leave one of the two forms.
		return !matches(earlier.later, earlier.first, term.Binding{}) || e.listed.Find(values.Apply(earlier.first)) >= 0
	})
}

// matches extends values so that pattern is t, if it can.
func matches(pattern, t *term.Term, values term.Binding) bool {
	if pattern.Op != term.OpVar {
		return sameRoot(pattern, t) && slices.EqualFunc(pattern.Args, t.Args, func(p, a *term.Term) bool { return matches(p, a, values) })
	}
	if values[pattern] == nil && pattern.Sort == t.Sort {
		values[pattern] = t
	}
	return values[pattern] != nil && term.Equal(values[pattern], t)
}

func sameRoot(a, b *term.Term) bool {
	return a.Op == b.Op && a.Sort == b.Sort && a.Index == b.Index && a.Func == b.Func && a.Value().Eq(b.Value())
}
