package bridge_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/testenv"
)

// eachProgram visits the well-formed VIMP programs in and under a folder.
func eachProgram(t *testing.T, dir string, visit func(*cfg.Program)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".vimp" {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, path))
		if p, illFormed := frontend.Parse(&frontend.File{Name: path, Text: string(text)}, frontend.Options{}); illFormed == nil {
			visit(p)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestEvidenceOnThePublicSet(t *testing.T) {
	var proofs dossier
	eachProgram(t, testenv.Shared(t, "sets", "vimp"), func(p *cfg.Program) {
		report := check(t.Context(), t, p, bridge.CheckOptions{}, 5*time.Second)
		replayAll(t, report)
		proofs.add(t, report)
	})
	proofs.recheck(t)
}

func TestPublicCases(t *testing.T) {
	mark := regexp.MustCompile(`// ([A-Z]+)$`)
	eachProgram(t, testenv.Shared(t, "cases"), func(p *cfg.Program) {
		for _, f := range check(t.Context(), t, p, bridge.CheckOptions{}, patience).Findings {
			want := mark.FindStringSubmatch(strings.TrimSpace(p.File.Line(f.Check.Pos.Line)))
			if !f.Check.Kind.IsDivisor() && want[1] != string(f.Verdict) {
				t.Errorf("%s:%s is %s, want %s", p.File.Name, f.Check.Pos, f.Verdict, want[1])
			}
		}
	})
}
