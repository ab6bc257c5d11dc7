package report

import (
	"fmt"

	"bicorn/bridge"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// A Review is the JSON for one file.
type Review struct {
	Version int     `json:"version"`
	File    string  `json:"file"`
	Claims  []Claim `json:"claims"`
	Counts
	// Error is set, in a run over several files, for one that could not be judged.
	Error string `json:"error,omitempty"`

	// Assumptions is set where alarms were ruled on.
	Assumptions []string `json:"assumptions,omitempty"`

	source   *source.File
	isTriage bool
}

// Counts has the number of claims with each status.
type Counts struct {
	Confirmed    int `json:"confirmed"`
	Open         int `json:"open"`
	Contradicted int `json:"contradicted"`
	Unclaimed    int `json:"unclaimed"`
	Real         int `json:"real,omitempty"`
	False        int `json:"false,omitempty"`
}

// A Claim is one row of the table.
type Claim struct {
	source.Pos
	Kind      string          `json:"kind"` // check, divisor, invariant, unread, alarm or silence
	At        string          `json:"at,omitempty"`
	Condition string          `json:"condition"`
	Claimed   verdict.Verdict `json:"claimed"`
	Status    bridge.Status   `json:"status"`
	Actual    verdict.Verdict `json:"actual,omitempty"`
	Engine    string          `json:"engine,omitempty"`
	Reason    string          `json:"reason,omitempty"`

	Counterexample *Counterexample `json:"counterexample,omitempty"`

	// These are for an alarm or a silence. Fault is the kind of the check that settles it.
	File   string   `json:"file,omitempty"`
	Alarms []string `json:"alarms,omitempty"`
	Fault  string   `json:"fault,omitempty"`
	phrase string
}

// NewReview lays out r. The words of command start one that replays a run of the program.
func NewReview(r *bridge.Review, command []string) *Review {
	p := r.Program
	out := &Review{Version: 1, File: p.File.Name, Claims: []Claim{}, source: p.File}
	for _, ruling := range r.Rulings {
		c := Claim{Pos: ruling.Pos(), Kind: "invariant", Claimed: verdict.Proved, Status: ruling.Status, Engine: ruling.Engine, Reason: ruling.Reason}
		until := ""
		if check := ruling.Check; ruling.Unread != nil {
			c.Kind, c.Condition = "unread", ruling.Unread.Text
		} else if check == nil {
			c.At, c.Condition = describe(ruling.Node), spell(ruling.Graph, ruling.Invariant)
		} else {
			c.Kind, c.Condition, c.Claimed, c.Actual = claimKind(check), check.Text, ruling.Verdict, ruling.Actual
			if check.Kind != cfg.Claim && ruling.Verdict != verdict.Dead && ruling.Verdict != verdict.Refuted {
				until = p.Place(check)
			}
		}
		if ruling.Run != nil {
			c.Counterexample = newCounterexample(p, ruling.Run, command, until)
		}
		out.add(c)
	}
	return out
}

func (r *Review) add(c Claim) {
	r.Claims = append(r.Claims, c)
	*map[bridge.Status]*int{bridge.Confirmed: &r.Confirmed, bridge.Open: &r.Open, bridge.Contradicted: &r.Contradicted,
		bridge.Unclaimed: &r.Unclaimed, bridge.Real: &r.Real, bridge.False: &r.False}[c.Status]++
}

func claimKind(c *cfg.Check) string {
	switch {
	case c.Kind.IsDivisor():
		return "divisor"
	case c.Kind == cfg.Claim:
		return "invariant"
	}
	return "check"
}

// Totals sums up the reports on several files.
type Totals struct {
	Version int `json:"version"`
	Sum     struct {
		Files  int `json:"files"`
		Failed int `json:"failed"`
		Counts
	} `json:"totals"`
}

// Add counts r.
func (t *Totals) Add(r *Review) {
	s := &t.Sum
	if s.Files++; r.Error != "" {
		s.Failed++
	}
	s.Counts = Counts{s.Confirmed + r.Confirmed, s.Open + r.Open, s.Contradicted + r.Contradicted, s.Unclaimed + r.Unclaimed, s.Real + r.Real, s.False + r.False}
}

func (c Counts) text() string {
	text := fmt.Sprintf("%d confirmed, %d open, %d contradicted", c.Confirmed, c.Open, c.Contradicted)
	if c.Real+c.False > 0 {
		text = fmt.Sprintf("%d real, %d false, %s", c.Real, c.False, text)
	}
	if c.Unclaimed > 0 {
		text += fmt.Sprintf("; %d that the analyzer left undecided", c.Unclaimed)
	}
	return text
}
