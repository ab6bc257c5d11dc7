package chc

import (
	"context"
	"io"
	"sync"

	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// An Engine tries to solve a problem until it has an answer, gives up or is cancelled.
// Engines are untrusted: an answer counts only once its evidence has been checked.
type Engine interface {
	Name() string
	Solve(ctx context.Context, p *Problem) Answer
}

// A Specialist is an engine that says which theories it takes. Any other takes [term.Integers].
type Specialist interface {
	Engine
	Takes() term.Theory
}

// A Problem is a system to solve and the means to solve it. Engines that run together share one.
type Problem struct {
	System *System
	Z3     *smt.Z3
	Lemmas *Lemmas
}

// A Status is the answer of a CHC solver, spelled as CHC-COMP has it.
type Status string

// The statuses.
const (
	Sat     Status = "sat"   // there is a model: safe
	Unsat   Status = "unsat" // there is a refutation: a bug
	Unknown Status = "unknown"
)

// An Answer is a status with its evidence, or the reason for having none.
type Answer struct {
	Status     Status
	Model      Model       // if Sat: satisfies every clause on its own, without the Lemmas; if Unknown: nil, or satisfies all but the queries
	Refutation *Derivation // if Unsat
	Reason     string      // if Unknown
	Engine     string
	// Certify is set on an answer that has been checked. It writes the evidence as an SMT-LIB script
	// whose queries are free of quantifiers and unsatisfiable. Each line of about becomes a comment.
	Certify func(ctx context.Context, w io.Writer, about ...string) error
}

// GiveUp returns an Unknown answer.
func GiveUp(reason string) Answer { return Answer{Status: Unknown, Reason: reason} }

// Lemmas is what the engines on one problem tell each other. It is safe for concurrent use.
type Lemmas struct {
	mu         sync.Mutex
	invariant  Model
	candidates map[*Pred]*term.Set
	version    int
	newer      chan struct{} // closed by the next AddInvariant
}

// AddInvariant shares a model that, together with the Invariant so far, satisfies every clause but the queries.
func (l *Lemmas) AddInvariant(m Model) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.invariant = l.invariant.And(m)
	l.version++
	if l.newer != nil {
		close(l.newer)
		l.newer = nil
	}
}

// Newer returns a channel that is closed once the Invariant has a number beyond version.
func (l *Lemmas) Newer(version int) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.version > version {
		closed := make(chan struct{})
		close(closed)
		return closed
	}
	if l.newer == nil {
		l.newer = make(chan struct{})
	}
	return l.newer
}

// Invariant returns the conjunction of the shared invariants, which the caller must
// not change, and a number that grows whenever one is added.
func (l *Lemmas) Invariant() (Model, int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.invariant, l.version
}

// Suggest shares guesses about p, over its Params, that may or may not hold.
func (l *Lemmas) Suggest(p *Pred, guesses ...*term.Term) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.candidates == nil {
		l.candidates = map[*Pred]*term.Set{}
	}
	if l.candidates[p] == nil {
		l.candidates[p] = &term.Set{}
	}
	for _, g := range guesses {
		l.candidates[p].Add(g)
	}
}

// Candidates returns the guesses about p so far, oldest first.
func (l *Lemmas) Candidates(p *Pred) []*term.Term {
	l.mu.Lock()
	defer l.mu.Unlock()
	if set := l.candidates[p]; set != nil {
		return set.Terms[:len(set.Terms):len(set.Terms)]
	}
	return nil
}
