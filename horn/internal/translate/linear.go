package translate

import (
	"context"
	"errors"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// LinearPart keeps the clauses with at most one atom in the body, so it serves only to find refutations.
// Of a thread-modular proof rule, these are the program with a fixed number of threads.
var LinearPart = &Translation{From: term.Arrays, Guesses: true, Translate: func(_ context.Context, source *chc.System, _ *smt.Z3) Image {
	if source.IsLinear() {
		return nil
	}
	return part{&chc.System{Preds: source.Preds, Clauses: slices.DeleteFunc(slices.Clone(source.Clauses), func(c *chc.Clause) bool { return len(c.Body) > 1 })}}
}}

// A part has some of the clauses of its source.
type part struct{ system *chc.System }

// System implements Image.
func (p part) System() *chc.System { return p.system }

// Model implements Image.
func (part) Model(context.Context, chc.Model) (chc.Model, error) {
	return nil, errors.New("a model of some clauses says nothing of the others")
}

// Derivation implements Image.
func (part) Derivation(_ context.Context, d *chc.Derivation) (*chc.Derivation, error) { return d, nil }
