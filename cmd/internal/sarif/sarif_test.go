package sarif

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	schema "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"bicorn/frontend"
	"bicorn/internal/source"
)

func TestLogFitsTheSchema(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("p.c", []byte("/* é */ assert(c != ';'); x = 1;\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var l Log
	f := finding{Pos: source.Pos{Line: 1, Column: 9}, Condition: "c != ';'"}
	l.result("p.c", "assertion", "warning", "s == {0}", f)
	f.Counterexample = &struct {
		Command string
		Trace   []frontend.Step
	}{"bicorn run p.c", []frontend.Step{{Pos: f.Pos, Text: "check"}}}
	l.result("p.c", "assertion", "error", "fails", f)
	l.Fail(errors.New("no file"))
	text, err := json.Marshal(l.Document("0"))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"s == {{0}}"`, `"endColumn":25,"endLine":1`, `"fullDescription"`, `"help"`, `:1"}`, `:2"}`} {
		if !strings.Contains(string(text), want) {
			t.Errorf("%s is missing in %s", want, text)
		}
	}
	log, err := schema.FromBytes(text)
	if err == nil {
		err = log.Validate()
	}
	if err != nil {
		t.Error(err)
	}
}
