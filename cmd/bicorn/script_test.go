package main

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"bicorn/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bicorn": main})
}

func TestScripts(t *testing.T) {
	newGCC := cmp.Or(os.Getenv("BICORN_NEW_GCC"), "gcc")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("BICORN_Z3", os.Getenv("BICORN_Z3"))
			env.Setenv("NEW_GCC", newGCC)
			env.Setenv("ROOT", testenv.Root(t))
			return nil
		},
		Condition: func(name string) (bool, error) {
			probe := map[string][]string{
				"benchexec": {"python3", "-c", "import benchexec"},
				"gcc-sarif": {newGCC, "-fdiagnostics-format=sarif-stderr", "-fsyntax-only", "-xc", os.DevNull},
			}[name]
			if probe == nil {
				return false, errors.New("unknown condition " + name)
			}
			return exec.CommandContext(t.Context(), probe[0], probe[1:]...).Run() == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "recheck": recheck(t)},
	})
}

// recheck runs "recheck FILE", and requires that every independent solver confirms that certificate.
func recheck(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(testenv.Confirm(t, ts.ReadFile(args[0])))
	}
}

// exits runs "exits CODE PROGRAM ARGS..." and requires that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		failure, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = failure.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
