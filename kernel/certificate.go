package kernel

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

const preamble = `; Bicorn certificate, format version 1
;
; Each predicate is defined, and then each clause is negated in a scope of its own.
; The certificate is valid if every query is answered "unsat":
;   z3 FILE        or        cvc5 --incremental FILE
`

// Write writes a script whose every query is unsatisfiable, provided that k has
// checked the clauses of system against m, or against models whose conjunction is m.
// Each line of about becomes a comment.
func (k *Checker) Write(w io.Writer, about []string, system *chc.System, m chc.Model) error {
	if k.sparedLemmas {
		return errLemmasSpared
	}
	c := certificate{Writer: bufio.NewWriter(w), preds: map[*chc.Pred]string{}, matrices: map[*term.Function]string{},
		statements: map[statement]string{}}
	c.symbols = smtlib.NewSignature(c.names.New)
	c.symbols.Opaque, c.symbols.Standard = true, true
	c.WriteString(preamble)
	for _, line := range about {
		c.comment(line)
	}
	c.WriteString("(set-logic ALL)\n")
	if k.mentionsBits(system, m) {
		c.WriteString(smtlib.BitFunctions)
	}
	for _, p := range system.Preds {
		c.define(p, m.Def(p))
	}
	for _, f := range k.functions {
		c.state(term.Citation{Func: f})
	}
	for _, p := range k.proofs {
		if p.law != nil {
			c.comment("The next query proves " + c.state(term.Citation{Law: p.law}) + ".")
		}
		c.refute(p.denial)
	}
	for _, clause := range system.Clauses {
		c.refute(k.linear(clause))
		c.proveLemmas(k.linear(clause))
	}
	return c.Flush()
}

// mentionsBits reports whether a definition has a bit operation, or an instance that the check of an earlier model left.
func (k *Checker) mentionsBits(system *chc.System, m chc.Model) bool {
	var formulas []*term.Term
	for _, p := range system.Preds {
		formulas = append(formulas, m.Def(p))
	}
	for _, linear := range k.abstracted {
		formulas = append(formulas, linear.Lemmas())
	}
	found := false
	term.WalkBodies(func(t *term.Term) { found = found || t.IsBitwise() }, formulas...)
	return found
}

type certificate struct {
	*bufio.Writer
	names    smtlib.Names
	preds    map[*chc.Pred]string
	symbols  *smtlib.Signature
	declared int // of its declarations
	matrices map[*term.Function]string

	statements map[statement]string
}

// A statement is a law or the definition of a function.
type statement struct {
	law      *term.Law
	function *term.Function
}

// state returns the symbol for what a citation is an instance of, and defines it if it is new.
func (c *certificate) state(cited term.Citation) string {
	key := statement{cited.Law, cited.Func}
	if c.statements[key] == "" {
		vars, claim := cited.Statement()
		c.WriteByte('\n')
		c.introduce(append([]*term.Term{claim}, vars...)...)
		name := "law"
		if cited.Law == nil {
			name = "definition"
		}
		c.statements[key] = c.names.New(name)
		c.defineFun(c.statements[key], vars, claim)
	}
	return c.statements[key]
}

// introduce declares the datatypes and quantifiers of terms. A quantifier is an uninterpreted function, which
// only its lemmas tie to the definition of its matrix.
func (c *certificate) introduce(terms ...*term.Term) {
	c.symbols.Mention(terms...)
	for _, forall := range term.Collect(func(t *term.Term) bool { return t.Op == term.OpForall }, terms...) {
		if f := forall.Func; c.matrices[f] == "" {
			c.introduce(append([]*term.Term{f.Body}, f.Params...)...)
			name := c.symbols.Function(forall)
			c.matrices[f] = c.names.New("matrix")
			c.declare()
			c.comment(fmt.Sprintf("%s says that %s holds for all values of its last %d arguments", name, c.matrices[f], len(forall.Bound())))
			c.defineFun(c.matrices[f], f.Params, f.Body)
		}
	}
	c.declare()
}

func (c *certificate) declare() {
	for ; c.declared < len(c.symbols.Declarations); c.declared++ {
		fmt.Fprintln(c, c.symbols.Declarations[c.declared])
	}
}

