package kernel

import (
	"errors"
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel/encode"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// errPart says why a ledger that Resume has made does not do all that others do.
var errPart = errors.New("receipts stood in for some procedures")

// Part returns the part that has procs, with the contracts at its border.
func (t *Triples) Part(procs map[*cfg.Proc]bool, contracts Contracts) (_ *cfg.Part, err error) {
	p, part := t.image.Program, &cfg.Part{Procs: procs, Given: map[*cfg.Node]*term.Term{}}
	for _, f := range p.Procs {
		if !part.Borders(f) {
			continue
		}
		for n, text := range map[*cfg.Node]string{f.Entry: contracts[f.ID].Entry, f.Exit: contracts[f.ID].Exit} {
			if part.Given[n], err = smtlib.ReadPositional(cfg.Terms(p.Signature(n)), text); err != nil {
				return nil, fmt.Errorf("the contract of %s: %w", f.Name, err)
			}
		}
	}
	return part, nil
}

// Resume returns a ledger with the rules of procs alone, and those clauses. All other procedures must have receipts under the contracts.
// Once it has learnt a model that keeps the contracts at the border, it proves checks of the whole program.
// It takes no derivation, writes no certificate, and panics if it is asked for cycles.
func (t *Triples) Resume(procs map[*cfg.Proc]bool, contracts Contracts, splitRows bool) (*Ledger, *encode.Encoding, error) {
	outside := map[*cfg.Check][]verdict.Verdict{}
	for _, f := range t.image.Program.Procs {
		if procs[f] {
			continue
		}
		d := t.digest(f, contracts)
		if !t.receipts.honour(t.forTriple(d)) {
			return nil, nil, fmt.Errorf("there is no receipt for %s", f.Name)
		}
		for i, c := range t.outlines[f.ID].checks {
			outside[c] = append(outside[c], t.vouched(d, i))
		}
	}
	part, err := t.Part(procs, contracts)
	if err != nil {
		return nil, nil, err
	}
	l := newLedger(encode.NewPart(t.image, part, splitRows))
	l.rest = &rest{receipts: t.receipts, copies: outside, isKept: len(l.encoding.Border) == 0}
	return l, l.encoding, nil
}

// A rest is what receipts say of the procedures outside a part. It is nil for a whole program.
type rest struct {
	receipts *Receipts
	copies   map[*cfg.Check][]verdict.Verdict // on each copy of a check
	isKept   bool                             // the part keeps the contracts at its border
}

// checkBorder notes whether what l knows keeps the contracts.
func (l *Ledger) checkBorder() {
	if l.rest != nil && !l.rest.isKept {
		l.rest.isKept = l.Checker.Check(l.encoding.Border, nil, l.known) == nil
	}
}

// denies reports whether no run answers q in r.
func (r *rest) denies(q Question) bool {
	if r == nil {
		return true
	}
	copies := r.copies[q.Check]
	if !r.isKept || q.Check == nil || slices.ContainsFunc(copies, func(v verdict.Verdict) bool { return v != verdict.Dead && v != never[q.Goal] }) {
		return false
	}
	if len(copies) > 0 {
		r.receipts.count(&r.receipts.reused)
	}
	return true
}
