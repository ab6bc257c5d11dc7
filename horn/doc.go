// Package horn turns a program into constrained Horn clauses, and reads, writes and solves such clauses.
//
// [Encode] gives a program's clauses and [Read] those of an SMT-LIB file. [Solve] rewrites them, runs
// several engines together and returns only evidence that it has checked against the clauses as given.
// It knows nothing of abstract interpretation: package bridge adds that.
//
// Systems, models and derivations are the plain data of package chc. Threads are not modelled.
package horn
