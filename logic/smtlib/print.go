package smtlib

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"bicorn/logic/term"
)

// BitFunctions introduces the functions that Term prints for bit operations. The first is uninterpreted,
// and the others are expressed by it as the lemmas have them.
const BitFunctions = `(declare-fun bitand (Int Int) Int)
(define-fun bitor ((a Int) (b Int)) Int (- (+ a b) (bitand a b)))
(define-fun bitxor ((a Int) (b Int)) Int (- (+ a b) (* 2 (bitand a b))))
`

// Term is [Signature.Term] for the zero signature.
func Term(t *term.Term, name func(v *term.Term) string) string { return new(Signature).Term(t, name) }

// Term returns t as SMT-LIB text of a size linear in its DAG: shared subterms are
// bound by let, to symbols that start with "?". It spells variables with name.
func (g *Signature) Term(t *term.Term, name func(v *term.Term) string) string {
	return g.nested(t, name, 0)
}

// nested is Term under so many quantifiers.
func (g *Signature) nested(t *term.Term, name func(v *term.Term) string, depth int) string {
	p := printer{Signature: g, name: name, depth: depth, uses: map[*term.Term]int{}, bound: map[*term.Term]string{}}
	if p.count(t); p.truncates {
		clear(p.uses)
		t = term.Rewriter(Euclidean)(t)
		p.count(t)
	}
	// One let binds all the shared terms of one height, so that nesting stays low.
	var layers [][]*term.Term
	if p.shares {
		p.layer(t, map[*term.Term]int{}, &layers)
	}
	prefix := g.Prefix("?")
	for _, layer := range layers {
		p.WriteString("(let (")
		for i, shared := range layer {
			symbol := prefix + strconv.Itoa(len(p.bound))
			if i > 0 {
				p.WriteByte(' ')
			}
			p.WriteString("(" + symbol + " ")
			p.write(shared)
			p.WriteByte(')')
			p.bound[shared] = symbol
		}
		p.WriteString(") ")
	}
	p.write(t)
	p.WriteString(strings.Repeat(")", len(layers)))
	return p.String()
}

// Euclidean returns a truncating division or remainder in terms of div and mod, and any other term as it is.
func Euclidean(t *term.Term) *term.Term {
	if t.Op != term.OpQuo && t.Op != term.OpRem {
		return t
	}
	a, b, zero := t.Args[0], t.Args[1], term.Num(0)
	op, byZero := term.Div, zero
	if t.Op == term.OpRem {
		op, byZero = term.Mod, a
	}
	return term.Ite(term.Eq(b, zero), byZero, term.Ite(term.Le(zero, a), op(a, b), term.Neg(op(term.Neg(a), b))))
}

type printer struct {
	strings.Builder
	*Signature
	depth             int
	name              func(*term.Term) string
	uses              map[*term.Term]int
	bound             map[*term.Term]string
	truncates, shares bool
}

func (p *printer) count(t *term.Term) {
	if len(t.Args) == 0 {
		return
	}
	if p.uses[t]++; p.uses[t] > 1 {
		p.shares = true
		return
	}
	p.truncates = p.truncates || t.Op == term.OpQuo || t.Op == term.OpRem
	for _, a := range t.Args {
		p.count(a)
	}
}

// layer files the shared subterms of t by height, and returns how many layers t needs.
func (p *printer) layer(t *term.Term, heights map[*term.Term]int, layers *[][]*term.Term) int {
	height, ok := heights[t]
	if ok {
		return height
	}
	for _, a := range t.Args {
		height = max(height, p.layer(a, heights, layers))
	}
	if p.uses[t] > 1 {
		if height == len(*layers) {
			*layers = append(*layers, nil)
		}
		(*layers)[height] = append((*layers)[height], t)
		height++
		heights[t] = height
	}
	return height
}

