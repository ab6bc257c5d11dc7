// Package child starts processes that, with all their descendants, outlive neither their context nor this process.
package child

import (
	"context"
	"os/exec"
	"time"
)

// pipeDelay is how long Wait waits for a descendant to let go of the pipes of a process that has ended.
const pipeDelay = 200 * time.Millisecond

// Command is exec.CommandContext for [Start]. Cancelling ctx kills the process and its descendants.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.WaitDelay = pipeDelay
	isolate(cmd)
	return cmd
}

// Start starts a [Command], and has it killed when this process ends in any way. The caller must call wait,
// which is cmd.Wait and then kills what is left of the command's group.
func Start(cmd *exec.Cmd) (wait func() error, err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	release := guard(cmd.Process.Pid)
	return func() error {
		defer release()
		return cmd.Wait()
	}, nil
}
