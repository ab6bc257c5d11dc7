package driver

import (
	"slices"
	"strings"

	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// FromProof reads the facts of a proof by hyper-resolution, which Z3 printed in f for a script with these symbols.
// Steps that conclude anything else, such as a query of Z3's own, pass their premises on.
func FromProof(f *source.File, proof []*smtlib.Sexp, symbols chcio.Symbols) *Fact {
	r := newProofReader(f, symbols)
	root := &Fact{}
	for _, e := range proof {
		root.Premises = append(root.Premises, r.facts(e)...)
	}
	return root
}

type proofReader struct {
	*smtlib.Reader // Z3 gives each shared term a name of its own, which is among the Aliases
	preds          map[string]*chc.Pred
	read           map[*smtlib.Sexp][]*Fact
}

func newProofReader(f *source.File, symbols chcio.Symbols) *proofReader {
	r := &proofReader{symbols.Reader(f), symbols.Preds, map[*smtlib.Sexp][]*Fact{}}
	r.Aliases = map[string]*smtlib.Sexp{}
	return r
}

// resolve looks through lets and their names.
func (r *proofReader) resolve(e *smtlib.Sexp) *smtlib.Sexp {
	for e.Head() == "let" && len(e.List) == 3 {
		for _, pair := range e.List[1].List {
			if len(pair.List) == 2 {
				r.Aliases[pair.Head()] = r.resolve(pair.List[1])
			}
		}
		e = e.List[2]
	}
	if value, ok := r.Aliases[e.Text]; ok && !e.IsList() {
		return value
	}
	return e
}

// facts returns the topmost facts that the proof e derives.
func (r *proofReader) facts(e *smtlib.Sexp) []*Fact {
	e = r.resolve(e)
	if found, ok := r.read[e]; ok || len(e.List) == 0 {
		return found
	}
	r.read[e] = nil
	var found []*Fact
	parts, last := e.List[1:], e.List[len(e.List)-1]
	isRule := e.List[0].Head() == "_" || e.Head() == "mp" || e.Head() == "asserted"
	switch {
	case isRule && len(parts) > 0:
		parts = parts[:len(parts)-1]
	case e.List[0].IsList():
		parts = e.List
	case e.Head() != "proof":
		return nil
	}
	for _, part := range parts {
		for _, f := range r.facts(part) {
			if !slices.Contains(found, f) {
				found = append(found, f)
			}
		}
	}
	if atom := r.atom(last); isRule && atom != nil && (e.Head() != "mp" || len(found) == 0) {
		found = []*Fact{{Atom: atom, Premises: found}}
	}
	r.read[e] = found
	return found
}

// atom returns the atom e, or nil if it is none. A variable stands for each argument that is no value.
func (r *proofReader) atom(e *smtlib.Sexp) *chc.Atom {
	e = r.resolve(e)
	p, operands := r.preds[e.Text], e.List
	if len(e.List) > 0 {
		p, operands = r.preds[e.Head()], e.List[1:]
	}
	if p == nil || len(operands) != len(p.Params) {
		return nil
	}
	args := term.Copies(p.Params)
	for i, operand := range operands {
		if value, err := r.TermOf(args[i].Sort, operand); err == nil && value.IsConst() {
			args[i] = value
		}
	}
	return &chc.Atom{Pred: p, Args: args}
}

// FromListing reads numbered facts such as "2: (P 1) -> 0, 1", in any order, as Golem and Eldarica print them.
// It returns nil if false is not among them.
func FromListing(f *source.File, items []*smtlib.Sexp, symbols chcio.Symbols) *Fact {
	r := newProofReader(f, symbols)
	var root, current *Fact
	numbered := map[string]*Fact{}
	fact := func(number string) *Fact {
		if numbered[number] == nil {
			numbered[number] = &Fact{}
		}
		return numbered[number]
	}
	for i, e := range items {
		number := strings.TrimRight(e.Text, ":,")
		switch {
		case number == "" || strings.Trim(number, "0123456789") != "":
		case strings.HasSuffix(e.Text, ":") && i+1 < len(items):
			current = fact(number)
			if current.Atom = r.atom(items[i+1]); current.Atom == nil && root == nil && strings.EqualFold(items[i+1].Text, "false") {
				root = current
			}
		case current != nil:
			current.Premises = append(current.Premises, fact(number))
		}
	}
	for _, f := range numbered {
		f.Premises = slices.DeleteFunc(f.Premises, func(premise *Fact) bool { return premise.Atom == nil })
	}
	return root
}
