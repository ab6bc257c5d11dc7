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

	source *source.File
}

// Counts has the number of claims with each status.
type Counts struct {
	Confirmed    int `json:"confirmed"`
	Open         int `json:"open"`
	Contradicted int `json:"contradicted"`
	Unclaimed    int `json:"unclaimed"`
}

// A Claim is one row of the table.
type Claim struct {
	source.Pos
	Kind      string          `json:"kind"` // check, divisor, invariant or unread
	At        string          `json:"at,omitempty"`
	Condition string          `json:"condition"`
	Claimed   verdict.Verdict `json:"claimed"`
	Status    bridge.Status   `json:"status"`
	Actual    verdict.Verdict `json:"actual,omitempty"`
	Engine    string          `json:"engine,omitempty"`
	Reason    string          `json:"reason,omitempty"`

	Counterexample *Counterexample `json:"counterexample,omitempty"`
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
			c.At, c.Condition = describe(ruling.Node), spell(p, ruling.Invariant)
		} else {
			c.Kind, c.Condition, c.Claimed, c.Actual = claimKind(check), check.Text, ruling.Verdict, ruling.Actual
			if check.Kind != cfg.Claim && ruling.Verdict != verdict.Dead && ruling.Verdict != verdict.Refuted {
				until = p.Place(check)
			}
		}
		if ruling.Run != nil {
			c.Counterexample = newCounterexample(p, ruling.Run, command, until)
		}
		out.Claims = append(out.Claims, c)
		*map[bridge.Status]*int{bridge.Confirmed: &out.Confirmed, bridge.Open: &out.Open, bridge.Contradicted: &out.Contradicted, bridge.Unclaimed: &out.Unclaimed}[c.Status]++
	}
	return out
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
	s.Counts = Counts{s.Confirmed + r.Confirmed, s.Open + r.Open, s.Contradicted + r.Contradicted, s.Unclaimed + r.Unclaimed}
}

func (c Counts) text() string {
	text := fmt.Sprintf("%d confirmed, %d open, %d contradicted", c.Confirmed, c.Open, c.Contradicted)
	if c.Unclaimed > 0 {
		text += fmt.Sprintf("; %d that the analyzer left undecided", c.Unclaimed)
	}
	return text
}
