package reduce

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// An Analyzer is a tool that is wrong about some program.
type Analyzer struct {
	// Claims runs the tool on a file, which is also on disk, and returns the file's graph with the tool's claims about it.
	Claims func(context.Context, *source.File) (*cfg.Program, []bridge.Claim, error)
	// Engines returns the means to judge those claims. It is called only if random runs do not suffice.
	Engines func() (bridge.SolveOptions, error)
	// Reading says how programs are read. Its Language must be set.
	Reading frontend.Options
	// Limit is the time for each candidate.
	Limit time.Duration
	// Shrunk is told of each smaller program, and Warn of what the user should know.
	Shrunk, Warn func(text string)
}

// A reduction tests the candidates for one program.
type reduction struct {
	Analyzer
	path string // of the candidate, for the analyzer
	// wrong is the first contradicted claim. Only those of its kind count, so that one bug does not turn into another.
	wrong *bridge.Claim
}

// Shrink returns the smallest part of file that it finds, before ctx ends, on which a claim of the analyzer is still contradicted.
func (a Analyzer) Shrink(ctx context.Context, file *source.File) (string, error) {
	dir, err := os.MkdirTemp("", "bicorn-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	r := &reduction{Analyzer: a, path: filepath.Join(dir, "candidate."+a.Reading.Language)}
	if a.Reading.Language == frontend.C && strings.Contains(file.Text, "include") {
		linkNeighbours(file.Name, r.path)
	}
	text, start := file.Text, time.Now()
	if found, err := r.contradicted(ctx, text, a.Limit); err != nil || !found {
		return "", cmp.Or(err, fmt.Errorf("%s: no claim of the analyzer is contradicted, so there is nothing to reduce", file.Name))
	}
	var compiles func() bool
	if a.Reading.Language == frontend.C {
		if compiles = Dialect(ctx, r.path, compilerFlags(a.Reading)); compiles == nil {
			a.Warn("no C compiler here takes the program, so the result may be C that only Bicorn takes")
		}
	}
	// Random runs test a candidate in a millisecond, so the engines see only what those leave.
	for _, limit := range []time.Duration{0, min(time.Second+2*time.Since(start), a.Limit)} {
		text = Reduce(ctx, text, func(candidate string) bool {
			found, _ := r.contradicted(ctx, candidate, limit) // a candidate that fails is just not taken
			if found = found && (compiles == nil || compiles()); found {
				a.Shrunk(candidate)
			}
			return found
		})
	}
	return text, nil
}

// linkNeighbours makes what lies beside a program appear beside its candidate, so that the analyzer finds its headers.
// If that fails, the analyzer says which one it misses.
func linkNeighbours(program, candidate string) {
	dir, _ := filepath.Abs(filepath.Dir(program))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.EqualFold(entry.Name(), filepath.Base(candidate)) {
			_ = os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(filepath.Dir(candidate), entry.Name()))
		}
	}
}

func compilerFlags(o frontend.Options) (flags []string) {
	for _, dir := range o.IncludeDirs {
		flags = append(flags, "-I", dir)
	}
	for _, macro := range o.Defines {
		flags = append(flags, "-D", macro)
	}
	return flags
}

// contradicted reports whether a claim about text is contradicted by a random run, or by the engines within limit.
func (r *reduction) contradicted(ctx context.Context, text string, limit time.Duration) (bool, error) {
	file := &source.File{Name: r.path, Text: text}
	if _, err := frontend.ParseContext(ctx, file, r.Reading); err != nil {
		return false, err
	}
	if err := os.WriteFile(r.path, []byte(text), 0o666); err != nil {
		return false, err
	}
	p, fitted, err := r.Claims(ctx, file)
	if err != nil {
		return false, err
	}
	fitted = slices.DeleteFunc(fitted, func(c bridge.Claim) bool {
		return c.Unread != nil || r.wrong != nil && (c.Verdict != r.wrong.Verdict || c.Check.Kind != r.wrong.Check.Kind)
	})
	wrong := bridge.Falsify(ctx, p, fitted)
	if wrong == nil && limit > 0 && len(fitted) > 0 {
		wrong, err = r.judge(ctx, p, fitted, limit)
	}
	r.wrong = cmp.Or(r.wrong, wrong)
	return wrong != nil, err
}

func (r *reduction) judge(ctx context.Context, p *cfg.Program, fitted []bridge.Claim, limit time.Duration) (*bridge.Claim, error) {
	solving, err := r.Engines()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	review, err := bridge.Judge(ctx, p, fitted, bridge.CheckOptions{SolveOptions: solving})
	if err != nil {
		return nil, err
	}
	for _, ruling := range review.Rulings {
		if ruling.Status == bridge.Contradicted {
			return &ruling.Claim, nil
		}
	}
	return nil, nil
}
