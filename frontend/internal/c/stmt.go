package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

func (f *function) statement(s *syntax.Stmt) {
	f.probe(s, false)
	defer f.renewFleeting(len(f.scopes.fleeting))
	switch s.Kind {
	case syntax.Block:
		f.block(s, nil)
		return
	case syntax.Declare:
		f.declare(s)
		return
	case syntax.Measure:
		f.measure(s)
		return
	case syntax.Label, syntax.Case:
		f.label(s)
		return
	}
	f.begin(s.Pos)
	switch s.Kind {
	case syntax.Evaluate:
		f.effect(s.Expr)
	case syntax.If:
		f.either(s.Expr, func() { f.body(s.Body) }, func() { f.body(s.Else) })
	case syntax.While, syntax.Do:
		f.iterate(s)
	case syntax.Switch:
		f.dispatch(s)
	case syntax.Goto:
		f.jumpInto(s.Name, "goto "+s.Name)
	case syntax.Break:
		f.escape(f.breaks, "break")
	case syntax.Continue:
		f.escape(f.continues, "continue")
	default:
		f.giveBack(s.Expr)
	}
}

// body lowers a statement that is part of another.
func (f *function) body(s *syntax.Stmt) {
	outer := f.pos
	f.marks = cfg.BlockStart
	f.statement(s)
	f.pending = f.leave()
	f.pos, f.marks = outer, 0
}

func (f *function) iterate(s *syntax.Stmt) {
	var done flow
	breaks, continues := exit{scope: f.scopes.current}, exit{scope: f.scopes.current}
	outerBreaks, outerContinues, head := f.breaks, f.continues, f.here
	head.Marks |= cfg.SourceLoop
	if s.Kind != syntax.Do {
		f.probe(s, true)
	}
	f.depth++
	f.demandTracked("the loop")
	// Compilers disagree on which loop a break in a statement expression of the condition leaves.
	f.breaks, f.continues = nil, nil
	if s.Kind == syntax.While && s.Expr != nil {
		f.pending, done = f.branch(s.Expr)
	}
	f.breaks, f.continues = &breaks, &continues
	f.body(f.invariants(s.Body, head))
	f.breaks, f.continues = nil, nil
	f.join(continues.flow)
	if s.Step != nil {
		f.pos = s.Step.Pos
		f.effect(s.Step)
	}
	if s.Kind == syntax.Do {
		f.pos = s.Expr.Pos
		f.probe(s, true)
		f.pending, done = f.branch(s.Expr)
	}
	f.jump(head)
	f.pending = slices.Concat(done, breaks.flow)
	f.breaks, f.continues = outerBreaks, outerContinues
	f.depth--
}

// dispatch lowers a switch to a row of tests.
func (f *function) dispatch(s *syntax.Stmt) {
	t, text := s.Expr.Type.Promoted(f.unit.Int()), s.Expr.Brief()
	v := f.exact(f.convert(f.value(s.Expr), t))
	var otherwise *syntax.Stmt
	for _, c := range s.List {
		if c.Expr == nil {
			otherwise = c
			continue
		}
		first, _ := f.fold(c.Expr, t)
		cond, label := term.Eq(v.term, first.term), text+" == "+c.Expr.Brief()
		if c.Step != nil {
			last, _ := f.fold(c.Step, t)
			cond, label = term.And(term.Le(first.term, v.term), term.Le(v.term, last.term)), label+" ... "+c.Step.Brief()
		}
		yes, no := f.fork(cond, label)
		f.pending = yes
		f.jumpInto(c, "case")
		f.pending = no
	}
	if otherwise != nil {
		f.jumpInto(otherwise, "default")
	}
	breaks, outer := exit{f.leave(), f.scopes.current}, f.breaks
	f.breaks = &breaks
	f.body(s.Body)
	f.breaks = outer
	f.join(breaks.flow)
}

// target returns the point of a label, by its name, or of a case.
func (f *function) target(key any) *cfg.Node {
	if f.targets[key] == nil {
		f.targets[key] = f.NewNode(f.proc, f.pos)
	}
	return f.targets[key]
}

func (f *function) label(s *syntax.Stmt) {
	var key any = s
	if s.Kind == syntax.Label {
		key = s.Name
	}
	if f.copies > 1 {
		f.remarks = append(f.remarks, remark{node: f.proc.Entry, err: f.File.Rejectf(s.Pos, "labels are not supported in an operand whose order of evaluation matters")})
		f.halt()
		return
	}
	f.moveTo(f.target(key))
	f.here.Pos, f.pos = s.Pos, s.Pos
	if f.scopes.mark(key); s.Kind == syntax.Label {
		f.demandTracked("the label " + s.Name)
	}
	f.statement(s.Body)
}