func (p *printer) write(t *term.Term) {
	switch symbol, isBound := p.bound[t]; {
	case isBound:
		p.WriteString(symbol)
	case t.Op == term.OpVar:
		p.WriteString(p.name(t))
	case t.IsConst():
		p.constant(t)
	case (t.Op == term.OpForall || t.Op == term.OpLambda) && !p.Opaque:
		p.quantifier(t.Binder(), t)
	case t.Op == term.OpNot && t.Args[0].Op == term.OpForall && !p.Opaque && p.bound[t.Args[0]] == "":
		p.quantifier("exists", t.Args[0])
	case len(t.Args) == 0:
		p.WriteString(p.head(t))
	default:
		p.WriteByte('(')
		p.WriteString(p.head(t))
		for _, a := range t.Args {
			p.WriteByte(' ')
			p.write(a)
		}
		p.WriteByte(')')
	}
}

func (p *printer) constant(t *term.Term) {
	switch expanded := t.Expand(); {
	case expanded != t:
		p.write(expanded)
	case t.Sort == term.Bool:
		p.WriteString(strconv.FormatBool(t == term.True))
	case t.Val.Sign() < 0:
		p.WriteString("(- ")
		p.constant(negated(t))
		p.WriteByte(')')
	case t.Sort == term.Int:
		p.WriteString(t.Val.String())
	case t.Sort.IsFloat():
		f := t.Sort.Format()
		fmt.Fprintf(p, "((_ to_fp %d %d) (_ bv%s %d))", f.Exponent, f.Precision, t.Val, f.Width())
	case t.Sort != term.Real:
		fmt.Fprintf(p, "(_ bv%s %d)", t.Val, t.Sort.Width())
	case t.Value().Rat().IsInt():
		p.WriteString(t.Val.String() + ".0")
	default:
		fmt.Fprintf(p, "(/ %s.0 %s.0)", t.Value().Rat().Num(), t.Value().Rat().Denom())
	}
}

// negated returns the constant -t, however large.
func negated(t *term.Term) *term.Term {
	if t.Sort == term.Int {
		return term.Const(t.Val.Neg())
	}
	return term.Rational(new(big.Rat).Neg(t.Value().Rat()))
}

// head returns the operator of t with its indices.
func (p *printer) head(t *term.Term) string {
	if t.Op == term.OpFloatToBits && p.Standard {
		return p.bitsOf(t)
	}
	if t.Op >= term.OpFloatNeg {
		return floatHead(t)
	}
	switch t.Op {
	case term.OpExtract:
		return fmt.Sprintf("(_ extract %d %d)", int(t.Index)+t.Sort.Width()-1, t.Index)
	case term.OpZeroExtend, term.OpSignExtend, term.OpIntToBV:
		return fmt.Sprintf("(_ %s %d)", t.Op, t.Sort.Width()-t.Args[0].Sort.Width())
	case term.OpConstArray:
		return "(as const " + p.Sort(t.Sort) + ")"
	case term.OpConstruct:
		d := p.spelling(t.Sort.Datatype())
		if len(d.Args) > 0 {
			return "(as " + Quote(d.Constructors[t.Index].Name) + " " + p.Sort(t.Sort) + ")"
		}
		return Quote(d.Constructors[t.Index].Name)
	case term.OpIs:
		return "(_ is " + Quote(p.spelling(t.Args[0].Sort.Datatype()).Constructors[t.Index].Name) + ")"
	case term.OpField:
		return Quote(p.spelling(t.Args[0].Sort.Datatype()).Constructors[t.Index].Fields[t.Field].Name)
	case term.OpCall, term.OpForall, term.OpLambda:
		return p.Function(t)
	}
	return t.Op.String()
}

// quantifier writes the OpForall or OpLambda t, or its negation as "exists". The matrix binds its shared terms for itself.
func (p *printer) quantifier(word string, t *term.Term) {
	vars := term.Copies(t.Bound())
	list, inner := p.Bind(vars, "?"+strings.Repeat("i", p.depth+1))
	matrix := t.Instance(vars...)
	if word == "exists" {
		matrix = term.Not(matrix)
	}
	fmt.Fprintf(p, "(%s %s %s)", word, list, p.nested(matrix, func(v *term.Term) string {
		if name := inner(v); name != "" {
			return name
		}
		return p.name(v)
	}, p.depth+1))
}
