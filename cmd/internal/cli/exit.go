package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bicorn/internal/source"
)

// An exit is an error that only sets the exit code: the command has already said why.
// Wrap one with fmt.Errorf("…%w", exit) to print a message as well; it adds no text.
type exit int

// The exit codes, which scripts rely on.
const (
	exitOK           exit = 0
	exitUsage        exit = 1 // also I/O, and no Z3
	exitSyntax       exit = 2
	exitTimeout      exit = 3 // analyze only
	exitRejected     exit = 4 // ill-formed, unsupported or over a limit
	exitViolated     exit = 10
	exitUndecided    exit = 11
	exitContradicted exit = 12
)

func (e exit) Error() string { return "" }

// exitCode prints err, if it has anything to say, and returns the exit code that it stands for.
func (c *console) exitCode(err error) int {
	if err == nil {
		return int(exitOK)
	}
	code, prefix := exitUsage, "bicorn: "
	if bad, ok := errors.AsType[*source.Error](err); ok {
		code, prefix = exitRejected, ""
		if bad.Syntax {
			code = exitSyntax
		}
	}
	if explicit, ok := errors.AsType[exit](err); ok {
		code = explicit
	}
	if message := err.Error(); message != "" {
		fmt.Fprintln(c.stderr, prefix+message)
		if faults := source.Faults(err); len(faults) > 0 && message == faults[0].Error() { // advice says that the others mean nothing
			for _, further := range faults[1:] {
				fmt.Fprintln(c.stderr, further)
			}
		}
	}
	return int(code)
}

// severity orders the exit codes: of those for several files, the latest in this list stands for all.
var severity = []exit{exitOK, exitUndecided, exitViolated, exitContradicted, exitTimeout, exitRejected, exitSyntax, exitUsage}

// eachFile works on each path in turn, until an interrupt. A failure is reported and does not stop the others.
func (c *console) eachFile(ctx context.Context, paths []string, work func(path string) error) error {
	worst := 0
	for _, path := range paths {
		var err error
		if ctx.Err() != nil {
			err = fmt.Errorf("%s: skipped after the interrupt%w", path, exitUndecided)
		} else {
			err = work(path)
		}
		c.logFailure(err)
		worst = max(worst, slices.Index(severity, exit(c.exitCode(err))))
	}
	return severity[worst]
}
