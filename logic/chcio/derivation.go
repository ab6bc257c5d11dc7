package chcio

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// WriteDerivation writes a checked derivation from the clauses of system, one numbered line
// for each node, after the nodes that it rests on. docs/solve.md describes the format.
func WriteDerivation(w io.Writer, system *chc.System, root *chc.Derivation) error {
	p := &derivationPrinter{clauses: map[*chc.Clause]int{}, lines: map[*chc.Derivation]int{},
		indices: new(smtlib.Signature).NewScope((&smtlib.Names{}).Numbered)}
	for i, c := range system.Clauses {
		p.clauses[c] = i + 1
	}
	out := bufio.NewWriter(w)
	out.WriteString("(derivation :version 1")
	for i, d := range root.Nodes() {
		p.lines[d] = i + 1
		out.WriteString("\n  (" + p.line(d) + ")")
	}
	out.WriteString(")\n")
	return out.Flush()
}

type derivationPrinter struct {
	clauses map[*chc.Clause]int
	lines   map[*chc.Derivation]int
	indices *smtlib.Scope
}

func (p *derivationPrinter) line(d *chc.Derivation) string {
	start := strconv.Itoa(p.lines[d]) + " " + p.fact(d.Fact())
	if d.Hole != nil {
		return fmt.Sprintf("hypothesis %s :index %s", start, p.term(d.Hole.Index))
	}
	if r := d.Repeat; r != nil {
		return fmt.Sprintf("repeat %s :index %s :count %s :state %s :start %d :round %d",
			start, p.term(r.Index), p.term(r.Count), p.fact(&r.State), p.lines[r.Start], p.lines[r.Body])
	}
	var premises, values []string
	for _, premise := range d.Premises {
		premises = append(premises, strconv.Itoa(p.lines[premise]))
	}
	for _, v := range d.Clause.Vars() {
		values = append(values, "("+smtlib.Quote(v.Name)+" "+p.term(d.Values[v])+")")
	}
	return fmt.Sprintf("step %s :clause %d :from (%s) :values (%s)",
		start, p.clauses[d.Clause], strings.Join(premises, " "), strings.Join(values, " "))
}

func (p *derivationPrinter) fact(a *chc.Atom) string {
	if a == nil {
		return "false"
	}
	return p.indices.Apply(smtlib.Quote(a.Pred.Name), a.Args)
}

func (p *derivationPrinter) term(t *term.Term) string { return p.indices.Text(t) }
