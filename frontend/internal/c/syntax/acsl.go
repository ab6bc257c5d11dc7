package syntax

import (
	"regexp"
	"slices"
	"strings"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// ACSLAssert is the function whose call stands for /*@ assert e; */. Its argument has no effects,
// and is meant over unbounded integers, whatever the types of its nodes say.
const ACSLAssert = "__acsl_assert"

// acslClause matches the comments that are ACSL, and not those of Doxygen or Splint, which also start with an @.
var acslClause = regexp.MustCompile(`^/[/*]@[@\s]*(?://.*[@\s]*)*(assert|check|admit|requires|ensures|assigns|assumes|loop|invariant|ghost|predicate|logic|lemma|` +
	`axiomatic|axiom|inductive|behavior|for|terminates|decreases|allocates|frees|exits|breaks|continues|returns|complete|disjoint|global|type|model|volatile|calls)\b`)

func (p *parser) ignore(note *cpp.Note, why string) {
	if m := acslClause.FindStringSubmatch(note.At.Text); m != nil {
		p.warnf(&note.At, "the ACSL annotation %s is ignored: %s", m[1], why)
	}
}

// assertions returns a statement for each assert in the ACSL comments before the token in hand.
func (p *parser) assertions() (list []*Stmt) {
	for len(p.notes) > 0 && p.notes[0].Before == p.index {
		note := &p.notes[0]
		if p.notes = p.notes[1:]; note.Pragma {
			p.pragma(note)
		} else if len(note.Tokens) == 0 || note.Tokens[0].Text != "assert" {
			p.ignore(note, "only an assert where a statement may stand is checked")
		} else {
			list = append(list, p.clauses(note)...)
		}
	}
	return list
}

// clauses reads a comment with assertions.
func (p *parser) clauses(note *cpp.Note) (list []*Stmt) {
	p.readNote(note, func() {
		clause := p.token
		for p.expect("assert"); p.ahead(1).Text == ":"; p.take() { // it may have names
			p.take()
		}
		cond := p.predicate(0)
		p.expect(";")
		list = append(list, evaluate(p.assertion(ACSLAssert, cond, clause)))
	})
	return list
}

// readNote reads a comment, one clause with each call of read, up to the first clause that it cannot.
func (p *parser) readNote(note *cpp.Note, read func()) {
	outer, level, depth, clause := p.cursor, p.level(), p.depth, &note.Tokens[0]
	defer func() {
		if p.stopped {
			return
		}
		if r := recover(); r != nil {
			fault, ok := r.(*source.Error)
			if !ok {
				panic(r)
			}
			p.warnf(clause, "the ACSL annotation is ignored from here on: %s", fault.Message)
		}
		for p.cursor, p.depth = outer, depth; p.level() > level; {
			p.close()
		}
	}()
	end := note.At
	end.Kind, end.Text = cpp.EOF, ""
	p.cursor = newCursor(append(joinOperators(note.Tokens), end), nil)
	for p.token.Kind != cpp.EOF {
		clause = p.token
		read()
	}
}

// joinOperators makes one token of each operator and keyword of ACSL that is several to C.
func joinOperators(tokens []cpp.Token) (joined []cpp.Token) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		for n := min(3, len(tokens)-i); n > 1; n-- {
			text := cpp.Spell(tokens[i : i+n])
			if slices.Contains([]string{"==>", "<==>", "^^", "-->", "<-->"}, text) || n == 2 && t.Text == `\` {
				t.Text, i = text, i+n-1
				break
			}
		}
		if same, ok := map[string]string{"≤": "<=", "≥": ">=", "≡": "==", "≢": "!=", "∧": "&&", "∨": "||", "¬": "!", "⇒": "==>", "⇔": "<==>"}[t.Text]; ok {
			t.Text = same
		}
		joined = append(joined, t)
	}
	return joined
}

// acslLevels has the binary operators from the loosest on. The comparisons form chains.
var acslLevels = [][]string{
	{"?"}, {"<==>"}, {"==>"}, {"||"}, {"^^"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!=", "<", "<=", ">", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
}

// predicate reads the operators from a level on, and builds them from those of C.
func (p *parser) predicate(level int) *Expr {
	if level == len(acslLevels) {
		return p.term()
	}
	e := p.predicate(level + 1)
	var compared *Expr // the last operand of a chain
	for links := 0; slices.Contains(acslLevels[level], p.token.Text); links++ {
		op := p.take()
		p.nest()
		switch not := func(e *Expr) *Expr { return p.negation(op, e) }; {
		case op.Text == "?":
			yes := p.predicate(0)
			p.expect(":")
			e = p.choice(op, e, yes, p.predicate(0))
		case op.Text == "==>":
			e = p.operate(op, "||", not(e), p.predicate(level))
		case op.Text == "<==>":
			e = p.operate(op, "==", not(e), not(p.predicate(level+1)))
		case op.Text == "^^":
			e = p.operate(op, "!=", not(e), not(p.predicate(level+1)))
		case isComparison(op.Text) && links > 0:
			left := compared
			if compared = p.predicate(level + 1); isComparisonOf(left) { // sharing it could double the work at each level
				rejectf(op, "a comparison within a chain of them is not supported")
			}
			e = p.operate(op, "&&", e, p.operate(op, op.Text, left, compared))
		case op.Text == "<<" || op.Text == ">>":
			e = p.exactShift(op, e, p.predicate(level+1))
		default:
			compared = p.predicate(level + 1)
			e = p.operate(op, op.Text, e, compared)
		}
		p.depth--
	}
	return e
}

func isComparisonOf(e *Expr) (found bool) {
	e.Walk(func(e *Expr) { found = found || e.Op == Binary && isComparison(e.Token) })
	return found
}

func (p *parser) negation(at *cpp.Token, e *Expr) *Expr {
	return p.after(e, &Expr{Op: Unary, C: p.Basic(ctype.Int), Token: "!", Args: []*Expr{e}, at: at})
}

// exactShift returns a shift that is defined for every left operand, as those of ACSL are.
func (p *parser) exactShift(op *cpp.Token, e, by *Expr) *Expr {
	n, small := by.Value.Int64()
	if by.Op != Const || !small || n < 0 || n >= int64(p.Basic(ctype.LongLong).Bits()) {
		rejectf(op, "a shift is supported only by a literal below 64")
	}
	if op.Text == ">>" {
		return p.operate(op, ">>", e, by)
	}
	return p.operate(op, "*", e, p.integer(power(uint(n)), p.Integer(ctype.LongLong, true), op))
}

func (p *parser) term() (e *Expr) {
	p.nest()
	switch t := p.token; {
	case p.is("+") || p.is("-") || p.is("!"):
		e = p.sign(p.take(), p.term())
	case p.accept("~"):
		minusOne := p.integer(num.Of(-1), p.Basic(ctype.Int), t)
		e = p.operate(t, "-", minusOne, p.term())
	case p.accept(`\true`) || p.accept(`\false`): //nolint:misspell // the backslash starts no escape
		e = p.integer(num.OfBool(t.Text == `\true`), p.Basic(ctype.Int), t)
	case p.inContract && p.accept(`\null`):
		e = p.integer(num.Int{}, p.Basic(ctype.Int), t)
	case p.startsCast():
		rejectf(t, "casts are not supported")
	case p.accept("("):
		e = p.predicate(0)
		p.expect(")")
	case strings.HasPrefix(t.Text, `\`) || t.Kind == cpp.Identifier && p.ahead(1).Text == "(":
		rejectf(t, "%s is not supported", t.Text)
	default:
		if e = p.unary(); (e.Op != Const && e.Op != Name || !e.C.IsInteger()) && (!p.inContract || !e.C.IsScalar()) {
			rejectf(t, "only integer variables and constants are supported, and %s is neither", e.Brief())
		}
	}
	p.depth--
	return e
}
