package syntax

import (
	"slices"
	"strings"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

// A Contract is what the ACSL comments before a declaration of a function require of its callers.
type Contract struct {
	Params  []*Var // of its own, so that it does not matter how the definition names or uses them
	Clauses []*Clause
	// Unchecked has the predicates that hold of any new object, and that no clause stands for.
	Unchecked []string
}

// A Clause says what a pointer points to, or else that a condition holds. Its arithmetic is unbounded.
type Clause struct {
	Cond *Expr

	Pointer  *Expr       // a parameter, or an lvalue that is reached from one
	Elem     *ctype.Type // which a cast may give
	Last     *Expr       // the index of the last element; nil for a string
	Nullable bool
	ReadOnly bool // it need not be writable
}

// takeRequirements returns the comments before the token in hand that start with requires.
func (p *parser) takeRequirements() (notes []cpp.Note) {
	for len(p.notes) > 0 && p.notes[0].Before == p.index && len(p.notes[0].Tokens) > 0 && p.notes[0].Tokens[0].Text == "requires" && !p.notes[0].Pragma {
		notes, p.notes = append(notes, p.notes[0]), p.notes[1:]
	}
	return notes
}

// contract gives f, which d declares, the requirements that stand before that declaration.
func (p *parser) contract(f *Func, d *declarator) {
	list := d.nearest.parameters
	if len(p.requirements) == 0 || f.Name == "main" || list == nil || !list.prototyped {
		return
	}
	c, notes := &Contract{}, p.requirements
	p.requirements = nil
	p.open()
	for _, v := range list.vars {
		own := &Var{Name: v.Name, Pos: v.Pos, Length: v.Length, Used: true, Func: f}
		own.setType(v.C)
		c.Params = append(c.Params, own)
		p.bind(symbol{name: v.Name, meaning: variable, v: own})
	}
	p.inContract = true
	for i := range notes {
		p.readNote(&notes[i], func() { c.Clauses = append(c.Clauses, p.requirement(c)...) })
	}
	p.inContract = false
	p.close()
	if f.Contract != nil {
		p.warnf(&notes[0].At, "the ACSL annotation requires is ignored: %s has a contract already", f.Name)
	} else {
		f.Contract = c
	}
}

// dropRequirements warns of those that no function has taken.
func (p *parser) dropRequirements() {
	for i := range p.requirements {
		p.ignore(&p.requirements[i], "it must stand before a prototype of a function other than main")
	}
	p.requirements = nil
}

var validities = []string{`\valid`, `\valid_read`, "valid_string", "valid_read_string"}

// requirement reads a clause, up to and with its semicolon.
func (p *parser) requirement(c *Contract) (clauses []*Clause) {
	start, speaksOfMemory := p.token, false
	for p.expect("requires"); p.ahead(1).Text == ":"; p.take() { // it may have names
		p.take()
	}
	for i := 0; p.ahead(i).Text != ";" && p.ahead(i).Kind != cpp.EOF; i++ {
		text := p.ahead(i).Text
		speaksOfMemory = speaksOfMemory || slices.Contains(validities, text) || text == `\separated` || text == `\initialized`
	}
	if speaksOfMemory {
		clauses = p.conjuncts(c)
	} else {
		clauses = []*Clause{{Cond: p.predicate(0)}}
	}
	p.expect(";")
	for _, clause := range clauses {
		for _, e := range []*Expr{clause.Cond, clause.Pointer, clause.Last} {
			e.Walk(func(e *Expr) {
				if e.Var != nil && !slices.Contains(c.Params, e.Var) || e.Op == Address || e.Op == Call || e.Target != nil {
					rejectf(start, "a contract can speak only of the parameters and what they point to, and not of %s", e.Brief())
				}
			})
		}
	}
	return clauses
}

// conjuncts reads validities and comparisons that && joins, or one validity that depends on a pointer not being null.
func (p *parser) conjuncts(c *Contract) (clauses []*Clause) {
	const comparisons = 6 // the level of acslLevels below &&
	for more := true; more; more = p.accept("&&") {
		switch at := p.token; {
		case slices.Contains(validities, at.Text):
			clauses = append(clauses, p.validity())
		case p.accept(`\separated`) || p.accept(`\initialized`): // both hold of new objects with any contents
			c.Unchecked = append(c.Unchecked, at.Text)
			p.skipParentheses()
		default:
			cond := p.predicate(comparisons)
			connective := map[string]string{"==": "||", "!=": "==>"}[cond.Token]
			if clauses != nil || cond.Op != Binary || connective == "" || !cond.Args[1].IsNull() || !p.accept(connective) {
				clauses = append(clauses, &Clause{Cond: cond})
				continue
			}
			clause := p.validity()
			if clause.Nullable = true; clause.Pointer.String() != cond.Args[0].String() {
				rejectf(at, "the pointer that may be null must be the one that is valid otherwise")
			}
			return []*Clause{clause}
		}
	}
	return clauses
}

// validity reads \valid(p), \valid(p + (0 .. last)) or valid_string(p).
func (p *parser) validity() *Clause {
	word := p.token
	if !slices.Contains(validities, word.Text) {
		p.unexpected(`\valid or valid_string`)
	}
	p.take()
	p.expect("(")
	c := &Clause{ReadOnly: strings.Contains(word.Text, "read")}
	if p.startsCast() {
		c.Elem = p.enclosedType().Elem
	}
	if c.Pointer = p.unary(); c.Pointer.C.Kind != ctype.Pointer || !c.Pointer.IsLvalue() {
		rejectf(word, "%s is no pointer that a caller sets", c.Pointer.Brief())
	}
	if c.Elem == nil {
		c.Elem = c.Pointer.C.Elem
	}
	switch isString := word.Text[0] != '\\'; {
	case !c.Elem.IsComplete() && c.Elem.Kind != ctype.Void || c.Elem.IsVariable() || isString && !c.Elem.IsInteger():
		rejectf(word, "%s cannot speak of elements of the type %s", word.Text, c.Elem)
	case isString:
	case p.accept("+"):
		for _, text := range []string{"(", "0", ".", "."} {
			p.expect(text)
		}
		c.Last = p.predicate(0)
		p.expect(")")
	default:
		c.Last = p.integer(num.Int{}, p.Basic(ctype.Int), word)
	}
	p.expect(")")
	return c
}
