package terminal

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	quietTime = 500 * time.Millisecond // work that ends sooner shows no progress
	frameTime = 100 * time.Millisecond
	dots      = 14 // the library's number for the spinner of Braille dots
	barWidth  = 20
)

// A Meter shows how far some work has come, on a terminal and once the work has taken more than a moment.
type Meter struct {
	// Stop removes it.
	Stop func()

	w              io.Writer
	shown, verbose bool

	mutex  sync.Mutex
	status string
	done   int
	news   []string // for the next frame
}

// NewMeter starts a bar for so many pieces of work, or a spinner if there are none to count.
// A verbose meter tells its news even where w is no terminal, or the work is short.
func NewMeter(w io.Writer, pieces int, verbose bool) *Meter {
	m := &Meter{w: w, shown: Is(w), verbose: verbose, Stop: func() {}}
	if m.shown {
		stopping, stopped := make(chan struct{}), make(chan struct{})
		go func() {
			defer close(stopped)
			m.draw(pieces, stopping)
		}()
		m.Stop = sync.OnceFunc(func() { close(stopping); <-stopped })
	}
	return m
}

// Progress is a meter that shows only a spinner and the latest status.
func Progress(w io.Writer) (status func(string), stop func()) {
	m := NewMeter(w, 0, false)
	return m.Status, m.Stop
}

// Status says what is being done.
func (m *Meter) Status(text string) { m.change(func() { m.status = text }) }

// Advance counts one more piece as done.
func (m *Meter) Advance() { m.change(func() { m.done++ }) }

// Tell prints a line that stays, above the bar.
func (m *Meter) Tell(line string) {
	m.change(func() {
		if m.shown {
			m.news = append(m.news, line)
		} else if m.verbose {
			fmt.Fprintln(m.w, Plain(line))
		}
	})
}

func (m *Meter) change(f func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	f()
}

// draw keeps the bar up to date. Progress that cannot be shown is no reason to fail, so it ignores errors.
func (m *Meter) draw(pieces int, stopping <-chan struct{}) {
	if !m.verbose {
		select {
		case <-stopping:
			return
		case <-time.After(quietTime):
		}
	}
	options := []progressbar.Option{progressbar.OptionSetWriter(m.w), progressbar.OptionSpinnerType(dots), progressbar.OptionSetSpinnerChangeInterval(0)}
	if pieces > 0 {
		options = append(options, progressbar.OptionSetWidth(barWidth), progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	} else {
		pieces = -1
	}
	bar := progressbar.NewOptions(pieces, options...)
	for frame, last := 1, false; !last; frame++ {
		select {
		case <-stopping:
			last = true
		case <-time.After(frameTime):
		}
		m.change(func() {
			for _, line := range m.news {
				_ = bar.Clear()
				fmt.Fprintln(m.w, Plain(line))
			}
			m.news = nil
			if bar.Describe(Plain(m.status)); pieces > 0 {
				_ = bar.Set(min(m.done, pieces-1)) // a full bar would stop drawing
			} else {
				_ = bar.Set(frame)
			}
		})
	}
	_ = bar.Clear()
}
