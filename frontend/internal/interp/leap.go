package interp

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A run can leap over the rounds of a loop that take one path and add a constant to each variable.
// It makes round k for all k at once, on values of the form base + k * slope, and each comparison
// on the way bounds the k for which that is exact. Nothing is guessed: the outcome is that of single steps.

const (
	maxPeriod     = 4       // the most iterations that count as one round, for a loop whose paths alternate
	maxRoundSteps = 2000    // a longer round is not tried
	leastPause    = 64      // the steps between two tries
	maxCount      = 1 << 62 // counts of steps and visits stop here
)

// A line is the value base + k * slope.
type line struct{ base, slope num.Int }

// A round is a path from a loop head back to it, made for each k from 0 to last.
type round struct {
	*Machine
	lines  map[cell]line // where they differ from the cells
	last   *num.Int      // nil for no bound
	steps  int64
	writes []*cfg.Var
	visits map[*cfg.Check]Tally
	// inexact says that some value is no line, or that the path cannot be followed.
	inexact bool
}

// leap tries to make many rounds at once from the loop head at hand, and returns how many steps to make before the next try.
func (r *run) leap() (pause int64) {
	for period := 1; period <= maxPeriod; period++ {
		first := r.round(period, map[cell]line{})
		if first.inexact {
			break
		}
		start := map[cell]line{}
		for _, v := range first.writes {
			if now := r.cells[v.ID]; r.program.IsLive(r.node, v) {
				start[cell(v.ID)] = line{now, first.line(cell(v.ID)).base.Sub(now)}
			}
		}
		if all := r.round(period, start); all.repeats(start) && r.commit(all) {
			r.misses = 0
			return leastPause
		}
	}
	// Tries that fail grow rare, so that they cost a fixed share of a run.
	r.misses++
	return leastPause * min(r.misses, maxRoundSteps)
}

// round follows the path from the current point until it has come back so many times.
func (r *run) round(period int, start map[cell]line) *round {
	x := &round{Machine: r.Machine, lines: map[cell]line{}, visits: map[*cfg.Check]Tally{}}
	maps.Copy(x.lines, start)
	for n := r.node; period > 0 && !x.inexact; x.steps++ {
		if n = x.follow(n); n == r.node {
			period--
		}
		x.inexact = x.inexact || n == nil || x.steps > maxRoundSteps
	}
	return x
}

// follow makes one step from n, and returns where it leads. It returns nil at a call, at input, output or memory, and at the end of a run.
func (x *round) follow(n *cfg.Node) *cfg.Node {
	b := x.block(n)
	x.execute(&b.checks)
	for i, c := range n.Checks {
		tally := x.visits[c]
		if tally.Reached++; x.line(b.checks.results[i]).base.IsZero() {
			tally.Failed++
		}
		x.visits[c] = tally
	}
	for i, e := range n.Out {
		switch x.execute(&b.edges[i]); {
		case e.Kind == cfg.Call || e.Kind == cfg.Havoc || e.Kind == cfg.Memory || e.Print != nil:
			return nil
		case e.Kind == cfg.Assume && x.line(b.edges[i].results[0]).base.IsZero():
			continue
		case e.Var != nil:
			x.lines[cell(e.Var.ID)], x.writes = x.line(b.edges[i].results[0]), append(x.writes, e.Var)
		}
		return e.To
	}
	return nil
}

// repeats reports whether round k ends where round k + 1 starts.
func (x *round) repeats(start map[cell]line) bool {
	for c, before := range start {
		if after := x.line(c); !after.slope.Eq(before.slope) || !after.base.Eq(before.base.Add(before.slope)) {
			return false
		}
	}
	return !x.inexact
}

