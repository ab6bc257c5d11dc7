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

	"bicorn/cmd/internal/compare/results"
	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
)

const propertyFile = "properties/check-sat.prp"

// sets are those that an earlier export may have left: the tracks of CHC-COMP, and ours.
var sets = []string{
	"LIA-Lin", "LIA", "LIA-Lin-Arrays", "LIA-Arrays", "LRA-Lin", "BV", "ADT-LIA", "ADT-LIA-Arrays",
	"BV-Arrays", "NIA-Lin", "NIA", "NIA-Lin-Arrays", "NIA-Arrays", "inexact",
}

// A Benchmark is one script and what is known of it.
type Benchmark struct {
	Name   string `json:"name"`   // its path in the family, without an extension
	Source string `json:"source"` // the program
	Track  string `json:"track"`  // see chc.System.Track
	// Exact is false if the clauses allow more than the program does, so that unsat may be spurious.
	Exact  bool       `json:"exact"`
	Status chc.Status `json:"status,omitempty"` // sat, unsat or ""
}

// Files holds, for each path in a family, what writes the file, or nil if the family must not have it.
type Files = map[string]func(io.Writer) error

// New returns a benchmark for system, with its script and its task definition. The label is what
// solve, whose answers must have been checked, says of the clauses as a solver will read them from the script.
func New(name, program string, system *chc.System, comments []string, solve func(*chc.System) chc.Status) (*Benchmark, Files, error) {
	var text bytes.Buffer
	if err := chcio.WriteScript(&text, system, chcio.Header{}); err != nil {
		return nil, nil, err
	}
	written, err := chcio.ReadScript(&source.File{Name: name + ".smt2", Text: text.String()})
	if err != nil {
		return nil, nil, err
	}
	b := &Benchmark{Name: name, Source: program, Track: written.System.Track(), Exact: !chcio.IsInexact(system)}
	if strings.Contains(b.Track, "NIA") {
		comments = append(slices.Clip(comments), "Non-linear arithmetic: no track of CHC-COMP allows it.")
	}
	if status := solve(written.System); status != chc.Unknown {
		b.Status = status
	}
	header := chcio.Header{Comments: append(slices.Clip(comments), "Track: "+b.Track), Status: b.Status}
	return b, Files{
		name + ".smt2": func(w io.Writer) error { return chcio.WriteScript(w, system, header) },
		name + ".yml":  b.writeDefinition,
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
func Index(benchmarks []*Benchmark) Files {
	texts := map[string][]string{propertyFile: {"Are the clauses satisfiable? The verdict true stands for sat, and false for unsat."}}
	for _, b := range benchmarks {
		if texts[b.Track+".set"] = append(texts[b.Track+".set"], b.Name+".yml"); !b.Exact {
			texts["inexact.set"] = append(texts["inexact.set"], b.Name+".yml")
		}
	}
	files := Files{}
	for _, name := range sets {
		files[name+".set"] = nil
	}
	for name, lines := range texts {
		files[name] = func(w io.Writer) error {
			_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
			return err
		}
	}
	return files
}

// Names gives each of one or more clean, absolute paths a name that keeps the folders that not all of them share.
// The names differ even where case does not count, and mean nothing special in a set file.
func Names(paths []string) []string {
	shared := results.SharedFolder(slices.Min(paths), slices.Max(paths))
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
