package threads

import (
	"bicorn/absint/internal/digest"
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/term"
)

// A survey collects what the recheck of a fixpoint meets, which leaves out
// all that the solver only tried on its way. A nil survey collects nothing.
type survey struct {
	doubts    *doubts
	misused   []*cfg.Lock
	histories map[*digest.History]bool
	accesses  map[*cfg.Edge]map[*digest.History]bool
	// fails and passes say, by Check.ID, whether some state lets the check be false, and true.
	fails, passes []bool
}

func newSurvey(p *cfg.Program, known *doubts) *survey {
	return &survey{
		doubts: known.clone(), histories: map[*digest.History]bool{}, accesses: map[*cfg.Edge]map[*digest.History]bool{},
		fails: make([]bool, len(p.Checks)), passes: make([]bool, len(p.Checks)),
	}
}

func (v *survey) meet(h *digest.History) {
	if v != nil {
		v.histories[h] = true
	}
}

func (v *survey) visit(s *system, n *cfg.Node, p path) {
	if v == nil {
		return
	}
	v.meet(p.history)
	for _, c := range n.Checks {
		v.fails[c.ID] = v.fails[c.ID] || s.assume(p.state, term.Not(c.Cond), false).values != nil
		v.passes[c.ID] = v.passes[c.ID] || s.assume(p.state, c.Cond, false).values != nil
	}
}

func (v *survey) access(e *cfg.Edge, h *digest.History) {
	if v == nil {
		return
	}
	if v.accesses[e] == nil {
		v.accesses[e] = map[*digest.History]bool{}
	}
	v.accesses[e][h] = true
}

// detach notes that a thread is detached. Nil stands for any.
func (v *survey) detach(t *digest.Thread) {
	switch {
	case v == nil:
	case t == nil:
		v.doubts.detached[site{anywhere: true}] = true
	default:
		v.doubts.detached[site{edge: t.Site}] = true
	}
}

func (v *survey) reset(l *cfg.Lock, kind intset.Set) {
	if v != nil {
		d := &v.doubts.locks[l.ID]
		d.recursive = d.recursive || mayBe(kind, cfg.Recursive)
		d.checked = d.checked || mayBe(kind, cfg.Checked)
		d.unchecked = d.unchecked || mayBe(kind, cfg.Plain)
	}
}

func (v *survey) misuse(l *cfg.Lock) {
	if v != nil {
		v.misused = append(v.misused, l)
	}
}

// found returns the doubts for the next solve. A lock is blamed only once the kinds of all are settled,
// since a recursive one seems misused as long as it is taken for a plain one.
func (v *survey) found(known *doubts) *doubts {
	if v.doubts.equal(known) {
		for _, l := range v.misused {
			v.doubts.locks[l.ID].misused = v.doubts.locks[l.ID].unchecked
		}
	}
	return v.doubts
}
