package symex

import (
	"errors"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// ErrInexpressible says that no state stands for what a step leads to.
var ErrInexpressible = errors.New("symbolic execution cannot express the step")

var errNotEnabled = errors.New("the edge is not enabled")

// A Varying is the error of a step that needs Term to have one value. After a [State.Split] it can be tried again.
type Varying struct {
	Term *term.Term
	// MaySmear says that [State.Smears] will do in place of a split.
	MaySmear bool
}

func (Varying) Error() string { return "a pointer or a length has several values" }

// Step makes one step, and appends the states that it leads to, of which s becomes the last. After an error s stands for the same runs as before.
func (s *State) Step(next []*State) ([]*State, error) {
	var err error
	switch n := s.Node; {
	case n == n.Proc.Exit && s.Frame.Call != nil:
		s.leave()
	case len(n.Out) == 0:
		return next, nil
	case n.Out[0].Kind == cfg.Assume:
		return s.branch(next), nil
	default:
		err = s.follow(n.Out[0])
	}
	switch {
	case errors.Is(err, errNotEnabled):
		return next, nil
	case err != nil:
		return next, err
	}
	s.pins, s.Smears, s.Overlooks = nil, false, false
	return append(next, s), nil
}

func (s *State) branch(next []*State) []*State {
	var taken *cfg.Edge
	var cond *term.Term
	for _, e := range s.Node.Out {
		c := s.Path.Decide(s.Eval(e.Expr))
		if c == term.False {
			continue
		}
		if taken != nil {
			next = append(next, s.Clone().take(taken, cond))
		}
		if taken, cond = e, c; c == term.True {
			break
		}
	}
	if taken == nil {
		return next
	}
	return append(next, s.take(taken, cond))
}

func (s *State) take(e *cfg.Edge, cond *term.Term) *State {
	if s.Node = e.To; cond != term.True {
		s.Assume(cond)
	}
	return s
}

func (s *State) follow(e *cfg.Edge) error {
	switch {
	case e.Kind == cfg.Call:
		return s.enter(e)
	case e.Kind == cfg.Sync:
		return ErrInexpressible
	case s.Overlooks && s.mayOverlook(e):
		*s.cell(e.Var) = s.Symbol(Outcomes(e))
	case e.Kind == cfg.Memory:
		if err := s.operate(e); err != nil {
			return err
		}
	case e.Kind == cfg.Havoc:
		*s.cell(e.Var) = s.Symbol(e.Var.Range)
		s.record(e.Var, *s.cell(e.Var))
	case e.Var != nil:
		value, err := s.valueFor(e.Var, e.Expr)
		if err != nil {
			return err
		}
		*s.cell(e.Var) = value
	}
	s.Node = e.To
	return nil
}

// Outcomes returns the values that e may give its variable, if it assigns a wrap or loads a number. Otherwise it returns nil.
func Outcomes(e *cfg.Edge) *cfg.Range {
	switch {
	case e.Var == nil || e.Var.IsObject || e.Var.Object != nil:
	case e.Kind == cfg.Assign && e.Expr.Op == term.OpMod && e.Expr.Args[1].IsConst() && e.Expr.Args[1].Val.Sign() > 0:
		return &cfg.Range{Hi: e.Expr.Args[1].Val.Sub(num.Of(1))}
	case e.Kind == cfg.Memory && e.Mem.Op == cfg.Load && e.Mem.Cell.Kind == cfg.Unsigned:
		return e.Mem.Cell.Range()
	}
	return nil
}

// mayOverlook reports whether e does nothing but set a number. To load the bytes of a pointer exposes its object.
func (s *State) mayOverlook(e *cfg.Edge) bool {
	if !s.IsBlurred() || Outcomes(e) == nil {
		return false
	} else if e.Kind == cfg.Assign {
		return true
	}
	object, err := s.constant(s.Eval(e.Mem.At.Object))
	o := s.Objects[int(object)]
	return err == nil && o != nil && !slices.ContainsFunc(o.Pieces, func(p Piece) bool { return p.Object != 0 })
}

// valueFor returns the value of t, which must be a constant if v is the object of a pointer.
func (s *State) valueFor(v *cfg.Var, t *term.Term) (*term.Term, error) {
	var cell cfg.Cell
	if v.Type != nil && v.Object == nil {
		cell = v.Type.Cell
	}
	value := s.value(t, cell)
	if !v.IsObject || value.IsConst() {
		return value, nil
	}
	object, err := s.constant(value)
	return term.Num(object), err
}

func (s *State) enter(call *cfg.Edge) (err error) {
	locals := slices.Clone(s.initial[call.Callee.ID])
	for i, param := range call.Callee.Params {
		if locals[param.Slot], err = s.valueFor(param, call.Args[i]); err != nil {
			return err
		}
	}
	if s.tidyLocals(call.To); call.Var != nil && call.Var.Proc != nil {
		s.Set(call.Var, zero)
	}
	s.Frame, s.Node = &Frame{call, s.Frame, s.Frame.Depth + 1, locals}, call.Callee.Entry
	return nil
}

func (s *State) leave() {
	done := s.Frame
	if s.Frame, s.Node = done.Caller.Clone(), done.Call.To; done.Call.Var != nil {
		*s.cell(done.Call.Var) = done.Locals[done.Call.Callee.Result.Slot]
	}
}

// maxConstant bounds offsets and lengths, so that they can be counted in bits.
const maxConstant = 1 << 56

// constant returns the one value of t.
func (s *State) constant(t *term.Term) (int64, error) {
	value := t.Val
	if !t.IsConst() {
		sum := term.Linearize(t)
		value = sum.Const
		for _, part := range sum.Summands {
			i := slices.IndexFunc(s.pins, func(p pin) bool { return term.Equal(p.term, part.Atom) })
			if i < 0 {
				return 0, Varying{Term: part.Atom}
			}
			value = value.Add(part.Coeff.Mul(s.pins[i].value.Val))
		}
	}
	if num.Of(maxConstant).Less(value.Abs()) {
		return 0, ErrInexpressible
	}
	return small(value), nil
}
