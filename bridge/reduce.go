package bridge

import (
	"context"
	"slices"

	"bicorn/absint"
	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/logic/lemma"
	"bicorn/logic/term"
)

// Real code has hundreds of checks, of which intervals prove most, and long stretches of arithmetic on which none depends.
// Its clauses are too large to check an invariant on. So it is first cut down to what the other checks need.

const (
	// manyOperations is the number of checks from which that pays.
	manyOperations = 24
	// maxReduced bounds the nodes of such a program, as each gets bounds on all its live variables.
	maxReduced = 40_000
)

// reduces reports whether p is cut down. Its invariants are then of no use to a reader.
func reduces(p *cfg.Program, o CheckOptions) bool {
	if p.Language != "c" || len(p.Hints) > 0 || p.Property == property.Termination ||
		o.namesMethods() || o.KeepInvariant || o.NoInvariants || o.SmallBlock || o.Answer != nil {
		return false
	}
	if p.UsesMemory {
		return len(p.Nodes) < maxReduced && (len(p.Checks) >= manyOperations || len(p.Nodes) > largeProgram || len(p.Obligations()) == 0 || scansText(p))
	}
	return !p.UsesFloats && len(p.Checks) >= manyOperations && len(p.Nodes) < manyPoints && lemma.Needed(termsOf(p)...)
}

// scansText reports whether p checks its accesses, and loads bytes from an offset that varies. Only a slice knows where strings end.
func scansText(p *cfg.Program) bool {
	return slices.ContainsFunc(p.Checks, func(c *cfg.Check) bool { return c.Kind == cfg.ValidAccess }) && slices.ContainsFunc(p.Nodes, func(n *cfg.Node) bool {
		return slices.ContainsFunc(n.Out, func(e *cfg.Edge) bool {
			return e.Kind == cfg.Memory && e.Mem.Op == cfg.Load && e.Mem.Cell.Bits == 8 && !e.Mem.At.Offset.IsConst()
		})
	})
}

// reduce is analyze for such a program. If it reports false, there are no clauses yet.
func (s *session) reduce(checks []*cfg.Check, wanted []*prover.Question) bool {
	if !s.options.reduces {
		return false
	}
	if len(prover.Open(wanted)) == 0 {
		return true
	}
	config := s.options.Analysis
	config.Analyses = []string{"interval"} // the claims speak of integers alone
	simplify := func(ctx context.Context, m *frontend.Image) (*frontend.Image, error) {
		result, err := absint.AnalyzeImage(ctx, m, config)
		if err != nil {
			return nil, err
		}
		return result.Simplified(), nil
	}
	if s.isReduced = s.Reduce(s.analyzer(config).Name, simplify, wanted, s.Left()/firstShare); !s.isReduced {
		s.abstract(wanted, s.Left()/firstShare, 1)
		return len(prover.Open(wanted)) == 0
	}
	s.sample(wanted)
	s.Recall(wanted, s.Left()/stepShare)
	s.generalise(wanted)
	if !s.Program.UsesMemory && len(prover.Open(wanted)) > 0 && s.Refine() { // back to the exact clauses
		s.isReduced = false
		s.analyze(checks, wanted)
	} else if s.Program.UsesFloats && len(prover.Open(wanted)) > 0 && len(term.Collect(isFloat, termsOf(s.Encoding.Program)...)) > 0 {
		first := s.analyzer(s.options.Analysis.For(s.Program))
		if result, err := s.Analyze(first, s.Left()/stepShare); err == nil && s.supportsAny(result, wanted) {
			s.Certify(first.Name, result, checks, s.Left()/firstShare)
		}
	}
	return true
}

func isFloat(t *term.Term) bool { return t.Sort.IsFloat() }
