package report

import (
	"slices"
	"strconv"
	"strings"

	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/term"
)

// maxRanks bounds the cases of a ranking in text.
const maxRanks = 12

// A Termination is the evidence on a loop or a recursion.
type Termination struct {
	Kind string `json:"kind"` // "loop" or "recursion"
	// Order is "lexicographic" if the tuple of a state falls from each visit to
	// the next, and "any" if some function of it falls between any two visits.
	Order string `json:"order,omitempty"`
	Ranks []Rank `json:"ranks,omitempty"`
	// Recurrence is what follows the counterexample.
	Recurrence *Recurrence `json:"recurrence,omitempty"`
	// Summary says all that in sentences.
	Summary []string `json:"summary,omitempty"`
}

// A Rank is a ranking function, for the states at a loop head or an entry that satisfy When, and that of no earlier one.
type Rank struct {
	At        string     `json:"at"`
	When      string     `json:"when,omitempty"`
	Functions []Function `json:"functions"`
}

// A Function is a place in the tuple of a Rank.
type Function struct {
	Term string `json:"term"`
	// Phase says that it falls until it is negative, and the next function takes over.
	Phase bool `json:"phase,omitempty"`
	// BoundedBy holds wherever the function must fall, and shows that it is not negative there.
	BoundedBy string `json:"bounded_by,omitempty"`
}

func newTermination(c *bridge.Cycle) *Termination {
	if c.IsLoop() {
		return &Termination{Kind: "loop"}
	}
	return &Termination{Kind: "recursion"}
}

// newCycles lays out the verdicts on cycles, with one for all copies of a loop that was inlined. That has the rankings of all.
func newCycles(p *cfg.Program, cycles []*bridge.Cycle, command []string) (checks []Check) {
	place := map[*cfg.Node]int{}
	for _, c := range cycles {
		check, head := newCycle(p, c, command), c.Source(c.Heads[0])
		i, seen := place[head]
		if !seen {
			place[head], checks = len(checks), append(checks, check)
			continue
		}
		if old, t := checks[i].Termination, check.Termination; check.Verdict == verdict.Proved && checks[i].Verdict == verdict.Proved && !slices.Equal(old.Summary, t.Summary) {
			old.Ranks, old.Summary = append(old.Ranks, t.Ranks...), slices.Concat(old.Summary, []string{"in another call of " + head.Proc.Name + ":"}, t.Summary)
			t.Ranks, t.Summary = old.Ranks, old.Summary
		}
		checks[i] = graver(checks[i], check)
	}
	return checks
}

// newCycle lays out the verdict on a cycle as a check. The words of command start one that runs the program.
func newCycle(p *cfg.Program, c *bridge.Cycle, command []string) Check {
	t := newTermination(c)
	out := Check{Pos: c.Pos(), Question: analysis.QuestionIn(p, "termination", c.Pos()), Condition: c.String() + " ends", Verdict: c.Verdict, Engine: c.Engine,
		Certified: c.Certified(), Reason: c.Reason, Termination: t}.advised(c.Advice)
	switch c.Verdict {
	case verdict.Proved:
		t.addRanks(c)
	case verdict.Violated:
		t.addRecurrence(c)
		out.Counterexample = newCounterexample(p, c.Endless.Stem, append(slices.Clone(command), "--max-steps", strconv.FormatInt(c.Endless.Steps, 10)), "")
		out.Counterexample.Steps = c.Endless.Steps
	}
	return out
}

// spellAt is spell for a term at n. At an entry, the entry values are the current ones.
func spellAt(p *cfg.Program, n *cfg.Node, t *term.Term) string {
	if n == n.Proc.Entry {
		t = term.Bind(cfg.Terms(p.Olds(n.Proc)), cfg.Terms(p.Inputs(n.Proc))).Apply(t)
	}
	return spell(p, t)
}

// spellSum spells a function of c, with "10 - i" for "-i + 10".
func spellSum(c *bridge.Cycle, n *cfg.Node, t *term.Term) string {
	if form := term.Linearize(t); form.Const.Sign() > 0 && len(form.Summands) > 0 && form.Summands[0].Coeff.Sign() < 0 {
		return form.Const.String() + " - " + strings.TrimPrefix(c.Spell(n, term.Linear{Summands: form.Summands}.Term()), "-")
	}
	return c.Spell(n, t)
}

// equated returns a conjunction with an equation for each two bounds that meet.
func equated(cond *term.Term) *term.Term {
	var parts []*term.Term
	for _, t := range term.Conjuncts(cond) {
		i := slices.IndexFunc(parts, func(old *term.Term) bool {
			return t.Op == term.OpLe && old.Op == term.OpLe && term.Equal(old.Args[0], t.Args[1]) && term.Equal(old.Args[1], t.Args[0])
		})
		if i >= 0 {
			parts[i] = term.Linearize(term.Sub(t.Args[0], t.Args[1])).Compare(term.OpEq)
		} else {
			parts = append(parts, t)
		}
	}
	return term.And(parts...)
}

func (t *Termination) addRanks(c *bridge.Cycle) {
	if t.Order = "lexicographic"; c.AnyOf {
		t.Order = "any"
	}
	for _, r := range c.Ranks {
		rank := Rank{At: describe(c.Source(r.At)), Functions: []Function{}}
		if r.When != term.True {
			rank.When = c.Spell(r.At, equated(r.When))
		}
		for _, f := range r.Tuple {
			function := Function{Term: spellSum(c, r.At, f.Term), Phase: f.Phase}
			if f.Bound != nil {
				function.BoundedBy = c.Spell(r.At, f.Bound)
			}
			rank.Functions = append(rank.Functions, function)
		}
		t.Ranks = append(t.Ranks, rank)
	}
	for i, r := range t.Ranks[:min(len(t.Ranks), maxRanks)] {
		isLater := slices.ContainsFunc(t.Ranks[:i], func(earlier Rank) bool { return earlier.At == r.At })
		t.Summary = append(t.Summary, r.sentences(c.AnyOf, len(c.Heads) > 1, isLater)...)
	}
	if more := len(t.Ranks) - maxRanks; more > 0 {
		t.Summary = append(t.Summary, "and "+terminal.Count(more, "more case")+", which --json lists")
	} else if c.Engine == "paths" {
		t.Order, t.Summary = "", []string{"all paths of the program were followed to their ends"}
	} else if len(t.Ranks) == 0 {
		t.Summary = []string{"no run goes round it"}
	}
}

func (r Rank) sentences(anyOf, sayWhere, isLater bool) []string {
	var terms, reasons []string
	for _, f := range r.Functions {
		switch terms = append(terms, f.Term); {
		case f.Phase:
			reasons = append(reasons, "  "+f.Term+" falls until it is negative")
		case f.BoundedBy != "":
			reasons = append(reasons, "  "+f.Term+" is bounded below, since "+f.BoundedBy)
		}
	}
	var text string
	if sayWhere {
		text = "at the " + r.At + ": "
	}
	switch {
	case isLater && r.When == "":
		text += "otherwise: "
	case isLater:
		text += "else when " + r.When + ": "
	case r.When != "":
		text += "when " + r.When + ": "
	}
	switch list := strings.Join(terms, ", "); {
	case len(terms) == 0:
		text += "no run goes round it again and again"
	case anyOf:
		return []string{text + "between any two visits, one of these falls from a value that is not negative: " + list}
	case len(terms) == 1:
		text += "decreases: " + list
	default:
		text += "decreases, in lexicographic order: (" + list + ")"
	}
	return append([]string{text}, reasons...)
}
