// Package explain shows why a verdict holds: the facts known at a point, in source syntax,
// and the sequent behind each check and loop hint.
//
// The presentation follows Sireum Logika. Facts come from package symbolic. Z3 decides each
// sequent anew, so an explanation takes from the verifier only its invariants.
package explain

import (
	"context"
	"maps"
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/bridge/internal/symbolic"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// A Point is a place in the program with what is known there. No path leads to dead code.
type Point struct {
	source.Pos
	Procedure string `json:"procedure"`
	// When is set where a loop hint must hold: OnEntry or AfterIteration. Of a Step it says between which points that leads.
	When   string       `json:"when,omitempty"`
	Paths  []Path       `json:"paths"`
	Checks []Obligation `json:"checks,omitempty"`
}

// The times at which a loop hint must hold.
const (
	OnEntry        = "on entry to the loop"
	AfterIteration = "after an iteration"
)

// An Obligation is a check or a loop hint, with one sequent for each path of its point.
// A sequent claims the condition; for REFUTED its negation, and for DEAD false.
type Obligation struct {
	source.Pos
	Condition string `json:"condition"`
	// Place names a check for the flags --check and --until.
	Place string `json:"place,omitempty"`
	Finding
	Sequents []Sequent `json:"sequents"`
}

// A Finding is what the verifier said of a check.
type Finding struct {
	Verdict        verdict.Verdict `json:"verdict,omitempty"`
	Engine         string          `json:"engine,omitempty"`
	Reason         string          `json:"reason,omitempty"`
	Counterexample *prover.Run     `json:"counterexample,omitempty"`
}

// A Question says what to explain, and what the verifier found.
type Question struct {
	Program    *cfg.Program
	Invariants symbolic.Invariants
	Findings   map[*cfg.Check]Finding // the checks to give sequents for
	Hints      []*cfg.Hint            // the loop hints to give sequents for
	Steps      []Step                 // further sequents
	// Lines selects the statements whose facts are wanted besides.
	Lines func(line int) bool
	// MaxFacts bounds the facts of all points together, whose number is quadratic in a
	// procedure's length. Points without checks are left out once half of it is used.
	MaxFacts int
}

type explainer struct {
	Question
	judge      *judge
	points     []Point
	listed     int
	infeasible map[*symbolic.Fact]bool
}

// Points answers q, in order of position. Once ctx ends, points are left out.
func Points(ctx context.Context, z3 *smt.Z3, q Question) ([]Point, error) {
	judge, err := startJudge(ctx, z3)
	if err != nil {
		return nil, err
	}
	defer judge.close()
	e := &explainer{Question: q, judge: judge, points: []Point{}, infeasible: map[*symbolic.Fact]bool{}}
	for _, proc := range q.Program.Procs {
		e.procedure(ctx, proc)
	}
	for _, h := range q.Hints {
		e.hint(ctx, h)
	}
	for i := 0; i < len(q.Steps) && ctx.Err() == nil; i++ {
		e.step(q.Steps[i])
	}
	slices.SortStableFunc(e.points, func(a, b Point) int { return a.Compare(b.Pos) })
	return e.points, nil
}

// IsPoint reports whether n has facts to show: whether a statement starts or a procedure ends there.
func IsPoint(n *cfg.Node) bool { return n.Is(cfg.Statement|cfg.SourceLoop) || n == n.Proc.Exit }

func (e *explainer) wants(n *cfg.Node) bool {
	return slices.ContainsFunc(n.Checks, func(c *cfg.Check) bool { return e.Findings[c].Verdict != "" }) && e.listed < e.MaxFacts ||
		IsPoint(n) && e.Lines(n.Pos.OwnLine()) && e.listed < e.MaxFacts/2
}

func (e *explainer) procedure(ctx context.Context, proc *cfg.Proc) {
	if !slices.ContainsFunc(proc.Nodes, e.wants) {
		return
	}
	for n, paths := range symbolic.Execute(ctx, e.Program, proc, e.Invariants) {
		if e.wants(n) {
			e.node(n, paths)
		}
	}
	for _, n := range proc.Nodes {
		if !n.Is(cfg.Reachable) && e.wants(n) {
			e.node(n, nil)
		}
	}
}

func (e *explainer) node(n *cfg.Node, paths []*symbolic.Path) {
	point := Point{Pos: n.Pos, Procedure: n.Proc.Name}
	var claims []*term.Term
	for _, c := range n.Checks {
		if found, ok := e.Findings[c]; ok {
			point.Checks = append(point.Checks, Obligation{Pos: c.Pos, Condition: condition(c), Place: e.Program.Place(c), Finding: found})
			claims = append(claims, claimOf(c, found.Verdict))
		}
	}
	if len(point.Checks) > 0 && !IsPoint(n) {
		point.Pos = point.Checks[0].Pos
	}
	e.add(point, paths, claims)
}

// condition says in words or in source syntax what c requires.
func condition(c *cfg.Check) string {
	switch {
	case c.Kind.IsDivisor():
		return "no zero divisor in " + c.Text
	case c.Kind == cfg.Overflow:
		return "no overflow in " + c.Text
	}
	return c.Text
}

func claimOf(c *cfg.Check, v verdict.Verdict) *term.Term {
	switch v {
	case verdict.Dead:
		return term.False
	case verdict.Refuted:
		return term.Not(c.Cond)
	}
	return c.Cond
}

// hint adds the base case and the step of the induction for h.
func (e *explainer) hint(ctx context.Context, h *cfg.Hint) {
	assumed := symbolic.Invariants{}
	maps.Copy(assumed, e.Invariants)
	assumed[h.Node] = slices.Concat([]symbolic.Invariant{{Term: h.Cond, Engine: "hypothesis"}}, assumed[h.Node])
	first, again := symbolic.Arrivals(ctx, e.Program, h.Node, assumed)
	if ctx.Err() != nil {
		return
	}
	for i, when := range []string{OnEntry, AfterIteration} {
		point := Point{Pos: h.Pos, Procedure: h.Node.Proc.Name, When: when, Checks: []Obligation{{Pos: h.Pos, Condition: h.Text}}}
		e.add(point, [][]*symbolic.Path{first, again}[i], []*term.Term{h.Cond})
	}
}

// add completes point, whose obligations have the given claims.
func (e *explainer) add(point Point, paths []*symbolic.Path, claims []*term.Term) {
	point.Paths = []Path{}
	for i := range claims {
		point.Checks[i].Sequents = []Sequent{}
	}
	for _, path := range paths {
		s, facts := newSpeller(path), path.Facts()
		point.Paths = append(point.Paths, Path{Facts: s.facts(facts), Infeasible: e.isInfeasible(facts)})
		for i, claim := range claims {
			point.Checks[i].Sequents = append(point.Checks[i].Sequents, e.judge.decide(s, facts, path.Now(claim)))
		}
		e.listed += s.written
	}
	e.points = append(e.points, point)
}

// isInfeasible asks once for each restriction, because an assignment rules out no run.
func (e *explainer) isInfeasible(facts []*symbolic.Fact) bool {
	for i, f := range slices.Backward(facts) {
		if f.Kind == symbolic.Assignment || f.Kind == symbolic.Input || f.Kind == symbolic.Initial {
			continue
		}
		if _, known := e.infeasible[f]; !known {
			e.infeasible[f] = e.judge.contradictory(facts[:i+1])
		}
		return e.infeasible[f]
	}
	return false
}
