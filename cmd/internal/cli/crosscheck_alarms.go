package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"bicorn/bridge"
	"bicorn/cmd/internal/report"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
)

// triage rules on the alarms about a program, from the entry of each of readings.
func (f *crosscheckCmd) triage(cmd *cobra.Command, path string, file *frontend.File, readings []frontend.Options, alarms *bridge.Alarms) (*report.Review, error) {
	if f.language.properties != nil || f.checksAssume {
		return nil, errors.New("--property and --checks-assume do not apply to alarms, which say themselves what is to be checked")
	}
	alarms.Sound = alarms.Sound || f.sound
	var graphs []*cfg.Program
	for _, reading := range readings {
		if alarms.Entry != "" && cmp.Or(reading.Entry, alarms.Entry) != alarms.Entry {
			return nil, fmt.Errorf("%s: the report is about the runs from %s, not from %s%w", file.Name, alarms.Entry, reading.Entry, exitRejected)
		}
		reading.Entry, reading.Partial = cmp.Or(reading.Entry, alarms.Entry), true
		for _, reading.Property = range bridge.TriageProperties(alarms) {
			p, err := f.lower(cmd.Context(), file, reading)
			if err != nil {
				return nil, err
			}
			graphs = append(graphs, p)
		}
	}
	options, limit, err := f.checkOptions(&f.methodFlags, graphs[0])
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), limit)
	defer cancel()
	var done func()
	options.Progress, done = terminal.Progress(f.stderr)
	t, err := bridge.Triage(ctx, graphs, alarms, bridge.VerifyOptions{CheckOptions: options})
	if done(); err != nil {
		return nil, err
	}
	if f.certificate != "" {
		err = f.write(f.certificate, t.WriteCertificate)
	}
	return report.NewTriage(t, func(p *cfg.Program) []string { return forOneReading(f.replayCommand(cmd, path), p) }), err
}

// logsIn returns one report with the alarms of the .sarif files under a folder, of which a build writes one for each unit.
func (c *console) logsIn(folder string) (all *bridge.Claims, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".sarif" {
			return err
		}
		switch one, err := c.readClaims(path); {
		case err != nil:
			return err
		case one.Alarms == nil:
			return fmt.Errorf("%s is no log in SARIF%w", path, exitSyntax)
		case all == nil:
			all = one
		default:
			all.Alarms.Include(one.Alarms)
		}
		return nil
	})
	if err == nil && all == nil {
		err = fmt.Errorf("--claims: there is no .sarif file under %s", folder)
	}
	return all, err
}
