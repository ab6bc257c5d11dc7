package syntax

import (
	"iter"
	"math/big"
	"slices"

	"modernc.org/cc/v4"

	"bicorn/logic/num"
)

// The parser computes enumerators and the lengths of arrays, but gives an enumerator the type of its enum
// or of its definition, where C has int. So its results are computed again, and refused if they differ.

// declared yields the declarations of a scope and of those within it, each with its name.
func declared(outermost *cc.Scope) iter.Seq2[string, cc.Node] {
	return func(yield func(string, cc.Node) bool) {
		for work := []*cc.Scope{outermost}; len(work) > 0; work = append(work[1:], work[0].Children...) {
			for name, nodes := range work[0].Nodes {
				if slices.ContainsFunc(nodes, func(n cc.Node) bool { return !yield(name, n) }) {
					return
				}
			}
		}
	}
}

// mistyped describes each name whose type the parser may have wrong.
func (c *converter) mistyped(outermost *cc.Scope) map[string]string {
	names := map[string]string{}
	for name, n := range declared(outermost) {
		if _, ok := n.(*cc.Enumerator); ok {
			names[name] = "the enumerator " + name
		} else if d, ok := n.(*cc.Declarator); ok && names[name] == "" && typeOf(d.Type()).Other == resized {
			names[name] = name + ", which has a mode or vector attribute"
		}
	}
	for _, name := range []string{"labs", "llabs"} {
		if f := c.funcs[name]; f == nil || !f.Declared {
			names[name] = "the undeclared " + name
		}
	}
	return names
}

// checkEnumerators refuses the first whose value is not confirmed.
func (c *converter) checkEnumerators(outermost *cc.Scope) {
	var all []*cc.Enumerator
	for _, n := range declared(outermost) {
		if e, ok := n.(*cc.Enumerator); ok {
			all = append(all, e)
		}
	}
	slices.SortFunc(all, func(a, b *cc.Enumerator) int { return a.Token.Seq() - b.Token.Seq() })
	for _, e := range all {
		if e.ConstantExpression != nil && !c.confirms(e.ConstantExpression, e.Value()) {
			c.failf(e.Token, "the value of the enumerator %s is not supported; compute it from integers, cast the enumerators in it to int, and keep it within long long", e.Token.SrcStr())
		}
	}
}

// confirms reports whether the constant expression n is known to have the claimed value.
func (c *converter) confirms(n cc.ExpressionNode, claimed cc.Value) bool {
	theirs, ok := valueOf(claimed)
	ours := compute(c.expr(n))
	return ok && ours != nil && ours.Cmp(theirs.Big()) == 0 && (ours.Sign() < 0 || ours.BitLen() < 64)
}

// compute returns the value of an integer constant expression, or nil.
func compute(e *Expr) *big.Int {
	if e.Err != nil || !e.Type.IsInteger() {
		return nil
	}
	var v []*big.Int
	for _, a := range e.Args {
		v = append(v, compute(a))
	}
	if e.Op == Choice && v[0] != nil && !hasError(e) {
		return wrap(map[bool]*big.Int{true: v[1], false: v[2]}[v[0].Sign() != 0], e.Type)
	}
	if slices.Contains(v, nil) {
		return nil
	}
	switch e.Op {
	case Const:
		return e.Value.Big()
	case Cast:
		return wrap(v[0], e.Type)
	case Logical:
		return bit(v[0].Sign() != 0 && v[1].Sign() != 0 || e.Token == "||" && (v[0].Sign() != 0 || v[1].Sign() != 0))
	case Unary:
		return wrap(map[string]*big.Int{"+": v[0], "-": new(big.Int).Neg(v[0]), "~": new(big.Int).Not(v[0]), "!": bit(v[0].Sign() == 0)}[e.Token], e.Type)
	case Binary:
		t := ResultType(e.Token, e.Args[0].Type, e.Args[1].Type)
		return wrap(apply(e.Token, wrap(v[0], t), wrap(v[1], t)), e.Type)
	}
	return nil
}

// hasError reports whether something within e is not supported, so that its type may be another.
func hasError(e *Expr) (found bool) {
	e.Walk(func(inner *Expr) { found = found || inner.Err != nil })
	return found
}

// apply returns the mathematical result of a binary operator, or nil.
func apply(op string, a, b *big.Int) *big.Int {
	r, order := new(big.Int), a.Cmp(b)
	if holds, ok := map[string]bool{"<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0, "==": order == 0, "!=": order != 0}[op]; ok {
		return bit(holds)
	}
	if shift, ok := map[string]func(*big.Int, uint) *big.Int{"<<": r.Lsh, ">>": r.Rsh}[op]; ok {
		if b.Sign() < 0 || b.BitLen() > 7 {
			return nil
		}
		return shift(a, uint(b.Uint64()))
	}
	if (op == "/" || op == "%") && b.Sign() == 0 {
		return nil
	}
	return map[string]func(a, b *big.Int) *big.Int{"+": r.Add, "-": r.Sub, "*": r.Mul, "/": r.Quo, "%": r.Rem, "&": r.And, "|": r.Or, "^": r.Xor}[op](a, b)
}

func bit(holds bool) *big.Int { return big.NewInt(map[bool]int64{true: 1}[holds]) }

// wrap converts v, which may be nil, to t.
func wrap(v *big.Int, t Type) *big.Int {
	switch lo, _ := t.Bounds(); {
	case v == nil:
		return nil
	case t.IsBool():
		return bit(v.Sign() != 0)
	default:
		return num.OfBig(v).Sub(lo).Mod(power(t.Bits)).Add(lo).Big()
	}
}
