package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// showUsage makes a wrong number of operands show how cmd is used.
func showUsage(cmd *cobra.Command) *cobra.Command {
	count := cmd.Args
	cmd.Args = func(cmd *cobra.Command, operands []string) error {
		if count(cmd, operands) != nil {
			return fmt.Errorf("usage: %s; see '%s --help'", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
	return cmd
}

// noteOutputs records the files that cmd will replace, and refuses an operand among them.
func (c *console) noteOutputs(cmd *cobra.Command, operands []string) error {
	for _, name := range []string{"output", "certificate", "witness", "harness", "write-baseline", "html"} {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			if info, err := os.Stat(flag.Value.String()); err == nil && info.Mode().IsRegular() {
				c.outputs = append(c.outputs, output{name, info})
			}
		}
	}
	for _, path := range operands {
		if err := c.spare(path); err != nil {
			return err
		}
	}
	return nil
}

// An output is an existing file that a flag names for writing.
type output struct {
	flag string
	file os.FileInfo
}

// spare refuses an input that is also an output, since writing that would lose the user's file.
func (c *console) spare(path string) error {
	input, err := os.Stat(path)
	for _, o := range c.outputs {
		if err == nil && os.SameFile(input, o.file) {
			return fmt.Errorf("--%s would overwrite the input %s; name another file", o.flag, path)
		}
	}
	return nil
}
