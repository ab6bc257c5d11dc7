package prover

import (
	"io"
	"slices"

	"bicorn/horn"
	"bicorn/kernel"
)

func (v *Prover) encode() {
	defer v.phase("encode")()
	v.Encoding = horn.Encode(v.Program, v.options.EncodeOptions)
	v.Ledger = kernel.NewLedger(v.Encoding)
	v.Checker.Receipts = v.options.Receipts
}

// Refine goes on with clauses that have arrays, in place of those that know them only by bounds. It may be called once.
// The answers so far stand, but the model starts afresh.
func (v *Prover) Refine() {
	if s := v.Checker.Solver; s != nil {
		s.Close()
		v.kill()
	}
	if v.options.Receipts != nil {
		v.note()
	}
	v.coarse, v.options.NoArrays = v.Ledger, false
	v.encode()
}

// writeCertificates writes a script for each ledger that some verdict rests on.
func (v *Prover) writeCertificates(w io.Writer, about []string, verdicts []kernel.Verdict) error {
	if v.coarse == nil {
		return v.Ledger.WriteCertificate(w, about, verdicts...)
	}
	if err := v.coarse.WriteCertificate(w, about, slices.DeleteFunc(slices.Clone(verdicts), v.Gave)...); err != nil || !slices.ContainsFunc(verdicts, v.Gave) {
		return err
	}
	_, _ = io.WriteString(w, "\n(reset)\n") // the next write fails if this one does
	return v.Ledger.WriteCertificate(w, about, slices.DeleteFunc(verdicts, func(x kernel.Verdict) bool { return !v.Gave(x) })...)
}
