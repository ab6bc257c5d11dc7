package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"bicorn/cmd/internal/sarif"
	"bicorn/cmd/internal/terminal"
	"bicorn/internal/deadline"
	"bicorn/internal/source"
)

// A console is the streams and files of a command, and the form that its reports take.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	// interrupt ends at Ctrl-C.
	interrupt context.Context
	// files, if not nil, is read in place of the disk, as in frontend.Options.
	files fs.FS

	json    bool
	outputs []output
	// sarif, if not nil, collects the reports instead of standard output.
	sarif *sarif.Log
}

// read returns the text of a file, or of standard input for "-".
func (c *console) read(path string) (*source.File, error) {
	if path == "-" {
		return c.await(path, func() (*source.File, error) { return source.Read(path, c.stdin) })
	}
	if err := c.spare(path); err != nil {
		return nil, err
	}
	return c.await(path, func() (*source.File, error) {
		f, err := c.open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return source.Read(path, f)
	})
}

// await returns what read does, unless Ctrl-C comes first. A pipe or a terminal may keep read waiting for ever.
func (c *console) await(path string, read func() (*source.File, error)) (*source.File, error) {
	f, err := deadline.Run(c.interrupt, read)
	if errors.Is(err, context.Canceled) {
		err = interruptedReading(path)
	}
	return f, err
}

func interruptedReading(path string) error {
	return fmt.Errorf("%s: interrupted while it was read%w", path, exitUndecided)
}

func (c *console) open(path string) (fs.File, error) {
	if c.files == nil || !filepath.IsAbs(path) {
		return os.Open(path)
	}
	return c.files.Open(strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path)), "/"))
}

// write gives a file the content that fill writes, whole or not at all.
// The paths "" and "-" stand for standard output.
func (c *console) write(path string, fill func(io.Writer) error) error {
	if path == "" || path == "-" {
		return buffered(c.stdout, fill)
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		// Renaming would replace a device, a pipe or a link instead of writing through it.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
		if err != nil {
			return err
		}
		return cmp.Or(buffered(f, fill), f.Close())
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err)) // without the temporary name
	}
	defer func() { _ = pending.Cleanup() }() // does nothing once the file is in place
	if err := buffered(pending, fill); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

func buffered(w io.Writer, fill func(io.Writer) error) error {
	b := bufio.NewWriter(w)
	return cmp.Or(fill(b), b.Flush())
}

// printJSON prints value as one line of standard output.
func (c *console) printJSON(value any) error {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// writeText is write for content that is at hand.
func (c *console) writeText(path, text string) error {
	return c.write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// print writes text for people to standard output.
func (c *console) print(fill func(terminal.Printer)) error {
	return buffered(c.stdout, func(w io.Writer) error {
		fill(terminal.Printer{Writer: w, Colour: terminal.WantsColour(c.stdout)})
		return nil
	})
}

// show prints a report as JSON or for people, as --json says.
func (c *console) show(report interface{ Print(terminal.Printer) }) error {
	if c.sarif != nil {
		return c.sarif.Add(report)
	}
	if c.json {
		return c.printJSON(report)
	}
	return c.print(report.Print)
}

// asOperand returns a path in a form that no command takes for a flag.
func asOperand(path string) string {
	if path != "-" && strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
