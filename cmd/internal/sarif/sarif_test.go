package sarif

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif" // for the schema
	"github.com/xeipuuv/gojsonschema"

	"bicorn/frontend"
	"bicorn/internal/source"
)

func TestLogFitsTheSchema(t *testing.T) {
	oasis := schema(t)
	t.Chdir(t.TempDir())
	if err := os.WriteFile("p.c", []byte("/* é */ assert(c != ';'); x = 1;\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var l Log
	f := finding{Pos: source.Pos{Line: 1, Column: 9}, Condition: "c != ';'"}
	l.result("p.c", namedRule("assertion"), "warning", "s == {0}", f)
	f.Counterexample = &struct {
		Command string
		Trace   []frontend.Step
	}{"bicorn run p.c", []frontend.Step{{Pos: f.Pos, Text: "check"}}}
	l.result("p.c", namedRule("assertion"), "error", "fails", f)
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
	result, err := gojsonschema.Validate(oasis, gojsonschema.NewBytesLoader(text))
	if err != nil || !result.Valid() {
		t.Errorf("%v %v", err, result)
	}
}

// schema returns the one of OASIS, from the source of go-sarif. That library itself validates only what its own types keep of a log.
func schema(t *testing.T) gojsonschema.JSONLoader {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif")
	dir, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return gojsonschema.NewBytesLoader(text[bytes.IndexByte(text, '`')+1 : bytes.LastIndexByte(text, '`')])
}
