package chcio

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"bicorn/internal/source"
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

// Symbols holds what the symbols of a script stand for, to read what a solver prints about it.
type Symbols struct {
	Preds     map[string]*chc.Pred
	signature smtlib.Signature
}

// Reader returns a reader of f that knows the datatypes of the script.
func (s Symbols) Reader(f *source.File) *smtlib.Reader { return s.signature.Reader(f) }

// WriteScript writes system in the strict format of CHC-COMP: each body is a conjunction of atoms and one formula,
// atoms take only variables, and there is exactly one query, last. Division by a variable becomes its definition
// by a product. A bit operation on integers becomes a variable under lemmas, so that then only "sat" carries over.
func WriteScript(w io.Writer, system *chc.System, h Header) error {
	s := newScript(false)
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
	header := s.String()
	s.Reset()
	_, err := io.WriteString(w, header+"\n"+s.clauses(withOneQuery(system))+"\n(check-sat)\n(exit)\n")
	return err
}

// Anonymous returns the declarations and clauses of system in a text that none of its names affects.
func Anonymous(system *chc.System) (string, Symbols) {
	s := newScript(true)
	return s.clauses(system), s.meanings()
}

// ScriptSymbols returns the symbols that WriteScript declares for system.
// One predicate may be the script's own, which stands for false.
func ScriptSymbols(system *chc.System) Symbols {
	s := newScript(false)
	s.clauses(withOneQuery(system))
	return s.meanings()
}

func (s *script) meanings() Symbols {
	preds := make(map[string]*chc.Pred, len(s.symbols))
	for p, symbol := range s.symbols {
		preds[symbol] = p
	}
	return Symbols{preds, *s.signature}
}

// IsInexact reports whether WriteScript over-approximates system.
func IsInexact(system *chc.System) bool {
	return slices.ContainsFunc(system.Clauses, func(c *chc.Clause) bool {
		return len(term.Collect((*term.Term).IsBitwise, c.Terms()...)) > 0
	})
}

// withOneQuery moves a lone query to the end, or else routes all queries through a new predicate. The format needs one.
func withOneQuery(system *chc.System) *chc.System {
	queries := system.ByHead()[nil]
	result := &chc.System{Preds: system.Preds, Clauses: slices.DeleteFunc(slices.Clone(system.Clauses), (*chc.Clause).IsQuery)}
	if len(queries) == 1 && len(system.Preds) > 0 {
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
	strings.Builder
	names     smtlib.Names
	signature *smtlib.Signature
	symbols   map[*chc.Pred]string
	anonymous bool
}

func newScript(anonymous bool) *script {
	s := &script{anonymous: anonymous, symbols: map[*chc.Pred]string{}}
	s.signature = smtlib.NewSignature(s.namer(&s.names, "d"))
	return s
}

// clauses returns the declarations and assertions of system.
func (s *script) clauses(system *chc.System) string {
	for _, p := range system.Preds {
		s.symbols[p] = s.namer(&s.names, "p")(p.Name)
	}
	for _, p := range system.Preds {
		s.declare(p)
	}
	for _, c := range system.Clauses {
		s.WriteByte('\n')
		s.assert(c)
	}
	return strings.Join(append(s.signature.Declarations, s.String()), "\n")
}

// namer returns the source of new symbols in names. Anonymous ones are numbered after stem.
func (s *script) namer(names *smtlib.Names, stem string) func(string) string {
	if s.anonymous {
		return func(string) string { return names.Numbered(stem) }
	}
	return names.New
}

func (s *script) comment(text string) {
	if text != "" && !s.anonymous {
		fmt.Fprintln(s, smtlib.Comment(text))
	}
}

func (s *script) declare(p *chc.Pred) {
	names := make([]string, len(p.Params))
	for i, v := range p.Params {
		names[i] = v.Name
	}
	s.comment(strings.TrimSpace(p.Note + " (" + strings.Join(names, ", ") + ")"))
	fmt.Fprintf(s, "(declare-fun %s %s Bool)\n", s.symbols[p], s.signature.Sorts(p.Params))
}

func (s *script) assert(c *chc.Clause) {
	c, _ = c.Flat()
	pure := lemma.Abstraction{KeepProducts: true}
	constraint := pure.Abstract(c.Constraint)
	constraint = term.And(term.Conjuncts(term.And(constraint, pure.Lemmas()))...)

	s.signature.Mention(append(c.Terms(), constraint)...) // before the variables take their symbols
	scope := s.signature.NewScope(s.namer(&smtlib.Names{Outer: &s.names}, "v"))
	var tail []string
	for _, a := range c.Body {
		tail = append(tail, scope.Apply(s.symbols[a.Pred], a.Args))
	}
	body, head := "(and "+strings.Join(append(tail, scope.Text(constraint)), "\n           ")+")", "false"
	if c.Head != nil {
		head = scope.Apply(s.symbols[c.Head.Pred], c.Head.Args)
	}
	if len(scope.Vars) == 0 {
		scope.Name(term.NewVar("unused", term.Bool)) // the format has no empty quantifier
	}
	s.comment(c.Note)
	fmt.Fprintf(s, "(assert (forall %s\n  (=> %s\n      %s)))\n", scope.Sorted(scope.Vars), body, head)
}
