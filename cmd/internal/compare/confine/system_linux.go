package confine

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"bicorn/internal/child"
)

// adopt makes this process the parent of its descendants' orphans, and binds this thread to cores.
func adopt(cores []int) error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil || len(cores) == 0 {
		return err
	}
	var set unix.CPUSet
	for _, core := range cores {
		set.Set(core)
	}
	return unix.SchedSetaffinity(0, &set)
}

// claimCores picks n of the cores that this process may use. It prefers those that no other box on
// the machine holds; a claim is an advisory lock on the core's folder, which ends with its holder.
func claimCores(n int) (cores []int, claims []io.Closer) {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return nil, nil
	}
	var taken []int
	for core := 0; len(cores) < n && len(cores)+len(taken) < allowed.Count(); core++ {
		if !allowed.IsSet(core) {
			continue
		}
		claim, err := os.Open(fmt.Sprintf("/sys/devices/system/cpu/cpu%d", core))
		if err == nil && unix.Flock(int(claim.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
			cores, claims = append(cores, core), append(claims, claim)
			continue
		}
		claim.Close()
		taken = append(taken, core)
	}
	rand.Shuffle(len(taken), func(i, j int) { taken[i], taken[j] = taken[j], taken[i] })
	return append(cores, taken[:min(n-len(cores), len(taken))]...), claims
}

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func peakBytes(usage *syscall.Rusage) int64 { return usage.Maxrss << 10 }

// descendants lists parents before their children, so that the time of a child
// that is reaped meanwhile may be missed once, but is never counted twice.
func (f *family) descendants() []process {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		return f.listByPS() // a kernel without CONFIG_PROC_CHILDREN
	}
	var members []process
	for _, pid := range child.Descendants(os.Getpid()) {
		if p, ok := readStat(pid); ok {
			members = append(members, p)
		}
	}
	return members
}

// readStat reads fields 14 to 17 (times, in hundredths of a second) and 24 (resident pages) of proc_pid_stat(5).
func readStat(pid int) (process, bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	const first = 3 // the field after the name, which may hold anything
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= 24-first {
		return process{}, false
	}
	p := process{pid: pid, memory: number(fields[24-first]) * int64(os.Getpagesize())}
	for _, ticks := range fields[14-first : 18-first] {
		p.cpu += time.Duration(number(ticks)) * 10 * time.Millisecond
	}
	return p, true
}
