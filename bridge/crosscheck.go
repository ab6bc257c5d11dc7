package bridge

import (
	"context"
	"io"
	"slices"

	"bicorn/absint"
	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// A Status says what became of a claim.
type Status string

// The statuses. Any but Open and Unclaimed rests on a checked proof or run.
const (
	Confirmed    Status = "confirmed"
	Open         Status = "open"
	Contradicted Status = "contradicted"
	Unclaimed    Status = "unclaimed" // the verdict was UNKNOWN, which nothing contradicts
)

// A Ruling is what became of a claim: a verdict on a check, or else an invariant at a node.
type Ruling struct {
	Claim
	Node      *cfg.Node
	Invariant *term.Term
	// Graph has Node and the variables of Invariant. It is the program or, if that has memory, its image.
	Graph *cfg.Program

	Status Status
	// Actual is what is really the case with the check, as far as that was found.
	Actual verdict.Verdict
	Engine string
	Reason string // why it is open
	// Run contradicts the claim, or shows that the check is violated.
	Run *Run
}

// Pos returns the position of the check or the node.
func (r *Ruling) Pos() source.Pos {
	switch {
	case r.Unread != nil:
		return r.Unread.Pos
	case r.Check != nil:
		return r.Check.Pos
	}
	return r.Node.Pos
}

// A Review holds the rulings on the claims about one program, in order of position.
type Review struct {
	Program *cfg.Program
	Rulings []Ruling

	proof *Report
}

// WriteCertificate writes an SMT-LIB script with the proofs that the rulings rest on.
func (r *Review) WriteCertificate(w io.Writer) error { return r.proof.WriteCertificate(w) }

// Crosscheck asks Spacer, or the engines that o names, about each verdict and each loop and
// procedure invariant of a native result. They get the clauses without any of that result.
func Crosscheck(ctx context.Context, native *absint.Result, o SolveOptions) (*Review, error) {
	if o.NoInvariants = true; len(o.Engines) == 0 {
		o.Engines = []string{"spacer"}
	}
	p := native.Program
	s, err := newSession(ctx, p, CheckOptions{SolveOptions: o})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var claims []Claim
	var questions, invariants []*prover.Question
	for _, c := range p.Checks {
		if q := s.Claim(c, native.Verdict(c)); q != nil && !c.IsTrivial() {
			claims, questions = append(claims, Claim{Check: c, Verdict: native.Verdict(c)}), append(questions, q)
		}
	}
	if s.Encoding.Program != p { // invariants are over the variables of this very image
		if native, err = absint.AnalyzeImage(ctx, s.Encoding.Image, native.Config); err != nil {
			return s.review(claims, nil), nil
		}
	}
	for _, n := range s.Encoding.Program.Nodes {
		if s.Encoding.Pred(n) != nil && (n.Is(cfg.LoopHead) || n == n.Proc.Entry || n == n.Proc.Exit) {
			if invariant := native.Invariant(n); invariant != term.True {
				invariants = append(invariants, s.AskInvariant(n, invariant))
			}
		}
	}
	questions = append(questions, invariants...)
	s.SolveTogether(questions, s.Left()/4)
	s.Solve(questions, s.Left())
	return s.review(claims, invariants), nil
}

// Judge rules on another analyzer's claims about p, with all that Check has.
// For a check claimed UNKNOWN it finds out what is really the case.
func Judge(ctx context.Context, p *cfg.Program, claims []Claim, o CheckOptions) (*Review, error) {
	s, err := newSession(ctx, p, o)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var checks []*cfg.Check
	var wanted, rest []*prover.Question
	for _, claim := range claims {
		if claim.Unread != nil {
			continue
		}
		if checks = append(checks, claim.Check); s.Claim(claim.Check, claim.Verdict) == nil {
			rest = append(rest, s.Ask(claim.Check, horn.Fails))
		} else {
			wanted = append(wanted, s.Claim(claim.Check, claim.Verdict))
		}
	}
	s.settle(checks, append(wanted, rest...))
	return s.review(claims, nil), nil
}

func (s *session) review(claims []Claim, invariants []*prover.Question) *Review {
	r := &Review{Program: s.Program, proof: &Report{Program: s.Program, prover: s.Prover, proofs: invariants}}
	for _, claim := range claims {
		if claim.Unread != nil {
			r.Rulings = append(r.Rulings, Ruling{Claim: claim, Status: Open, Reason: claim.Unread.Reason})
			continue
		}
		q, ruling := s.Claim(claim.Check, claim.Verdict), Ruling{}
		switch {
		case q != nil:
			ruling = s.rule(q, Confirmed, Contradicted)
		case claim.Verdict == verdict.Violated:
			q = s.Ask(claim.Check, horn.Fails)
			ruling = s.rule(q, Contradicted, Confirmed)
		default:
			q = s.Ask(claim.Check, horn.Fails)
			ruling = s.rule(q, Unclaimed, Unclaimed)
			ruling.Status = Unclaimed
		}
		actual := s.finding(claim.Check)
		ruling.Claim, ruling.Actual = claim, actual.Verdict
		r.Rulings, r.proof.proofs = append(r.Rulings, ruling), append(r.proof.proofs, slices.Compact(append(s.grounds(actual), q))...)
	}
	for _, q := range invariants {
		r.Rulings = append(r.Rulings, s.rule(q, Confirmed, Contradicted))
	}
	slices.SortStableFunc(r.Rulings, func(a, b Ruling) int { return a.Pos().Compare(b.Pos()) })
	return r
}

// rule gives the status that the answer to q stands for.
func (s *session) rule(q *prover.Question, never, run Status) Ruling {
	r := Ruling{Node: q.Node, Invariant: q.Invariant, Graph: s.Encoding.Program, Engine: q.Engine}
	switch {
	case q.Run != nil:
		s.Tell(q)
		r.Status, r.Run = run, q.Run
	case q.Never:
		r.Status = never
	default:
		r.Status, r.Reason = Open, s.Reason(q)
	}
	return r
}
