package bridge

import (
	"cmp"
	"io"
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/bridge/internal/rely"
	"bicorn/bridge/internal/termination"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/kernel"
)

type (
	// A Run is a counterexample: the choices that repeat it, and its trace.
	Run = prover.Run
	// An Invariant is a checked fact about a cut point, with the engine that found it.
	Invariant = prover.Invariant
)

// A Report is what Check found.
type Report struct {
	Program *cfg.Program
	// Result sums up the findings, but for those on divisors.
	Result   verdict.Result
	Findings []Finding // in order of position
	Hints    []HintFinding
	// Cycles stands in place of Findings for the property termination.
	Cycles []*Cycle
	// Formula stands in place of Findings for a temporal property.
	Formula *FormulaFinding
	// Variables has the shared variables, in order of position, if the property is no-data-race.
	Variables []RaceFinding
	// Digests names those that were used, in a program with threads.
	Digests []string
	// Undefined keeps the result from being safe, unless the property presumes that there is nothing undefined.
	Undefined []Undefined
	// Answer is set if CheckOptions.Answer was.
	Answer *AnswerFinding
	// Notes lists, in sentences, the evidence that was rejected on the way, or that has no certificate.
	Notes []string
	// Phases has the wall time by kind of work, in seconds.
	Phases map[string]float64

	prover        *prover.Prover
	pairs         *rely.Prover // in its place, for threads
	guardsMayHold bool         // as in a session
	proofs        []*prover.Question
}

// A Finding is the verdict on one check. Any but UNKNOWN rests on checked evidence.
type Finding struct {
	Check   *cfg.Check
	Verdict verdict.Verdict
	Engine  string // who decided it
	Reason  string // why it is UNKNOWN or REFUTED, or the guards by which alone it is DEAD
	Advice  string // with such a reason, what stood in the way and what to try
	// Counterexample is set for VIOLATED.
	Counterexample *Run
	// AlwaysFalse says that the check is known to be false whenever it is reached.
	AlwaysFalse bool
	// Callers and a sentence on it may be set for VIOLATED, if the entry is not main.
	Callers       Callers
	CallersReason string
	checked       kernel.Verdict
}

// Certified reports whether the kernel gave the verdict.
func (f Finding) Certified() bool { return f.checked.Certifies(f.Check, f.Verdict) }

// A HintFinding says whether a hint of the user's was proved. If not, it was not used.
type HintFinding struct {
	Hint   *cfg.Hint
	Proved bool
	// TimedOut says that the time ran out first. Any other hint that was not proved is not inductive.
	TimedOut bool
}

// Invariants returns what is known of the cut point n, over its signature.
func (r *Report) Invariants(n *cfg.Node) []Invariant {
	if r.prover == nil {
		return nil
	}
	return r.prover.Invariants(n)
}

// WriteCertificate writes an SMT-LIB script that proves every PROVED, DEAD and REFUTED of the report that is Certified.
// Any solver confirms it by answering unsat to each query.
func (r *Report) WriteCertificate(w io.Writer) error {
	if r.Formula != nil {
		return r.Formula.writeCertificate(w, r.Program)
	}
	if r.Program.Threads {
		return r.writeThreadCertificate(w)
	}
	if r.Cycles != nil {
		return termination.WriteCertificate(w, r.prover, "termination", r.Cycles)
	}
	about := append([]string{"Program: " + r.Program.File.Name}, r.Program.Assumptions...)
	for _, f := range r.Findings {
		if slices.Contains(prover.Uncertified, f.Engine) {
			about = append(about, "Left out, since "+f.Engine+" prove it: the check at "+r.Program.Place(f.Check))
		}
	}
	return r.prover.WriteCertificate(w, about, r.proofs)
}

// bestResult returns the result for p if all its checks hold. A unit that was not read may have others.
func bestResult(p *cfg.Program) verdict.Result {
	if len(p.Unread) > 0 {
		return verdict.Undecided
	}
	return verdict.Safe
}

func (s *session) report(checks []*cfg.Check) *Report {
	r := &Report{Program: s.Program, Result: bestResult(s.Program), Notes: s.Notes, Phases: s.Phases, prover: s.Prover, guardsMayHold: s.guardsMayHold}
	r.Findings = slices.Grow(r.Findings, len(checks))
	for _, c := range checks {
		f := s.finding(c)
		if r.Findings = append(r.Findings, f); !c.Kind.IsDivisor() {
			r.Result = r.Result.With(f.Verdict)
		}
		r.proofs = append(r.proofs, s.grounds(f)...)
	}
	for i, q := range s.hints {
		proved := q == nil || q.Never
		r.Hints = append(r.Hints, HintFinding{Hint: s.Program.Hints[i], Proved: proved, TimedOut: !proved && s.hintsCutOff})
	}
	for _, engine := range prover.Uncertified {
		if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Engine == engine }) {
			r.Notes = append(r.Notes, "a proof by "+engine+" is rechecked, but has no certificate for an SMT solver")
		}
	}
	r.Answer = s.judgeAnswer(r.Findings)
	return r
}

// grounds returns the questions to which f answers "never".
func (s *session) grounds(f Finding) []*prover.Question {
	if q := s.Claim(f.Check, f.Verdict); q != nil {
		return []*prover.Question{q}
	}
	if f.AlwaysFalse {
		return []*prover.Question{s.Ask(f.Check, horn.Passes)}
	}
	return nil
}

func (s *session) finding(c *cfg.Check) Finding {
	fails, passes, reached := s.Ask(c, horn.Fails), s.Ask(c, horn.Passes), s.Ask(c, horn.Reached)
	switch {
	case fails.Run != nil:
		return Finding{Check: c, checked: fails.Verdict, Verdict: verdict.Violated, Engine: fails.Engine, Counterexample: fails.Run, AlwaysFalse: passes.Never}
	case reached.Never:
		return Finding{Check: c, checked: reached.Verdict, Verdict: verdict.Dead, Engine: cmp.Or(reached.Engine, fails.Engine)}
	case fails.Never:
		return Finding{Check: c, checked: fails.Verdict, Verdict: verdict.Proved, Engine: fails.Engine}
	case passes.Never:
		return Finding{Check: c, checked: passes.Verdict, Verdict: verdict.Refuted, Engine: passes.Engine, Reason: s.Reason(fails), AlwaysFalse: true}
	}
	return Finding{Check: c, Verdict: verdict.Unknown, Reason: s.Reason(fails)}
}
