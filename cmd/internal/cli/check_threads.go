package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
)

// admitProperty refuses a property that needs threads, or that cannot have them.
func admitProperty(p *cfg.Program) error {
	switch {
	case !p.Threads && p.Property == property.NoDataRace:
		return fmt.Errorf("%s: %s is a property of C programs%w", p.File.Name, p.Property, exitRejected)
	case p.Threads && property.Named(p.Property).Sequential:
		return fmt.Errorf("%s: threads are not supported for the property %s%w", p.File.Name, p.Property, exitRejected)
	}
	return nil
}

// admitThreads refuses, before any work, what a program with threads cannot have.
// Of the command's own flags it admits only those that are known to apply.
func (f *checkCmd) admitThreads(cmd *cobra.Command, p *cfg.Program) error {
	err := admitProperty(p)
	if err != nil || !p.Threads {
		return err
	}
	admitted := append([]string{"digests", "certificate", "engine", "sarif", "ignore-params"}, ciFlagNames...)
	if p.Property != property.NoDataRace {
		admitted = append(admitted, "check")
	}
	cmd.LocalNonPersistentFlags().VisitAll(func(given *pflag.Flag) {
		if given.Changed && f.reading.Lookup(given.Name) == nil && !slices.Contains(admitted, given.Name) {
			err = fmt.Errorf("%s: --%s is not supported with threads or for data races%w", p.File.Name, given.Name, exitRejected)
		}
	})
	return err
}
