package native

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"bicorn/absint"
	"bicorn/cmd/internal/params"
	"bicorn/frontend"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

// A Setting is a flag that the page offers, with its value.
type Setting struct {
	Name    string   `json:"name"`
	Group   string   `json:"group"`
	Kind    string   `json:"kind"` // one or many of Choices, number, switch or text
	Choices []string `json:"choices,omitempty"`
	Value   string   `json:"value"`
	Help    string   `json:"help"`
}

// The groups of settings. The page knows the last by its name, because it needs a server.
const (
	ofProgram  = "Program"
	ofAnalysis = "Native analysis"
	ofCheck    = "Full check"
)

func one(group, name, help string, choices ...string) Setting {
	return Setting{name, group, "one", choices, choices[0], help}
}

// offered lists all that a request may set, with the defaults.
var offered = []Setting{
	{"property", ofProgram, "many", property.Names(), property.Assertions, "What to verify; the result is safe only if all hold"},
	{"ltl", ofProgram, "text", nil, "", `A temporal formula over globals, as in G ("request" -> F "grant")`},
	one(ofProgram, "integers", "C: whether integers wrap", "machine", "math"),
	one(ofProgram, "data-model", "C: the width of long", "LP64", "ILP32"),
	one(ofProgram, "target", "C: the machine; one that you choose wins over the data model", frontend.Targets()...),
	one(ofProgram, "volatile", "C: whether a read of a volatile object is an input", "plain", "input"),
	{"entry", ofProgram, "text", nil, "main", "C: the function at which runs start"},

	{"analysis", ofAnalysis, "many", absint.Analyses(), "interval", "The domains, which cooperate in one solve"},
	one(ofAnalysis, "context", "What tells the calls of a procedure apart", "none", "entry-state", "call-string"),
	{"context-depth", ofAnalysis, "number", nil, "1", "The call sites that call-string keeps"},
	one(ofAnalysis, "globals", "How side effects merge", "warrow", "join", "per-origin", "warrow-per-origin", "bounded-narrowing"),
	{"narrow-bound", ofAnalysis, "number", nil, "5", "The bound of bounded-narrowing"},
	one(ofAnalysis, "program-globals", "Whether a global has a value at each point", "flow-sensitive", "flow-insensitive"),
	one(ofAnalysis, "int-refinement", "The rounds of reduction in int", "fixpoint", "once", "never"),
	one(ofAnalysis, "widening", "Whether bounds stop at the program's constants", "thresholds", "plain"),
	one(ofAnalysis, "solver", "The order in which equations are solved", "top-down", "worklist"),
	{"ignore-params", ofAnalysis, "switch", nil, "false", "Skip a first line // PARAM:"},

	// The server fills in the engines, and checks their names.
	{"engine", ofCheck, "many", nil, "", "Only these engines; with none, all in turn"},
	one(ofCheck, "encoding", "Where the clauses have predicates", "large-block", "small-block"),
	{"no-invariants", ofCheck, "switch", nil, "false", "Keep our invariants from the Horn engines"},
	{"digests", ofCheck, "many", digestNames(), "all", "Threads: the digests that keep accesses apart"},
	{"timeout", ofCheck, "number", nil, "10", "Seconds of wall time"},
}

func digestNames() []string {
	names, _ := absint.Digests("all")
	return append(names, "none", "all")
}

// Offers reports whether the page has a setting for the named flag.
func Offers(flag string) bool { return find(flag) != nil }

func find(name string) *Setting {
	if i := slices.IndexFunc(offered, func(s Setting) bool { return s.Name == name }); i >= 0 {
		return &offered[i]
	}
	return nil
}

func (s *Setting) admits(value string) bool {
	switch s.Kind {
	case "one":
		return slices.Contains(s.Choices, value)
	case "many":
		return s.Choices == nil || !slices.ContainsFunc(strings.Split(value, ","), func(part string) bool { return !slices.Contains(s.Choices, part) })
	case "number":
		n, err := strconv.ParseFloat(value, 64)
		return err == nil && n >= 0 && n <= math.MaxInt32 && (s.Name == "timeout" && n > 0 || s.Name != "timeout" && n == math.Trunc(n))
	case "switch":
		return value == "true" || value == "false"
	}
	return true
}

// CheckSettings refuses a setting that the page does not offer, or a value that it cannot have.
func (p Program) CheckSettings() error {
	for _, name := range slices.Sorted(maps.Keys(p.Settings)) {
		switch s, value := find(name), p.Settings[name]; {
		case s == nil:
			return fmt.Errorf("the playground has no setting %q", name)
		case !s.admits(value):
			return fmt.Errorf("the playground's setting %s cannot be %q", name, value)
		}
	}
	return nil
}

// List returns the items of a setting of the kind many, or nil if it has none.
func (j Job) List(name string) []string {
	if j.Values[name] == "" {
		return nil
	}
	return strings.Split(j.Values[name], ",")
}

// number returns the value of a setting of that kind.
func (j Job) number(name string) float64 {
	n, _ := strconv.ParseFloat(cmp.Or(j.Values[name], find(name).Value), 64) // admits has seen it
	return n
}

// settle lays the user's settings over the header's. Unlike the command line it lets
// a setting stand that does not apply, because a form shows all of them at once.
func (j *Job) settle(p Program, file *source.File) (err error) {
	if p.Language != frontend.C && p.Settings["ignore-params"] != "true" {
		err = j.readHeader(file)
	}
	if bad := p.CheckSettings(); bad != nil {
		return bad
	}
	maps.Copy(j.Values, p.Settings)
	for name, field := range namedFields(&j.Config) {
		*field = j.Values[name]
	}
	j.Config.Analyses = j.List("analysis")
	j.Config.ContextDepth, j.Config.NarrowBound = int(j.number("context-depth")), new(int(j.number("narrow-bound")))
	return err
}

func namedFields(c *absint.Config) map[string]*string {
	return map[string]*string{
		"context": &c.Context, "globals": &c.Globals, "program-globals": &c.ProgramGlobals,
		"int-refinement": &c.IntRefinement, "widening": &c.Widening, "solver": &c.Solver,
	}
}

func (j *Job) readHeader(file *source.File) error {
	header, err := params.Register(pflag.NewFlagSet("", pflag.ContinueOnError)).For(file)
	if err != nil {
		return file.Rejectf(source.Pos{Line: 1, Column: 1}, "%s", strings.TrimPrefix(err.Error(), file.Name+":1:1: "))
	}
	c := header.Config
	for name, field := range namedFields(&c) {
		j.Values[name] = *field
	}
	j.Values["analysis"], j.Values["narrow-bound"] = strings.Join(c.Analyses, ","), strconv.Itoa(*c.NarrowBound)
	if c.Context == "call-string" {
		j.Values["context-depth"] = strconv.Itoa(c.ContextDepth)
	}
	if header.Timeout > 0 {
		j.Values["timeout"] = fmt.Sprint(header.Timeout)
	}
	return nil
}

// settings returns the form for j.
func (j Job) settings() []Setting {
	form := slices.Clone(offered)
	resolved, _ := j.Config.Resolve() // the analysis reports a bad configuration
	implied := namedFields(&resolved)
	for i, s := range form {
		if field := implied[s.Name]; field != nil {
			s.Value = *field
		}
		form[i].Value = cmp.Or(j.Values[s.Name], s.Value)
	}
	return form
}
