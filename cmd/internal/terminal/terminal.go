// Package terminal writes for people: colour and progress where there is a terminal, plain text elsewhere.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/fatih/color"
	"golang.org/x/term"

	"bicorn/frontend"
	"bicorn/internal/source"
)

// maxWidth bounds the characters of users' text that one line shows.
const maxWidth = 160

// maxIndent bounds the calls in progress that a trace shows by indentation.
const maxIndent = 8

// A Colour is a way to paint text.
type Colour = color.Attribute

// The colours of good, bad and open news, and of what matters less.
const (
	Good  = color.FgGreen
	Bad   = color.FgRed
	Open  = color.FgYellow
	Faint = color.Faint
	Usual = color.Attribute(39)
)

// A Printer writes to a stream that keeps its own errors, such as a bufio.Writer.
type Printer struct {
	io.Writer
	Colour bool
}

// Is reports whether w is a terminal.
func Is(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// WantsColour reports whether w is a terminal whose user has not turned colour off.
func WantsColour(w io.Writer) bool { return Is(w) && !color.NoColor }

// Printf is fmt.Fprintf.
func (p Printer) Printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// Paint returns text in a colour, if p has colour.
func (p Printer) Paint(attribute Colour, text string) string {
	if !p.Colour {
		return text
	}
	return color.New(attribute).Sprint(text)
}

// Quote prints the source line of pos.
func (p Printer) Quote(f *source.File, pos source.Pos) {
	f, pos = f.Holding(pos)
	line := f.Line(pos.Line)
	if pos.Column > maxWidth/2 && pos.Column <= len(line) {
		line = "…" + line[pos.Column-1:]
	}
	p.Printf("%s %s\n", p.Paint(Faint, fmt.Sprintf("%5d |", pos.Line)), Plain(strings.TrimSpace(line)))
}

// Trace prints the steps of a run as a table.
func (p Printer) Trace(indent string, steps []frontend.Step) {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for i, s := range steps {
		place := "…"
		if s.Line > 0 {
			place = s.String()
		}
		if s.Thread > 0 {
			place = fmt.Sprintf("thread %d  %s", s.Thread, place)
		}
		gap := "\t"
		if i == len(steps)-1 && len(s.Text) > longConclusion {
			gap = "  "
		}
		fmt.Fprintf(table, "%s\t%s%s%s%s\n", place, strings.Repeat("  ", min(s.Depth, maxIndent)), Plain(s.Text), gap, Plain(s.Effect()))
	}
	_ = table.Flush() // a strings.Builder does not fail
	for line := range strings.Lines(b.String()) {
		p.Printf("%s%s\n", indent, strings.TrimRight(line, " \n"))
	}
}

// A last step of more than longConclusion bytes does not push the values of the others to the right.
const longConclusion = 40

// Plain returns users' text as one short line that cannot control a terminal.
func Plain(text string) string {
	runes := []rune(text[:min(len(text), utf8.UTFMax*maxWidth+1)])
	if len(runes) > maxWidth {
		runes = append(runes[:maxWidth], '…')
	}
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	return string(runes)
}

// Count returns "1 check" or "2 checks".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
