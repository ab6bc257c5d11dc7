//go:build unix

// Bench times Bicorn beside Frama-C's Eva on generated programs, and measures how the
// native analysis scales. "make bench" runs it. With -drivers it compares the two on real libraries instead.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

type bench struct {
	bicorn, generator, dir string
	drivers                string
	limit                  time.Duration
	lines, repeats         int
	err                    error // the first failure, after which nothing runs
}

func main() {
	var b bench
	flag.StringVar(&b.bicorn, "bicorn", "bin/bicorn", "the `program` to time")
	flag.StringVar(&b.generator, "generator", "../shared/tools/scale.py", "the `script` that prints a program as VIMP or as C")
	flag.IntVar(&b.lines, "lines", 50_000, "the `size` of the programs that Eva also gets")
	flag.IntVar(&b.repeats, "repeats", 3, "take the fastest of `N` runs of analyze")
	flag.StringVar(&b.drivers, "drivers", "", "check the libraries that the C files in this `folder` drive")
	flag.DurationVar(&b.limit, "limit", 55*time.Second, "the `time` for each tool on a driver")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run() (err error) {
	if b.drivers != "" {
		b.libraries()
		return b.err
	}
	if b.dir, err = os.MkdirTemp("", "bicorn-bench"); err != nil {
		return err
	}
	b.againstEva()
	b.scaling()
	b.projects()
	return errors.Join(b.err, os.RemoveAll(b.dir))
}

func (b *bench) againstEva() {
	b.printf("%-42s %8s %8s  %s\n", fmt.Sprintf("%d lines", b.lines), "CPU s", "MB", "against Eva")
	c := b.generate("plain.c", b.lines, "--c")
	eva := b.measure("frama-c", "-eva", "-eva-verbose", "0", "-eva-no-print", "-no-warn-signed-overflow", c)
	b.row("Eva, C", eva, "")
	versus := func(what string, u usage) {
		b.row(what, u, fmt.Sprintf("%.1f times as fast, %.2f of the memory", eva.cpu.Seconds()/u.cpu.Seconds(), u.megabytes/eva.megabytes))
	}
	versus("analyze, VIMP", b.analyze(b.generate("plain.vimp", b.lines)))
	versus("analyze, C", b.analyze(c))
	versus("check --certificate, C", b.verify("check", c, "--certificate", filepath.Join(b.dir, "proof.smt2")))
	b.rerun(c, c)
	hard := b.generate("hard.vimp", b.lines, "--hard", "20")
	versus("check --certificate, VIMP with --hard 20", b.verify("check", hard, "--certificate", filepath.Join(b.dir, "proof.smt2")))
}

func (b *bench) scaling() {
	small := b.lines * 2 / 5
	b.printf("\n%-42s %8s %8s  %s\n", "analyze", "CPU s", "MB", "for ten times the lines")
	for _, shape := range []struct {
		name  string
		flags []string
	}{{"call tree", nil}, {"flat", []string{"--flat"}}} {
		u := b.analyze(b.generate("small.vimp", small, shape.flags...))
		b.row(fmt.Sprintf("%s, %d lines", shape.name, small), u, "")
		v := b.analyze(b.generate("large.vimp", 10*small, shape.flags...))
		b.row(fmt.Sprintf("%s, %d lines", shape.name, 10*small), v,
			fmt.Sprintf("%.1f times the time, %.1f times the memory", v.cpu.Seconds()/u.cpu.Seconds(), v.megabytes/u.megabytes))
	}
}

func (b *bench) printf(format string, args ...any) {
	if b.err == nil {
		fmt.Printf(format, args...)
	}
}

func (b *bench) row(what string, u usage, remark string) {
	b.printf("%-42s %8.2f %8.0f  %s\n", what, u.cpu.Seconds(), u.megabytes, remark)
}

func (b *bench) generate(name string, lines int, flags ...string) string {
	return b.save(name, b.measure("python3", append([]string{b.generator, strconv.Itoa(lines)}, flags...)...).output)
}

func (b *bench) analyze(path string) usage {
	best := b.verify("analyze", path)
	for range b.repeats - 1 {
		if u := b.verify("analyze", path); u.cpu < best.cpu {
			best = u
		}
	}
	return best
}

// verify measures a command of Bicorn's, which must prove every check.
func (b *bench) verify(args ...string) usage {
	u := b.measure(b.bicorn, append(args, "--json", "--timeout", "600")...)
	if b.err == nil && !bytes.Contains(u.output, []byte(`"result":"safe"`)) {
		b.err = fmt.Errorf("bicorn %v did not prove every check", args)
	}
	return u
}

// A usage is what a process cost: its CPU time with its children's, and the peak memory of the largest of them.
type usage struct {
	cpu       time.Duration
	megabytes float64
	output    []byte
}

func (b *bench) measure(program string, args ...string) (u usage) {
	if b.err != nil {
		return u
	}
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Stderr = os.Stderr
	if u.output, b.err = cmd.Output(); b.err != nil {
		b.err = fmt.Errorf("%s: %w", cmd, b.err)
		return u
	}
	u.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if u.megabytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024; runtime.GOOS == "darwin" {
		u.megabytes /= 1024 // macOS counts bytes, and Linux kibibytes
	}
	return u
}
