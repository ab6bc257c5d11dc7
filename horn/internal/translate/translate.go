// Package translate brings clauses of one theory within reach of the engines for another, with a way back:
// a record as its fields, a bit-vector as an integer, an array as a few cells.
//
// A translation may lose precision. Its image then derives more than its source, so a model still carries over,
// and a refutation may turn out spurious. Nothing here is trusted: evidence is checked on the clauses as given.
package translate

import (
	"context"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A Translation is one way to make an image of a system.
type Translation struct {
	// From holds the theories that it removes. It applies to a system that has any of them.
	From term.Theory
	// After is the translation whose image this one takes, where that one applies. By default it takes the simplified clauses.
	After *Translation
	// Plain asks for the clauses merely sliced, so that predicates are inlined only in the image, where the way back is easier.
	Plain bool
	// Shares asks that the invariants of the image go back to the engines on its source.
	Shares bool
	// Guesses says that the image may derive less than the source. Model then returns what holds of the rules of the source.
	Guesses bool
	// Translate returns nil if it finds nothing to do.
	Translate func(ctx context.Context, source *chc.System, z3 *smt.Z3) Image
}

// An Image is a translated system with its way back, which is safe for concurrent use.
type Image interface {
	System() *chc.System
	// Model turns a model of the image, or of its rules alone, into one of the source.
	Model(ctx context.Context, m chc.Model) (chc.Model, error)
	// Derivation turns a refutation of the image into one of the source, and fails if it is spurious.
	Derivation(ctx context.Context, d *chc.Derivation) (*chc.Derivation, error)
}
