//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var alarmCount = regexp.MustCompile(`(\d+) alarms? generated`)

// libraries runs Bicorn and Eva on each driver of a library that Debian installs, and Bicorn again with the driver's off-by-one.
func (b *bench) libraries() {
	drivers, _ := filepath.Glob(filepath.Join(b.drivers, "*.c")) // a bad pattern matches nothing
	if len(drivers) == 0 {
		b.err = fmt.Errorf("there are no drivers in %s", b.drivers)
	}
	const layout = "%-16s %7v %9v %5v %8v %11v %8v  %v\n"
	b.printf(layout, "", "checks", "violated", "open", "seconds", "Eva alarms", "seconds", "off-by-one")
	for _, driver := range drivers {
		verdicts, took := b.verdicts(driver)
		slipped, _ := b.verdicts(driver, "-D", "SLIP=1")
		alarms, evaTook := b.alarms(driver)
		checks := 0
		for _, n := range verdicts {
			checks += n
		}
		b.printf(layout, strings.TrimSuffix(filepath.Base(driver), ".c"), checks, verdicts["VIOLATED"], verdicts["UNKNOWN"]+verdicts["REFUTED"], took,
			alarms, evaTook, map[bool]string{true: "shown", false: "missed"}[slipped["VIOLATED"] > verdicts["VIOLATED"]])
	}
}

// verdicts counts those of each name.
func (b *bench) verdicts(driver string, flags ...string) (counts map[string]int, seconds string) {
	if b.err != nil {
		return nil, ""
	}
	output, seconds := timed(2*b.limit, b.bicorn, append([]string{"check", "--json", "--property", "assertions,no-ub", "--timeout", fmt.Sprint(b.limit.Seconds()), driver}, flags...)...)
	var report struct {
		Result string
		Checks []struct{ Verdict string }
	}
	if err := json.Unmarshal(output, &report); err != nil || report.Result == "error" {
		b.err = fmt.Errorf("%s did not check %s: %.300s", b.bicorn, driver, output)
	}
	counts = map[string]int{}
	for _, c := range report.Checks {
		counts[c.Verdict]++
	}
	return counts, seconds
}

// alarms returns how many Eva raises at precision 3. It reads C99, as it knows no _Alignas.
func (b *bench) alarms(driver string) (count, seconds string) {
	output, seconds := timed(b.limit, "frama-c", "-machdep", "gcc_x86_64", "-eva", "-eva-precision", "3", "-cpp-extra-args=-std=c99 -idirafter /usr/include", driver)
	switch found := alarmCount.FindSubmatch(output); {
	case found != nil:
		return string(found[1]), seconds
	case bytes.Contains(output, []byte("[eva]")):
		return "timeout", seconds
	}
	return "failed", seconds
}

// timed returns what a program prints within a limit, and its wall time. Its exit code tells a verdict, so it is no failure.
func timed(limit time.Duration, program string, args ...string) (output []byte, seconds string) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	start := time.Now()
	output, _ = exec.CommandContext(ctx, program, args...).Output()
	return output, fmt.Sprintf("%.1f", time.Since(start).Seconds())
}
