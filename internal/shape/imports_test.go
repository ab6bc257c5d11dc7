// Package shape_test holds the module to its architecture, and to the Go API of its release.
package shape_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport is the table of docs/architecture.md. Each folder may also import itself and internal.
var mayImport = map[string][]string{
	"internal": {},
	"logic":    {},
	"frontend": {"logic"},
	"kernel":   {"logic", "frontend"},
	"absint":   {"logic", "frontend"},
	"horn":     {"logic", "frontend", "kernel"},
	"bridge":   {"logic", "frontend", "kernel", "absint", "horn"},
	"cmd":      {"logic", "frontend", "kernel", "absint", "horn", "bridge"},
}

func TestImportsRunOneWay(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "bicorn/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	folder := func(path string) string { return strings.Split(path, "/")[1] }
	for line := range strings.Lines(string(out)) {
		paths := slices.DeleteFunc(strings.Fields(line), func(path string) bool { return !strings.HasPrefix(path, "bicorn/") })
		allowed, listed := mayImport[folder(paths[0])]
		if !listed {
			t.Errorf("%s is in no folder of the table", paths[0])
		}
		if paths[0] == "bicorn/internal/testenv" {
			continue // it is for tests alone, and starts their solvers
		}
		for _, path := range paths[1:] {
			if to := folder(path); to != folder(paths[0]) && to != "internal" && !slices.Contains(allowed, to) || path == "bicorn/internal/testenv" && !strings.HasSuffix(paths[0], "test") {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
