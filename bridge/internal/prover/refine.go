package prover

import (
	"io"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/horn"
	"bicorn/internal/deadline"
	"bicorn/internal/source"
	"bicorn/kernel"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
)

func (v *Prover) encode(o horn.EncodeOptions) {
	defer v.phase("encode")()
	v.use(horn.Encode(v.Program, o))
}

// turnTo makes next the ledger of the prover.
func (v *Prover) turnTo(next *kernel.Ledger, e *horn.Encoding) {
	if next.Checker.Receipts = v.options.Receipts; v.Ledger != nil {
		next.Checker.Solver = v.Checker.Solver
	}
	v.Encoding, v.Ledger, v.ledgers = e, next, append(v.ledgers, next)
}

func (v *Prover) use(e *horn.Encoding) {
	v.turnTo(kernel.NewLedger(e), e)
	if e.Program != e.Image.Source {
		copies := map[*cfg.Node][]*chc.Pred{}
		for _, p := range e.Rules.Preds {
			if n := e.Image.Node(e.Node(p)); n != nil && n.Is(cfg.LoopHead) && e.Node(p).Is(cfg.LoopHead) {
				copies[n] = append(copies[n], p)
			}
		}
		v.images = append(v.images, image{e, copies})
	}
}

// An image is the clauses of one, with the predicates of the copies of each loop head of the source.
type image struct {
	*horn.Encoding
	copies map[*cfg.Node][]*chc.Pred
}

// nothing returns a program that has no clauses.
func nothing() *cfg.Program {
	p := &cfg.Program{}
	p.Main = p.NewProc("main", source.Pos{})
	p.AddEdge(&cfg.Edge{From: p.Main.Entry, To: p.Main.Exit})
	p.Finish()
	return p
}

// Encode makes the clauses, if they were put off. It reports whether there are some, which fails if time runs out first.
func (v *Prover) Encode() bool {
	if !v.options.Late {
		return true
	}
	e := v.encodeInTime()
	if e != nil {
		v.options.Late, v.ledgers = false, nil
		v.use(e)
	}
	return e != nil
}

// encodeInTime returns nil if time runs out first.
func (v *Prover) encodeInTime() *horn.Encoding {
	defer v.phase("encode")()
	p, image, o := v.Program, v.image, v.options.EncodeOptions
	e, _ := deadline.Run(v.search, func() (*horn.Encoding, error) {
		if image != nil {
			return encode.New(image, o.SmallBlock, o.SplitRows), nil
		}
		return horn.Encode(p, o), nil
	})
	return e
}

// Refine goes on with clauses that have arrays, in place of those that know them only by bounds. It may be called once.
// The answers so far stand, but the model starts afresh.
// It reports false if time runs out first.
func (v *Prover) Refine() bool {
	if v.options.Receipts != nil {
		v.note()
	}
	v.options.NoArrays, v.image = false, nil
	e := v.encodeInTime()
	if e != nil {
		v.use(e)
	}
	return e != nil
}

// Inlined does some work on clauses in which the calls are inlined and no row is split. Only its answers last.
func (v *Prover) Inlined(work func()) {
	defer v.setAside()()
	v.encode(horn.EncodeOptions{Inline: true})
	work()
}

// setAside returns the function that comes back to the clauses at hand.
func (v *Prover) setAside() func() {
	encoding, ledger := v.Encoding, v.Ledger
	return func() { ledger.Checker.Solver, v.Encoding, v.Ledger = v.Checker.Solver, encoding, ledger }
}

// writeCertificates writes a script for the first ledger, and one for each other that some verdict rests on.
func (v *Prover) writeCertificates(w io.Writer, about []string, verdicts []kernel.Verdict) error {
	own := slices.DeleteFunc(slices.Clone(verdicts), func(x kernel.Verdict) bool {
		return slices.ContainsFunc(v.ledgers[1:], func(l *kernel.Ledger) bool { return l.Gave(x) })
	})
	err := v.ledgers[0].WriteCertificate(w, about, own...)
	for _, l := range v.ledgers[1:] {
		if own = slices.DeleteFunc(slices.Clone(verdicts), func(x kernel.Verdict) bool { return !l.Gave(x) }); err == nil && len(own) > 0 {
			_, _ = io.WriteString(w, "\n(reset)\n") // the next write fails if this one does
			err = l.WriteCertificate(w, about, own...)
		}
	}
	return err
}
