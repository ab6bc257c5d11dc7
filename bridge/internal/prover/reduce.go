package prover

import (
	"context"
	"slices"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/internal/deadline"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/term"
)

// A Simplifier returns an image with the runs of the given one, by an analysis.
type Simplifier func(context.Context, *frontend.Image) (*frontend.Image, error)

// Reduce takes the place of Encode. It makes the clauses of an image that has only what the open questions depend on, and from which
// all is folded away that an analysis decides. The analysis has the time limit, and so has the check of its claims.
// If either fails, it reports false and leaves the clauses put off.
func (v *Prover) Reduce(engine string, simplify Simplifier, questions []*Question, limit time.Duration) bool {
	v.progress("analysing with %s", engine)
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	p, wanted, done := v.Program, v.checksOf(questions), v.phase("analyze")
	e, err := deadline.Run(ctx, func() (*horn.Encoding, error) {
		simple, err := simplify(ctx, frontend.Slice(p, wanted))
		if err != nil {
			return nil, err
		}
		return encode.New(simple.Slice(wanted), false, true), nil
	})
	if done(); err != nil {
		return false
	}
	encoding, ledger, ledgers := v.Encoding, v.Ledger, v.ledgers
	v.ledgers = nil
	v.turnTo(kernel.NewLedger(e), e)
	v.progress("checking the invariants of %s", engine)
	if err := v.Checking(limit, v.CheckImage); err != nil {
		if IsRejection(err) {
			v.Notes = append(v.Notes, "the bounds of "+engine+" failed their check, and were dropped: "+err.Error())
		}
		ledger.Checker.Solver, v.Encoding, v.Ledger, v.ledgers = v.Checker.Solver, encoding, ledger, ledgers
		return false
	}
	copies, folded := e.Image.Copies(), []*Question(nil)
	for _, q := range questions {
		if len(copies[q.Check.ID]) == 0 {
			folded = append(folded, v.Ask(q.Check, horn.Reached), q)
		} else if !slices.ContainsFunc(copies[q.Check.ID], func(c *cfg.Check) bool { return c.Cond != term.True }) {
			folded = append(folded, q)
		}
	}
	v.Conclude(engine, folded, limit)
	v.options.Late = false
	return true
}

// checksOf returns the test whether a check is that of one of the questions that are open now.
func (v *Prover) checksOf(questions []*Question) func(*cfg.Check) bool {
	isOpen := make([]bool, len(v.Program.Checks))
	for _, q := range Open(questions) {
		isOpen[q.Check.ID] = true
	}
	return func(c *cfg.Check) bool { return isOpen[c.ID] }
}

// Narrow goes on with the clauses of what the open questions depend on. The answers so far stand, but the model starts afresh.
func (v *Prover) Narrow(questions []*Question) {
	defer v.phase("encode")()
	if v.options.Receipts != nil {
		v.note()
	}
	v.turnTo(v.Sliced(v.checksOf(questions)))
}
