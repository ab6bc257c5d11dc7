package driver

import (
	"slices"
	"strings"

	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// FromProof reads the facts of a proof by hyper-resolution as Z3 prints it, given the predicate behind each symbol.
// Steps that conclude anything else, such as a query of Z3's own, pass their premises on.
func FromProof(proof []*smtlib.Sexp, preds map[string]*chc.Pred) *Fact {
	r := &proofReader{preds: preds, bound: map[string]*smtlib.Sexp{}, read: map[*smtlib.Sexp][]*Fact{}}
	root := &Fact{}
	for _, e := range proof {
		root.Premises = append(root.Premises, r.facts(e)...)
	}
	return root
}

type proofReader struct {
	preds map[string]*chc.Pred
	bound map[string]*smtlib.Sexp // Z3 gives each shared term a name of its own
	read  map[*smtlib.Sexp][]*Fact
}

// resolve looks through lets and their names.
func (r *proofReader) resolve(e *smtlib.Sexp) *smtlib.Sexp {
	for e.Head() == "let" && len(e.List) == 3 {
		for _, pair := range e.List[1].List {
			if len(pair.List) == 2 {
				r.bound[pair.Head()] = r.resolve(pair.List[1])
			}
		}
		e = e.List[2]
	}
	if value, ok := r.bound[e.Text]; ok && !e.IsList() {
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

func (r *proofReader) atom(e *smtlib.Sexp) *chc.Atom {
	if e = r.resolve(e); !e.IsList() {
		return atomOf(r.preds[e.Text], nil)
	}
	var args []*term.Term
	for _, arg := range e.List[min(1, len(e.List)):] {
		value, ok := smtlib.Constant(r.resolve(arg))
		if !ok {
			return nil
		}
		args = append(args, value)
	}
	return atomOf(r.preds[e.Head()], args)
}

// atomOf returns p at args, or nil if there is no such atom.
func atomOf(p *chc.Pred, args []*term.Term) *chc.Atom {
	if p == nil || !slices.EqualFunc(args, p.Params, func(a, v *term.Term) bool { return a.Sort == v.Sort }) {
		return nil
	}
	return &chc.Atom{Pred: p, Args: args}
}

// FromListing reads numbered facts such as "2: (P 1) -> 0, 1", in any order, as Golem and Eldarica print them.
// It returns nil if false is not among them.
func FromListing(items []*smtlib.Sexp, preds map[string]*chc.Pred) *Fact {
	r := &proofReader{preds: preds}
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
