package chcio

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"bicorn/logic/chc"
	"bicorn/logic/lemma"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// A Header is what precedes the clauses of a script.
type Header struct {
	Comments []string
	Status   chc.Status // written as :status unless it is empty
}

// WriteScript writes system in the strict format of CHC-COMP: atoms take only variables, and
// there is exactly one query, last. Division by a variable becomes its definition by a product.
// A bit operation becomes a variable under lemmas, so that then only "sat" carries over.
func WriteScript(w io.Writer, system *chc.System, h Header) error {
	s := &script{Writer: bufio.NewWriter(w)}
	for _, line := range h.Comments {
		s.comment(line)
	}
	if IsInexact(system) {
		s.comment("Inexact: bit operations are over-approximated, so unsat may be spurious.")
	}
	s.WriteString("(set-logic HORN)\n")
	if h.Status != "" {
		fmt.Fprintf(s, "(set-info :status %s)\n", h.Status)
	}
	s.WriteByte('\n')
	s.clauses(withOneQuery(system))
	s.WriteString("\n(check-sat)\n(exit)\n")
	return s.Flush()
}

// Anonymous returns the declarations and clauses of system in a text that none of its names affects,
// and the predicate behind each symbol.
func Anonymous(system *chc.System) (string, map[string]*chc.Pred) {
	var text strings.Builder
	s := &script{Writer: bufio.NewWriter(&text), anonymous: true}
	s.clauses(system)
	_ = s.Flush() // a Builder does not fail
	return text.String(), s.preds()
}

// ScriptSymbols returns the predicate behind each symbol that WriteScript declares for system.
// One of them may be the script's own, which stands for false.
func ScriptSymbols(system *chc.System) map[string]*chc.Pred {
	var s script
	s.name(withOneQuery(system))
	return s.preds()
}

func (s *script) preds() map[string]*chc.Pred {
	preds := make(map[string]*chc.Pred, len(s.symbols))
	for p, symbol := range s.symbols {
		preds[symbol] = p
	}
	return preds
}

// IsInexact reports whether WriteScript over-approximates system.
func IsInexact(system *chc.System) bool {
	return slices.ContainsFunc(system.Clauses, func(c *chc.Clause) bool {
		return len(term.Collect((*term.Term).IsBitwise, c.Terms()...)) > 0
	})
}

// withOneQuery moves a lone query to the end, or else routes all queries through a new predicate.
func withOneQuery(system *chc.System) *chc.System {
	queries := system.ByHead()[nil]
	result := &chc.System{Preds: system.Preds, Clauses: slices.DeleteFunc(slices.Clone(system.Clauses), (*chc.Clause).IsQuery)}
	if len(queries) == 1 {
		result.Clauses = append(result.Clauses, queries[0])
		return result
	}
	failure := chc.Atom{Pred: &chc.Pred{Name: "failure", Note: "some query fails"}}
	result.Preds = append(slices.Clip(result.Preds), failure.Pred)
	for _, q := range queries {
		result.Clauses = append(result.Clauses, &chc.Clause{Body: q.Body, Constraint: q.Constraint, Head: &failure, Note: q.Note})
	}
	result.Clauses = append(result.Clauses, &chc.Clause{Body: []chc.Atom{failure}, Constraint: term.True})
	return result
}

type script struct {
	*bufio.Writer
	names     smtlib.Names
	symbols   map[*chc.Pred]string
	anonymous bool
}

func (s *script) clauses(system *chc.System) {
	s.name(system)
	for _, p := range system.Preds {
		s.declare(p)
	}
	for _, c := range system.Clauses {
		s.WriteByte('\n')
		s.assert(c)
	}
}

// namer returns the source of new symbols in names. Anonymous ones are numbered after stem.
func (s *script) namer(names *smtlib.Names, stem string) func(string) string {
	if s.anonymous {
		return func(string) string { return names.Numbered(stem) }
	}
	return names.New
}

func (s *script) name(system *chc.System) {
	s.symbols = make(map[*chc.Pred]string, len(system.Preds))
	for _, p := range system.Preds {
		s.symbols[p] = s.namer(&s.names, "p")(p.Name)
	}
}

func (s *script) comment(text string) {
	if text != "" && !s.anonymous {
		fmt.Fprintln(s, smtlib.Comment(text))
	}
}

func (s *script) declare(p *chc.Pred) {
	sorts, names := make([]string, len(p.Params)), make([]string, len(p.Params))
	for i, v := range p.Params {
		sorts[i], names[i] = v.Sort.String(), v.Name
	}
	s.comment(strings.TrimSpace(p.Note + " (" + strings.Join(names, ", ") + ")"))
	fmt.Fprintf(s, "(declare-fun %s (%s) Bool)\n", s.symbols[p], strings.Join(sorts, " "))
}

func (s *script) assert(c *chc.Clause) {
	c, _ = c.Flat()
	pure := lemma.Abstraction{KeepProducts: true}
	constraint := pure.Abstract(c.Constraint)
	constraint = term.And(term.Conjuncts(term.And(constraint, pure.Lemmas()))...)

	scope := smtlib.NewScope(s.namer(&smtlib.Names{Outer: &s.names}, "v"))
	var tail []string
	for _, a := range c.Body {
		tail = append(tail, scope.Apply(s.symbols[a.Pred], a.Args))
	}
	if constraint != term.True || len(tail) == 0 {
		tail = append(tail, smtlib.Term(constraint, scope.Name))
	}
	body, head := tail[0], "false"
	if len(tail) > 1 {
		body = "(and " + strings.Join(tail, "\n           ") + ")"
	}
	if c.Head != nil {
		head = scope.Apply(s.symbols[c.Head.Pred], c.Head.Args)
	}
	if len(scope.Vars) == 0 {
		scope.Name(term.NewVar("unused", term.Bool)) // the format has no empty quantifier
	}
	s.comment(c.Note)
	fmt.Fprintf(s, "(assert (forall %s\n  (=> %s\n      %s)))\n", scope.Sorted(scope.Vars), body, head)
}
