package kernel

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel/encode"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// The receipt for a procedure stands for a Hoare triple: if it is entered as its contract says, and its callees return as
// theirs say, then it enters them and returns as the contracts say. The receipt is a keyed hash of the procedure's graph and
// of those contracts, so the invariants that once proved it are not needed again. Further receipts add that its checks hold.
//
// If all procedures keep the same contracts, each by a receipt or by a model of its rules, then by induction on its length each run does.

// A Contract is a formula for the entry of a procedure and one for its exit, by [smtlib.Positional] over their signatures.
// That of Main is empty.
type Contract struct {
	Entry string `json:"entry"`
	Exit  string `json:"exit"`
}

// Contracts has one for each procedure, by Proc.ID.
type Contracts []Contract

// Triples issues and honours the receipts for the procedures of one image. It serves one goroutine at a time.
type Triples struct {
	image    *frontend.Image
	receipts *Receipts
	outlines []outline // by Proc.ID
	clerk
}

// An outline is what a receipt says of a procedure, apart from contracts.
type outline struct {
	graph   digest
	callees []*cfg.Proc  // for each call
	checks  []*cfg.Check // of the source, for each copy
}

// NewTriples returns those of an image.
func NewTriples(image *frontend.Image, receipts *Receipts) *Triples {
	t := &Triples{image: image, receipts: receipts}
	for _, f := range image.Program.Procs {
		t.canon.Reset()
		t.canon.Number(len(f.Callers)) // a procedure that has lost one may deserve a narrower contract
		encode.Spell(&t.canon, image.Program, f)
		o := outline{graph: sha256.Sum256(t.canon.Bytes), callees: f.Callees()}
		if t.canon.Partial {
			rand.Read(o.graph[:]) // so that its receipts fit nothing else
		}
		for _, n := range f.Order {
			for _, c := range n.Checks {
				o.checks = append(o.checks, image.Check(c))
			}
		}
		t.outlines = append(t.outlines, o)
	}
	return t
}

// digest returns the hash of the triple of f.
func (t *Triples) digest(f *cfg.Proc, contracts Contracts) *digest {
	o := &t.outlines[f.ID]
	t.canon.Reset()
	t.canon.Bytes = append(t.canon.Bytes, o.graph[:]...)
	t.canon.Text(contracts[f.ID].Entry, contracts[f.ID].Exit)
	for _, g := range o.callees {
		t.canon.Text(contracts[g.ID].Entry, contracts[g.ID].Exit)
	}
	return t.sum()
}

func (t *Triples) forTriple(d *digest) Receipt { return t.receipt(t.receipts, d, ofTriple) }

// forCheck returns the receipt which adds to a triple that no run meets a goal at the nth check of its procedure.
func (t *Triples) forCheck(d *digest, n int, goal encode.Goal) Receipt {
	return t.receipt(t.receipts, d, binary.AppendUvarint([]byte{ofCheck, byte(goal)}, uint64(n))...)
}

// vouched returns what receipts add to a triple about the nth check: DEAD, PROVED or UNKNOWN.
func (t *Triples) vouched(d *digest, n int) verdict.Verdict {
	for _, goal := range []encode.Goal{encode.Reached, encode.Fails} {
		if t.receipts.honour(t.forCheck(d, n, goal)) {
			return never[goal]
		}
	}
	return verdict.Unknown
}

// Lacking returns the procedures that have no receipt under the contracts, and the others of which some check has none.
func (t *Triples) Lacking(contracts Contracts) (changed, open []*cfg.Proc) {
	for _, f := range t.image.Program.Procs {
		d := t.digest(f, contracts)
		if !t.receipts.honour(t.forTriple(d)) {
			changed = append(changed, f)
			continue
		}
		for i := range t.outlines[f.ID].checks {
			if !t.vouched(d, i).Holds() {
				open = append(open, f)
				break
			}
		}
	}
	return changed, open
}

// Seal returns the contracts that l knows, which are empty where it has no predicates. It issues receipts under them
// for those procedures of l that are wanted, and for their checks that hold by verdicts which l gave.
func (t *Triples) Seal(l *Ledger, verdicts []Verdict, wanted func(*cfg.Proc) bool) Contracts {
	contracts := make(Contracts, len(t.outlines))
	if l.encoding.Image != t.image || !l.spell(contracts) {
		return contracts
	}
	excluded := map[any]encode.Goal{} // the most that is known of a check
	for _, goal := range []encode.Goal{encode.Fails, encode.Reached} {
		for _, v := range verdicts {
			if l.Gave(v) && v.says == never[goal] {
				excluded[v.subject] = goal
			}
		}
	}
	for _, f := range t.image.Program.Procs {
		if !l.encoding.Part.Has(f) || !wanted(f) {
			continue
		}
		d := t.digest(f, contracts)
		t.receipts.issue(t.forTriple(d))
		for i, c := range t.outlines[f.ID].checks {
			if goal, ok := excluded[c]; ok {
				t.receipts.issue(t.forCheck(d, i, goal))
			}
		}
	}
	return contracts
}

// spell fills in the contracts that l knows, and reports whether their text says all that they mean.
func (l *Ledger) spell(contracts Contracts) bool {
	var formulas []*term.Term
	at := func(n *cfg.Node) string {
		p := l.encoding.Pred(n)
		formulas = append(formulas, l.known.Def(p))
		return smtlib.Positional(p.Params, l.known.Def(p))
	}
	for _, f := range l.encoding.Program.Procs {
		if l.encoding.Pred(f.Entry) != nil {
			contracts[f.ID] = Contract{at(f.Entry), at(f.Exit)}
		}
	}
	return !term.TheoryOf(formulas...).Has(term.Functions | term.Datatypes)
}
