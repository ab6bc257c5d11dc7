package bridge

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"bicorn/absint"
	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/horn"
	"bicorn/logic/smt"
)

// CheckOptions says how to check a program. The zero value is the default.
type CheckOptions struct {
	SolveOptions
	horn.EncodeOptions
	// Analysis is the first native analysis. Stronger ones follow, unless it names its Analyses.
	Analysis absint.Config
	// Checks, if not nil, are the only ones to decide.
	Checks []*cfg.Check
	// Answer, if not nil, is what some solver printed for the exported clauses of those checks.
	Answer *frontend.File
	// Progress, if set, is told from time to time what is being done.
	Progress func(status string)
	// Found, if set, is told once of each check that is decided, while the work goes on. The report may sharpen PROVED to DEAD.
	Found func(*cfg.Program, Finding)
	// Cache, if not nil, has what was found about earlier versions of the program, and gets what is found now.
	Cache *Cache

	searchesFirst, reduces bool
}

// Check decides the checks of p, cheap methods first, until ctx ends. What is undecided by then is UNKNOWN.
// For a program that was read for the property termination, it decides its loops and recursions instead.
// It fails only if the options are not valid or there is no Z3.
func Check(ctx context.Context, p *cfg.Program, o CheckOptions) (*Report, error) {
	selected := o.Checks
	o.Checks = withUnsupported(p, selected)
	r, err := check(ctx, p, o)
	if err != nil {
		return nil, err
	}
	r.advise(o)
	r.allowForUnsupported(selected)
	decide := func(ctx context.Context, variant *cfg.Program, checks []*cfg.Check, engines []string) (*Report, error) {
		return check(ctx, variant, CheckOptions{SolveOptions: SolveOptions{Z3: o.Z3, Jobs: o.Jobs, Engines: engines}, Checks: checks, Cache: o.Cache.forVariants()})
	}
	r.examineGuards(ctx, decide)
	r.examineCallers(ctx, decide)
	return r, nil
}

func check(ctx context.Context, p *cfg.Program, o CheckOptions) (*Report, error) {
	if p.Formula != nil {
		return checkFormula(ctx, p, o)
	}
	o.searchesFirst, o.reduces = searchesFirst(p, o), reduces(p, o)
	s, err := newSession(ctx, p, o)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if p.Property == property.Termination {
		return s.checkTermination(ctx, nil)
	}
	checks := o.Checks
	if checks == nil {
		checks = p.Checks
	}
	if err := s.readAnswer(checks); err != nil {
		return nil, err
	}
	defer s.announcing(checks)()
	s.settle(checks, s.AskEach(checks, horn.Fails))
	s.keep(o.Checks == nil && !errors.Is(ctx.Err(), context.Canceled))
	return s.report(checks), nil
}

// A session is the work on one program.
type session struct {
	*prover.Prover
	options       CheckOptions
	hints         []*prover.Question
	hintsCutOff   bool
	answer        *answer
	guardsMayHold bool // by suspectsOf
	resumes       bool // the cache has contracts to start from
	isReduced     bool // the clauses are those of a slice
	integers      bool // the first clauses have no other sort
}

func newSession(ctx context.Context, p *cfg.Program, o CheckOptions) (*session, error) {
	if p.Threads {
		return nil, cfg.ErrThreads
	}
	first, err := o.Analysis.Resolve()
	if err == nil && o.Z3 == nil {
		o.Z3, err = smt.Find("")
	}
	if err != nil {
		return nil, err
	}
	inner := prover.Options{EncodeOptions: o.EncodeOptions, SolveOptions: o.SolveOptions, Solve: Solve, Progress: o.Progress}
	inner.Cheap, inner.Late = strings.Join(first.Analyses, ","), o.searchesFirst || o.reduces
	o.Cache.lend(p, &inner)
	resumes := o.seals(p) && o.sparesProofs(p) && inner.Memo != nil && inner.Memo.Contracts != nil
	inner.Late = inner.Late || resumes
	inner.SplitRows = o.Answer == nil // an answer is for the clauses as exported
	inner.NoArrays = o.NoArrays || o.Answer == nil
	if len(o.Analysis.Analyses) > 0 {
		// The engine absint would escalate the analysis.
		inner.Solve, inner.Engines = horn.Solve, slices.DeleteFunc(slices.Clone(o.Engines), func(name string) bool { return name == nativeEngine })
	}
	return &session{Prover: prover.New(ctx, p, inner), options: o, resumes: resumes, integers: inner.NoArrays || !p.UsesMemory && !p.UsesFloats}, nil
}

// nativeEngine is the name under which SolveOptions.Engines asks for the native analysis.
const nativeEngine = "absint"

// uses reports whether the options allow the work that belongs to an engine.
func (s *session) uses(engine string) bool {
	return len(s.options.Engines) == 0 || slices.Contains(s.options.Engines, engine)
}

