// Package kernel checks evidence. A certified verdict rests on this folder, the front end,
// package logic and one SMT solver, and on nothing else. It searches for nothing.
//
// Analyses, engines and rewrites hand it plain data. The kernel builds each obligation itself,
// from the graph and that data, so a fault in a search costs a proof and never makes one.
//
//	Evidence                  Checked by                   Gives
//	a model of the rules      Ledger.Learn, Ledger.Prove   PROVED, DEAD or REFUTED for a check
//	the choices of a run      Replay, Runner, ReplayRace   VIOLATED for a check or a variable
//	a thread-modular model    ProveThreads                 the same, or PROVED for a variable
//	a derivation              Ledger.Refute                VIOLATED for a check
//	a ranking                 Cycle.ProveRanked            PROVED for a cycle
//	a transition invariant    Cycle.ProveTransitions       PROVED for a cycle
//	a stem and recurrent set  Trap.ProveEndless            VIOLATED for a cycle
//	receipts                  Docket.Prove, Triples.Resume what it has given before
//
// Each returns a [Verdict], which no other package can make. All but runs and receipts come down to one question,
// whether a model satisfies some clauses, which a [Checker] answers and writes as a certificate.
// For clauses that come from no program there are [CheckModel] and [CheckRefutation].
//
// The kernel guards against wrong evidence, not against a caller that changes a graph,
// a clause or a term: those never change once built.
package kernel
