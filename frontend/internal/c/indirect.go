package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// callThrough lowers a call through a pointer to a choice among the functions that fit it.
func (f *function) callThrough(e *syntax.Expr, used bool) value {
	operands, params := append([]*syntax.Expr{e.Target}, e.Args...), e.Target.C.Elem.Params
	values := f.unsequenced(e, operands, func(i int) value {
		if i > 0 && i <= len(params) {
			return f.valueAs(operands[i], params[i-1])
		}
		return f.value(operands[i])
	})
	direct := *e
	direct.Op, direct.Target, direct.Args = syntax.Call, nil, nil
	for i, arg := range e.Args {
		direct.Args = append(direct.Args, f.quote(arg, values[i+1]))
	}
	target := values[0].pointer()
	f.excludeStray(e, target)
	callees := e.Callees()
	if f.caller != nil { // a model calls back into the program
		callees = f.unit.Callees(e)
	}
	callees = slices.DeleteFunc(slices.Clone(callees), func(g *syntax.Func) bool { return term.Eq(target.Object, f.code(g).number) == term.False })
	conds := make([]*term.Term, len(callees))
	for i, g := range callees {
		conds[i] = term.Eq(target.Object, f.code(g).number)
	}
	f.demand(cfg.ValidAccess, e, term.And(term.Eq(target.Offset, term.Num(0)), term.Or(conds...)), &cfg.Mem{Op: cfg.AddressOf, At: target})
	var result *cfg.Var
	if used {
		result = f.temporary(e.Type)
	}
	var done flow
	for i, g := range callees {
		var others flow
		f.pending, others = f.fork(conds[i], e.Target.Brief()+" == "+g.Name)
		call := direct
		if call.Func = g; used {
			f.assign(result, e.C, &call)
		} else {
			f.effect(&call)
		}
		done, f.pending = append(done, f.leave()...), others
	}
	f.halt()
	if f.pending = done; !used {
		return value{}
	}
	return held(result, e.Type)
}

// quote returns an expression that reads like e and stands for v, which has been computed.
func (f *function) quote(e *syntax.Expr, v value) *syntax.Expr {
	quoted := &syntax.Expr{Op: syntax.Known, C: e.C, Type: v.typ, Pos: e.Pos, Token: e.Brief()}
	f.quoted[quoted] = v
	return quoted
}

// labelAddress returns the address of a label: its number within an object that stands for all labels of the function.
func (f *function) labelAddress(e *syntax.Expr) value {
	return pointerValue(moved(f.labels().start(), term.Num(int64(slices.Index(f.decl.Labels, e.Token[len("&&"):])))))
}

func (f *function) labels() *object {
	if f.table == nil {
		f.table = f.constantObject(&cfg.Site{Name: "the labels of " + f.decl.Name, Pos: f.decl.Pos, Storage: cfg.Code, ReadOnly: true, Align: 1})
	}
	return f.table
}

// jumpThrough lowers a computed goto to a choice among the labels whose address is taken.
func (f *function) jumpThrough(e *syntax.Expr) {
	target := f.cast(e, f.value(e.Args[0]), syntax.Pointer()).pointer()
	isLabel := term.And(term.Le(term.Num(0), target.Offset), term.Lt(target.Offset, term.Num(int64(len(f.decl.Labels)))))
	f.demand(cfg.ValidAccess, e, term.And(term.Eq(target.Object, f.labels().number), isLabel), nil)
	f.jumpBy(target.Offset, e.Args[0].Brief())
	f.halt()
}

// jumpBy jumps to the label with a number, or goes on if there is none.
func (f *function) jumpBy(number *term.Term, text string) {
	for i, name := range f.decl.Labels {
		yes, no := f.fork(term.Eq(number, term.Num(int64(i))), text+" == &&"+name)
		f.pending = yes
		f.jumpInto(name, "goto "+name)
		f.pending = no
	}
}
