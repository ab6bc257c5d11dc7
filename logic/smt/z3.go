// Package smt runs Z3 as a child process and talks SMT-LIB to it over pipes.
package smt

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"bicorn/internal/child"
)

// memoryMB is the memory limit of each Z3 process.
const memoryMB = 4096

// A Z3 is an installed solver. It is safe for concurrent use.
type Z3 struct {
	Path string

	plain   *Z3 // if this one is for reals
	once    sync.Once
	version string
}

// Find returns the solver at path, or else at $BICORN_Z3, or else z3 on the PATH.
func Find(path string) (*Z3, error) {
	name := cmp.Or(path, os.Getenv("BICORN_Z3"), "z3")
	found, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("cannot find Z3 as %q: install it (apt-get install z3, or brew install z3), or name it with --z3 or BICORN_Z3", name)
	}
	return &Z3{Path: found}, nil
}

// Version returns a version such as "4.8.12", or "" if the program does not tell. The first call starts a process.
func (z *Z3) Version() string {
	if z.plain != nil {
		return z.plain.Version()
	}
	z.once.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		if out, err := child.Output(ctx, 1<<20, z.Path, "-version"); err == nil {
			z.version = regexp.MustCompile(`\d+(\.\d+)+`).FindString(out)
		}
	})
	return z.version
}

// A Pipe is a conversation with one Z3 process, for one goroutine at a time.
// After the first error every call fails.
type Pipe struct {
	ctx    context.Context
	stop   context.CancelFunc
	wait   func() error
	in     io.Writer
	out    *bufio.Reader
	queued strings.Builder
	err    error
	reaped sync.Once
}

// Open starts "z3 -in" with further options. The process ends with ctx, or on Close, which must be called.
func (z *Z3) Open(ctx context.Context, options ...string) (*Pipe, error) {
	args := append([]string{"-in", fmt.Sprintf("-memory:%d", memoryMB)}, options...)
	if deadline, ok := ctx.Deadline(); ok {
		// Z3 counts this limit in milliseconds, in 32 bits.
		if seconds := int64(time.Until(deadline).Seconds()) + 2; seconds > 0 && seconds < 1<<21 {
			args = append(args, fmt.Sprintf("-T:%d", seconds))
		}
	}
	ctx, stop := context.WithCancel(ctx)
	cmd := child.Command(ctx, z.Path, args...)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	wait, startErr := child.Start(cmd)
	if err := cmp.Or(inErr, outErr, startErr); err != nil {
		stop()
		return nil, fmt.Errorf("cannot start Z3: %w", err)
	}
	return &Pipe{ctx: ctx, stop: stop, wait: wait, in: in, out: bufio.NewReader(out)}, nil
}

// Send queues commands that print nothing. They go out with the next Ask.
func (p *Pipe) Send(commands string) {
	p.queued.WriteString(commands)
	p.queued.WriteByte('\n')
}

// endMark is echoed after each batch, so that a reply of any shape has a known end.
const endMark = "bicorn-end"

// Ask sends the queued commands and these, and returns all that Z3 printed for them.
// An "(error" in that is fatal, because Z3 drops a command that it dislikes and goes on.
func (p *Pipe) Ask(commands string) (string, error) {
	if p.err != nil {
		return "", p.err
	}
	p.Send(commands + "\n(echo \"" + endMark + "\")")
	batch := p.queued.String()
	p.queued.Reset()
	// Z3 may print before it has read everything. If the write fails, so does the read.
	go func() { _, _ = io.WriteString(p.in, batch) }()
	var reply strings.Builder
	for {
		line, err := p.out.ReadString('\n')
		switch line = strings.TrimSpace(line); {
		case strings.Trim(line, `"`) == endMark:
			return strings.TrimSpace(reply.String()), nil
		case strings.HasPrefix(line, "(error"):
			return "", p.fail(fmt.Errorf("the solver reported %s", line))
		case err != nil:
			return "", p.fail(cmp.Or(p.ctx.Err(), errors.New("the solver died")))
		}
		reply.WriteString(line + "\n")
	}
}

func (p *Pipe) fail(err error) error {
	p.err = err
	p.Close()
	return err
}

// Err returns the error that ended the conversation, if any.
func (p *Pipe) Err() error { return p.err }

// Close kills the process and waits for it.
func (p *Pipe) Close() {
	p.stop()
	p.reaped.Do(func() { _ = p.wait() }) // a killed process always reports an error
}
