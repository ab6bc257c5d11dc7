package chc

import "bicorn/logic/term"

// Flat returns an equivalent clause whose atoms take only variables, distinct ones in the head.
// It keeps the variables of c, and the binding gives the term that each new variable equals.
func (c *Clause) Flat() (*Clause, term.Binding) {
	flat, defined := &Clause{Note: c.Note}, term.Binding{}
	constraints := []*term.Term{c.Constraint}
	flatten := func(a Atom, distinct bool) Atom {
		args, used := make([]*term.Term, len(a.Args)), map[*term.Term]bool{}
		for i, t := range a.Args {
			if args[i] = t; t.Op != term.OpVar || distinct && used[t] {
				args[i] = term.NewVar(a.Pred.Params[i].Name, t.Sort)
				defined[args[i]], constraints = t, append(constraints, term.Eq(args[i], t))
			}
			used[t] = true
		}
		return Atom{a.Pred, args}
	}
	for _, a := range c.Body {
		flat.Body = append(flat.Body, flatten(a, false))
	}
	if c.Head != nil {
		head := flatten(*c.Head, true)
		flat.Head = &head
	}
	flat.Constraint = term.And(constraints...)
	return flat, defined
}
