// Package lemma takes formulas into linear arithmetic. It replaces each non-linear or bit
// operation by a fresh variable, which only instances of a fixed list of lemmas constrain.
// The result has all the models of the original and more, so its unsatisfiability is a proof.
//
// Instances are found on demand, as in "Incremental Linearization for Satisfiability and
// Verification Modulo Nonlinear Arithmetic" (Cimatti et al., 2018), with lemmas added for
// residues and bits. docs/certificates.md lists them.
package lemma

import (
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// An Operation is a fresh variable that stands for A Op B. The operands are linear,
// and may mention the variables of earlier operations.
type Operation struct {
	Var  *term.Term
	Op   term.Op // OpMul, OpQuo, OpDiv, OpBitAnd, or OpMod for a zero divisor; these express the other operators
	A, B *term.Term

	refined int
}

// Term returns what o.Var stands for.
func (o *Operation) Term() *term.Term { return term.Make(o.Op, o.A, o.B) }

// An Instance is a formula that holds when each Operation has its true value.
type Instance struct {
	Lemma   string
	Formula *term.Term
	// Proof, if set, is the negation of Formula in another theory, where it is unsatisfiable.
	Proof *term.Term
}

// An Abstraction is a set of operations and the instances known about them. The zero value is empty.
type Abstraction struct {
	// KeepProducts leaves products as they are. Then the instances define each division exactly.
	KeepProducts bool

	Operations     []*Operation
	Instances      []Instance
	Instantiations []Instantiation

	known   term.Set     // the Term of each operation
	meaning term.Binding // for each term that stands for an operation, that operation on the terms for its operands
	rewrite func(*term.Term) *term.Term
}

// Needed reports whether any of terms has an operation to abstract.
func Needed(terms ...*term.Term) bool {
	return len(term.Collect((*term.Term).IsNonlinear, terms...)) > 0
}

// Abstract returns t in linear arithmetic, and adds the basic instances for its new operations.
func (a *Abstraction) Abstract(t *term.Term) *term.Term {
	if a.rewrite == nil {
		a.meaning, a.rewrite = term.Binding{}, term.Rewriter(func(t *term.Term) *term.Term {
			linear := a.replace(t)
			if linear != t && a.meaning[linear] == nil {
				a.meaning[linear] = t
			}
			return linear
		})
	}
	return a.rewrite(t)
}

func (a *Abstraction) replace(t *term.Term) *term.Term {
	if !t.IsNonlinear() {
		return t
	}
	x, y := t.Args[0], t.Args[1]
	switch t.Op {
	case term.OpRem:
		return a.remainder(term.OpQuo, x, y)
	case term.OpMod:
		// Nothing is known of mod by zero, not even how it relates to div.
		return term.Ite(term.Eq(y, zero), a.operation(term.OpMod, x, y), a.remainder(term.OpDiv, x, y))
	case term.OpBitOr:
		return term.Sub(term.Add(x, y), a.operation(term.OpBitAnd, x, y))
	case term.OpBitXor:
		return term.Sub(term.Add(x, y), term.Mul(term.Num(2), a.operation(term.OpBitAnd, x, y)))
	}
	return a.operation(t.Op, x, y)
}

func (a *Abstraction) remainder(division term.Op, x, y *term.Term) *term.Term {
	return term.Sub(x, a.operation(term.OpMul, a.operation(division, x, y), y))
}

var names = map[term.Op]string{term.OpMul: "product", term.OpQuo: "quotient", term.OpDiv: "quotient", term.OpMod: "remainder", term.OpBitAnd: "bits"}

func (a *Abstraction) operation(op term.Op, x, y *term.Term) *term.Term {
	t := term.Make(op, x, y)
	if !t.IsNonlinear() || op == term.OpMul && a.KeepProducts {
		return t
	}
	if i, isNew := a.known.Add(t); !isNew {
		return a.Operations[i].Var
	}
	o := &Operation{Var: term.NewVar(names[op], term.Int), Op: op, A: x, B: y}
	a.Operations, a.meaning[o.Var] = append(a.Operations, o), t
	switch op {
	case term.OpMul:
		a.Instances = append(a.Instances, productSigns(o))
	case term.OpQuo:
		a.Instances = append(a.Instances, truncating(o, a.remainder(op, x, y)))
	case term.OpDiv:
		a.Instances = append(a.Instances, euclidean(o, a.remainder(op, x, y)))
	case term.OpBitAnd:
		a.Instances = append(a.Instances, bitBounds(o))
	}
	return o.Var
}

// Lemmas returns the conjunction of the instances so far.
func (a *Abstraction) Lemmas() *term.Term { return conjunction(a.Instances) }

func conjunction(instances []Instance) *term.Term {
	formulas := make([]*term.Term, len(instances))
	for i, instance := range instances {
		formulas[i] = instance.Formula
	}
	return term.And(formulas...)
}

// Products returns the true meaning of each product. With Lemmas it makes the abstraction
// exact but for bit operations, using no operator other than multiplication.
func (a *Abstraction) Products() *term.Term {
	var equations []*term.Term
	for _, o := range a.Operations {
		if o.Op == term.OpMul {
			equations = append(equations, term.Eq(o.Var, o.Term()))
		}
	}
	return term.And(equations...)
}

// Complete gives each operation's variable its true value under env, as far as that has one.
func (a *Abstraction) Complete(env term.Env) {
	for _, o := range a.Operations {
		delete(env, o.Var)
	}
	eval := env.IntEvaluator()
	for _, o := range a.Operations {
		if v, err := eval(o.Term()); err == nil {
			env.Set(o.Var, v)
		}
	}
}

var zero = term.Const(num.Int{})
