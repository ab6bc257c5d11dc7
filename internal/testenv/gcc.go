package testenv

import (
	"bytes"
	"fmt"
	"os/exec"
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
