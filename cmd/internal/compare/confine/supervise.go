package confine

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const (
	pollEvery  = 25 * time.Millisecond // the time between two looks at CPU time and memory
	drainLimit = 2 * time.Second       // for the last output, which a process that we could not kill may hold back
	killLimit  = 10 * time.Second      // for the descendants to end, which one that waits for a disk may never do
)

// Serve is the supervisor: it answers a [Box] until ctx or the input ends.
// It reaps every child of this process, which must therefore do nothing else.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	var s setup
	decoder := json.NewDecoder(in)
	if err := decoder.Decode(&s); err != nil {
		return err
	}
	defer os.RemoveAll(s.Scratch)
	runtime.LockOSThread() // children inherit the cores of the thread that starts them
	if err := adopt(s.Cores); err != nil {
		return err
	}
	requests := make(chan Request, 1)
	go func() {
		defer stop()
		for {
			var r Request
			if decoder.Decode(&r) != nil {
				return
			}
			requests <- r
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case r := <-requests:
			o := supervise(ctx, r, s.Scratch)
			if ctx.Err() != nil {
				return nil
			}
			if err := json.NewEncoder(out).Encode(o); err != nil {
				return err
			}
		}
	}
}

// A watch follows the processes of one command.
type watch struct {
	Outcome
	family
	started time.Time
	ended   bool          // the first process has been reaped
	reaped  time.Duration // the CPU time of the processes that we have reaped, and of those that they had
	flood   chan struct{} // a stream has passed MaxOutput
	pipes   []*os.File
	pumps   sync.WaitGroup
}

// A process is a live descendant.
type process struct {
	pid    int
	cpu    time.Duration // its own, and that of the children it has reaped
	memory int64
}

func supervise(ctx context.Context, r Request, scratch string) Outcome {
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	defer signal.Stop(exits)
	w := &watch{flood: make(chan struct{}, 2)}
	defer w.pumps.Wait()
	stdout, outErr := w.capture(filepath.Join(scratch, "stdout"))
	stderr, errErr := w.capture(filepath.Join(scratch, "stderr"))
	err := cmp.Or(outErr, errErr)
	if err == nil {
		err = w.start(r.Args, stdout, stderr)
	}
	stdout.Close()
	stderr.Close()
	if err != nil {
		return Outcome{Exit: -1, Failure: err.Error()}
	}
	w.follow(ctx, r, exits)
	w.Wall = time.Since(w.started)
	w.killAll()
	w.CPU = max(w.CPU, w.reaped)
	w.drain()
	return w.Outcome
}

func (w *watch) start(args []string, stdout, stderr *os.File) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = stdout, stderr, attributes()
	w.started = time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	w.root = cmd.Process.Pid
	return cmd.Process.Release() // reap waits for it
}

// capture returns a pipe whose first MaxOutput bytes go to a file.
func (w *watch) capture(path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	from, to, err := os.Pipe()
	if err != nil {
		file.Close()
		return nil, err
	}
	w.pipes = append(w.pipes, from)
	w.pumps.Go(func() {
		defer file.Close()
		defer from.Close()
		if _, err := io.CopyN(file, from, MaxOutput); err == nil {
			w.flood <- struct{}{}
		}
	})
	return to, nil
}

// drain waits for the last output. A process that we could not kill may hold a pipe open for ever.
func (w *watch) drain() {
	for _, pipe := range w.pipes {
		_ = pipe.SetReadDeadline(time.Now().Add(drainLimit)) // fails only if it is closed already
	}
	w.pumps.Wait()
	if len(w.flood) > 0 {
		w.Exceeded = Output
	}
}

// follow returns when the first process has ended or a limit is passed.
func (w *watch) follow(ctx context.Context, r Request, exits <-chan os.Signal) {
	poll, deadline := time.NewTicker(pollEvery), time.After(r.Wall)
	defer poll.Stop()
	for !w.ended && w.Exceeded == "" {
		select {
		case <-ctx.Done():
			return
		case <-exits:
			w.reap()
		case <-deadline:
			w.Exceeded = Wall
		case <-w.flood:
			w.Exceeded = Output
		case <-poll.C:
			w.measure(r)
		}
	}
}

func (w *watch) measure(r Request) {
	cpu, memory := w.reaped, int64(0)
	for _, p := range w.descendants() {
		cpu, memory = cpu+p.cpu, memory+p.memory
	}
	w.CPU, w.Memory = max(w.CPU, cpu), max(w.Memory, memory)
	switch {
	case w.Memory > r.Memory:
		w.Exceeded = Memory
	case w.CPU > r.CPU:
		w.Exceeded = CPU
	}
}

// reap collects the children that have ended, and reports whether any are left.
func (w *watch) reap() bool {
	for {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, &usage)
		if pid <= 0 {
			return err == nil
		}
		w.reaped += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		w.Memory = max(w.Memory, peakBytes(&usage))
		if pid == w.root {
			w.ended, w.Exit = true, status.ExitStatus()
			if status.Signaled() {
				w.Signal = status.Signal()
			}
		}
	}
}

// killAll ends every descendant. One pass is not enough, for a process may fork while we list them.
func (w *watch) killAll() {
	for giveUp := time.Now().Add(killLimit); time.Now().Before(giveUp); time.Sleep(time.Millisecond) {
		left := w.descendants()
		for _, p := range left {
			_ = syscall.Kill(p.pid, syscall.SIGKILL) // it may have ended since
		}
		if !w.reap() && len(left) == 0 {
			return
		}
	}
}
