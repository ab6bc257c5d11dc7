// Package external runs another Horn solver, such as Golem or Eldarica, as an engine.
package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bicorn/horn/internal/driver"
	"bicorn/internal/child"
	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// patience allows for solvers that are slow to start.
const patience = time.Second

// An Engine is a program and its arguments. It gets the path of a file in CHC-COMP format in place of "{}", or else last.
type Engine []string

// Name implements chc.Engine.
func (Engine) Name() string { return "external" }

// Takes implements chc.Specialist.
func (Engine) Takes() term.Theory { return ^term.Functions }

// Solve implements chc.Engine.
func (e Engine) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	return driver.Solver{Attempt: e.attempt, Exact: true, Patience: patience}.Solve(ctx, p)
}

func (e Engine) attempt(ctx context.Context, system *chc.System) (driver.Outcome, error) {
	printed, err := e.run(ctx, system)
	if err != nil {
		return driver.Outcome{}, err
	}
	symbols := chcio.ScriptSymbols(system)
	out, err := chcio.ReadOutput(printed, symbols)
	switch {
	case err != nil:
		return driver.Outcome{}, err
	case out.Status == chc.Sat && out.Model == nil && len(system.Preds) > 0:
		return driver.Outcome{}, errors.New("it said sat but printed no model")
	case out.Status == chc.Sat:
		return driver.Outcome{Model: out.Model.QuantifierFree()}, nil
	case out.Status == chc.Unsat:
		return refutation(printed, system, symbols)
	}
	return driver.Outcome{}, fmt.Errorf("it printed %.80q", printed.Line(1))
}

// run returns what the solver prints. Its exit code means nothing, unless it prints nothing.
func (e Engine) run(ctx context.Context, system *chc.System) (*source.File, error) {
	dir, err := os.MkdirTemp("", "bicorn-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	script, err := os.Create(filepath.Join(dir, "clauses.smt2"))
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(chcio.WriteScript(script, system, chcio.Header{}), script.Close()); err != nil {
		return nil, err
	}
	printed, err := child.Output(ctx, source.MaxBytes, e[0], e.args(script.Name())...)
	if printed == "" || ctx.Err() != nil {
		return nil, cmp.Or(err, errors.New("it printed nothing"))
	}
	return source.Read("its output", strings.NewReader(printed))
}

func (e Engine) args(path string) []string {
	args := slices.Clone(e[1:])
	if i := slices.Index(args, "{}"); i >= 0 {
		return slices.Replace(args, i, i+1, path)
	}
	return append(args, path)
}

func refutation(printed *source.File, system *chc.System, symbols chcio.Symbols) (driver.Outcome, error) {
	items, err := smtlib.Parse(printed)
	if err != nil {
		return driver.Outcome{}, err
	}
	root := driver.FromListing(printed, items, symbols)
	if root == nil {
		if root = driver.FromProof(printed, items, symbols); len(root.Premises) == 0 && len(system.Preds) > 0 {
			return driver.Outcome{}, errors.New("it said unsat but printed no derivation")
		}
	}
	// The script joins several queries by a predicate of its own.
	for _, premise := range root.Premises {
		if !slices.Contains(system.Preds, premise.Atom.Pred) {
			root = &driver.Fact{Premises: premise.Premises}
		}
	}
	return driver.Outcome{Refutation: root}, nil
}
