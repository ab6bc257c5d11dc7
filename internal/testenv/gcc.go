package testenv

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// GCC gives C text to gcc, with its warnings off, and returns what that prints. An error holds its messages.
func GCC(t testing.TB, text string, flags ...string) (string, error) {
	t.Helper()
	gcc := exec.CommandContext(t.Context(), "gcc", append(flags, "-w", "-x", "c", "-")...)
	var messages bytes.Buffer
	gcc.Stdin, gcc.Stderr = strings.NewReader(text), &messages
	out, err := gcc.Output()
	if gcc.ProcessState == nil {
		t.Fatal(err)
	}
	if err != nil {
		err = fmt.Errorf("gcc: %w\n%.3000s", err, &messages)
	}
	return string(out), err
}

// SystemHeaders returns the folders in which gcc, with the given flags, looks for <headers>.
func SystemHeaders(t testing.TB, flags ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "gcc", append(flags, "-E", "-v", "-x", "c", "-")...).CombinedOutput()
	_, list, found := strings.Cut(string(out), "#include <...>")
	if err != nil || !found {
		t.Fatalf("gcc: %v\n%s", err, out)
	}
	var dirs []string
	for _, line := range strings.Split(list, "\n")[1:] {
		if !strings.HasPrefix(line, " ") {
			break
		}
		dirs = append(dirs, strings.TrimSpace(line))
	}
	return dirs
}

// triples has the one by which clang knows each target.
var triples = map[string]string{
	"x86_64": "x86_64-linux-gnu", "i386": "i386-linux-gnu", "aarch64": "aarch64-linux-gnu", "arm": "arm-none-eabi",
	"riscv32": "riscv32-unknown-elf", "riscv64": "riscv64-linux-gnu", "avr": "avr", "msp430": "msp430",
}

// likeGCC has the flags by which clang follows gcc where their defaults differ.
var likeGCC = map[string][]string{"msp430": {"-funsigned-char"}}

// Clang is GCC for clang, on one of our targets and with only clang's own headers.
func Clang(t testing.TB, target, text string, flags ...string) string {
	t.Helper()
	clang := exec.CommandContext(t.Context(), "clang", append(slices.Concat(likeGCC[target], flags), "--target="+triples[target], "-ffreestanding", "-nostdlibinc", "-w", "-x", "c", "-")...)
	var messages bytes.Buffer
	clang.Stdin, clang.Stderr = strings.NewReader(text), &messages
	out, err := clang.Output()
	if err != nil {
		t.Fatalf("clang: %v\n%.3000s", err, &messages)
	}
	return string(out)
}

// ClangValues returns the value that clang gives each constant expression after some declarations, as a long long.
func ClangValues(t testing.TB, target, declarations string, expressions []string, flags ...string) (values []string) {
	t.Helper()
	for i, e := range expressions {
		declarations += fmt.Sprintf("\nlong long value%d = %s;", i, e)
	}
	code := Clang(t, target, declarations, append(flags, "-S", "-emit-llvm", "-o", "-")...)
	for _, match := range regexp.MustCompile(`(?m)^@value\d+ = .*global i64 (-?\d+)`).FindAllStringSubmatch(code, -1) {
		values = append(values, match[1])
	}
	if len(values) != len(expressions) {
		t.Fatalf("clang gave %d of %d values", len(values), len(expressions))
	}
	return values
}
