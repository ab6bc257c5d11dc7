package report

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"bicorn/bridge"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/verdict"
)

// divisorWords says what each verdict means for a divisor.
var divisorWords = map[verdict.Verdict]string{
	verdict.Proved: "never zero", verdict.Dead: "never evaluated", verdict.Refuted: "always zero",
	verdict.Violated: "zero in some runs", verdict.Unknown: "perhaps zero",
}

var colours = map[bridge.Status]terminal.Colour{
	bridge.Confirmed: terminal.Good, bridge.Contradicted: terminal.Bad, bridge.Open: terminal.Open, bridge.Unclaimed: terminal.Open,
	bridge.Real: terminal.Bad, bridge.False: terminal.Good,
}

// Print writes the table, then each contradiction with its run, then one line that sums up.
func (r *Review) Print(out terminal.Printer) {
	if r.Error != "" {
		return // it went to standard error
	}
	if r.isTriage {
		r.printTriage(out)
		return
	}
	if len(r.Claims) > 0 {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		// The heading is painted too, because the table counts the codes of colours as text.
		fmt.Fprintf(table, "Location\tClaim\t%s\tBy\tAbout\n", out.Paint(terminal.Usual, "Status"))
		for _, c := range r.Claims {
			status := out.Paint(colours[c.Status], c.status())
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", c.Pos, c.claim(), status, terminal.Plain(cmp.Or(c.Engine, c.Reason)), terminal.Plain(c.Condition))
		}
		_ = table.Flush() // the printer keeps its own errors
	}
	for _, c := range r.Claims {
		if c.Status != bridge.Contradicted {
			continue
		}
		out.Printf("%s: %s: %s: %s\n", c.From(r.File), out.Paint(terminal.Bad, string(c.Status)), c.claim(), terminal.Plain(c.Condition))
		if out.Quote(r.source, c.Pos); c.Counterexample != nil {
			c.Counterexample.Print(out)
		}
	}
	out.Printf("%s: %s\n", r.File, r.text())
}

func (c *Claim) claim() string {
	if c.Kind == "invariant" || c.Kind == "unread" {
		return cmp.Or(c.At, c.Kind)
	}
	return c.word(c.Claimed)
}

func (c *Claim) word(v verdict.Verdict) string {
	if c.Kind == "divisor" {
		return "divisor " + divisorWords[v]
	}
	return string(v)
}

func (c *Claim) status() string {
	switch {
	case c.Status != bridge.Unclaimed:
		return string(c.Status)
	case c.Actual == verdict.Unknown:
		return "still undecided"
	case c.Kind == "divisor":
		return "really " + divisorWords[c.Actual]
	}
	return "really " + string(c.Actual)
}

// Print writes the totals as one line.
func (t *Totals) Print(out terminal.Printer) {
	files := terminal.Count(t.Sum.Files, "file")
	if t.Sum.Failed > 0 {
		files += fmt.Sprintf(", %d of them failed", t.Sum.Failed)
	}
	out.Printf("total of %s: %s\n", files, t.Sum.text())
}
