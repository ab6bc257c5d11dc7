package sim

import (
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A goal asks that a node have a value.
type goal struct {
	node  int32
	value num.Int
}

// propagate gives variables the values that goals force. It returns the goals
// that are still open, in a new slice, and false if they cannot be met.
func (p *Program) propagate(goals []goal) ([]goal, bool) {
	for {
		before := p.epoch
		work := propagation{Program: p}
		for _, g := range goals {
			if !work.require(g.node, g.value) {
				return nil, false
			}
		}
		if goals = work.open; p.epoch == before || len(goals) == 0 {
			return goals, true
		}
	}
}

// visitsPerNode bounds the work of one pass.
const visitsPerNode = 4

// A propagation is one pass over the goals.
type propagation struct {
	*Program
	open   []goal
	visits int
}

// require pushes a value down from node i as far as it is forced, and reports whether no conflict arose.
func (p *propagation) require(i int32, want num.Int) bool {
	if v, ok := p.eval(i); ok {
		return v.Eq(want)
	}
	n := &p.nodes[i]
	// Shared conjunctions could be split exponentially often; an open goal is always sound.
	if p.visits++; p.visits > visitsPerNode*len(p.nodes) && n.Op != term.OpVar {
		return p.postpone(i, want)
	}
	switch n.Op {
	case term.OpVar:
		p.learn(i, want)
		return true
	case term.OpNot:
		return p.require(n.args[0], num.OfBool(want.IsZero()))
	case term.OpIte:
		return p.requireIte(i, want)
	case term.OpAnd, term.OpOr:
		if want.IsZero() == (n.Op == term.OpOr) {
			for _, a := range n.args {
				if !p.require(a, want) {
					return false
				}
			}
			return true
		}
	}
	if a, rest, ok := p.soleUnknown(n); ok {
		switch {
		case n.Op == term.OpAnd || n.Op == term.OpOr:
			return p.require(a, want)
		case n.Op == term.OpAdd:
			return p.require(a, want.Sub(rest))
		case n.Op == term.OpMul && !rest.IsZero():
			return want.Rem(rest).IsZero() && p.require(a, want.Quo(rest))
		case n.Op == term.OpEq && !want.IsZero():
			return p.require(a, rest)
		case n.Op == term.OpEq && p.nodes[a].Sort == term.Bool:
			return p.require(a, num.OfBool(rest.IsZero()))
		}
	}
	return p.postpone(i, want)
}

func (p *propagation) postpone(i int32, want num.Int) bool {
	p.open = append(p.open, goal{i, want})
	return true
}

func (p *propagation) requireIte(i int32, want num.Int) bool {
	args := p.nodes[i].args
	if c, ok := p.eval(args[0]); ok && c.IsZero() {
		return p.require(args[2], want)
	} else if ok {
		return p.require(args[1], want)
	}
	for branch := 1; branch <= 2; branch++ {
		if v, ok := p.eval(args[branch]); ok && !v.Eq(want) {
			return p.require(args[0], num.OfBool(branch == 2)) && p.require(args[3-branch], want)
		}
	}
	return p.postpone(i, want)
}

// soleUnknown returns the one operand of n without a value, if there is just one, and the sum of the others.
func (p *Program) soleUnknown(n *node) (operand int32, rest num.Int, ok bool) {
	for _, a := range n.args {
		switch v, known := p.eval(a); {
		case known:
			rest = rest.Add(v)
		case ok:
			return 0, rest, false
		default:
			operand, ok = a, true
		}
	}
	return operand, rest, ok
}

// bounds returns what the comparisons among goals say of the variable v alone.
func (p *Program) bounds(v int32, goals []goal) (in intset.Set) {
	for _, g := range goals {
		n := &p.nodes[g.node]
		if n.Op != term.OpLe && n.Op != term.OpLt {
			continue
		}
		side, limit, ok := p.soleUnknown(n)
		if !ok {
			continue
		}
		a, b, ok := p.affine(side, v)
		if !ok {
			continue
		}
		// The goal becomes a*v <= room.
		room := limit.Sub(b)
		if (side == n.args[0]) == g.value.IsZero() {
			a, room = a.Neg(), room.Neg()
		}
		if (n.Op == term.OpLt) != g.value.IsZero() {
			room = room.Sub(num.Of(1))
		}
		if end := room.Div(a); a.Sign() > 0 {
			in = in.Meet(intset.AtMost(end))
		} else {
			in = in.Meet(intset.AtLeast(end))
		}
	}
	return in
}

// affine returns node i as a*v + b, with a not zero, if it has that form.
func (p *Program) affine(i, v int32) (a, b num.Int, ok bool) {
	n := &p.nodes[i]
	if n.Op != term.OpAdd && n.Op != term.OpMul {
		return num.Of(1), b, i == v
	}
	operand, rest, ok := p.soleUnknown(n)
	if ok {
		a, b, ok = p.affine(operand, v)
	}
	if n.Op == term.OpAdd {
		return a, b.Add(rest), ok
	}
	return a.Mul(rest), b.Mul(rest), ok && !rest.IsZero()
}

// fold moves v into the interval, as far from the end as it lies from zero if there is room.
func fold(in intset.Set, v num.Int) num.Int {
	below, above := in.HasLo && v.Less(in.Lo), in.HasHi && in.Hi.Less(v)
	offset := v.Abs()
	if in.HasLo && in.HasHi {
		offset = offset.Mod(in.Hi.Sub(in.Lo).Add(num.Of(1)))
	}
	switch {
	case below:
		return in.Lo.Add(offset)
	case above:
		return in.Hi.Sub(offset)
	}
	return v
}
