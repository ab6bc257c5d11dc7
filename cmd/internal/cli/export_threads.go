package cli

import (
	"cmp"
	"context"
	"fmt"

	"bicorn/bridge"
	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
)

// encodeThreads is encode for a program with threads.
func (f *exportCmd) encodeThreads(ctx context.Context, p *cfg.Program) (exporter, []*cfg.Check, error) {
	checks, err := f.checks(p)
	switch err = cmp.Or(admitProperty(p), err); {
	case f.invariants || f.words || f.encoding != "large-block":
		return nil, nil, fmt.Errorf("%s: --bit-vectors, --with-invariants and --encoding are not supported with threads%w", p.File.Name, exitRejected)
	case err != nil:
		return nil, nil, err
	}
	clausesOf, err := bridge.ThreadClauses(ctx, p)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w%w", p.File.Name, err, exitRejected)
	}
	comments := append([]string{
		"Thread-modular Horn clauses of " + p.File.Name + ", written by Bicorn: sat means that the property holds, for any number of threads.",
		"Each predicate speaks of one or two threads, and of a part of the shared state: unsat need not mean that it fails.",
	}, p.Assumptions...)
	return func(checks []*cfg.Check) (*chc.System, []string, error) { return clausesOf(checks), comments, nil }, checks, nil
}
