package chcio_test

import (
	"os"
	"path/filepath"
	"testing"

	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/logic/chcio"
)

func TestReadsThePublicSet(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "sets", "chc"), "*", "*.smt2"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no tasks: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		script, err := chcio.ReadScript(&source.File{Name: path, Text: string(text)})
		if err != nil {
			t.Error(err)
		} else if n := len(script.System.ByHead()[nil]); n != 1 {
			t.Errorf("%s: %d queries, want 1", path, n)
		}
	}
}
