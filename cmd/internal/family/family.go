// Package family lays out Horn clauses as a benchmark family of CHC-COMP: for each benchmark a script
// and a BenchExec task definition, and for each track a set file.
package family

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/term"
)

const propertyFile = "properties/check-sat.prp"

// A Benchmark is one script and what is known of it.
type Benchmark struct {
	Name   string `json:"name"`   // its path in the family, without an extension
	Source string `json:"source"` // the program
	// Track is LIA, or NIA if variables are multiplied, and ends in "-Lin" if no body has two atoms.
	Track string `json:"track"`
	// Exact is false if the clauses allow more than the program does, so that unsat may be spurious.
	Exact  bool       `json:"exact"`
	Status chc.Status `json:"status,omitempty"` // sat, unsat or ""
}

// A File has a path in the family.
type File struct {
	Path  string
	Write func(io.Writer) error // nil if the family must not have the file
}

// New returns a benchmark for system, with its script and its task definition. The label is what
// solve, whose answers must have been checked, says of the clauses as a solver will read them from the script.
func New(name, program string, system *chc.System, comments []string, solve func(*chc.System) chc.Status) (*Benchmark, []File, error) {
	var text bytes.Buffer
	if err := chcio.WriteScript(&text, system, chcio.Header{}); err != nil {
		return nil, nil, err
	}
	written, err := chcio.ReadScript(&source.File{Name: name + ".smt2", Text: text.String()})
	if err != nil {
		return nil, nil, err
	}
	b := &Benchmark{Name: name, Source: program, Track: "LIA", Exact: !chcio.IsInexact(system)}
	if slices.ContainsFunc(written.System.Clauses, func(c *chc.Clause) bool { return len(term.Collect((*term.Term).IsNonlinear, c.Terms()...)) > 0 }) {
		b.Track, comments = "NIA", append(slices.Clip(comments), "Non-linear arithmetic: no track of CHC-COMP allows it.")
	}
	if written.System.IsLinear() {
		b.Track += "-Lin"
	}
	if status := solve(written.System); status != chc.Unknown {
		b.Status = status
	}
	header := chcio.Header{Comments: append(slices.Clip(comments), "Track: "+b.Track), Status: b.Status}
	return b, []File{
		{name + ".smt2", func(w io.Writer) error { return chcio.WriteScript(w, system, header) }},
		{name + ".yml", b.writeDefinition},
	}, nil
}

func (b *Benchmark) writeDefinition(w io.Writer) error {
	property := map[string]any{"property_file": strings.Repeat("../", strings.Count(b.Name, "/")) + propertyFile}
	if b.Status != "" {
		property["expected_verdict"] = b.Status == chc.Sat
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return encoder.Encode(struct {
		Version    string `yaml:"format_version"`
		Input      string `yaml:"input_files"`
		Properties []any
		Options    map[string]any
	}{"2.0", path.Base(b.Name) + ".smt2", []any{property}, map[string]any{"track": b.Track, "exact": b.Exact, "source": b.Source}})
}

// Index returns the files that a family has once: the property, a set for each track, and
// one for the inexact benchmarks. BenchExec stops at an empty set, so none is written.
func Index(benchmarks []*Benchmark) []File {
	files := []File{text(propertyFile, "Are the clauses satisfiable? The verdict true stands for sat, and false for unsat.\n")}
	for _, set := range []string{"LIA-Lin", "LIA", "NIA-Lin", "NIA", "inexact"} {
		var lines strings.Builder
		for _, b := range benchmarks {
			if b.Track == set || set == "inexact" && !b.Exact {
				lines.WriteString(b.Name + ".yml\n")
			}
		}
		if lines.Len() == 0 {
			files = append(files, File{Path: set + ".set"})
		} else {
			files = append(files, text(set+".set", lines.String()))
		}
	}
	return files
}

func text(path, content string) File {
	return File{path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}}
}

// Names gives each of the clean, absolute paths a name that keeps the folders that not all of them share.
// The names differ even where case does not count, and mean nothing special in a set file.
func Names(paths []string) []string {
	shared := "/"
	if len(paths) > 0 {
		last := slices.Max(paths)
		for shared, _ = path.Split(slices.Min(paths)); !strings.HasPrefix(last, shared); {
			shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
		}
	}
	names, taken := make([]string, len(paths)), map[string]bool{}
	for i, p := range paths {
		plain := strings.Map(func(r rune) rune {
			if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("/.-", r) {
				return r
			}
			return '_'
		}, p[len(shared):])
		names[i] = plain
		for n := 2; taken[strings.ToLower(names[i])]; n++ {
			names[i] = plain + "-" + strconv.Itoa(n)
		}
		taken[strings.ToLower(names[i])] = true
	}
	return names
}

// CheckName names the benchmark of the n-th check of a program, which stands at pos.
func CheckName(program string, n int, pos source.Pos) string {
	return fmt.Sprintf("%s.%d.line%d", program, n, pos.Line)
}
