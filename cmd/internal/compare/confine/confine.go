// Package confine runs commands under limits that cover all their descendants, and measures them.
//
// The commands are children of a supervisor, a process of its own that runs [Serve]. It adopts
// whatever they orphan, so daemons stay in sight, and it watches its standard input, so it cleans up
// even after its client has been killed with SIGKILL. It needs no privileges and no control groups.
package confine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// MaxOutput is how many bytes a command may print on each stream before it is stopped.
const MaxOutput = 32 << 20

// signalDelay is how long a signal that has reached a command may take to reach us too.
const signalDelay = 200 * time.Millisecond

// A Request is a command and its limits.
type Request struct {
	Args      []string
	Wall, CPU time.Duration
	Memory    int64 // resident bytes, summed over the processes
}

// A Limit is a reason for stopping a command.
type Limit string

// The limits.
const (
	Wall   Limit = "wall time"
	CPU    Limit = "CPU time"
	Memory Limit = "memory"
	Output Limit = "output"
)

// An Outcome tells how a command ended and what all its processes used.
type Outcome struct {
	Exceeded  Limit          // "" if the command ended by itself
	Failure   string         // why it could not be started or watched
	Exit      int            // -1 after a signal
	Signal    syscall.Signal // 0 after an exit
	Wall, CPU time.Duration
	Memory    int64 // the peak, in bytes

	Stdout, Stderr []byte `json:"-"`
}

// A Box runs one command at a time, always on the same cores.
type Box struct {
	serve   []string
	cores   []int
	claims  []io.Closer
	scratch string

	supervisor *exec.Cmd
	requests   io.WriteCloser
	replies    *json.Decoder
}

// A setup is the first message to a supervisor.
type setup struct {
	Scratch string
	Cores   []int
}

// Open returns a box with the given number of cores, which the caller must Close.
// The command serve must call [Serve].
func Open(serve []string, cores int) (*Box, error) {
	b := &Box{serve: serve}
	b.cores, b.claims = claimCores(cores)
	if err := b.start(); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Box) start() (err error) {
	if b.scratch, err = os.MkdirTemp("", "bicorn-run-"); err != nil {
		return err
	}
	cmd := exec.Command(b.serve[0], b.serve[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // to survive a signal to the client's group
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return fmt.Errorf("cannot start a supervisor: %w", err)
	}
	b.supervisor, b.requests, b.replies = cmd, in, json.NewDecoder(out)
	return json.NewEncoder(in).Encode(setup{b.scratch, b.cores})
}

// Scratch returns a path for a file that need not outlast the next command.
func (b *Box) Scratch(name string) string { return filepath.Join(b.scratch, name) }

// Run runs a command to its end, and ends all that it has left behind.
// An error means that there is no measurement: ctx has ended, or the machine is at fault.
func (b *Box) Run(ctx context.Context, r Request) (*Outcome, error) {
	requests := b.requests
	defer context.AfterFunc(ctx, func() { requests.Close() })()
	var o Outcome
	err := json.NewEncoder(requests).Encode(r)
	if err == nil {
		err = b.replies.Decode(&o)
	}
	if err != nil || o.Signal == syscall.SIGTERM || o.Signal == syscall.SIGKILL && o.Exceeded == "" {
		// A scheduler or a shutdown signals every process, in any order. That is no crash of the command.
		select {
		case <-ctx.Done():
		case <-time.After(signalDelay):
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		b.stop()
		return &Outcome{Exit: -1, Failure: "its supervisor was killed"}, b.start()
	}
	var outErr, errErr error
	o.Stdout, outErr = os.ReadFile(b.Scratch("stdout"))
	o.Stderr, errErr = os.ReadFile(b.Scratch("stderr"))
	return &o, errors.Join(outErr, errErr)
}

func (b *Box) stop() {
	if b.supervisor != nil {
		b.requests.Close()
		_ = b.supervisor.Wait() // it has nothing more to tell
		b.supervisor = nil
	}
	os.RemoveAll(b.scratch)
}

// Close ends the supervisor and frees the cores.
func (b *Box) Close() {
	b.stop()
	for _, claim := range b.claims {
		claim.Close()
	}
}
