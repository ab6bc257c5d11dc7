//go:build unix

package child

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// mark is in the environment of every descendant. It finds those that have left both their group and their parent.
var mark = "BICORN_" + rand.Text() + "=1"

// sweep is the watchdog's script. Each line of its input lists the groups that are alive, and that input ends
// when this process does, even by SIGKILL. The search for the mark needs Linux's /proc, and is repeated
// because a process may fork before it is killed.
const sweep = `
trap '' HUP INT TERM
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
for _ in 1 2 3 4 5 6 7 8; do
	marked=$(grep -lsF "$1" /proc/[0-9]*/environ)
	[ "$marked" ] || break
	for path in $marked; do pid=${path#/proc/}; kill -s KILL "${pid%/*}"; done
done`

// The watchdog is a shell that runs sweep. It starts with the first child.
var watchdog struct {
	sync.Mutex
	cmd    *exec.Cmd
	input  io.WriteCloser
	groups map[int]bool
}

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(os.Environ(), mark)
	cmd.Cancel = func() error {
		// A wrapper such as timeout(1) makes a group of its own.
		for _, pid := range Descendants(cmd.Process.Pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended since
		}
		return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
}

// guard has the watchdog watch a group until release, which kills it.
func guard(group int) (release func()) {
	watch(func(groups map[int]bool) { groups[group] = true })
	return func() {
		_ = syscall.Kill(-group, syscall.SIGKILL) // fails if the group is empty
		watch(func(groups map[int]bool) { delete(groups, group) })
	}
}

// watch changes the groups and tells the watchdog. Where there is no shell, the work goes on without one.
func watch(change func(groups map[int]bool)) {
	w := &watchdog
	w.Lock()
	defer w.Unlock()
	if w.cmd == nil {
		w.cmd, w.groups = exec.Command("/bin/sh", "-c", sweep, "bicorn-watchdog", mark), map[int]bool{}
		w.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // to survive a signal to our group
		w.cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
		w.input, _ = w.cmd.StdinPipe()
		_ = w.cmd.Start()
	}
	if change(w.groups); w.cmd.Process != nil {
		var line strings.Builder
		for group := range w.groups {
			line.WriteString(" " + strconv.Itoa(group))
		}
		fmt.Fprintln(w.input, &line)
	}
}

// Sweep kills every descendant of every child, and returns when that is done.
// Without a call it happens a moment after this process has ended.
func Sweep() {
	w := &watchdog
	w.Lock()
	defer w.Unlock()
	if w.cmd != nil && w.cmd.Process != nil {
		w.input.Close()
		_ = w.cmd.Wait() // its exit code is that of the last kill
		w.cmd = nil
	}
}
