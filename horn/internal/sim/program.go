package sim

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Program is terms compiled for evaluation at many points. It is for one goroutine at a time.
type Program struct {
	nodes []node
	vars  []int32
	roots []int32
	trail []int32 // the nodes that have become known, oldest first
	epoch uint64  // grows whenever a variable gets or loses its value

	effort *int // counts the operations evaluated
}

type node struct {
	*term.Term
	args    []int32
	value   num.Int
	known   bool
	unknown uint64 // the last epoch in which it had no value
}

// Compile prepares terms over vars.
func Compile(vars []*term.Term, terms ...*term.Term) *Program {
	p := &Program{epoch: 1, effort: new(int)}
	index := map[*term.Term]int32{}
	indices := func(terms []*term.Term) []int32 {
		found := make([]int32, len(terms))
		for i, t := range terms {
			found[i] = index[t]
		}
		return found
	}
	term.Walk(func(t *term.Term) {
		index[t] = int32(len(p.nodes))
		p.nodes = append(p.nodes, node{Term: t, args: indices(t.Args), value: t.Val, known: t.IsConst()})
	}, append(vars[:len(vars):len(vars)], terms...)...)
	p.vars, p.roots = indices(vars), indices(terms)
	return p
}

// Set gives the variables their values, in the order of Compile.
func (p *Program) Set(values []num.Int) {
	p.undo(0)
	for i, v := range p.vars {
		p.learn(v, values[i])
	}
}

// Value returns the k-th term at the values last Set, and false if it has no value there.
func (p *Program) Value(k int) (num.Int, bool) { return p.eval(p.roots[k]) }

func (p *Program) learn(i int32, value num.Int) {
	n := &p.nodes[i]
	n.value, n.known = value, true
	p.trail = append(p.trail, i)
	if n.Op == term.OpVar {
		p.epoch++
	}
}

// undo forgets all but the first mark nodes of the trail.
func (p *Program) undo(mark int) {
	for _, i := range p.trail[mark:] {
		p.nodes[i].known = false
	}
	p.trail = p.trail[:mark]
	p.epoch++
}

// eval returns the value of a node if the variables that have values settle it.
func (p *Program) eval(i int32) (num.Int, bool) {
	n := &p.nodes[i]
	if n.known || n.unknown == p.epoch || n.Op == term.OpVar {
		return n.value, n.known
	}
	*p.effort++
	v, ok := p.compute(n)
	if ok {
		p.learn(i, v)
	} else {
		n.unknown = p.epoch
	}
	return v, ok
}

func (p *Program) compute(n *node) (num.Int, bool) {
	if n.Op == term.OpAnd || n.Op == term.OpOr {
		decisive, all := num.OfBool(n.Op == term.OpOr), true
		for _, a := range n.args {
			v, ok := p.eval(a)
			if ok && v == decisive {
				return v, true
			}
			all = all && ok
		}
		return num.OfBool(n.Op == term.OpAnd), all
	}
	v, ok := p.eval(n.args[0])
	switch {
	case !ok:
		return v, false
	case n.Op == term.OpNot:
		return num.OfBool(v.IsZero()), true
	case n.Op == term.OpIte && v.IsZero():
		return p.eval(n.args[2])
	case n.Op == term.OpIte:
		return p.eval(n.args[1])
	}
	for _, a := range n.args[1:] {
		w, ok := p.eval(a)
		if !ok {
			return w, false
		}
		var err error
		if v, err = term.Apply(n.Op, v, w); err != nil {
			return v, false
		}
	}
	return v, true
}
