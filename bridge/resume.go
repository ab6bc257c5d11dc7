package bridge

import (
	"context"
	"slices"

	"bicorn/absint"
	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/horn"
)

// With a cache, a graph that is as it was keeps its verdicts. And the first analysis of a large program leaves a receipt for each procedure.
// The next run then analyses, encodes and checks only a part around the edit, and turns to the whole only if that leaves something open.

// takesDefaults reports whether there is a cache, and the options ask for no particular kind of proof.
func (o *CheckOptions) takesDefaults(p *cfg.Program) bool {
	return o.Cache != nil && p.Property != property.Termination && len(p.Hints) == 0 && !o.namesMethods() && o.Answer == nil && o.EncodeOptions == horn.EncodeOptions{}
}

// sparesProofs reports whether a receipt may stand for more than a query, so that there are no invariants and no certificate.
func (o *CheckOptions) sparesProofs(p *cfg.Program) bool {
	return o.takesDefaults(p) && !o.KeepInvariant && !o.Cache.receipts.WithLemmas
}

// hasDocket reports whether p gets receipts as a whole. Where those for its procedures do as well, that is not worth the hashing.
func (o *CheckOptions) hasDocket(p *cfg.Program) bool {
	return o.takesDefaults(p) && (len(p.Nodes) < manyPoints || p.UsesMemory || p.UsesFloats)
}

// seals reports whether the procedures of p get receipts.
func (o *CheckOptions) seals(p *cfg.Program) bool {
	return o.takesDefaults(p) && o.Cache.memos != nil && len(p.Nodes) >= manyPoints && !o.reduces
}

// seal leaves no receipt for a procedure that is suspected of always breaking a guard, so that the next run suspects it too.
func (s *session) seal(checks []*cfg.Check, suspects map[*cfg.Proc]bool) {
	if s.options.seals(s.Program) {
		s.markDead(checks)
		s.Seal(func(f *cfg.Proc) bool { return !suspects[f] })
	}
}

// resume reports whether receipts, and cheap methods on the procedures that have none, have settled all questions.
func (s *session) resume(checks []*cfg.Check, wanted []*prover.Question) (settled bool) {
	if s.options.hasDocket(s.Program) && s.options.sparesProofs(s.Program) && s.Redeem(wanted, s.Left()/stepShare) {
		return true
	}
	if !s.resumes {
		return false
	}
	config := s.options.Analysis.For(s.Program)
	analyze := func(ctx context.Context, image *frontend.Image, part *cfg.Part) (prover.Analysis, error) {
		return absint.AnalyzePart(ctx, image, part, config)
	}
	s.Resumed(analyze, s.Left()/firstShare, func(result prover.Analysis) {
		inside, outside := s.divide(checks)
		suspects := s.certifyFirst(s.analyzer(config).Name, result, inside, s.AskEach(inside, horn.Fails))
		s.Conclude(prover.MemoEngine, slices.Concat(s.AskEach(outside, horn.Reached), s.AskEach(outside, horn.Fails)), s.Left()/stepShare)
		s.seal(checks, suspects)
		s.Recall(wanted, s.Left()/stepShare)
		s.Conclude("smt", wanted, s.Left()/stepShare)
		s.sample(wanted)
		settled = len(prover.Open(wanted)) == 0
	})
	return settled
}

// divide returns the checks that have a copy in the part at hand, and the others.
func (s *session) divide(checks []*cfg.Check) (inside, outside []*cfg.Check) {
	copies := s.Encoding.Image.Copies()
	for _, c := range checks {
		if slices.ContainsFunc(copies[c.ID], func(copied *cfg.Check) bool { return s.Encoding.Part.Has(copied.Node.Proc) }) {
			inside = append(inside, c)
		} else {
			outside = append(outside, c)
		}
	}
	return inside, outside
}
