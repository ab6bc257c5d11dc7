package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bicorn/cmd/internal/playground"
	"bicorn/cmd/internal/playground/native"
)

// A serveCmd is the command serve, with its flags.
type serveCmd struct {
	*app
	html   string
	port   int
	noOpen bool
}

func (f *serveCmd) register(cmd *cobra.Command, port int) {
	cmd.Flags().StringVar(&f.html, "html", "", "save the playground as one `FILE` that needs no server, with the result inside")
	cmd.Flags().IntVar(&f.port, "port", port, "serve the playground on this `port` of 127.0.0.1; 0 is any free one")
	cmd.Flags().BoolVar(&f.noOpen, "no-open", false, "print the playground's address, and start no browser")
}

func serveCommand(a *app) *cobra.Command {
	const usualPort = 7117
	f := &serveCmd{app: a}
	cmd := &cobra.Command{
		Use:   "serve [FILE]",
		Short: "Open the playground: edit a program, and see states, sequents, graphs and the solver's steps",
		Example: `  bicorn serve
  bicorn serve program.c --port 0
  bicorn serve --html playground.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.page(cmd, args, true) },
	}
	a.languageFlags(cmd)
	f.register(cmd, usualPort)
	return cmd
}

// withPage gives a command on files the flags --playground and --html, which then do its work.
// A saved page holds the result of the full check if checks is set, and else the native one.
func withPage(a *app, cmd *cobra.Command, checks bool) *cobra.Command {
	f := &serveCmd{app: a}
	serves := cmd.Flags().Bool("playground", false, "open the program in the playground")
	f.register(cmd, 0)
	cmd.MarkFlagsMutuallyExclusive("playground", "html")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case !*serves && (cmd.Flags().Changed("port") || f.noOpen):
			return errors.New("--port and --no-open apply only with --playground")
		case !*serves && f.html == "":
			return run(cmd, args)
		case len(args) > 1:
			return errors.New("--playground and --html are for one program at a time")
		}
		return f.page(cmd, args, checks)
	}
	return cmd
}

func (f *serveCmd) page(cmd *cobra.Command, args []string, checks bool) error {
	start, err := f.pageStart(cmd, args)
	if err != nil {
		return err
	}
	p := playground.Playground{Z3: f.z3Path, Jobs: f.jobs}
	if f.html != "" {
		html, err := p.Save(cmd.Context(), start, checks)
		if err != nil {
			return err
		}
		return f.write(f.html, func(w io.Writer) error { _, err := w.Write(html); return err })
	}
	return p.Serve(cmd.Context(), f.port, start, func(address string) {
		fmt.Fprintln(f.stdout, "The playground is at", address)
		if !f.noOpen {
			go f.openBrowser(address)
		}
	})
}

func (c *console) openBrowser(address string) {
	if err := browser.OpenURL(address); err != nil {
		fmt.Fprintf(c.stderr, "bicorn: open that address yourself, because no browser started: %v\n", err)
	}
}

// pageStart returns the program of args, if there is one, and the flags of cmd as the page's settings.
func (f *serveCmd) pageStart(cmd *cobra.Command, args []string) (start playground.Start, err error) {
	start.Settings = map[string]string{}
	cmd.Flags().Visit(func(given *pflag.Flag) {
		switch given.Name {
		case "playground", "html", "port", "no-open", "z3", "jobs", "language":
		default:
			start.Settings[given.Name] = strings.Join(valuesOf(given), ",")
			if values := valuesOf(given); given.Name == "ltl" && len(values) > 1 {
				start.Settings[given.Name] = "(" + strings.Join(values, ") && (") + ")"
			}
			if !native.Offers(given.Name) {
				err = fmt.Errorf("the playground has no setting for --%s", given.Name)
			}
		}
	})
	if err != nil || len(args) == 0 {
		return start, cmp.Or(err, start.CheckSettings())
	}
	path := args[0]
	if cmd.Name() == "explain" {
		if path, start.Line, err = splitLine(path); err != nil {
			return start, err
		}
	}
	file, readings, err := f.readings(cmd.Context(), path)
	if err != nil {
		return start, err
	}
	options := readings[0]
	var properties []string
	for _, reading := range readings {
		if properties = append(properties, reading.Property); reading.Entry != options.Entry {
			return start, errors.New("the playground takes one entry")
		}
	}
	start.Name, start.Source, start.Language = file.Name, file.Text, options.LanguageOf(file)
	// A property file or a task definition may have chosen these.
	if options.Property != "" {
		start.Settings["property"] = strings.Join(properties, ",")
	}
	if delete(start.Settings, "data-model"); options.ILP32 {
		start.Settings["data-model"] = "ILP32"
	}
	return start, start.CheckSettings()
}
