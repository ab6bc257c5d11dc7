package cli

import (
	"time"

	"bicorn/absint"
	"bicorn/cmd/internal/params"
	"bicorn/frontend/cfg"
)

// analysis returns the configuration and the time limit for p, from the flags and its PARAM header.
// The configuration has no Analyses unless the user named some.
func (a *app) analysis(flags *params.Flags, p *cfg.Program) (absint.Config, time.Duration, error) {
	header := p.File
	if p.Language != "vimp" {
		header = nil
	}
	settings, err := flags.For(header)
	if settings.Timeout > 0 {
		return settings.Config, seconds(settings.Timeout), err
	}
	return settings.Config, a.timeLimit(), err
}