// Past these sizes the work that only sharpens a result is left out.
const (
	manyPoints = 5000
	manyChecks = 500
)

// Each step gets one part in so many of the time that is left, so that one which hangs leaves most of it to the engines.
const (
	firstShare   = 2  // the first analysis, which decides most checks of a large program
	stepShare    = 4  // hints, an answer, or one query a check
	divisorShare = 8  // kept for divisors, which seldom change a result
	runShare     = 10 // random runs, which find a bug at once or hardly ever
	extraShare   = 20 // a stronger analysis, or the search for DEAD
	// maxGamble bounds runs and stronger analyses under a long time limit.
	maxGamble = time.Second
)

// settle answers the wanted questions about checks.
func (s *session) settle(checks []*cfg.Check, wanted []*prover.Question) {
	s.proposeAnswer(wanted)
	switch {
	case s.resume(checks, wanted) || s.glance(wanted):
		return
	case s.reduce(checks, wanted):
	case s.Left() == 0 && s.options.reduces || !s.Encode():
		return
	case s.uses(nativeEngine) || !s.options.NoInvariants:
		s.analyze(checks, wanted)
	default:
		s.sample(wanted)
	}
	s.proposeAnswer(wanted)
	s.markDead(checks)

	divisors := slices.DeleteFunc(prover.Open(wanted), func(q *prover.Question) bool { return !q.Check.Kind.IsDivisor() })
	others := slices.DeleteFunc(prover.Open(wanted), func(q *prover.Question) bool { return q.Check.Kind.IsDivisor() })
	if s.refines() {
		s.solveCoarsely(checks, wanted, others)
		s.solveWithArrays(wanted, others, divisors)
	} else {
		if len(prover.Open(wanted)) > 0 {
			s.search(wanted, s.Left()/s.earlySearchShare())
			s.mopUp(wanted)
		}
		s.followMachine(wanted)
		s.solveInOrder(others, divisors, s.Left()-s.inliningTime())
		s.solveInlined(others)
		s.sharpen(checks, wanted)
	}
	s.search(wanted, s.Left())
}

func (s *session) solveInOrder(others, divisors []*prover.Question, limit time.Duration) {
	if spare := s.Left() - limit; len(prover.Open(divisors)) > 0 {
		s.solve(others, limit-limit/divisorShare)
		s.solve(divisors, s.Left()-spare)
	} else {
		s.solve(others, limit)
	}
}

// analyze runs the native analyses, and between them the other cheap methods.
func (s *session) analyze(checks []*cfg.Check, wanted []*prover.Question) {
	first := s.analyzer(s.options.Analysis.For(s.Program))
	result, err := s.Analyze(first, s.Left()/firstShare)
	if err == nil {
		s.seal(checks, s.certifyFirst(first.Name, result, checks, wanted))
	} else {
		s.sample(wanted)
	}
	s.Recall(wanted, s.Left()/stepShare)
	if len(s.Program.Hints) > 0 {
		s.hints, s.hintsCutOff = s.ProposeHints(s.Left() / stepShare)
		s.Conclude("hint", s.restingOnHints(wanted), s.Left()/stepShare)
	}
	if len(s.options.Engines) == 0 {
		s.Conclude("smt", wanted, s.Left()/stepShare)
	}
	s.generalise(wanted)
	if len(s.options.Analysis.Analyses) == 0 && len(s.Program.Nodes) < manyPoints && s.uses(nativeEngine) {
		s.escalate(checks, wanted)
	}
}

// certifyFirst takes the result of the first analysis to the kernel. It returns the procedures in which that finds a guard always broken.
func (s *session) certifyFirst(name string, result prover.Analysis, checks []*cfg.Check, wanted []*prover.Question) (suspects map[*cfg.Proc]bool) {
	// Runs come before the check of the invariants, which on a large program can take all the time.
	s.sample(slices.DeleteFunc(slices.Clone(wanted), func(q *prover.Question) bool { return s.supports(result, q) }))
	if plain, ok := result.(*absint.Result); ok && len(s.options.Analysis.Analyses) == 0 {
		suspects, s.guardsMayHold = suspectsOf(s.Encoding, plain)
	}
	s.Certify(name, result, checks, s.Left()-s.Left()/runShare)
	s.Conclude(name, s.implied(wanted), s.Left()/firstShare)
	return suspects
}

