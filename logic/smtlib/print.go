package smtlib

import (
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

var symbols = map[term.Op]string{
	term.OpAdd: "+", term.OpMul: "*", term.OpDiv: "div", term.OpMod: "mod",
	term.OpBitAnd: "bitand", term.OpBitOr: "bitor", term.OpBitXor: "bitxor",
	term.OpIte: "ite", term.OpEq: "=", term.OpLe: "<=", term.OpLt: "<",
	term.OpNot: "not", term.OpAnd: "and", term.OpOr: "or",
}

// Term returns t as SMT-LIB text of a size linear in its DAG: shared subterms are
// bound by let, to symbols that start with "?". It spells variables with name.
func Term(t *term.Term, name func(v *term.Term) string) string {
	p := printer{name: name, uses: map[*term.Term]int{}, bound: map[*term.Term]string{}}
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
	for _, layer := range layers {
		p.WriteString("(let (")
		for i, shared := range layer {
			symbol := "?" + strconv.Itoa(len(p.bound))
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
	case t.IsConst() && t.Sort == term.Bool:
		p.WriteString(strconv.FormatBool(t == term.True))
	case t.IsConst() && t.Val.Sign() < 0:
		p.WriteString("(- " + t.Val.Neg().String() + ")")
	case t.IsConst():
		p.WriteString(t.Val.String())
	default:
		p.WriteByte('(')
		p.WriteString(symbols[t.Op])
		for _, a := range t.Args {
			p.WriteByte(' ')
			p.write(a)
		}
		p.WriteByte(')')
	}
}
