// Package spacer runs Z3's Horn engine (Komuravelli, Gurfinkel and Chaki, CAV 2014) and reads its evidence.
package spacer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bicorn/horn/internal/driver"
	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/smt"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// baseOptions turn off the rewrites that put quantifiers into models and take facts out of proofs.
var baseOptions = []string{"fp.xform.inline_eager=false", "fp.xform.inline_linear=false",
	"fp.xform.slice=false", "fp.xform.subsumption_checker=false"}

// quantifiedOptions let lemmas have free indices, generalise over them, and instantiate them by matching alone.
var quantifiedOptions = []string{"fp.spacer.ground_pobs=false", "fp.spacer.q3.use_qgen=true", "fp.spacer.mbqi=false"}

// patience is short, since a restart costs little more than a new process.
const patience = 40 * time.Millisecond

// An Engine is one configuration of Spacer. It starts afresh when the shared invariant has grown.
type Engine struct {
	// Global asks for global guidance (Krishnan et al., CAV 2020), if this Z3 has it,
	// and for linear clauses in place of products and wrap-around.
	Global bool
	// Quantified asks for lemmas about all the elements of an array (Gurfinkel, Shoham and Vizel, ATVA 2018).
	Quantified bool
}

// Name implements chc.Engine.
func (e Engine) Name() string {
	switch {
	case e.Quantified:
		return "spacer-quantified"
	case e.Global:
		return "spacer-global"
	}
	return "spacer"
}

// Takes implements chc.Specialist.
func (Engine) Takes() term.Theory { return ^term.Functions }

// hasGlobal reports whether z3 has global guidance, which came with version 4.11.1.
func hasGlobal(z3 *smt.Z3) bool {
	var major, minor, patch int
	_, err := fmt.Sscanf(z3.Version(), "%d.%d.%d", &major, &minor, &patch)
	return err == nil && cmp.Or(cmp.Compare(major, 4), cmp.Compare(minor, 11), cmp.Compare(patch, 1)) >= 0
}

// Solve implements chc.Engine.
func (e Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	r := &run{z3: p.Z3, options: baseOptions}
	if e.Global && hasGlobal(p.Z3) {
		r.options = append([]string{"fp.spacer.global=true"}, baseOptions...)
	}
	if e.Quantified {
		r.options = slices.Concat(r.options, quantifiedOptions)
	}
	return driver.Solver{Attempt: r.attempt, Exact: !e.Global, Patience: patience}.Solve(ctx, p)
}

type run struct {
	z3      *smt.Z3
	options []string
}

func (r *run) attempt(ctx context.Context, system *chc.System) (outcome driver.Outcome, err error) {
	pipe, err := r.z3.Open(ctx, r.options...)
	if err != nil {
		return outcome, err
	}
	defer pipe.Close()
	text, symbols := chcio.Anonymous(system)
	status, err := pipe.Ask("(set-option :produce-proofs true)\n(set-logic HORN)\n" + text + "(check-sat)")
	switch {
	case err != nil:
	case chc.Status(status) == chc.Sat:
		outcome.Model, err = r.model(ctx, pipe, system, symbols)
	case chc.Status(status) == chc.Unsat:
		outcome.Refutation, err = refutation(pipe, symbols)
	default:
		reason, _ := pipe.Ask("(get-info :reason-unknown)") // a failure leaves the reason empty
		reason, _, _ = strings.Cut(strings.TrimPrefix(reason, "(:reason-unknown"), "\n")
		err = fmt.Errorf("gave up (%.80s)", strings.Trim(reason, ` ")`))
	}
	return outcome, err
}

func refutation(pipe *smt.Pipe, symbols chcio.Symbols) (*driver.Fact, error) {
	reply, err := pipe.Ask("(get-proof)")
	if err != nil {
		return nil, err
	}
	f := &source.File{Name: "Z3's proof", Text: reply}
	proof, err := smtlib.Parse(f)
	if err != nil {
		return nil, err
	}
	return driver.FromProof(f, proof, symbols), nil
}
