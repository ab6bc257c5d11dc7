package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"bicorn/cmd/internal/sarif"
)

// withSARIF gives a command the flag --sarif, under which all its reports go into one log.
func (c *console) withSARIF(cmd *cobra.Command) *cobra.Command {
	wanted, run := cmd.Flags().Bool("sarif", false, "print the findings as SARIF, for code-scanning tools"), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case !*wanted:
			return run(cmd, args)
		case c.json:
			return errors.New("--sarif cannot be combined with --json")
		}
		c.sarif = &sarif.Log{}
		err := run(cmd, args)
		c.logFailure(err)
		return cmp.Or(c.printJSON(c.sarif.Document(version)), err)
	}
	return cmd
}

// logFailure puts an error in the log, if there is one, unless the error is a mere exit code.
func (c *console) logFailure(err error) {
	if c.sarif != nil && err != nil && err.Error() != "" {
		c.sarif.Fail(err)
	}
}
