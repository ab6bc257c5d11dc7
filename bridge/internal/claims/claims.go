// Package claims reads what another analyzer says of a program, and fits it to that program.
package claims

import (
	"cmp"
	"slices"
	"strings"

	"bicorn/bridge/internal/alarms"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// A Claim is an analyzer's verdict on a check.
type Claim struct {
	Check   *cfg.Check
	Verdict verdict.Verdict
	// Unread is set, in place of Check, for an entry of a report that cannot be judged. It stays open.
	Unread *Unread
}

// An Unread is an entry of a report that could not be made a check.
type Unread struct {
	Pos    source.Pos // in the program, if the entry has one
	Text   string
	Reason string
}

// A Report is an analyzer's output.
type Report struct {
	// DataModel is the one that the claims are made for, if they say so.
	DataModel string
	// Alarms is set, and nothing else, if the report is one of alarms.
	Alarms *alarms.Report

	file                                  *source.File
	checks, divisors, invariants, targets []entry
	unread                                []Claim
	// everyCheck says that the format lists all checks, and everyDivisor that a divisor without a finding is claimed safe.
	everyCheck, everyDivisor bool
}

// An entry is one claim as the report has it.
type entry struct {
	at        source.Pos // in the report
	pos       source.Pos // in the program; the column may be 0
	verdict   verdict.Verdict
	operation string     // of a divisor: "division", "remainder", or "" for either
	text      string     // the condition or the operation, if the report has it
	probe     *cfg.Probe // of an invariant or a target
}

// unread returns the claim that stands for e if it has a fault.
func (e entry) unread(fault error) Claim {
	return Claim{Verdict: verdict.Proved, Unread: &Unread{e.pos, e.text, fault.Error()}}
}

// Read reads a report in any of the formats of docs/crosscheck.md.
func Read(f *source.File) (*Report, error) {
	raised, err := alarms.Read(f)
	r := &Report{file: f, Alarms: raised}
	switch {
	case raised != nil:
		return r, err
	case witnessPattern.MatchString(f.Text):
		return r, r.readWitness()
	case strings.HasPrefix(strings.TrimSpace(f.Text), "{"):
		return r, r.readJSON()
	}
	return r, r.readText()
}

// Probes returns the checks that the front end must add to the program for the report's invariants.
func (r *Report) Probes() (probes []*cfg.Probe) {
	for _, e := range slices.Concat(r.invariants, r.targets) {
		probes = append(probes, e.probe)
	}
	return probes
}

// Fit returns the claims about p, which was read with the Probes, or says where the report does not fit it.
func (r *Report) Fit(p *cfg.Program) ([]Claim, error) {
	if r.Alarms != nil {
		return nil, r.file.Rejectf(source.Pos{Line: 1, Column: 1}, "this is a report of alarms, which only crosscheck rules on")
	}
	f := &fitting{Report: r, program: p, byLine: map[int][]*cfg.Check{}, claimed: map[*cfg.Check]verdict.Verdict{}}
	for _, c := range p.Checks {
		f.byLine[c.Pos.Line] = append(f.byLine[c.Pos.Line], c)
	}
	for _, fit := range []func() error{f.fitChecks, f.fitDivisors, f.fitInvariants, f.fitTargets} {
		if err := fit(); err != nil {
			return nil, err
		}
	}
	var claims []Claim
	for _, c := range p.Checks {
		switch v, found := f.claimed[c]; {
		case found:
			claims = append(claims, Claim{Check: c, Verdict: v})
		case c.Kind.IsDivisor() && r.everyDivisor && !c.IsTrivial():
			claims = append(claims, Claim{Check: c, Verdict: verdict.Proved})
		case c.Kind == cfg.Assertion && r.everyCheck:
			return nil, r.file.Rejectf(source.Pos{Line: 1, Column: 1}.After(strings.TrimSpace(r.file.Text)), "the report has no row for the check at %s:%s", p.File.Name, c.Pos)
		}
	}
	return slices.Concat(claims, r.unread, f.unplaced), nil
}

type fitting struct {
	*Report
	program  *cfg.Program
	byLine   map[int][]*cfg.Check
	claimed  map[*cfg.Check]verdict.Verdict
	unplaced []Claim
}

// unclaimed returns the checks at the position of e that suit it and have no claim yet.
func (f *fitting) unclaimed(e entry, suits func(*cfg.Check) bool) []*cfg.Check {
	return slices.DeleteFunc(slices.Clone(f.byLine[e.pos.Line]), func(c *cfg.Check) bool {
		return f.claimed[c] != "" || e.pos.Column != 0 && e.pos.Column != c.Pos.Column || !suits(c)
	})
}

func (f *fitting) misfit(e entry, what string) error {
	place := e.pos.String()
	if e.pos.Column == 0 {
		place = strings.TrimSuffix(place, ":0")
	}
	return f.file.Rejectf(e.at, "the report does not fit the program: %s:%s %s", f.program.File.Name, place, what)
}

func (f *fitting) fitChecks() error {
	for _, e := range f.checks {
		found := f.unclaimed(e, func(c *cfg.Check) bool { return c.Kind == cfg.Assertion || c.Kind == cfg.Overflow })
		meant := spelled(found, strings.TrimPrefix(e.text, "no overflow in "))
		switch {
		case len(found) == 0:
			return f.misfit(e, "has no check that the report has not named before")
		case len(meant) == 0:
			return f.misfit(e, "checks "+found[0].Text+", not "+e.text)
		case e.text != "" && slices.ContainsFunc(meant, func(c *cfg.Check) bool { return c.Text != meant[0].Text }):
			return f.misfit(e, "has several checks that "+e.text+" could mean")
		}
		f.claimed[meant[0]] = e.verdict
	}
	return nil
}

// fitDivisors gives each finding an operation. Where it could mean several, and not all of
// those end up with the same finding, nothing is claimed of any of them.
func (f *fitting) fitDivisors() error {
	choices := make([][]*cfg.Check, len(f.divisors))
	for i, e := range f.divisors {
		choices[i] = spelled(f.unclaimed(e, func(c *cfg.Check) bool {
			return c.Kind.IsDivisor() && (e.operation == "" || e.operation == operations[c.Kind])
		}), e.text)
		switch {
		case len(choices[i]) == 0:
			return f.misfit(e, "has no such "+strings.TrimSpace(cmp.Or(e.operation, "division or remainder")+" "+e.text))
		case slices.ContainsFunc(choices[i], func(c *cfg.Check) bool { return c.Kind != choices[i][0].Kind }):
			return f.misfit(e, `has a division and a remainder: say which is meant, as "operation"`)
		}
		f.claimed[choices[i][0]] = e.verdict
	}
	// A later finding has not had the operations that earlier ones took, so its doubt spreads to those.
	for _, meant := range slices.Backward(choices) {
		if slices.ContainsFunc(meant, func(c *cfg.Check) bool { return f.claimed[c] != f.claimed[meant[0]] }) {
			for _, c := range meant {
				f.claimed[c] = verdict.Unknown
			}
		}
	}
	return nil
}

func (f *fitting) fitInvariants() error {
	for _, e := range f.invariants {
		if e.probe.Check != nil {
			f.claimed[e.probe.Check] = verdict.Proved
			continue
		}
		what := "is not where a statement starts"
		if e.probe.At == cfg.AtLoop {
			what = "is not where a loop starts"
		}
		fault := cmp.Or(e.probe.Fault, f.misfit(e, what))
		if !e.probe.Optional {
			return fault
		}
		f.unplaced = append(f.unplaced, e.unread(fault))
	}
	return nil
}

func (f *fitting) fitTargets() error {
	for _, e := range f.targets {
		found := f.unclaimed(e, func(c *cfg.Check) bool { return c.Kind == cfg.Assertion })
		switch {
		case len(found) == 0:
			return f.misfit(e, "has no check that could be the target")
		case len(found) > 1:
			return f.misfit(e, "has several checks that could be the target")
		}
		f.claimed[found[0]] = verdict.Violated
	}
	return nil
}

var operations = map[cfg.CheckKind]string{cfg.DivisionDivisor: "division", cfg.RemainderDivisor: "remainder"}

// layouts remove what two printers of one expression may differ in: first what cannot change its meaning, then parentheses too.
var layouts = []*strings.Replacer{
	strings.NewReplacer(" ", "", "\t", "", "true", "1", "false", "0"),
	strings.NewReplacer(" ", "", "\t", "", "true", "1", "false", "0", "(", "", ")", ""),
}

// spelled returns those of checks whose text comes closest to the given one, or all if that is "".
func spelled(checks []*cfg.Check, text string) (found []*cfg.Check) {
	for _, layout := range layouts {
		found = slices.DeleteFunc(slices.Clone(checks), func(c *cfg.Check) bool { return text != "" && layout.Replace(c.Text) != layout.Replace(text) })
		if len(found) > 0 {
			break
		}
	}
	return found
}
