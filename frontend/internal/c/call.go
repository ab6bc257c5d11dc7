package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/library"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// call lowers a call. Its result may go straight into target, a variable of its type or nil.
func (f *function) call(e *syntax.Expr, target *cfg.Var, used bool) value {
	if e.Op == syntax.CallThrough {
		return f.callThrough(e, used)
	}
	v := f.callDirectly(e, target, used)
	switch {
	case !used:
		return value{}
	case v.term == nil:
		v = f.refusef(e.Pos, "%s has no value", e.Brief())
	}
	return f.cast(e, v, e.Type)
}

func (f *function) callDirectly(e *syntax.Expr, target *cfg.Var, used bool) value {
	if v, ok := f.callsThreads(e); ok {
		return v
	}
	r := f.role(e.Func)
	switch {
	case e.Func.Name == syntax.ACSLAssert && len(e.Args) == 1:
		f.annotation(e, r)
	case f.callsList(e):
	case e.Func.Name == "__builtin_constant_p":
		f.assumption("__builtin_constant_p is true only of constant expressions, as without optimisation")
	case r == unsupported || r == absolute && !e.Type.IsInteger():
		return f.skip(e, f.File.Rejectf(e.Pos, "calls of %s are not supported", e.Func.Name))
	case r == identity && len(e.Args) > 1 && acts(e.Args[1]): // gcc may drop them
		f.refusef(e.Pos, "effects in the second argument of %s are not supported", e.Func.Name)
	case r == hints:
		f.misplacedHint(e)
	case (r.takesCondition() || r == absolute) && len(conditionOf(e)) != 1 || r == identity && len(e.Args) == 0:
		f.refusef(e.Pos, "%s takes one argument, not %d", e.Func.Name, len(e.Args))
	case r.takesCondition():
		f.condition(e, r)
	default:
		args := f.arguments(e, r)
		f.checkContract(e, args)
		return f.apply(e, r, args, target, used)
	}
	return zero(e.Type)
}

// apply lowers a call of a function with the role r, given its arguments.
func (f *function) apply(e *syntax.Expr, r role, args []value, target *cfg.Var, used bool) value {
	if r == modelled || r == builtIn {
		f.demandNonNull(e, args)
	}
	switch r {
	case defined:
		if f.caller != nil && !f.unit.Has(e.Func) { // a part of a model, and no function that it calls back
			return f.runModel(e, e.Func, args, target, used)
		}
		return f.invoke(e, f.function(e.Func), args, target, used)
	case modelled:
		decl := f.definition(e.Func)
		if len(args) < len(decl.Params) {
			return f.refusef(e.Pos, "%s takes %d arguments, not %d", decl.Name, len(decl.Params), len(args))
		}
		if f.caller == nil && library.IsOpen(decl.Name) {
			f.assumption("where the standard leaves a result of the C library open, it is that of the GNU library")
		}
		return f.runModel(e, decl, args, target, used)
	case scans:
		return f.scan(e, args, target, used)
	case builtIn:
		return f.callPrimitive(e, args)
	case fails:
		f.check(cfg.Assertion, e.Pos, term.False, "!call("+e.Func.Name+"())", nil).Origin = e.Span()
		f.halt()
	case halts:
		f.stop(e)
	case computed:
		return f.callFloat(e, args)
	case identity:
		return args[0]
	case absolute:
		a := f.exact(f.cast(e, args[0], e.Type))
		return f.result(e, choose(term.Lt(a.term, term.Num(0)), negation(a), a))
	case prints:
		f.demandStreams(e, args)
		return f.print(e, args, target, used)
	case draws:
		return f.outside(e, r, target, used)
	default:
		for i, v := range args {
			if arg := e.Args[i].Uncast(); v.object != nil && !arg.IsNull() && !arg.IsString() && (arg.Op != syntax.Name || !isStream(arg.Var)) {
				f.refuseSharing(e, "pointers as arguments of a function without a body") // it may synchronise
			}
		}
		return f.external(e, args, target, used)
	}
	return zero(e.Type)
}

// stop lowers a call that does not return.
func (f *function) stop(e *syntax.Expr) {
	if e.Func.Name != "__builtin_unreachable" {
		f.end(e)
		return
	}
	if f.flush(); !f.checks(cfg.Defined) {
		f.assumption("__builtin_unreachable is not reached")
	}
	if f.enforceDefined(f.node(), &cfg.Guard{Kind: cfg.NotReached, Pos: e.Pos, Text: e.Brief(), When: term.True, Cond: term.False}) != term.True {
		f.halt()
	}
}

// acts reports whether e may call or write anything.
func acts(e *syntax.Expr) (found bool) {
	e.Walk(func(e *syntax.Expr) {
		if e.Op == syntax.Call && e.Func.Body == nil {
			if _, _, isTerm := floatCallOf(e.Func); isTerm {
				return
			}
		}
		found = found || e.Body != nil || slices.Contains([]syntax.Op{syntax.Call, syntax.CallThrough, syntax.NextArgument, syntax.Assign, syntax.Prefix, syntax.Postfix}, e.Op)
	})
	return found
}

// arguments returns the values of the arguments, converted for the parameters that are scalars.
func (f *function) arguments(e *syntax.Expr, r role) []value {
	return f.unsequenced(e, e.Args, func(i int) value {
		switch arg, params := e.Args[i], e.Func.Params; {
		case arg.IsString() && (r == fails || r == halts || r == computed):
			return zero(arg.Type)
		case r == defined && i < len(params) && !f.isPassed(params[i]) && arg.Traits == 0 && !f.checks(cfg.Initialised) && e.Func.Contract == nil:
			return value{}
		case i < len(params) && params[i].Type.IsScalar():
			return f.valueAs(arg, params[i].C)
		case r == defined && i < len(params) && f.isPassed(params[i]):
			return f.value(arg)
		default:
			return f.readAll(arg, f.value(arg))
		}
	})
}

// conditionOf returns the arguments of e, but for a message that follows the first.
func conditionOf(e *syntax.Expr) []*syntax.Expr {
	if len(e.Args) == 2 && e.Args[1].Type.IsPointer() && !acts(e.Args[1]) {
		return e.Args[:1]
	}
	return e.Args
}

// condition lowers a call whose role takes a condition.
func (f *function) condition(e *syntax.Expr, r role) {
	arg := e.Args[0]
	v := f.value(arg)
	if params := e.Func.Params; len(params) > 0 && params[0].Type.IsInteger() && (params[0].Type.Bits < v.typ.Bits || v.typ.IsFloat() && e.Func.Declared) {
		v = f.cast(arg, v, params[0].Type)
	}
	cond, text := f.holds(v), "assume("+arg.Brief()+")"
	switch {
	case r.checksCondition():
		c := f.check(cfg.Assertion, e.Pos, cond, arg.String(), arg)
		c.Failure, c.Origin = failureIn(e.Func), e.Span()
		text = "check(" + arg.Brief() + ")"
	case r == assumes && f.endsIfFalse(e.Func):
		var goesOn flow
		goesOn, f.pending = f.fork(cond, arg.Brief())
		f.end(e)
		f.pending = goesOn
		return
	case r == assumes:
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
