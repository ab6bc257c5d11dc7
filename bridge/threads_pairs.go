package bridge

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"bicorn/absint"
	"bicorn/bridge/internal/rely"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/horn"
	"bicorn/kernel"
	"bicorn/kernel/modular"
	"bicorn/logic/chc"
)

// certifyTime bounds the work for a mere certificate, and that of the Horn engines where the caller has set no limit.
const certifyTime = 3 * time.Second

// question returns the one to which a finding says no, or would.
func question(f Finding) modular.Question {
	goal := map[verdict.Verdict]horn.Goal{verdict.Dead: horn.Reached, verdict.Refuted: horn.Passes}
	if g, ok := goal[f.Verdict]; ok {
		return modular.Question{Check: f.Check, Goal: g}
	}
	return modular.Question{Check: f.Check, Goal: horn.Fails}
}

// uncertified returns the questions that lack a certified answer, and whether one of them has no answer at all.
func (t *threadSession) uncertified() (questions []modular.Question, isOpen bool) {
	add := func(q modular.Question, v verdict.Verdict, certified bool) {
		if !certified && (v != verdict.Unknown || !t.isLimited) {
			questions, isOpen = append(questions, q), isOpen || v == verdict.Unknown
		}
	}
	for _, f := range t.Findings {
		add(question(f), f.Verdict, f.Certified())
	}
	for _, v := range t.Variables {
		add(modular.Question{Race: v.Var}, v.Verdict, v.Certified())
	}
	return questions, isOpen
}

// withPairs lets a method work on what is not certified, and takes over its proofs.
func (t *threadSession) withPairs(ctx context.Context, isEndless bool, method func(context.Context, []modular.Question)) {
	questions, isOpen := t.uncertified()
	if t.pairs == nil || questions == nil {
		return
	}
	if !isOpen || isEndless && timeLeft(ctx) > time.Hour {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, certifyTime)
		defer cancel()
	}
	method(ctx, questions)
	engine := func(p rely.Proof) string { return strings.TrimSuffix(pairsEngine+","+p.Engine, ",") }
	for i := range t.Findings {
		f := &t.Findings[i]
		if p, ok := t.pairs.Proofs[question(*f)]; ok && !f.Certified() {
			if f.checked = p.Verdict; f.Engine != modularEngine {
				f.Verdict, f.Engine, f.Reason = p.Says(), engine(p), ""
			}
		}
	}
	for i := range t.Variables {
		v := &t.Variables[i]
		if p, ok := t.pairs.Proofs[modular.Question{Race: v.Var}]; ok && !v.Certified() {
			if v.checked = p.Verdict; v.Verdict == verdict.Unknown || v.Engine == scheduleEngine {
				v.prove(engine(p))
			}
			if v.Accesses == nil {
				v.Accesses = accessesTo(v.Var, p.System)
			}
		}
	}
}

func (t *threadSession) provePairs(ctx context.Context) { t.withPairs(ctx, false, t.pairs.Prove) }

func (t *threadSession) solvePairs(ctx context.Context) {
	t.withPairs(ctx, true, func(ctx context.Context, questions []modular.Question) {
		t.pairs.Solve(ctx, questions, func(ctx context.Context, system *chc.System, known chc.Model) chc.Answer {
			o := t.options.SolveOptions
			o.Invariant = known
			return Solve(ctx, system, o)
		})
	})
}

// accessesTo describes those that a system has, in order of position.
func accessesTo(v *cfg.Var, s *modular.System) (list []*absint.SharedAccess) {
	byEdge := map[*cfg.Edge]*absint.SharedAccess{}
	for _, a := range s.Accesses {
		if a.Var != v {
			continue
		}
		var held []*cfg.Lock
		for _, h := range a.Held {
			held = append(held, h.Lock)
		}
		if byEdge[a.Edge] == nil {
			byEdge[a.Edge] = &absint.SharedAccess{Edge: a.Edge, Stores: a.Stores, Locks: slices.Compact(held)}
			list = append(list, byEdge[a.Edge])
		}
		known := byEdge[a.Edge]
		known.Locks = slices.DeleteFunc(known.Locks, func(l *cfg.Lock) bool { return !slices.Contains(held, l) })
		if routine := s.Routine(a.From.Site); !slices.Contains(known.Routines, routine) {
			known.Routines = append(known.Routines, routine)
		}
	}
	slices.SortStableFunc(list, func(a, b *absint.SharedAccess) int { return a.Edge.Pos.Compare(b.Edge.Pos) })
	return list
}

func (r *Report) writeThreadCertificate(w io.Writer) error {
	var verdicts []kernel.Verdict
	about := append([]string{"Program: " + r.Program.File.Name, modularReading}, r.Program.Assumptions...)
	add := func(subject string, v verdict.Verdict, checked kernel.Verdict) {
		if verdicts = append(verdicts, checked); v.Holds() && checked.Says() != v {
			about = append(about, "Left out, since its proof is not certified: "+subject)
		}
	}
	for _, f := range r.Findings {
		add("the check at "+r.Program.Place(f.Check), f.Verdict, f.checked)
	}
	for _, v := range r.Variables {
		add("no data race on "+v.Var.Name, v.Verdict, v.checked)
	}
	return kernel.WriteThreadCertificate(w, about, verdicts...)
}

const modularReading = "Each predicate holds of any one thread, or any two, at the places that its comment names."

// ThreadClauses returns what gives the thread-modular clauses of p, for some checks or, under no-data-race, for all variables.
// A model of them is a proof for any number of threads. A refutation need not be a run.
func ThreadClauses(ctx context.Context, p *cfg.Program) (func(checks []*cfg.Check) *chc.System, error) {
	s, err := rely.Clauses(ctx, p)
	return func(checks []*cfg.Check) *chc.System {
		var questions []modular.Question
		for _, c := range checks {
			questions = append(questions, modular.Question{Check: c, Goal: horn.Fails})
		}
		for _, v := range p.Globals {
			if p.Property == property.NoDataRace {
				questions = append(questions, modular.Question{Race: v})
			}
		}
		return s.Clauses(questions...)
	}, err
}
