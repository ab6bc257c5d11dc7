package kernel

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"hash"
	"slices"
	"sync"

	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A Receipt says that a solver has refuted the denial of one clause under one model. It is a keyed hash of that whole
// formula, whatever its variables are called. So it fits no other formula, and cannot be made without the key.
// There are also receipts for whole procedures: see [Triples], and for whole graphs: see [Docket].
type Receipt [16]byte

// Receipts spares checkers the queries that have been answered before. Several checkers may share it.
type Receipts struct {
	// WithLemmas honours no receipt for a query that took lemma instances, since a certificate must list those.
	WithLemmas bool

	key   []byte
	mutex sync.Mutex
	held  map[Receipt]bool // true once it has been issued or honoured
	used  []Receipt

	solved, reused int
}

// NewReceipts returns a store that starts with the given receipts, of which only those made with the same key will ever fit.
// The key must be secret from whoever could have written them, and differ for each build of the kernel.
func NewReceipts(key []byte, earlier []Receipt) *Receipts {
	r := &Receipts{key: key, held: make(map[Receipt]bool, len(earlier))}
	for _, receipt := range earlier {
		r.held[receipt] = false
	}
	return r
}

// Used returns the receipts that were issued or honoured, and how many queries a solver has refuted and was spared.
func (r *Receipts) Used() (used []Receipt, solved, reused int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clip(r.used), r.solved, r.reused
}

func (r *Receipts) issue(receipt Receipt) { r.use(receipt, true) }

func (r *Receipts) honour(receipt Receipt) bool { return r.use(receipt, false) }

// use reports whether a receipt is held, which it is from now on if it is being issued.
func (r *Receipts) use(receipt Receipt, issuing bool) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch used, held := r.held[receipt]; {
	case !held && !issuing:
		return false
	case !used:
		r.held[receipt], r.used = true, append(r.used, receipt)
	}
	return true
}

func (r *Receipts) count(queries *int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	*queries++
}

// What a receipt says of its digest.
const (
	ofQuery byte = iota
	ofQueryWithLemmas
	ofTriple
	ofCheck
	ofGraph
)

// errLemmasSpared says why there is no certificate.
var errLemmasSpared = errors.New("receipts stood in for queries whose lemmas a certificate must list")

// A clerk is one checker's means to compute receipts.
type clerk struct {
	mac          hash.Hash
	canon        term.Canon
	definitions  map[definition]*digest
	sparedLemmas bool
}

type definition struct {
	pred *chc.Pred
	body *term.Term
}

type digest [sha256.Size]byte

// digest returns the hash of what Check asks about c, or nil if that can have no receipt.
func (k *Checker) digest(c *chc.Clause, known, m chc.Model) *digest {
	if k.Receipts == nil {
		return nil
	}
	var definitions []*digest
	for _, a := range c.Body {
		definitions = append(definitions, k.definition(a.Pred, known), k.definition(a.Pred, m))
	}
	if c.Head != nil {
		definitions = append(definitions, k.definition(c.Head.Pred, m))
	}
	if slices.Contains(definitions, nil) {
		return nil
	}
	// A definition fixes the number of its atom's arguments, and the number of definitions tells whether there is a head.
	k.canon.Reset()
	k.canon.Add(c.Terms()...)
	for _, d := range definitions {
		k.canon.Bytes = append(k.canon.Bytes, d[:]...)
	}
	return k.sum()
}

func (k *clerk) definition(p *chc.Pred, m chc.Model) *digest {
	key := definition{p, m.Def(p)}
	if k.definitions[key] == nil && key.body != nil {
		if k.definitions == nil {
			k.definitions = map[definition]*digest{}
		}
		k.canon.Reset()
		k.canon.Add(p.Params...)
		k.canon.Add(key.body)
		k.definitions[key] = k.sum()
	}
	return k.definitions[key]
}

func (k *clerk) sum() *digest {
	if k.canon.Partial {
		return nil
	}
	return new(digest(sha256.Sum256(k.canon.Bytes)))
}

func (k *clerk) receipt(r *Receipts, d *digest, says ...byte) Receipt {
	if k.mac == nil {
		k.mac = hmac.New(sha256.New, r.key)
	}
	k.mac.Reset()
	k.mac.Write(d[:])
	k.mac.Write(says)
	return Receipt(k.mac.Sum(nil))
}

// honour reports whether there is a receipt for the query with the digest d, which may be nil.
func (k *Checker) honour(d *digest) bool {
	r := k.Receipts
	switch {
	case d == nil:
		return false
	case r.honour(k.receipt(r, d, ofQuery)):
	case !r.WithLemmas && r.honour(k.receipt(r, d, ofQueryWithLemmas)):
		k.sparedLemmas = true
	default:
		return false
	}
	r.count(&r.reused)
	return true
}

// issue makes the receipt for a query that has been asked, if it was refuted.
func (k *Checker) issue(d *digest, says byte, failure error) {
	if r := k.Receipts; d != nil && failure == nil {
		r.issue(k.receipt(r, d, says))
		r.count(&r.solved)
	}
}
