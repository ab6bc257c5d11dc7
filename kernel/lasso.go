package kernel

import (
	"context"
	"errors"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Lasso is a run that is in one state after Stem steps and again after Period more. So it can repeat those for ever.
// The interpreter checks that on the program itself, with its memory and its floating-point numbers.
type Lasso struct {
	Choices      cfg.Choices // of the stem and one round
	Stem, Period int64
}

// A Steering is the variables of a program that may bear on a branch, on memory or on each other, anywhere. No other can end a run.
type Steering struct {
	program *cfg.Program
	steers  map[*cfg.Var]bool
}

// NewSteering returns that of p.
func NewSteering(p *cfg.Program) Steering {
	var work []*term.Term
	sources := map[*cfg.Var][]*term.Term{}
	for _, n := range p.Nodes {
		for _, e := range n.Out {
			switch e.Kind {
			case cfg.Assign, cfg.Return:
				sources[e.Var] = append(sources[e.Var], e.Reads()...)
			case cfg.Call:
				for i, param := range e.Callee.Params {
					sources[param] = append(sources[param], e.Args[i])
				}
				if e.Var != nil {
					sources[e.Var] = append(sources[e.Var], e.Callee.Result.Term)
				}
			default:
				work = append(work, e.Reads()...)
			}
		}
	}
	s := Steering{p, map[*cfg.Var]bool{}}
	for work = term.Vars(work...); len(work) > 0; work = work[1:] {
		if v := p.VarOf(work[0]); !s.steers[v] {
			s.steers[v], work = true, append(work, term.Vars(sources[v]...)...)
		}
	}
	return s
}

// At returns those that are live at n.
func (s Steering) At(n *cfg.Node) []*cfg.Var {
	return slices.DeleteFunc(slices.Clone(s.program.Live(n)), func(v *cfg.Var) bool { return !s.steers[v] })
}

// State appends to text all of m on which its way depends, until the present activation returns.
func (s Steering) State(text []byte, m *frontend.Machine) []byte {
	var roots []int
	text = append(append(text, num.Of(int64(m.Node().ID)).String()...), ' ')
	for _, v := range s.program.Live(m.Node()) {
		switch number, _ := m.Value(v).Int64(); {
		case !s.steers[v]:
		case v.IsObject:
			roots = append(roots, int(number))
		default:
			text = append(append(text, m.Value(v).String()...), ' ')
		}
	}
	if !s.program.UsesMemory && roots == nil {
		return text
	}
	return m.Memory().Snapshot(text, len(s.program.Objects), roots)
}

// ProveLasso returns VIOLATED if the round of l starts at a head of c, and neither returns from that activation nor leaves c.
func (c *Cycle) ProveLasso(ctx context.Context, l Lasso) (Verdict, *Endless, error) {
	p, refusal := c.ledger.encoding.Image.Source, errors.New("the run does not come back to its state within "+c.String())
	if l.Stem < 0 || l.Period <= 0 {
		return Verdict{}, nil, refusal
	}
	steering, e := NewSteering(p), &Endless{Steps: l.Stem, Period: l.Period, State: map[*term.Term]num.Int{}}
	var first []byte
	steps, depth, closed := int64(-1), 0, false
	outcome := frontend.Run(ctx, p, frontend.RunOptions{Choices: l.Choices, Observe: func(_ *cfg.Edge, m *frontend.Machine) bool {
		switch steps++; {
		case steps < l.Stem:
			return true
		case steps == l.Stem:
			e.At, depth, first = m.Node(), len(m.Calls()), steering.State(nil, m)
			for _, v := range steering.At(e.At) {
				e.State[v.Term] = m.Value(v)
			}
			return slices.ContainsFunc(c.Heads, func(head *cfg.Node) bool { return c.Source(head) == e.At })
		case steps == l.Stem+l.Period:
			closed = (len(m.Calls()) == depth) == c.IsLoop() && slices.Equal(first, steering.State(nil, m))
			return false
		}
		n, order := m.Node(), e.At.Proc.Order
		isOuter := c.IsLoop() && len(m.Calls()) == depth && n.Is(cfg.LoopHead) && slices.Index(order, n) < slices.Index(order, e.At)
		return !isOuter && (n != n.Proc.Exit || len(m.Calls()) > depth)
	}})
	if !closed {
		return Verdict{}, nil, refusal
	}
	trace, stem := frontend.Trace(ctx, p, frontend.RunOptions{Choices: l.Choices, Observe: func(*cfg.Edge, *frontend.Machine) bool { steps--; return steps >= l.Period }})
	if stem.End != frontend.Stopped {
		return Verdict{}, nil, replayError(*stem)
	}
	e.Stem, e.Round = newRun(stem.Choices, trace), outcome.Choices.Inputs[len(stem.Choices.Inputs):]
	return Verdict{subject: c, says: verdict.Violated, run: e.Stem}, e, nil
}
