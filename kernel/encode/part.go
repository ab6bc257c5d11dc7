package encode

import (
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// NewPart encodes a part of an image. Its rules take for granted that the rest keeps the contracts at the border, and
// its Border says that the part does. Queries are only about those copies of a check that lie in the part.
func NewPart(image *frontend.Image, part *cfg.Part, splitRows bool) *Encoding {
	e := encodePart(image, part, false, splitRows)
	for _, f := range e.Program.Procs {
		if !part.Borders(f) {
			continue
		}
		granted, owed := f.Entry, f.Exit
		if !part.Has(f) {
			granted, owed = f.Exit, f.Entry
		}
		head := &chc.Atom{Pred: e.Pred(granted), Args: term.Copies(e.Pred(granted).Params)}
		rule := &chc.Clause{Constraint: head.Of(part.Given[granted]), Head: head, Note: "the contract at " + Describe(granted)}
		e.Rules.Clauses, e.Border = append(e.Rules.Clauses, rule), append(e.Border, e.Escape(owed, part.Given[owed]))
	}
	return e
}

// Spell adds to c all that the clauses of f rest on, and no name or position. Procedures that are spelled alike
// have the same runs between their calls, and each call passes and gets the same values.
// A global that a callee writes is in the signature of its exit, unless no caller reads it again.
func Spell(c *term.Canon, p *cfg.Program, f *cfg.Proc) {
	spellInterface(c, p, f)
	declared := f.Locals
	if c.Add(term.Truth(f == p.Main)); f == p.Main {
		declared = slices.Concat(declared, p.Globals)
	}
	c.Number(len(declared))
	for _, v := range declared {
		if c.Add(v.Term); v.Arbitrary {
			c.Add(v.Range.Contains(v.Term))
		} else {
			c.Add(term.Const(v.Init))
		}
	}
	rank := make(map[*cfg.Node]int, len(f.Order))
	for i, n := range f.Order {
		rank[n] = i + 1
	}
	c.Number(len(f.Order), rank[f.Exit])
	for _, n := range f.Order {
		c.Number(len(n.Checks), len(n.Guards), len(n.Out))
		for _, check := range n.Checks {
			c.Add(check.Cond)
		}
		for _, e := range n.Out {
			c.Number(int(e.Kind), rank[e.To])
			spellVar(c, e.Var)
			switch c.Add(e.Reads()...); e.Kind {
			case cfg.Havoc:
				c.Add(e.Var.Range.Contains(e.Var.Term))
			case cfg.Call:
				spellInterface(c, p, e.Callee)
			default:
			}
		}
	}
}

func spellInterface(c *term.Canon, p *cfg.Program, f *cfg.Proc) {
	atExit := p.Signature(f.Exit)
	c.Add(cfg.Terms(p.Inputs(f))...)
	c.Add(cfg.Terms(atExit)...)
	c.Add(cfg.Terms(slices.DeleteFunc(slices.Clone(atExit), func(v *cfg.Var) bool { return v.Proc != nil }))...)
	spellVar(c, f.Result)
}

// spellVar takes nil too.
func spellVar(c *term.Canon, v *cfg.Var) {
	if v == nil {
		c.Add()
	} else {
		c.Add(v.Term)
	}
}