func (c *certificate) comment(text string) {
	if text != "" {
		fmt.Fprintln(c, smtlib.Comment(text))
	}
}

func (c *certificate) scope() *smtlib.Scope {
	return c.symbols.NewScope((&smtlib.Names{Outer: &c.names}).Numbered)
}

func (c *certificate) define(p *chc.Pred, def *term.Term) {
	c.WriteByte('\n')
	c.introduce(append([]*term.Term{def}, p.Params...)...)
	c.preds[p] = c.names.New(p.Name)
	c.comment(p.Note)
	c.defineFun(c.preds[p], p.Params, def)
}

func (c *certificate) defineFun(name string, params []*term.Term, body *term.Term) {
	scope := c.scope()
	fmt.Fprintf(c, "(define-fun %s %s Bool\n  %s)\n", name, scope.Sorted(params), scope.Definition(term.SplitWraps()(body), scope.Name))
}

func (c *certificate) refute(linear *linearClause) {
	split := term.SplitWraps() // as the solver saw them
	mentioned := append(linear.clause.Terms(), linear.Lemmas())
	for _, i := range linear.Instantiations {
		mentioned = append(append(mentioned, i.Of), i.At...)
	}
	for _, cited := range linear.cited {
		c.state(cited.Citation)
		mentioned = append(mentioned, cited.At...)
	}
	c.introduce(mentioned...)
	clause, scope := linear.clause.Map(split), c.scope()
	if atomsShareTerms(clause) {
		clause, _ = clause.Flat()
	}
	var asserts strings.Builder
	var stated term.Set
	for _, a := range clause.Body {
		fmt.Fprintf(&asserts, "(assert %s)\n", scope.Apply(c.preds[a.Pred], a.Args))
	}
	if clause.Constraint != term.True {
		fmt.Fprintf(&asserts, "(assert %s)\n", scope.Text(clause.Constraint))
	}
	if head := clause.Head; head != nil {
		fmt.Fprintf(&asserts, "(assert (not %s))\n", scope.Apply(c.preds[head.Pred], head.Args))
	}
	for _, o := range linear.Operations {
		fmt.Fprintln(&asserts, smtlib.Comment(scope.Name(o.Var)+" stands for "+term.Format(o.Term(), scope.Name)))
	}
	for _, instance := range linear.Instances {
		if _, isNew := stated.Add(instance.Formula); !isNew || instance.Formula == term.True {
			continue
		}
		fmt.Fprintf(&asserts, "(assert %s) ; lemma: %s\n", scope.Text(split(instance.Formula)), instance.Lemma)
	}
	for _, i := range linear.Instantiations {
		forall, matrix := scope.Text(i.Of), scope.Apply(c.matrices[i.Of.Func], slices.Concat(i.Of.Args, i.At))
		if i.IsWitness {
			fmt.Fprintf(&asserts, "(assert (=> %s %s)) ; lemma: witness\n", matrix, forall)
		} else {
			fmt.Fprintf(&asserts, "(assert (=> %s %s)) ; lemma: instance\n", forall, matrix)
		}
	}
	for _, cited := range linear.cited {
		if instance := scope.Apply(c.state(cited.Citation), cited.At); cited.descent == nil {
			fmt.Fprintf(&asserts, "(assert %s)\n", instance)
		} else {
			fmt.Fprintf(&asserts, "(assert (=> %s %s)) ; induction hypothesis\n", scope.Text(cited.descent), instance)
		}
	}
	c.WriteByte('\n')
	c.comment(clause.Note)
	c.WriteString("(push 1)\n")
	for _, v := range scope.Vars {
		fmt.Fprintf(c, "(declare-const %s %s)\n", scope.Name(v), scope.Sort(v.Sort))
	}
	c.WriteString(asserts.String() + "(check-sat)\n(pop 1)\n")
}

// atomsShareTerms reports whether printing each argument on its own would repeat much of the clause.
func atomsShareTerms(c *chc.Clause) bool {
	terms := c.Terms()
	budget := 3*term.Size(terms...) + len(terms)
	for _, t := range terms {
		if budget -= term.Size(t); budget < 0 {
			return true
		}
	}
	return false
}
