package cli

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bicorn/bridge"
	"bicorn/horn"
	"bicorn/internal/child"
	"bicorn/logic/chc"
)

// engineFlags holds the flags that choose the engines for clauses.
type engineFlags struct {
	engines      []string
	noInvariants bool
	external     string
}

func (f *engineFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.engines, "engine", nil, "run only these `engines`: "+strings.Join(bridge.EngineNames(), ", "))
	cmd.Flags().BoolVar(&f.noInvariants, "no-invariants", false, "keep our invariants from the Horn engines")
	cmd.Flags().StringVar(&f.external, "external", "", "add a Horn solver as the engine \"external\": a `command` that takes a file and prints its evidence")
}

// solveOptions returns what the flags ask for, with the solver and the number of cores.
func (r *resources) solveOptions(f *engineFlags) (bridge.SolveOptions, error) {
	o := bridge.SolveOptions{Engines: f.engines, NoInvariants: f.noInvariants, Jobs: r.jobs}
	names := bridge.EngineNames()
	if f.external != "" {
		engine, err := externalEngine(f.external)
		if err != nil {
			return o, fmt.Errorf("--external: %w", err)
		}
		o.Extra, names = append(o.Extra, engine), append(names, engine.Name())
	}
	for _, name := range f.engines {
		if !slices.Contains(names, name) {
			return o, fmt.Errorf("there is no engine %q; choose from %s, or add one with --external", name, strings.Join(names, ", "))
		}
	}
	var err error
	o.Z3, err = r.z3()
	return o, err
}

func externalEngine(command string) (chc.Engine, error) {
	words, err := child.Split(command)
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil, err
	}
	return horn.External(words[0], words[1:]...), nil
}
