package terminal

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	quietTime = 500 * time.Millisecond // work that ends sooner shows no progress
	frameTime = 100 * time.Millisecond
	dots      = 14 // the library's number for the spinner of Braille dots
)

// Progress shows a spinner with the latest status on w, if w is a terminal and the work takes
// more than a moment. Stop removes it.
func Progress(w io.Writer) (status func(string), stop func()) {
	if !Is(w) {
		return func(string) {}, func() {}
	}
	var latest atomic.Value
	latest.Store("")
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		select {
		case <-stopping:
			return
		case <-time.After(quietTime):
		}
		bar := progressbar.NewOptions(-1, progressbar.OptionSetWriter(w), progressbar.OptionSpinnerType(dots),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
		for {
			bar.Describe(Plain(latest.Load().(string)))
			_ = bar.Add(1) // progress that cannot be shown is no reason to fail
			select {
			case <-stopping:
				_ = bar.Finish()
				return
			case <-time.After(frameTime):
			}
		}
	}()
	return func(text string) { latest.Store(text) }, sync.OnceFunc(func() { close(stopping); <-stopped })
}
