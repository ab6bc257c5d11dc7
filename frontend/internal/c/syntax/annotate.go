package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/internal/source"
)

// An annotator is the second pass. It fills in Traits and Err, and what variables and functions do.
type annotator struct {
	unit      *Unit
	threaded  bool // the unit may create threads
	addressed []*Func
	fn        *Func // the one in hand, or nil
	block     *Stmt // the innermost, or nil in the initial value of a static variable
	err       error // the first that does not depend on what a run reaches
}

func (u *Unit) annotate() error {
	create := u.Func("pthread_create")
	a := &annotator{unit: u, threaded: create != nil && create.Body == nil && create.named}
	for _, v := range u.Globals {
		// Only memory can hold an address as an integer from the start.
		if v.Init.Walk(a.exposer()); v.Init != nil && v.Type.IsInteger() && v.Init.Uncast().Type.IsPointer() {
			v.Addressed = true
		}
	}
	for _, f := range u.defined {
		f.Body.Walk(a.exposer())
	}
	for _, v := range u.Globals {
		a.expr(v.Init)
	}
	for _, a.fn = range u.defined {
		a.stmt(a.fn.Body)
	}
	a.fn = nil
	for _, f := range u.Funcs {
		for i := 0; f.Contract != nil && i < len(f.Contract.Clauses); i++ {
			c := f.Contract.Clauses[i]
			a.expr(c.Cond)
			a.expr(c.Pointer)
			a.expr(c.Last)
		}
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
	if outer := a.block; s.Kind == Block {
		a.block = s
		for _, inner := range s.List {
			a.stmt(inner)
		}
		a.block = outer
	}
}

// unusing returns the variables that e names as operands without a use for their values.
func unusing(e *Expr) (vars []*Var) {
	if e.Op == Cast && e.C.Kind == ctype.Void && e.Args[0].Op == Name {
		vars = append(vars, e.Args[0].Var)
	} else if e.Op == Call {
		for _, h := range e.handles() {
			vars = append(vars, h.Var)
		}
	}
	return slices.DeleteFunc(vars, func(v *Var) bool { return v.Used })
}

func (a *annotator) expr(e *Expr) {
	if e == nil {
		return
	}
	unused := unusing(e)
	a.stmt(e.Body)
	if a.expr(e.Target); e.Target != nil && (e.Op != Address || e.Var == nil) {
		e.Traits |= e.Target.Traits
	}
	for _, operand := range e.Args {
		a.expr(operand)
		e.Traits |= operand.Traits
	}
	for _, v := range unused {
		v.Used = false
	}
	a.note(e)
	a.noteMemory(e)
	if e.Err = refusal(e); e.Err != nil {
		e.Traits |= Effects
	}
	if a.fn != nil {
		a.fn.Traits |= e.Traits
	}
}

// note records what e itself does to variables and numbers.
func (a *annotator) note(e *Expr) {
	switch e.Op {
	case Name:
		if e.Var.Volatile {
			e.Traits |= Volatile
		}
		if e.Var.Used = true; e.Var.Static && !e.Var.InMemory() && a.fn != nil {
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
		if e.Traits |= Effects; e.Token != "" && e.Type.IsInteger() && e.Args[0].Type.IsInteger() {
			e.Traits |= operatorTraits(e.Token, a.unit.ResultType(e.Token, e.Type, e.Args[0].Type), e.Args[0]) & Computes
		}
		a.write(e.Target)
	case Address:
		if e.Var != nil {
			e.Var.Written = true
		}
	case Assembler:
		for _, operand := range e.Args {
			a.write(operand)
		}
	case NextArgument:
		e.Traits |= Effects | Loads | Stores
		a.write(e.Args[0])
	case Compound, Literal, Default, Jump:
		e.Traits |= Effects
	case Call:
		a.call(e)
	case CallThrough:
		callees := slices.DeleteFunc(slices.Clone(a.addressed), func(f *Func) bool { return !f.fits(e) })
		if e.Traits, e.detail = e.Traits|Effects|Loads, callees; a.fn != nil {
			a.fn.Calls = append(a.fn.Calls, callees...)
		}
	}
}

func (a *annotator) write(target *Expr) {
	if v := target.Var; target.Op != Name || v.InMemory() {
		target.Traits |= Stores
	} else if v.Written = true; v.Static && a.fn != nil {
		a.fn.Writes = append(a.fn.Writes, v)
	}
}

// noteMemory records whether e may touch memory, and gives it storage if its value needs some.
func (a *annotator) noteMemory(e *Expr) {
	switch {
	case e.Op == Deref || e.Op == Index || e.Op == Member || e.Op == Name && e.Var.InMemory():
		e.Traits |= Loads
	case e.Op == Decay:
		if whole := outermost(e.Args[0]); whole.Storage != nil && (whole.Op == Call || whole.Op == CallThrough) {
			whole.Storage.Fleeting = true
		}
	case e.Op == Assign || e.Op == Prefix || e.Op == Postfix:
		e.Traits |= e.Target.Traits
	case e.Op == Literal || e.C.HasFields() && slices.Contains([]Op{Call, CallThrough, Compound, Cast}, e.Op):
		e.Storage = &Var{Name: e.Brief(), C: e.C, Type: e.Type, Pos: e.Pos, Func: a.fn, Used: true, Addressed: true, Static: a.block == nil}
		if e.Traits |= Effects; e.Op == Literal {
			e.Storage.Init = e.Args[0]
		}
		if a.block != nil {
			a.block.Temporaries = append(a.block.Temporaries, e.Storage)
		}
	}
}

// outermost returns the expression of which e is the whole or a member.
func outermost(e *Expr) *Expr {
	for e.Op == Member || e.Op == Component || e.Op == Index && e.Args[0].C.Kind == ctype.Vector {
		e = e.Args[0]
	}
	return e
}

// holder returns the variable of which e is the whole or a member, or nil.
func holder(e *Expr) *Var {
	if e = outermost(e); e.Op != Name {
		return nil
	}
	return e.Var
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
	if e.Traits |= Effects; f.Declared && e.C.Kind == ctype.Int { // as a call before the declaration takes it to be
		e.C, e.Type = f.C.Elem, f.Result
	}
	if !f.takes(len(e.Args)) {
		a.err = cmp.Or[error](a.err, e.at.Fault(fmt.Sprintf("%s takes %d arguments, not %d", f.Name, len(f.Params), len(e.Args))))
	}
	if (f.Name == "__builtin_va_start" || f.Name == "__builtin_va_copy") && len(e.Args) > 0 {
		a.write(e.Args[0])
	}
	if a.fn == nil {
		return
	}
	a.fn.Calls = append(a.fn.Calls, f)
	for _, arg := range e.Args { // a function that is passed counts as called
		if arg = arg.Uncast(); arg.Op == Address && arg.Func != nil {
			a.fn.Calls = append(a.fn.Calls, arg.Func)
		} else if f.Body == nil && arg.C.Kind == ctype.Pointer && arg.C.Elem.Kind == ctype.Function {
			a.fn.Calls = append(a.fn.Calls, a.addressed...)
		}
	}
}

func (f *Func) takes(n int) bool { return n == len(f.Params) || n > len(f.Params) && f.Variadic }

// fits reports whether a call through a pointer can be one of f. Like the machine, it does not mind the types of pointers, nor signs.
func (f *Func) fits(call *Expr) bool {
	alike := func(a, b *ctype.Type) bool {
		return a.Kind == ctype.Void && b.Kind == ctype.Void ||
			a.IsScalar() && b.IsScalar() && a.IsFloat() == b.IsFloat() && a.Size() == b.Size() || a.HasFields() && ctype.Linkable(a, b)
	}
	t := call.Target.C.Elem
	if !f.takes(len(call.Args)) || t.Elem.Kind != ctype.Void && !alike(t.Elem, f.C.Elem) {
		return false
	}
	for i, p := range f.Params {
		if i < len(t.Params) && f.C.Prototyped && !alike(t.Params[i], p.C) || !converts(p.C, call.Args[i].C) && !ctype.Linkable(p.C, call.Args[i].C) {
			return false
		}
	}
	return true
}

// refusal returns the error of e if the graph cannot express it.
func refusal(e *Expr) *source.Error {
	var family string
	switch {
	case e.Op == Assembler && (len(e.Args) > 0 || !slices.Contains(idleInstructions, strings.TrimSpace(strings.TrimSuffix(string(e.Bytes()), "\x00")))):
		family = "assembler statements"
	case e.Op == Component || e.C.Kind == ctype.Complex:
		family = "complex numbers"
	case e.C.Kind == ctype.Vector || e.Op == Index && e.Args[0].C.Kind == ctype.Vector:
		family = "vectors"
	case e.Op == SizeOf && hasVariableRecord(e.Of()) || e.C.Kind != ctype.Function && hasVariableRecord(e.C):
		family = "structs of variable size"
	default:
		return nil
	}
	return e.at.Fault(family + " are not supported: " + e.Brief())
}

// idleInstructions do nothing that a program with sequentially consistent memory can notice.
var idleInstructions = []string{"", "nop", "pause", "rep; nop", "mfence", "lfence", "sfence"}

func hasVariableRecord(t *ctype.Type) bool {
	return t != nil && (t.Record != nil && t.Record.Variable || hasVariableRecord(t.Elem))
}
