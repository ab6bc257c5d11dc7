package rely

import (
	"iter"

	"bicorn/frontend/cfg"
	"bicorn/kernel/modular"
	"bicorn/logic/term"
)

// dependencies returns the variables, and the objects by their number, whose values may flow into terms.
func dependencies(p *cfg.Program, terms []*term.Term, accesses []modular.Access) map[any]bool {
	sources := map[any][]any{}
	for to, from := range flows(p, accesses) {
		for _, v := range term.Vars(from.terms...) {
			sources[to] = append(sources[to], p.VarOf(v))
		}
		sources[to] = append(sources[to], from.object)
	}
	var roots []any
	for _, v := range term.Vars(terms...) {
		roots = append(roots, p.VarOf(v))
	}
	return closure(roots, sources)
}

// holdersOfIDs returns the variables, and the objects by their number, that copies connect to the id of a thread.
func holdersOfIDs(p *cfg.Program) map[any]bool {
	var roots []any
	var accesses []modular.Access
	for e := range edges(p) {
		switch {
		case isSync(e, cfg.Spawn) || isSync(e, cfg.Self):
			roots = append(roots, e.Var)
		case (isSync(e, cfg.Join) || isSync(e, cfg.Detach)) && e.Expr.Op == term.OpVar:
			roots = append(roots, p.VarOf(e.Expr))
		case e.Kind == cfg.Memory && e.Mem.Cell == idCell(p):
			accesses = append(accesses, modular.Access{Edge: e, At: e.Mem.At})
		}
	}
	copies := map[any][]any{}
	for to, from := range flows(p, accesses) {
		var other any = from.object
		if len(from.terms) == 1 && from.terms[0].Op == term.OpVar {
			other = p.VarOf(from.terms[0])
		} else if from.object == 0 {
			continue
		}
		copies[to], copies[other] = append(copies[to], other), append(copies[other], to)
	}
	return closure(roots, copies)
}

// An origin is terms, or an object that exists from the start.
type origin struct {
	terms  []*term.Term
	object int64
}

// flows yields each variable, and each such object by its number, with where a value of it may come from.
func flows(p *cfg.Program, accesses []modular.Access) iter.Seq2[any, origin] {
	return func(yield func(any, origin) bool) {
		for e := range edges(p) {
			for i, arg := range e.Args {
				if e.Callee != nil {
					yield(e.Callee.Params[i], origin{terms: []*term.Term{arg}})
				}
			}
			if e.Kind == cfg.Call && e.Var != nil {
				yield(e.Var, origin{terms: []*term.Term{e.Callee.Result.Term}})
			} else if e.Kind != cfg.Sync && (e.Kind != cfg.Memory || e.Mem.Op == cfg.AddressOf) && e.Var != nil {
				yield(e.Var, origin{terms: e.Reads()})
			}
		}
		for _, a := range accesses {
			if a.At.Object == nil || !a.At.Object.IsConst() {
				continue
			}
			object, _ := a.At.Object.Val.Int64()
			for _, v := range a.Edge.Writes() {
				yield(v, origin{object: object})
			}
			for _, t := range []*term.Term{a.Edge.Mem.Value.Offset, a.Edge.Mem.Value.Object} {
				if t != nil {
					yield(object, origin{terms: []*term.Term{t}})
				}
			}
		}
	}
}

func closure(work []any, next map[any][]any) map[any]bool {
	reached := map[any]bool{}
	for ; len(work) > 0; work = work[1:] {
		if !reached[work[0]] {
			reached[work[0]], work = true, append(work, next[work[0]]...)
		}
	}
	return reached
}