// commit makes the rounds of x, unless they are too few or too many, or hold a failure that the run must see.
func (r *run) commit(x *round) bool {
	if r.MaxSteps > 0 {
		x.bound(num.Of((r.MaxSteps-r.out.Steps)/x.steps - 1))
	}
	if x.last == nil || x.last.Less(num.Of(leastPause)) {
		return false
	}
	for c, tally := range x.visits {
		if tally.Failed > 0 && (c == r.Until || r.out.Checks[c.ID].Failed == 0) {
			return false
		}
	}
	count := func(total *int64, each int64) {
		*total, _ = num.Min(num.Of(*total).Add(x.last.Add(num.Of(1)).Mul(num.Of(each))), num.Of(maxCount)).Int64()
	}
	for c, tally := range x.visits {
		count(&r.out.Checks[c.ID].Reached, tally.Reached)
		count(&r.out.Checks[c.ID].Failed, tally.Failed)
	}
	count(&r.out.Steps, x.steps)
	for _, v := range x.writes {
		l := x.line(cell(v.ID))
		r.cells[v.ID] = l.base.Add(l.slope.Mul(*x.last))
	}
	return true
}

func (x *round) line(c cell) line {
	if l, ok := x.lines[c]; ok {
		return l
	}
	return line{base: x.cells[c]}
}

func (x *round) bound(last num.Int) {
	if x.last == nil || last.Less(*x.last) {
		x.last = &last
	}
}

// keepSign bounds k so that l keeps the sign that it starts with.
func (x *round) keepSign(l line) {
	if !l.slope.IsZero() && l.base.Sign() != l.slope.Sign() {
		x.bound(num.Max(l.base.Abs().Sub(num.Of(1)), num.Int{}).Div(l.slope.Abs()))
	}
}

func (x *round) execute(r *routine) {
	for _, in := range r.code {
		a, b := x.line(in.a), x.line(in.b)
		if in.general != nil {
			x.inexact = true
			return
		}
		switch in.op {
		case term.OpNot:
			a = line{base: num.OfBool(a.base.IsZero())}
		case term.OpIte:
			if x.line(in.c).base.IsZero() {
				a = b
			}
		default:
			base, err := term.Apply(in.op, a.base, b.base)
			a, x.inexact = line{base, x.slope(in.op, a, b)}, x.inexact || err != nil
		}
		x.lines[in.dst] = a
	}
}

// slope returns that of the result of an operation, and bounds k so that the result is a line.
func (x *round) slope(op term.Op, a, b line) (slope num.Int) {
	switch {
	case a.slope.IsZero() && b.slope.IsZero():
	case op == term.OpAdd:
		return a.slope.Add(b.slope)
	case op == term.OpMul && (a.slope.IsZero() || b.slope.IsZero()):
		return a.slope.Mul(b.base).Add(b.slope.Mul(a.base))
	case op == term.OpEq || op == term.OpLe || op == term.OpLt:
		x.keepSign(line{a.base.Sub(b.base), a.slope.Sub(b.slope)})
	case slices.Contains([]term.Op{term.OpDiv, term.OpMod, term.OpQuo, term.OpRem}, op) && b.slope.IsZero() && b.base.Sign() > 0:
		return x.slopeOfDivision(op, a, b.base)
	default:
		x.inexact = true
	}
	return slope
}

func (x *round) slopeOfDivision(op term.Op, a line, divisor num.Int) num.Int {
	magnitude := a
	if op == term.OpQuo || op == term.OpRem { // they round toward zero, and so are Div and Mod of the magnitude
		if x.keepSign(a); a.base.Sign() < 0 {
			magnitude = line{a.base.Neg(), a.slope.Neg()}
		}
	}
	var quotient num.Int
	if a.slope.Mod(divisor).IsZero() {
		quotient = a.slope.Div(divisor)
	} else { // the quotient stays while the remainder is above -1 and below the divisor
		remainder := magnitude.base.Mod(divisor)
		x.keepSign(line{remainder.Add(num.Of(1)), magnitude.slope})
		x.keepSign(line{remainder.Sub(divisor), magnitude.slope})
	}
	if op == term.OpDiv || op == term.OpQuo {
		return quotient
	}
	return a.slope.Sub(quotient.Mul(divisor))
}
