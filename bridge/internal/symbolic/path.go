// Package symbolic executes one procedure on symbols, as in King, "Symbolic Execution
// and Program Testing" (1976), and says what is known at each of its nodes.
//
// Every assignment makes a new version of its variable, so a fact stays true once it is
// known. Loops and calls are not entered: they give new versions to what they may write,
// of which only the given invariants speak. If those hold in every run, then every run
// that reaches a node satisfies the facts of one of its paths. Threads are not modelled.
package symbolic

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// A Kind says why a fact is known.
type Kind string

// The kinds of fact, spelled as reports print them.
const (
	Initial    Kind = "initial value"
	Assignment Kind = "assignment"
	Input      Kind = "input"
	Branch     Kind = "branch"
	Assumption Kind = "assumption"
	Implicit   Kind = "language rule"
	Entry      Kind = "entry invariant"
	Loop       Kind = "loop invariant"
	Between    Kind = "invariant"
	Summary    Kind = "summary"
	Merged     Kind = "merged paths"
	Join       Kind = "join"
)

// A Fact is a formula over versions of variables.
type Fact struct {
	Term   *term.Term
	Kind   Kind
	Pos    source.Pos
	Engine string    // that found an invariant or a summary
	Callee *cfg.Proc // of a summary
	Cases  [][]*Fact // of merged paths: Term says that all facts of some case hold

	prev  *Fact
	depth int
}

// A Path stands for runs from a procedure's entry to one node.
type Path struct {
	frame   *frame
	last    *Fact // the newest fact; paths share their older ones
	values  map[*cfg.Var]*term.Term
	answers []*answer // about memory; shared, so never changed in place
	dead    bool      // some fact is the constant false
}

// Facts returns what is known, oldest first.
func (p *Path) Facts() []*Fact { return p.since(p.frame.root) }

func (p *Path) since(stop *Fact) []*Fact {
	var facts []*Fact
	for f := p.last; f != stop; f = f.prev {
		facts = append(facts, f)
	}
	slices.Reverse(facts)
	return facts
}

// Now returns t, a term over the program's variables, over their current versions.
func (p *Path) Now(t *term.Term) *term.Term {
	return term.Substituter(func(v *term.Term) *term.Term { return p.value(p.frame.program.VarOf(v)) })(t)
}

// Current returns the variable whose current version is v, or nil.
func (p *Path) Current(v *term.Term) *cfg.Var {
	if v.Index == noVariable {
		return nil
	}
	if owner := p.frame.program.VarOf(v); p.value(owner) == v {
		return owner
	}
	return nil
}

// Name spells a version: by its variable alone if it is current, and else with the place where it was set.
func (p *Path) Name(v *term.Term) string {
	if owner := p.Current(v); owner != nil {
		return label(owner)
	}
	return v.Name
}

// label names v. The variable of a pointer holds only its offset, and that of a float its bits.
func label(v *cfg.Var) string {
	switch {
	case v.Object != nil:
		return v.Name + ".offset"
	case v.Type != nil:
		return v.Name + ".bits"
	}
	return v.Name
}

func (p *Path) value(v *cfg.Var) *term.Term {
	if v.CopyOf != nil {
		return p.frame.atEntry(v.CopyOf)
	}
	if t, ok := p.values[v]; ok {
		return t
	}
	return p.frame.atEntry(v)
}

func (p *Path) clone() *Path {
	q := *p
	q.values = maps.Clone(p.values)
	return &q
}

func (p *Path) add(f Fact) {
	f.prev, f.depth = p.last, p.last.depth+1
	p.last, p.dead = &f, p.dead || f.Term == term.False
}

// know adds a fact unless it says nothing.
func (p *Path) know(t *term.Term, kind Kind, pos source.Pos) {
	if t != term.True {
		p.add(Fact{Term: t, Kind: kind, Pos: pos})
	}
}

// renew gives v a version of which nothing is known yet.
func (p *Path) renew(v *cfg.Var, pos source.Pos) *term.Term {
	p.values[v] = term.NewIndexedVar(label(v)+"@"+pos.String(), term.Int, v.ID)
	return p.values[v]
}

// assign makes value that of v. A variable that the source does not name is replaced by its value, as is the object of a pointer.
func (p *Path) assign(v *cfg.Var, value *term.Term, kind Kind, pos source.Pos) {
	if v.Hidden && v != p.frame.proc.Result || v.IsObject {
		p.values[v] = value
		return
	}
	p.know(term.Eq(p.renew(v, pos), value), kind, pos)
}

// noVariable is the Index of a symbol that is no version of a variable.
const noVariable = -1

func symbol(name string, pos source.Pos) *term.Term {
	return term.NewIndexedVar(name+"@"+pos.String(), term.Int, noVariable)
}

// Conjunction returns the formula that all of facts hold.
func Conjunction(facts []*Fact) *term.Term {
	terms := make([]*term.Term, len(facts))
	for i, f := range facts {
		terms[i] = f.Term
	}
	return term.And(terms...)
}
