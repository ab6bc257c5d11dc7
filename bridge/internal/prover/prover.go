// Package prover settles questions about the runs of one program, and keeps the evidence.
//
// Analyses, engines, hints and other solvers only propose, and the prover takes what they propose to the kernel.
// It chooses what to try and for how long. None of that is trusted.
package prover

import (
	"context"
	"fmt"
	"io"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// grace is how long the check of evidence that is already at hand may outlast the search.
const grace = 300 * time.Millisecond

// Options says how to solve clauses.
type Options struct {
	horn.EncodeOptions
	horn.SolveOptions
	// Solve decides a system of clauses.
	Solve func(context.Context, *chc.System, horn.SolveOptions) chc.Answer
	// Progress, if set, is told what the prover is doing.
	Progress func(string)
	// Memo and Receipts, either of which may be nil, come from earlier work.
	Memo     *Memo
	Receipts *kernel.Receipts
	// Cheap names the engine that is run each time, so that no memo need hold its invariants.
	Cheap string
	// Late puts off the clauses until Encode is called. Before that only runs and paths can answer questions.
	Late bool
}

// A Prover works on one program, on one goroutine, until its context ends.
type Prover struct {
	*kernel.Ledger
	Program  *cfg.Program
	Encoding *horn.Encoding
	// Notes lists, in sentences, the evidence that was rejected.
	Notes []string
	// Phases has the wall time so far by kind of work, in seconds.
	Phases map[string]float64
	// BetweenSteps, if set, is called before each piece of work, when the answers of the last one are in.
	BetweenSteps func()

	ledgers          []*kernel.Ledger // all that there have been
	images           []image          // likewise
	options          Options
	search, evidence context.Context
	stop             func()

	questions [][3]Question // by Check.ID and goal
	sources   map[*chc.Pred][]Invariant
	kill      context.CancelFunc // ends the checker's solver
	searches  *searches
	noted     []Point // of the clauses before Refine
	traced    int64   // steps spent on traces

	image     *frontend.Image // of the clauses that were put off, if it has been made
	docket    *kernel.Docket
	triples   *kernel.Triples
	contracts map[string]kernel.Contract
}

// An Invariant is a checked fact about a cut point, over its signature, with the engine that found it.
type Invariant struct {
	Term   *term.Term
	Engine string
}

// New encodes p. The caller must Close the prover.
func New(ctx context.Context, p *cfg.Program, o Options) *Prover {
	v := &Prover{Program: p, Phases: map[string]float64{}, options: o, search: ctx,
		sources: map[*chc.Pred][]Invariant{}}
	evidence, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	v.evidence, v.stop = evidence, func() { forget(); cancel() }

	if o.Memo != nil {
		v.contracts = o.Memo.Contracts
	}
	if o.Late {
		v.use(horn.Encode(nothing(), horn.EncodeOptions{}))
	} else {
		v.encode(o.EncodeOptions)
	}
	v.questions = make([][3]Question, len(p.Checks))
	for _, c := range p.Checks {
		for _, goal := range []horn.Goal{horn.Fails, horn.Passes, horn.Reached} {
			v.Ask(c, goal).Question = kernel.Question{Check: c, Goal: goal, Node: c.Node}
		}
	}
	return v
}

// Close ends the prover's processes. What it has found can still be read and written.
func (v *Prover) Close() {
	v.stop()
	if v.Checker.Solver != nil {
		v.Checker.Solver.Close()
	}
}

// Invariants returns what is known of n, in the order in which it was found.
// Of a node of a program with memory, that is what its images say of integer variables.
func (v *Prover) Invariants(n *cfg.Node) (found []Invariant) {
	if p := v.Encoding.Pred(n); p != nil || v.Encoding.Program == v.Program {
		return v.sources[p]
	}
	for _, image := range v.images {
		var cases []*term.Term
		engine := ""
		for _, p := range image.copies[n] {
			var facts []*term.Term
			for _, i := range v.sources[p] {
				if fact := image.Image.Restate(image.Node(p), i.Term); fact != term.True {
					facts, engine = append(facts, fact), i.Engine
				}
			}
			cases = append(cases, term.And(facts...))
		}
		if known := term.Or(cases...); engine != "" && known != term.True {
			found = append(found, Invariant{known, engine})
		}
	}
	return found
}

// WriteCertificate writes the proof of those questions whose answer is "never".
func (v *Prover) WriteCertificate(w io.Writer, about []string, questions []*Question) error {
	var verdicts []kernel.Verdict
	for _, q := range questions {
		verdicts = append(verdicts, q.Verdict)
	}
	return v.writeCertificates(w, about, verdicts)
}

// phase starts a clock, and returns the function that stops it.
func (v *Prover) phase(name string) func() {
	if v.BetweenSteps != nil {
		v.BetweenSteps()
	}
	start := time.Now()
	return func() { v.Phases[name] += time.Since(start).Seconds() }
}

func (v *Prover) progress(format string, args ...any) {
	if v.options.Progress != nil {
		v.options.Progress(fmt.Sprintf(format, args...))
	}
}

// Left returns the time until the search must end.
func (v *Prover) Left() time.Duration {
	deadline, limited := v.search.Deadline()
	switch {
	case v.search.Err() != nil:
		return 0
	case !limited:
		return 24 * time.Hour
	}
	return max(time.Until(deadline), 0)
}
