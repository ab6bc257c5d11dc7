package prover

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/logic/smtlib"
)

// After an edit most procedures still have receipts under the contracts of the memo. This file finds the part that must be proved again.
// It follows a change of a contract in both directions, so that the contracts stay what an analysis of the whole would find.

// A PartAnalyzer is the cheap analysis, for a part of an image.
type PartAnalyzer func(context.Context, *frontend.Image, *cfg.Part) (Analysis, error)

// maxRounds ends the pursuit of a change along a long chain of calls. Each round costs a little for every procedure.
const maxRounds = 12

var errFarReaching = errors.New("the change reaches much of the program")

// Resumed does some work on the clauses and the analysis of that part, unless it is large or takes longer than limit to find.
// Only its answers last. The clauses of the whole must have been put off.
func (v *Prover) Resumed(analyze PartAnalyzer, limit time.Duration, work func(Analysis)) {
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	done := v.phase("analyze")
	v.progress("looking for what has changed")
	v.image = frontend.Flatten(v.Program, !v.options.NoArrays)
	v.triples = kernel.NewTriples(v.image, v.options.Receipts)
	var contracts kernel.Contracts
	for _, f := range v.image.Program.Procs {
		contracts = append(contracts, v.contracts[f.Name])
	}
	procs, result, err := v.findPart(ctx, analyze, contracts)
	if done(); err != nil {
		return
	}
	done = v.phase("encode")
	part, encoding, err := v.triples.Resume(procs, contracts, v.options.SplitRows)
	if done(); err != nil {
		return
	}
	defer v.setAside()()
	part.Checker.Solver, part.Checker.Receipts = v.Checker.Solver, v.options.Receipts
	v.Ledger, v.Encoding = part, encoding
	work(result)
}

// findPart analyses ever more procedures, until the neighbours of each that has changed are among them.
func (v *Prover) findPart(ctx context.Context, analyze PartAnalyzer, contracts kernel.Contracts) (map[*cfg.Proc]bool, Analysis, error) {
	p, procs := v.image.Program, map[*cfg.Proc]bool{}
	changed, open := v.triples.Lacking(contracts)
	for _, f := range open {
		procs[f] = true
	}
	surround(procs, changed)
	budget := len(p.Nodes) / 2
	for range maxRounds {
		for f := range procs {
			budget -= len(f.Nodes)
		}
		if budget < 0 {
			break
		}
		part, err := v.triples.Part(procs, contracts)
		if err != nil {
			return nil, nil, err
		}
		result, err := analyze(ctx, v.image, part)
		if err != nil {
			return nil, nil, err
		}
		spell := func(n *cfg.Node) string { return smtlib.Positional(cfg.Terms(p.Signature(n)), result.Invariant(n)) }
		changed = nil
		for f := range procs {
			if f != p.Main && contracts[f.ID] != (kernel.Contract{Entry: spell(f.Entry), Exit: spell(f.Exit)}) {
				changed = append(append(changed, f), callers(f)...)
			}
		}
		before := len(procs)
		if surround(procs, changed); len(procs) == before {
			return procs, result, nil
		}
	}
	return nil, nil, errFarReaching
}

// surround adds to procs those that have changed, those that they may now pass other values to, and all callers of either.
func surround(procs map[*cfg.Proc]bool, changed []*cfg.Proc) {
	entered := map[*cfg.Proc]bool{}
	for _, f := range slices.Compact(changed) {
		for _, g := range append(f.Callees(), f) {
			entered[g] = true
		}
	}
	maps.Copy(procs, entered)
	for f := range entered {
		for _, caller := range callers(f) {
			procs[caller] = true
		}
	}
}

func callers(f *cfg.Proc) (procs []*cfg.Proc) {
	for _, call := range f.Callers {
		procs = append(procs, call.From.Proc)
	}
	return slices.Compact(procs)
}

// Seal has the kernel issue receipts for the wanted procedures of the clauses at hand, and notes their contracts for the memo.
func (v *Prover) Seal(wanted func(*cfg.Proc) bool) {
	defer v.phase("certify")()
	if v.triples == nil {
		v.triples = kernel.NewTriples(v.Encoding.Image, v.options.Receipts)
	}
	verdicts := make([]kernel.Verdict, 0, len(v.questions)*len(v.questions[0]))
	for q := range v.eachQuestion {
		verdicts = append(verdicts, q.Verdict)
	}
	sealed, old := v.triples.Seal(v.Ledger, verdicts, wanted), v.contracts
	v.contracts = map[string]kernel.Contract{}
	for _, f := range v.Encoding.Program.Procs {
		if v.contracts[f.Name] = sealed[f.ID]; !v.Encoding.Part.Has(f) {
			v.contracts[f.Name] = old[f.Name]
		}
	}
}
