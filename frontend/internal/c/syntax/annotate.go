package syntax

import (
	"cmp"
	"fmt"

	"bicorn/frontend/internal/c/ctype"
)

// An annotator is the second pass. It fills in Traits and Err, and what variables and functions do.
type annotator struct {
	fn  *Func // the one in hand, or nil
	err error // the first that does not depend on what a run reaches
}

func (p *parser) annotate() error {
	a := &annotator{}
	for _, v := range p.unit.Globals {
		a.expr(v.Init)
	}
	for _, a.fn = range p.defined {
		a.stmt(a.fn.Body)
	}
	return a.err
}

func (a *annotator) stmt(s *Stmt) {
	if s == nil {
		return
	}
	if s.Kind == Declare && !s.Var.Static {
		a.expr(s.Var.Init)
	}
	a.expr(s.Expr)
	a.expr(s.Step)
	a.stmt(s.Body)
	a.stmt(s.Else)
	if s.Kind == Block {
		for _, inner := range s.List {
			a.stmt(inner)
		}
	}
}

func (a *annotator) expr(e *Expr) {
	if e == nil {
		return
	}
	if e.Op == Cast && e.C.Kind == ctype.Void && e.Args[0].Op == Name { // which is how a program says that it has no use for it
		defer func(v *Var, used bool) { v.Used = used }(e.Args[0].Var, e.Args[0].Var.Used)
	}
	a.stmt(e.Body)
	if a.expr(e.Target); e.Target != nil && (e.Op != Address || e.Var == nil) {
		e.Traits |= e.Target.Traits
	}
	for _, operand := range e.Args {
		a.expr(operand)
		e.Traits |= operand.Traits
	}
	a.note(e)
	if e.Err = refusal(e); e.Err != nil {
		e.Traits |= Effects
	}
	if a.fn != nil && e.Traits&Computes != 0 {
		a.fn.Computes = true
	}
}

// note records what e itself does.
func (a *annotator) note(e *Expr) {
	switch e.Op {
	case Name:
		if e.Var.Used = true; e.Var.Static && a.fn != nil {
			e.Traits, a.fn.Reads = e.Traits|ReadsState, append(a.fn.Reads, e.Var)
		}
	case Unary:
		if e.Token != "!" && e.Type.IsInteger() {
			e.Traits |= Computes
		}
	case Binary:
		if !isComparison(e.Token) && e.Type.IsInteger() {
			e.Traits |= operatorTraits(e.Token, e.Type, e.Args[1])
		}
	case Assign, Prefix, Postfix:
		if e.Traits |= Effects; e.Token != "" {
			e.Traits |= operatorTraits(e.Token, ResultType(e.Token, e.Type, e.Args[0].Type), e.Args[0]) & Computes
		}
		if v := holder(e.Target); v != nil {
			if v.Written = true; v.Static && a.fn != nil {
				a.fn.Writes = append(a.fn.Writes, v)
			}
		}
	case Address:
		expose(holder(e.Target))
	case Decay:
		expose(holder(e.Args[0]))
	case Assembler:
		for _, operand := range e.Args {
			expose(holder(operand))
		}
	case Compound:
		e.Traits |= Effects
	case Call:
		a.call(e)
	}
}

// holder returns the variable of which e is the whole or a member, or nil.
func holder(e *Expr) *Var {
	for e.Op == Member || e.Op == Component || e.Op == Index && e.Args[0].C.Kind == ctype.Vector {
		e = e.Args[0]
	}
	if e.Op != Name {
		return nil
	}
	return e.Var
}

func expose(v *Var) {
	if v != nil {
		v.Written, v.Addressed = true, true
	}
}

func operatorTraits(op string, t Type, right *Expr) Traits {
	var traits Traits
	if !t.Unsigned {
		traits = Computes
	}
	switch {
	case right.Op == Const && right.Value.Sign() > 0:
	case op == "/" || op == "%":
		traits |= Divides
	case op == "<<" || op == ">>":
		traits |= Shifts
	}
	return traits
}

// call checks e against all that the unit says of its function, which may come after it.
func (a *annotator) call(e *Expr) {
	f := e.Func
	if e.Traits |= Effects; f.Declared {
		e.C, e.Type = f.C.Elem, f.Result
	}
	if len(e.Args) < len(f.Params) || len(e.Args) > len(f.Params) && !f.Variadic {
		a.err = cmp.Or[error](a.err, e.at.Fault(fmt.Sprintf("%s takes %d arguments, not %d", f.Name, len(f.Params), len(e.Args))))
	}
	if a.fn == nil {
		return
	}
	a.fn.Calls = append(a.fn.Calls, f)
	for _, arg := range e.Args { // a function that is passed counts as called
		for arg.Op == Cast {
			arg = arg.Args[0]
		}
		if arg.Op == Address && arg.Func != nil {
			a.fn.Calls = append(a.fn.Calls, arg.Func)
		}
	}
}

// families names what each kind of expression outside the integer part is about.
var families = [...]string{
	Float: floats, String: "strings", Deref: pointers, Index: arrays, Member: structs, Literal: "compound literals", Function: "function pointers",
	CallThrough: "function pointers", SizeOf: variableArrays, NextArgument: "lists of arguments", Default: "conditionals without a middle operand",
	Component: floats, LabelAddress: pointers, Jump: pointers, Assembler: "assembler statements",
}

// refusal returns the error of e if it is outside the integer part. Where that is due to an operand, it is the operand's.
func refusal(e *Expr) error {
	family := cmp.Or(families[e.Op], e.Type.Other)
	switch e.Op {
	case Assign, Prefix, Postfix:
		return e.Target.Err
	case Address:
		if e.Func != nil && e.Token == "" {
			return e.Target.Err
		}
	case Decay, Unary, Binary, Choice, Comma, Compound:
		for i, operand := range e.Args {
			givesValue := (e.Op != Choice || i > 0) && (e.Op != Comma || i == len(e.Args)-1)
			if family != "" && givesValue && operand.Err != nil {
				return operand.Err
			}
		}
	}
	if family == "" {
		return nil
	}
	return e.at.Fault(family + " are not supported: " + e.Brief())
}
