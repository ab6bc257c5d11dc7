package alarms

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

// A Fitted is an alarm with the checks that it could mean, in all the graphs.
type Fitted struct {
	// Its File is spelled as in the program, if it is one of those.
	Alarm
	Checks []*cfg.Check
	// Why says why there are no checks.
	Why string
	// LastLine ends the lines that the alarm covers.
	LastLine int
}

// A line is one of a file of the program.
type line struct {
	file   string
	number int
}

// A site is a check, with where it is written.
type site struct {
	*cfg.Check
	source.Span
	property string
}

type fitting struct {
	texts  map[string]*source.File // by the program's names; nil until one is needed
	names  map[string]string       // the program's name for each of the report, or ""
	byLine map[line][]site         // each check under each of its lines
	sites  []site
}

// Fit returns each alarm with its checks among graphs, which are of one program. If the report is Sound, it also returns the
// checks on lines without any alarm. It fails if the report is about another program.
func (r *Report) Fit(graphs []*cfg.Program) (fitted []Fitted, silent []*cfg.Check, err error) {
	f := newFitting(graphs)
	named := slices.Concat(r.units, r.mentioned)
	for _, a := range r.Alarms {
		named = append(named, a.File)
	}
	if named = slices.DeleteFunc(named, func(name string) bool { return name == "" }); len(named) > 0 &&
		!slices.ContainsFunc(named, func(name string) bool { return f.resolve(name) != "" }) {
		return nil, nil, r.file.Rejectf(fileStart, "the report does not fit the program: it is about %s, not %s", named[0], graphs[0].File.Name)
	}
	alarmed := map[*cfg.Check]bool{}
	for _, a := range r.Alarms {
		one, near := f.fit(a)
		for _, s := range near {
			alarmed[s.Check] = true
		}
		fitted = append(fitted, one)
	}
	parsed := map[string]bool{}
	for _, unit := range r.units {
		parsed[f.resolve(unit)] = true
	}
	for _, s := range f.sites {
		if r.Sound && !alarmed[s.Check] && f.isCovered(s) && (r.units == nil || parsed[s.Pos.UnitOr(graphs[0].File.Name)]) {
			silent = append(silent, s.Check)
		}
	}
	return fitted, silent, nil
}

func newFitting(graphs []*cfg.Program) *fitting {
	f := &fitting{texts: map[string]*source.File{}, names: map[string]string{}, byLine: map[line][]site{}}
	for _, p := range graphs {
		for _, name := range p.Includes {
			f.texts[name] = nil
		}
		for _, c := range p.Checks {
			s := site{c, Written(p, c), property.Named(p.Property).Name}
			f.texts[s.File], f.sites = nil, append(f.sites, s)
			for n := s.Start.Line; n <= max(s.Start.Line, s.End.Line); n++ {
				f.byLine[line{s.File, n}] = append(f.byLine[line{s.File, n}], s)
			}
		}
	}
	f.texts[graphs[0].File.Name] = graphs[0].File
	return f
}

// Written returns where a check of p stands.
func Written(p *cfg.Program, c *cfg.Check) source.Span {
	if c.Origin.File != "" {
		return c.Origin
	}
	file, at := c.Pos.Shown(p.File.Name)
	return source.Span{File: file, Start: at, End: at}
}

// resolve returns the program's name for a file that the report names, or "". A file that
// is not here was seen in another folder or checkout, and is the one whose path ends most alike.
func (f *fitting) resolve(theirs string) string {
	if ours, known := f.names[theirs]; known {
		return ours
	}
	there, missing := os.Stat(theirs)
	best, most := "", 0
	for ours := range f.texts {
		if here, err := os.Stat(ours); missing == nil && err == nil && os.SameFile(here, there) {
			best = cmp.Or(min(best, ours), ours)
		} else if n := commonEnd(ours, theirs); missing != nil && n > most {
			best, most = ours, n
		} else if missing != nil && n == most {
			best = ""
		}
	}
	f.names[theirs] = best
	return best
}

// commonEnd counts the names with which two paths end alike.
func commonEnd(ours, theirs string) (n int) {
	ours, _ = filepath.Abs(ours) // without a current folder nothing fits
	a, b := strings.Split(filepath.ToSlash(ours), "/"), strings.Split(filepath.ToSlash(theirs), "/")
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func (f *fitting) text(name string) *source.File {
	if f.texts[name] == nil {
		f.texts[name] = &source.File{}
		if data, err := os.ReadFile(name); err == nil {
			if read, err := source.Read(name, strings.NewReader(string(data))); err == nil {
				f.texts[name] = read
			}
		}
	}
	return f.texts[name]
}

// fit returns a with its checks, and all the checks on its lines.
func (f *fitting) fit(a Alarm) (_ Fitted, near []site) {
	ours := f.resolve(a.File)
	switch {
	case a.File == "" || a.Start.Line < 1:
		return Fitted{Alarm: a, Why: "the alarm names no line"}, nil
	case ours == "":
		return Fitted{Alarm: a, Why: "the file is no part of the program"}, nil
	}
	a.File = ours
	one := Fitted{Alarm: a, LastLine: min(max(a.Start.Line, a.End.Line), a.Start.Line+longestStatement)}
	if a.wholeStatement {
		one.LastLine = statementEnd(f.text(ours), a.Start.Line)
	}
	for n := a.Start.Line; n <= one.LastLine; n++ {
		for _, s := range f.byLine[line{ours, n}] {
			if n == max(s.Start.Line, a.Start.Line) {
				near = append(near, s)
			}
		}
	}
	meant := near
	if a.Property() == property.MemSafety {
		meant = f.sites // a lost block is noticed later
	}
	meant = keep(meant, func(s site) bool { return slices.Contains(a.Kinds, s.Kind) && s.property == a.Property() })
	if len(meant) == 0 && strings.HasPrefix(a.predicate, `\valid`) { // the check of the index is all that an array in sight needs
		meant = keep(near, func(s site) bool { return s.Kind == cfg.InBounds })
	}
	for _, s := range a.narrow(meant) {
		one.Checks = append(one.Checks, s.Check)
	}
	if a.Kinds == nil {
		one.Why = "Bicorn does not check this"
	} else if one.Checks == nil {
		one.Why = "no such check is here: the entry does not call this code, or the operation needs none"
	}
	return one, near
}

var assertPattern = regexp.MustCompile(`\bassert\b`)

// isCovered reports whether a sound analyzer of C raises an alarm where s can fail.
func (f *fitting) isCovered(s site) bool {
	if s.property == property.Assertions {
		return s.Kind == cfg.Assertion && assertPattern.MatchString(f.text(s.File).Line(s.Start.Line))
	}
	return s.property == property.NoUB && s.Kind != cfg.Unsupported && s.Kind != cfg.Defined
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}
