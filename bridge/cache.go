package bridge

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
)

// cacheVersion is that of the format which a Cache is written in.
const cacheVersion = 1

// A Cache carries work from one version of a program to the next. It holds invariants and runs, which are mere
// candidates, and the kernel's receipts for the queries that a solver has answered. Several calls of Check may share it.
type Cache struct {
	receipts *kernel.Receipts
	earlier  []kernel.Receipt
	seal     string

	mutex sync.Mutex
	memos map[string]*prover.Memo // nil if it is only to serve receipts
}

// CacheOptions says how a Cache is used.
type CacheOptions struct {
	// Key seals the receipts. It must be secret from whoever can write the stored cache, and differ for each build of Bicorn.
	Key []byte
	// ForCertificate must be set if a report is to write its certificate, or to list its invariants.
	ForCertificate bool
}

// storedCache is the form in which a Cache is written.
type storedCache struct {
	Version  int                     `json:"version"`
	Seal     string                  `json:"seal"` // tells whether the key is the same
	Graphs   map[string]*prover.Memo `json:"graphs"`
	Receipts []byte                  `json:"receipts"`
}

// NewCache returns a cache with what Write has written as stored, which may be empty. It is never nil:
// the error tells what could not be used, and so will be done again.
func NewCache(stored []byte, o CacheOptions) (_ *Cache, loss error) {
	c := &Cache{seal: fmt.Sprintf("%.8x", sha256.Sum256(o.Key)), memos: map[string]*prover.Memo{}}
	var s storedCache
	switch err := json.Unmarshal(stored, &s); {
	case len(stored) == 0:
	case err != nil:
		loss = fmt.Errorf("it is damaged, so all is done again: %w", err)
	case s.Version != cacheVersion:
		loss = fmt.Errorf("it has version %d and this release reads version %d, so all is done again", s.Version, cacheVersion)
	default:
		if s.Graphs != nil {
			c.memos = s.Graphs
		}
		if s.Seal != c.seal {
			s.Receipts, loss = nil, errors.New("it was written with another key, build or solver, so the solver checks all of it again")
		}
		for ; len(s.Receipts) >= len(kernel.Receipt{}); s.Receipts = s.Receipts[len(kernel.Receipt{}):] {
			c.earlier = append(c.earlier, kernel.Receipt(s.Receipts))
		}
	}
	c.receipts = kernel.NewReceipts(o.Key, c.earlier)
	c.receipts.WithLemmas = o.ForCertificate
	return c, loss
}

// Queries returns how many of the kernel's queries the solver has refuted so far, and how many had a receipt.
func (c *Cache) Queries() (solved, reused int) {
	_, solved, reused = c.receipts.Used()
	return solved, reused
}

// Write stores c. Of the receipts that were of no use it keeps the latest, so that a partial
// run loses little, and the whole stays within twice what the largest run has needed.
func (c *Cache) Write(w io.Writer) error {
	used, _, _ := c.receipts.Used()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	s, written := storedCache{Version: cacheVersion, Seal: c.seal, Graphs: c.memos}, map[kernel.Receipt]bool{}
	for _, r := range slices.Concat(used, c.earlier) {
		if !written[r] && len(written) < max(2*len(used), len(c.earlier)) {
			written[r], s.Receipts = true, append(s.Receipts, r[:]...)
		}
	}
	return json.NewEncoder(w).Encode(s)
}

// forVariants returns the receipts of c, which may be nil, without the memos that belong to the graphs themselves.
func (c *Cache) forVariants() *Cache {
	if c == nil {
		return nil
	}
	return &Cache{receipts: c.receipts}
}

func graphKey(p *cfg.Program) string { return p.Property + " " + p.Entry }

// lend gives the options of a prover what c, which may be nil, has for p.
func (c *Cache) lend(p *cfg.Program, o *prover.Options) {
	if c != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		o.Receipts, o.Memo = c.receipts, c.memos[graphKey(p)]
	}
}

// keep puts what s has found in the cache, if it has one. Work on part of a program, or
// work that was interrupted, leaves an earlier memo as it is.
func (s *session) keep(isWhole bool) {
	if s.options.hasDocket(s.Program) {
		s.Enter()
	}
	c := s.options.Cache
	if c == nil || c.memos == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if key := graphKey(s.Program); isWhole || c.memos[key] == nil {
		c.memos[key] = s.Memo()
	}
}