// escalate tries what the engine absint lacks: the product int, which knows more of non-linear
// operations, and then with a context for each entry state, which follows recursion on known values.
func (s *session) escalate(checks []*cfg.Check, wanted []*prover.Question) {
	configs := []absint.Config{{Analyses: []string{"int"}}}
	if len(s.Encoding.Program.Procs) > 1 {
		configs = append(configs, absint.Config{Analyses: []string{"int"}, Context: "entry-state"})
	}
	if slices.ContainsFunc(s.Encoding.Program.Nodes, func(n *cfg.Node) bool { return !n.Is(cfg.Cut) && s.Encoding.Pred(n) != nil }) {
		// The engines would inline these predicates, and face all the paths again.
		configs = append(configs, absint.Config{Analyses: []string{"interval", "affine"}})
	}
	for _, config := range configs {
		open := prover.Open(wanted)
		if len(open) == 0 {
			return
		}
		stronger, limit := s.analyzer(config), min(s.Left()/extraShare, maxGamble)
		result, err := s.Analyze(stronger, limit)
		if err == nil && s.supportsAny(result, open) {
			s.Certify(stronger.Name, result, checks, s.Left()/stepShare)
			s.Conclude(stronger.Name, s.implied(wanted), limit)
		}
	}
}

// supports reports whether an analysis claims that the answer to q is "never".
func (s *session) supports(a prover.Analysis, q *prover.Question) bool {
	claim := s.Claim(q.Check, a.Verdict(q.Check))
	return claim == q || claim != nil && claim.Goal == horn.Reached
}

func (s *session) supportsAny(a prover.Analysis, questions []*prover.Question) bool {
	return slices.ContainsFunc(prover.Open(questions), func(q *prover.Question) bool { return s.supports(a, q) })
}

func (s *session) analyzer(config absint.Config) prover.Analyzer {
	resolved, _ := config.Resolve() // a session has checked its options
	return prover.Analyzer{Name: strings.Join(resolved.Analyses, ","), Analyze: func(ctx context.Context) (prover.Analysis, error) {
		return s.analyzeImage(ctx, config)
	}}
}

// implied returns those of questions that are about dead checks.
func (s *session) implied(questions []*prover.Question) []*prover.Question {
	return slices.DeleteFunc(prover.Open(questions), func(q *prover.Question) bool { return !s.Ask(q.Check, horn.Reached).Never })
}

// restingOnHints returns those of questions whose procedures have an accepted hint, or call one that has.
func (s *session) restingOnHints(questions []*prover.Question) []*prover.Question {
	hinted := map[*cfg.Proc]bool{}
	for i, h := range s.Program.Hints {
		if s.hints[i] != nil && s.hints[i].Never || slices.ContainsFunc(s.Invariants(h.Node), func(i prover.Invariant) bool { return i.Engine == "hint" }) {
			hinted[h.Node.Proc] = true
			for _, call := range h.Node.Proc.Callers {
				hinted[call.From.Proc] = true
			}
		}
	}
	return slices.DeleteFunc(prover.Open(questions), func(q *prover.Question) bool { return !hinted[q.Node.Proc] })
}

func (s *session) sample(questions []*prover.Question) {
	if s.uses("bmc") {
		s.Sample(questions, min(s.Left()/runShare, maxGamble))
	}
}

func (s *session) solve(questions []*prover.Question, limit time.Duration) {
	if len(s.options.Analysis.Analyses) == 0 || !slices.Equal(s.options.Engines, []string{nativeEngine}) {
		s.Solve(questions, limit)
	}
}

// perhapsDead returns the questions whether checks that have a proof are reached at all.
func (s *session) perhapsDead(checks []*cfg.Check) []*prover.Question {
	if len(checks) > manyChecks {
		return nil
	}
	return prover.Open(s.AskEach(slices.DeleteFunc(slices.Clone(checks), func(c *cfg.Check) bool {
		return c.Kind.IsDivisor() || c.Kind >= cfg.ValidAccess || !s.Ask(c, horn.Fails).Never
	}), horn.Reached))
}

// markDead finds the checks that the invariants at hand show dead.
func (s *session) markDead(checks []*cfg.Check) {
	s.Conclude("", s.perhapsDead(checks), s.Left()/extraShare)
}

// sharpen spends a moment on turning PROVED into DEAD and UNKNOWN into REFUTED, and on the verdicts of hints.
func (s *session) sharpen(checks []*cfg.Check, wanted []*prover.Question) {
	s.markDead(checks)
	var passes []*prover.Question
	for _, q := range wanted {
		if q.IsOpen() || q.Run != nil && q.Check.Kind.IsDivisor() {
			passes = append(passes, s.Ask(q.Check, horn.Passes))
		}
	}
	s.Conclude("smt", passes, moment)
	s.Conclude("hint", slices.DeleteFunc(slices.Clone(s.hints), func(q *prover.Question) bool { return q == nil }), moment)
	if len(s.options.Engines) == 0 {
		s.Sample(s.perhapsDead(checks), moment/runShare)
		s.solve(s.perhapsDead(checks), min(s.Left(), moment))
	}
}
