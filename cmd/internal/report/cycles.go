package report

import (
	"slices"
	"strconv"
	"strings"

	"bicorn/bridge"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/replay"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
	"bicorn/logic/num"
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

// A Rank is a ranking function, for the states at a loop head or an entry that satisfy When.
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

// A Recurrence is a set of states that a run comes to at the end of the counterexample and never leaves, if it makes the Choices.
type Recurrence struct {
	At      string             `json:"at"`
	State   map[string]num.Int `json:"state"`
	Set     string             `json:"set"`
	Choices []Choice           `json:"choices"`
}

// A Choice is the value of the input at a position, over the variables as they were at the point From.
type Choice struct {
	source.Pos
	Value string     `json:"value"`
	From  source.Pos `json:"from"`
}

// newCycle lays out the verdict on a cycle as a check. The words of command start one that runs the program.
func newCycle(p *cfg.Program, c *bridge.Cycle, command []string) Check {
	t := &Termination{Kind: "recursion"}
	if c.IsLoop() {
		t.Kind = "loop"
	}
	out := Check{Pos: c.Pos(), Question: analysis.QuestionIn(p, "termination"), Condition: c.String() + " ends", Verdict: c.Verdict, Engine: c.Engine,
		Certified: c.Certified(), Reason: c.Reason, Termination: t}.advised(c.Advice)
	switch c.Verdict {
	case verdict.Proved:
		t.addRanks(p, c)
	case verdict.Violated:
		t.addRecurrence(p, c)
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

// spellSum is spellAt with "10 - i" for "-i + 10".
func spellSum(p *cfg.Program, n *cfg.Node, t *term.Term) string {
	if form := term.Linearize(t); form.Const.Sign() > 0 && len(form.Summands) > 0 && form.Summands[0].Coeff.Sign() < 0 {
		return form.Const.String() + " - " + strings.TrimPrefix(spellAt(p, n, term.Linear{Summands: form.Summands}.Term()), "-")
	}
	return spellAt(p, n, t)
}

func (t *Termination) addRanks(p *cfg.Program, c *bridge.Cycle) {
	if t.Order = "lexicographic"; c.AnyOf {
		t.Order = "any"
	}
	for _, r := range c.Ranks {
		rank := Rank{At: describe(r.At), Functions: []Function{}}
		if r.When != term.True {
			rank.When = spellAt(p, r.At, r.When)
		}
		for _, f := range r.Tuple {
			function := Function{Term: spellSum(p, r.At, f.Term), Phase: f.Phase}
			if f.Bound != nil {
				function.BoundedBy = spellAt(p, r.At, f.Bound)
			}
			rank.Functions = append(rank.Functions, function)
		}
		t.Ranks = append(t.Ranks, rank)
	}
	for _, r := range t.Ranks[:min(len(t.Ranks), maxRanks)] {
		t.Summary = append(t.Summary, r.sentences(c.AnyOf, len(c.Heads) > 1)...)
	}
	if more := len(t.Ranks) - maxRanks; more > 0 {
		t.Summary = append(t.Summary, "and "+terminal.Count(more, "more case")+", which --json lists")
	} else if len(t.Ranks) == 0 {
		t.Summary = []string{"no run goes round it"}
	}
}

func (r Rank) sentences(anyOf, sayWhere bool) []string {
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
	if r.When != "" {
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

func (t *Termination) addRecurrence(p *cfg.Program, c *bridge.Cycle) {
	e := c.Endless
	r := &Recurrence{At: describe(e.At), State: map[string]num.Int{}, Set: spellAt(p, e.At, e.Set), Choices: []Choice{}}
	for v, value := range e.State {
		if !p.VarOf(v).Hidden {
			r.State[spellAt(p, e.At, v)] = value
		}
	}
	start, set := "the run comes to the "+r.At, "from there it never leaves the set: "+r.Set
	if len(r.State) > 0 {
		start += " with " + replay.FormatInitial(r.State)
	}
	if !c.IsLoop() {
		set = "that call never returns, and the calls of " + e.At.Proc.Name + " within it stay in the set: " + r.Set
	}
	t.Recurrence, t.Summary = r, []string{start, set}
	for _, choice := range e.Choices {
		out := Choice{Pos: choice.Havoc.Pos, Value: spellAt(p, choice.From, choice.Value), From: choice.From.Pos}
		text := "if the input at " + choice.Havoc.Pos.String() + " is " + out.Value
		if !choice.Value.IsConst() || slices.ContainsFunc(e.Choices, choice.Rivals) {
			text += ", coming from " + out.From.String() + " and with the values there"
		}
		if r.Choices = append(r.Choices, out); !slices.Contains(t.Summary, text) {
			t.Summary = append(t.Summary, text)
		}
	}
}
