package c

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// call lowers a call. Its result may go straight into target, a variable of its type or nil.
func (f *function) call(e *syntax.Expr, target *cfg.Var, used bool) value {
	if v, ok := f.callsThreads(e); ok {
		return v
	}
	r := f.role(e.Func)
	switch {
	case e.Func.Name == syntax.ACSLAssert && len(e.Args) == 1:
		f.annotation(e, r)
		return value{}
	case r == unsupported || (r == absolute || r == identity) && !e.Type.IsInteger():
		return f.refusef(e.Pos, "calls of %s are not supported", e.Func.Name)
	case r == identity && len(e.Args) > 1 && acts(e.Args[1]): // gcc may drop them
		return f.refusef(e.Pos, "effects in the second argument of %s are not supported", e.Func.Name)
	case r == hints:
		return f.misplacedHint(e)
	case (r.takesCondition() || r == absolute) && len(conditionOf(e)) != 1 || r == identity && len(e.Args) == 0:
		return f.refusef(e.Pos, "%s takes one argument, not %d", e.Func.Name, len(e.Args))
	case r.takesCondition():
		f.condition(e, r)
		return constant(num.Int{}, e.Type)
	}
	args := f.arguments(e)
	switch r {
	case defined:
		return f.invoke(e, args, target, used)
	case fails:
		f.check(cfg.Assertion, e.Pos, term.False, "!call("+e.Func.Name+"())", nil).Origin = e.Span()
		f.halt()
	case halts:
		if e.Func.Name == "__builtin_unreachable" {
			f.assumption("__builtin_unreachable is not reached")
			if f.assumeAt(cfg.NotReached, e, term.False, e.Brief()) == term.True {
				break
			}
		}
		f.halt()
	case identity:
		return f.convert(args[0], e.Type)
	case absolute:
		if a := f.exact(f.convert(args[0], e.Type)); e.Type.IsInteger() {
			return f.result(e, choose(term.Lt(a.term, term.Num(0)), negation(a), a))
		}
	default:
		return f.outside(e, r, target, used)
	}
	return constant(num.Int{}, e.Type)
}

// isInert reports whether e, which is no integer, gives no access to any variable of the program.
// That is so for a parameter because every argument is inert.
func isInert(e *syntax.Expr) bool {
	switch e.Op {
	case syntax.Cast:
		return e.IsNull() || isInert(e.Args[0])
	case syntax.Call: // the library knows no address in the program
		return e.Func.Body == nil && e.Type.IsPointer()
	case syntax.Choice:
		return isInert(e.Args[1]) && isInert(e.Args[2])
	case syntax.Name:
		v := e.Var
		return v.Type.IsPointer() && (v.Extern || v.Func != nil && slices.Contains(v.Func.Params, v))
	}
	return e.IsString() || e.IsNull()
}

// arguments returns the values of the arguments, converted for their parameters.
func (f *function) arguments(e *syntax.Expr) []value {
	return f.unsequenced(e, e.Args, func(i int) value {
		arg, t := e.Args[i], e.Args[i].Type
		if i < len(e.Func.Params) {
			t = e.Func.Params[i].Type
		}
		switch {
		case t.IsInteger():
			return f.convert(f.value(arg), t)
		case isInert(arg):
			f.effect(arg)
			return integer(0)
		case arg.Err == nil && t.Other != "":
			return f.refusef(arg.Pos, "%s are not supported: argument %d of %s", t.Other, i+1, e.Func.Name)
		}
		return f.value(arg)
	})
}

// conditionOf returns the arguments of e, but for a message that follows the first.
func conditionOf(e *syntax.Expr) []*syntax.Expr {
	if len(e.Args) == 2 && isInert(e.Args[1]) && !e.Args[1].Type.IsInteger() {
		return e.Args[:1]
	}
	return e.Args
}

// condition lowers a call whose role takes a condition.
func (f *function) condition(e *syntax.Expr, r role) {
	arg := e.Args[0]
	v := f.value(arg)
	if params := e.Func.Params; len(params) > 0 && params[0].Type.IsInteger() && params[0].Type.Bits < v.typ.Bits {
		v = f.convert(v, params[0].Type)
	}
	cond, text := f.holds(v), "assume("+arg.Brief()+")"
	if r.checksCondition() {
		c := f.check(cfg.Assertion, e.Pos, cond, arg.String(), arg)
		c.Failure, c.Origin = failureIn(e.Func), e.Span()
		text = "check(" + arg.Brief() + ")"
	} else if r == assumes {
		cond = f.assumeAt(cfg.Assumed, e, cond, arg.Brief())
	}
	switch {
	case r == observes || r == ignores:
		f.step(&cfg.Edge{Pos: e.Pos, Text: e.Brief()})
	case cond == term.False:
		f.halt()
	default:
		f.step(&cfg.Edge{Kind: cfg.Assume, Expr: cond, Pos: e.Pos, Text: text})
	}
}

