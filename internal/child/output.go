package child

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// maxComplaint is how many bytes of standard error an error quotes.
const maxComplaint = 300

// Output runs a program and returns its standard output, also if it fails. It kills a program
// that prints more than limit bytes, and whatever the program leaves behind.
func Output(ctx context.Context, limit int, path string, args ...string) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stdout := &capped{limit: limit, full: func() { stop(fmt.Errorf("it printed more than %d MiB", limit>>20)) }}
	stderr := &capped{limit: maxComplaint, full: func() {}}
	cmd := Command(ctx, path, args...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	wait, err := Start(cmd)
	if err == nil {
		err = wait()
	}
	switch said, _, _ := strings.Cut(strings.TrimSpace(stderr.text.String()), "\n"); {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay):
		err = nil
	case err != nil && said != "":
		err = fmt.Errorf("%w: %s", err, said)
	}
	return stdout.text.String(), err
}

// A capped keeps the start of what is written to it.
type capped struct {
	text  strings.Builder
	limit int
	full  func()
}

func (c *capped) Write(p []byte) (int, error) {
	room := c.limit - c.text.Len()
	if c.text.Write(p[:min(len(p), room)]); len(p) > room {
		c.full()
	}
	return len(p), nil
}
