package explore

import (
	"container/heap"
	"context"
	"errors"
	"slices"
	"time"

	"bicorn/frontend/cfg"
	"bicorn/kernel"
	"bicorn/kernel/symex"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

const (
	// maxPaths is how many paths may lead on from a summary before they are summarised wherever paths meet. That loses their relations.
	// So does maxWork, which counts their steps.
	maxPaths, maxWork = 48, 3000
	// maxQuietTurns is how often a path without forks comes to loop heads before it is summarised, and
	// maxCoarseTurns the same at a point that has had too many summaries.
	maxQuietTurns, maxCoarseTurns = 1 << 16, 300
	// maxObjects and maxCalls end an attempt on a heap or a recursion that seems to have no bound.
	maxObjects, maxCalls = 200, 100
	// maxPoints and maxHeld, which counts summaries, keep an attempt within about a gigabyte.
	maxPoints, maxHeld = 10_000, 200_000
	// maxSuspects is how many suspects of one check an attempt takes to the solver.
	maxSuspects = 1000
)

// An attempt is one exploration.
type attempt struct {
	*Abstraction
	asking
	level, width int
	spent, asked time.Duration // in all, and of the solver
	doubtful     float64       // the part of the wanted checks that it cannot prove

	points    map[uint64]*point
	queue     queue[*task]
	walks     []walk // of the task at hand
	next      []*symex.State
	held      int
	serial    int
	suspected map[*cfg.Check]int
	isNoise   []bool // by Node.ID: its step is overlooked
	paths     int    // that lead on from the task at hand
	work      int    // their steps
	wasCoarse bool   // a wider attempt would differ
	failed    bool
}

// A task is a partition that waits to be resumed.
type task struct {
	*partition
	position []int
}

func (t *task) ranking() []int { return t.position }

// A walk is a state on its way from one summary to the next.
type walk struct {
	*symex.State
	forks int
	cases int // the product of its splits
	cuts  int // at the step at hand
	turns int
	heads []*cfg.Node // of the loops that it has come into
}

func newAttempt(a *Abstraction, level int) *attempt {
	x, start, err := kernel.Explore(a.program)
	if err != nil {
		return nil
	}
	x.Blur(start)
	t := &attempt{Abstraction: a, level: level, width: widths[level], points: map[uint64]*point{}, suspected: map[*cfg.Check]int{}, walks: []walk{{State: start, cases: 1}}}
	t.isNoise = make([]bool, len(a.program.Nodes))
	t.asking = asking{Exploration: x, machine: start.Machine, start: a.Solver, wanted: t.isHopeful, fail: func(s *kernel.Suspect, _ term.Env) { t.doubt(s.Check) }}
	return t
}

func (t *attempt) isHopeful(c *cfg.Check) bool { return t.suspected[c] <= maxSuspects && t.Wanted(c) }

func (t *attempt) doubt(c *cfg.Check) {
	if t.suspected[c] <= maxSuspects {
		t.suspected[c] = maxSuspects + 1
		t.count()
	}
}

func (t *attempt) count() {
	var wanted, doubted float64
	for _, c := range t.program.Checks {
		if t.Wanted(c) {
			if wanted++; t.suspected[c] > maxSuspects {
				doubted++
			}
		}
	}
	t.satisfied, t.doubtful = doubted == wanted, doubted/max(wanted, 1)
}

func (t *attempt) suspect(s *kernel.Suspect) {
	switch {
	case !t.isHopeful(s.Check):
	case t.suspected[s.Check] == maxSuspects || !hasRelations(s):
		t.doubt(s.Check)
	default:
		t.suspected[s.Check]++
		t.fresh = append(t.fresh, s)
	}
}

// hasRelations reports whether a solver may see more of a suspect than ranges have: whether some condition is more than a bound on a symbol.
func hasRelations(s *kernel.Suspect) bool {
	return slices.ContainsFunc(append(s.Path.Since(symex.Everywhere), s.Fails), func(cond *term.Term) bool {
		return len(term.Vars(cond)) > 1 || len(term.Collect(func(t *term.Term) bool {
			return t.Sort == term.Int && len(t.Args) > 0 && t.Op != term.OpAdd && t.Op != term.OpMul
		}, cond)) > 0
	})
}

// run goes on until about some time, and reports whether the attempt has ended.
func (t *attempt) run(ctx context.Context, until time.Time) (ended bool) {
	t.count()
	for t.ctx, t.session = ctx, nil; !t.satisfied && !t.failed; {
		switch last := len(t.walks) - 1; {
		case t.isOver() || time.Now().After(until):
			return false
		case len(t.fresh) >= batch || len(t.fresh) > 0 && len(t.walks)+len(t.queue) == 0:
			t.examine()
		case last >= 0:
			w := t.walks[last]
			t.walks = t.walks[:last]
			t.advance(w)
		case len(t.queue) > 0:
			next := heap.Pop(&t.queue).(*task)
			if s := t.Resume(next.Summary); s != nil {
				t.walks = append(t.walks, walk{State: s, cases: 1, heads: []*cfg.Node{s.Node}})
				t.paths, t.work, next.rounds = 1, 0, next.rounds+1
			}
		default:
			return true
		}
	}
	return true
}

// examine asks about the fresh suspects. It doubts their checks if they are hard, or if the solver has had most of the time.
func (t *attempt) examine() {
	left, start := t.fresh, time.Now()
	if t.asked < t.spent/2+quick {
		left = t.clear(left, quick)
	}
	if t.asked += time.Since(start); t.isOver() {
		t.fresh = left
		return
	}
	for _, s := range left {
		t.doubt(s.Check)
	}
	t.fresh = nil
}

// advance makes the steps of a walk until it forks, ends or is summarised.
func (t *attempt) advance(w walk) {
	for range stride {
		from := w.Node
		if from == from.Proc.Exit && w.Frame.Call != nil {
			from = w.Frame.Call.From
		}
		t.relevance.observe(w.State)
		smears := w.Smears
		w.Overlooks = t.isNoise[from.ID]
		var err error
		if t.next, err = t.Step(w.State, t.next[:0], t.suspect); err != nil {
			t.recover(w, err)
			return
		}
		if t.work, w.cuts = t.work+1, 0; len(t.next) == 1 {
			if t.noteNoise(from, w.State, smears); t.rests(&w, from) {
				return
			}
			continue
		}
		w.forks, t.paths = w.forks+1, t.paths+max(len(t.next)-1, 0)
		for _, s := range t.next {
			fork := w
			if fork.State = s; !t.rests(&fork, from) {
				t.walks = append(t.walks, fork)
			}
		}
		return
	}
	t.walks = append(t.walks, w)
}

// rests summarises a walk if it has come to a point for that, and reports whether it has.
// It goes on at a loop head only if it has not forked, and has been in that loop from its head on.
func (t *attempt) rests(w *walk, from *cfg.Node) bool {
	again, stops := false, (t.paths > maxPaths || w.forks > 0 && t.work > maxWork) && (len(w.Node.In) > 1 || isStore(from))
	if w.Node.Is(cfg.LoopHead) {
		again, w.turns = t.order.isBackward(from, w.Node), w.turns+1
		isKnown := slices.Contains(w.heads, w.Node)
		if stops = w.forks > 0 || again && !isKnown || t.hasSpun(w); !stops && !isKnown {
			w.heads = append(w.heads, w.Node)
		}
	}
	switch {
	case w.Frame.Depth > maxCalls || len(w.Objects) > len(t.program.Objects)+maxObjects || len(t.points) > maxPoints || t.held > maxHeld:
		t.failed = true
	case !stops || w.IsVoid():
		return false
	default:
		t.file(t.Summarise(w.State), again)
	}
	return true
}

// noteNoise looks whether the step from a node has given a word almost any value, from a table or so that no branch depends on it.
// Hashes and ciphers are made of such steps.
func (t *attempt) noteNoise(from *cfg.Node, s *symex.State, isLookup bool) {
	const wordBits = 32
	if e := from.Out[0]; e.Var != nil && !t.isNoise[from.ID] && (isLookup || !t.relevance.isTested[e.Var.ID]) {
		if all := symex.Outcomes(e); all != nil && all.Hi.BitLen() >= wordBits {
			r := s.Bounds(s.Eval(e.Var.Term))
			t.isNoise[from.ID] = r.Hi.Sub(r.Lo).BitLen() == all.Hi.BitLen()
		}
	}
}

func isStore(n *cfg.Node) bool { return n.Out[0].Kind == cfg.Memory && n.Out[0].Mem.Op == cfg.Store }

// hasSpun reports whether a walk has gone round loops for too long. One that joins have made may well never end.
func (t *attempt) hasSpun(w *walk) bool {
	return w.turns > maxQuietTurns || w.turns > maxCoarseTurns && t.points[pointOf(w.State)].isCoarse()
}

// recover sees to a step that has failed. The walk may be taken up again.
func (t *attempt) recover(w walk, err error) {
	var varying symex.Varying
	if errors.As(err, &varying) && t.resolve(w, varying) {
		return
	}
	if result, _ := t.Prune(t.solver(quick), w.State); result == smt.Unknown && t.isOver() {
		t.walks = append(t.walks, w)
	} else {
		t.failed = result != smt.Unsat
	}
}