func (f *function) invoke(e *syntax.Expr, args []value, target *cfg.Var, used bool) value {
	if f.isAtomic(e.Func) {
		defer f.atomically(e.Pos)()
	}
	callee := f.function(e.Func)
	edge := &cfg.Edge{Kind: cfg.Call, Callee: callee.proc, Pos: e.Pos, Text: e.Brief()}
	for i, p := range e.Func.Params {
		if p.Type.IsInteger() {
			edge.Args = append(edge.Args, f.exact(args[i]).term)
		}
	}
	callee.calls = append(callee.calls, f.step(edge))
	if !used {
		return value{}
	}
	if edge.Var = target; target == nil {
		edge.Var = f.temporary(e.Type)
	}
	edge.Text = edge.Var.Name + " := " + edge.Text
	return held(edge.Var, e.Type)
}

// outside lowers a call of a function whose only effect is an arbitrary result.
func (f *function) outside(e *syntax.Expr, r role, target *cfg.Var, used bool) value {
	f.touchLibrary(e)
	name := e.Func.Name
	within, says := f.resultRange(name)
	if r == external && soundsLikeCheck(name) {
		f.warnOnce(e.Pos, name+" has no body and is not known here, so it neither checks nor assumes anything; define it with assert or __VERIFIER_assume")
	}
	switch {
	case r == draws:
	case r == prints && !used:
		f.assumption(name + " only writes output")
	case e.Type.IsInteger():
		f.assumption(name + " is not defined: it returns " + says + " and changes no variable")
	default:
		f.assumption(name + " is not defined: it returns and changes no variable")
	}
	if !e.Type.IsInteger() || !used && r == prints {
		f.step(&cfg.Edge{Pos: e.Pos, Text: e.Brief()})
		return value{}
	}
	t := e.Type
	if named, ok := f.unit.NondetType(name); ok && named.IsInteger() {
		t = named
	}
	if target == nil || t != e.Type || within != nil {
		target = f.temporary(t)
	}
	if within != nil && t.Holds(within.Lo) && t.Holds(within.Hi) {
		target.Range = within
	}
	input := &cfg.InputCall{Function: name, End: e.End}
	f.step(&cfg.Edge{Kind: cfg.Havoc, Var: target, Pos: e.Pos, Text: target.Name + " := " + e.Brief(), Input: input})
	f.bound(f.fitsSign(target, t))
	result := f.convert(held(target, t), e.Type)
	input.Result = f.exact(result).term
	return result
}

// resultRange returns what the C library promises of a result, if anything, and how the report says it.
func (l *lowering) resultRange(name string) (*cfg.Range, string) {
	switch strings.TrimSuffix(name, "_unlocked") {
	case "rand", "random":
		return &cfg.Range{Hi: ones(31)}, "any value from 0 to RAND_MAX"
	case "getchar", "getc", "fgetc":
		return &cfg.Range{Lo: num.Of(-1), Hi: ones(8)}, "any byte or EOF"
	}
	return nil, "any value"
}

// fitsSign returns the condition that an unsigned input is not negative, where its range does not say so.
func (l *lowering) fitsSign(v *cfg.Var, t syntax.Type) *term.Term {
	if t.Unsigned && v.Range == nil {
		return term.Le(term.Num(0), v.Term)
	}
	return term.True
}

// guardMissingResult ends the runs in which a caller uses the result of f although f fell off its end.
func (f *function) guardMissingResult() {
	uses := func(call *cfg.Edge) bool { return call.Var != nil }
	if f.fallsOff == nil || !slices.ContainsFunc(f.calls, uses) || !reaches(f.fallsOff.From) {
		return
	}
	f.remarks = append(f.remarks, remark{node: f.fallsOff.From, assumption: "where the result of " + f.decl.Name + " is used, it has returned one"})
	returned := func(pos source.Pos, cond *term.Term) *cfg.Guard {
		return &cfg.Guard{Kind: cfg.HasResult, Pos: pos, Text: f.decl.Name, When: term.True, Cond: cond}
	}
	if !f.started && !slices.ContainsFunc(f.calls, func(call *cfg.Edge) bool { return !uses(call) }) {
		f.fallsOff.Kind, f.fallsOff.Implicit, f.fallsOff.Text = cfg.Assume, true, definedText
		f.fallsOff.Expr = f.enforce(f.fallsOff.From, returned(f.fallsOff.Pos, term.False))
		return
	}
	missing := f.NewVar(nil, f.decl.Name+".void", f.decl.Pos)
	missing.Hidden, missing.PerThread, missing.Range = true, true, &cfg.Range{Hi: num.Of(1)}
	f.fallsOff.Kind, f.fallsOff.Var, f.fallsOff.Expr, f.fallsOff.Text = cfg.Assign, missing, term.Num(1), missing.Name+" := 1"
	for _, call := range f.calls {
		if uses(call) {
			next := f.insertAfter(call, &cfg.Edge{Kind: cfg.Assume, Implicit: true, Text: definedText})
			next.Expr = f.enforce(next.From, returned(call.Pos, term.Eq(missing.Term, term.Num(0))))
		} else {
			f.insertAfter(call, &cfg.Edge{Kind: cfg.Assign, Var: missing, Expr: term.Num(0), Text: missing.Name + " := 0"})
		}
	}
}

// reaches reports whether a path leads to n from the entry of its procedure.
func reaches(n *cfg.Node) bool {
	seen := map[*cfg.Node]bool{n: true}
	for work := []*cfg.Node{n}; len(work) > 0; work = work[1:] {
		for _, e := range work[0].In {
			if !seen[e.From] {
				seen[e.From], work = true, append(work, e.From)
			}
		}
	}
	return seen[n.Proc.Entry]
}
