package c_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/property"
)

// The programs call each model on seeded arguments, and print what it gives.
func TestModelsAgreeWithTheGNULibrary(t *testing.T) {
	paths, _ := filepath.Glob("testdata/library/*.c")
	for _, path := range paths {
		for _, o := range []frontend.Options{{Property: property.NoUB}, {Property: property.MemCleanup, ILP32: true}} {
			t.Run(fmt.Sprint(filepath.Base(path), o.ILP32), func(t *testing.T) {
				want, _ := native(t, path, o)
				got, failed, end := printed(t, read(t, path), o, 1e8)
				if failed != nil || end.End != frontend.Finished {
					t.Errorf("it is %s at %s, and fails %q", end.End, end.Node.Pos, failed)
				}
				ours, theirs := strings.Split(got, "\n"), strings.Split(want, "\n")
				for i := range min(len(ours), len(theirs)) {
					if ours[i] != theirs[i] {
						t.Fatalf("after\n%s\nit prints\n%s\nbut gcc has\n%s", strings.Join(ours[max(i-20, 0):i], "\n"), ours[i], theirs[i])
					}
				}
				if len(ours) != len(theirs) || len(ours) < 100 {
					t.Errorf("it prints %d lines, and gcc %d", len(ours), len(theirs))
				}
			})
		}
	}
}
