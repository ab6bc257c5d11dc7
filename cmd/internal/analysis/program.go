package analysis

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

// A Warning tells of source text that is perhaps not read as its author meant. It never changes a result.
type Warning struct {
	File string `json:"file"`
	source.Pos
	End     source.Pos `json:"end,omitzero"`
	Message string     `json:"message"`
}

// Warnings returns those about the graphs of one file, each once. A function counts as left out if none of the graphs has it.
func Warnings(graphs ...*cfg.Program) (all []Warning) {
	said, lowered := map[Warning]bool{}, map[string]bool{}
	say := func(w Warning) {
		if !said[w] {
			said[w], all = true, append(all, w)
		}
	}
	for _, p := range graphs {
		for _, w := range p.Warnings {
			say(Warning{w.File, w.Start, w.End, w.Message})
		}
		for _, f := range p.Procs {
			lowered[f.Name] = true
		}
	}
	for _, p := range graphs {
		for _, f := range p.LeftOut {
			if !lowered[f.Name] {
				file, at := f.Pos.Shown(p.File.Name)
				say(Warning{File: file, Pos: at, Message: "the assertions in " + f.Name + " are not checked, since the entry cannot call it; add --entry " + f.Name})
			}
		}
	}
	return all
}

// Assumptions returns what is taken for granted in the graphs of one file. What is assumed for the assertions is
// either checked under no-ub or assumed there too.
func Assumptions(graphs ...*cfg.Program) (all []string) {
	hasNoUB := slices.ContainsFunc(graphs, func(p *cfg.Program) bool { return p.Property == property.NoUB })
	for _, p := range graphs {
		if p.Property != "" || !hasNoUB {
			all = Union(all, p.Assumptions)
		}
	}
	return all
}

// A Question says what a verdict answers, and about which file.
type Question struct {
	Kind     string `json:"kind"` // assertion, overflow, division, termination, data-race and so on
	File     string `json:"file"`
	Property string `json:"property"`
	Entry    string `json:"entry,omitempty"` // unless it is main
	// Function is the one in which a check is written, as far as that is known.
	Function string `json:"function,omitempty"`
	// Origin is where a check from a header is written. Its own position is then that of the #include.
	Origin Place `json:"origin,omitzero"`
}

// A Place is a position in some file.
type Place struct {
	File string `json:"file"`
	source.Pos
}

// QuestionIn returns a question of some kind about a position of p.
func QuestionIn(p *cfg.Program, kind string, pos source.Pos) Question {
	q := Question{Kind: kind, File: pos.UnitOr(p.File.Name), Property: property.Named(p.Property).Name, Entry: p.Entry}
	if file, at := pos.Shown(q.File); file != q.File {
		q.Origin = Place{file, at}
	}
	return q
}

// QuestionOf returns the question whether c holds.
func QuestionOf(p *cfg.Program, c *cfg.Check) Question {
	q, f := QuestionIn(p, c.Kind.String(), c.Pos), c.Node.Proc
	for f.Model && len(f.Callers) > 0 && f.Callers[0].From.Proc != f {
		f = f.Callers[0].From.Proc
	}
	q.Function = f.SourceName()
	if at := c.Origin; at.File != "" && at.File != q.File {
		q.Origin = Place{at.File, at.Start}
	}
	return q
}

// Undefined returns the severity and the message for an operation of p that is undefined whenever it is reached.
func Undefined(p *cfg.Program, g *cfg.Guard) (severity, message string) {
	if severity = "error"; property.Named(p.Property).Excuses(g) {
		severity = "warning"
	}
	return severity, "undefined whenever it is reached, so nothing after it is verified: " + g.Breach()
}

// A Subject is what a verdict is on, whichever graph it was found in.
type Subject struct {
	source.Pos
	Kind, Text string
	Origin     Place
}

// Merge returns the items of two graphs in order of position, with the outcome of combine for those on the same subject.
func Merge[T any](a, b []T, subject func(T) Subject, combine func(T, T) T) []T {
	all, unmatched := slices.Clone(a), map[Subject][]int{}
	for i, item := range a {
		unmatched[subject(item)] = append(unmatched[subject(item)], i)
	}
	for _, item := range b {
		if twins := unmatched[subject(item)]; len(twins) > 0 {
			all[twins[0]], unmatched[subject(item)] = combine(all[twins[0]], item), twins[1:]
		} else {
			all = append(all, item)
		}
	}
	slices.SortStableFunc(all, func(x, y T) int { return subject(x).Compare(subject(y).Pos) })
	return all
}

// Union returns a, and then what b adds to it.
func Union[T comparable](a, b []T) []T {
	return append(a, slices.DeleteFunc(slices.Clone(b), func(item T) bool { return slices.Contains(a, item) })...)
}
