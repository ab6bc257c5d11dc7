package gate

import (
	"bytes"
	"fmt"
	"testing"

	"bicorn/internal/source"
)

func TestWaiversFindTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"a; // bicorn-waive leak: why":                                   `1 leak "" why;`,
		"// bicorn-waive leak: why\n\n// more\nb;":                       `4 leak "" why;`,
		"/* bicorn-waive leak: two\n lines */ b;":                        `2 leak "" two lines;`,
		"// bicorn-waive leak: x\n// bicorn-waive free: y\nb;":           `3 leak "" x;3 free "" y;`,
		"/** bicorn-waive access \"c ? *p : *q\": see: this */\nb;":      `2 access "c ? *p : *q" see: this;`,
		"c = '\"'; // bicorn-waive leak: \"\nb;":                         `1 leak "" ";`,
		"a; // bicorn-waive leak:  ":                                     `1  "" ;`,
		"s = \"\\\" // bicorn-waive leak: no\"; // see bicorn-waive: no": ``,
	} {
		got := ""
		for _, w := range waiversIn(&source.File{Text: text}) {
			got += fmt.Sprintf("%d %s %q %s;", w.line, w.kind, w.text, w.reason)
		}
		if got != want {
			t.Errorf("%q has the waivers %s, want %s", text, got, want)
		}
	}
}

func FuzzWaiversAndBaselines(f *testing.F) {
	f.Add("a; /*/ bicorn-waive leak \"x\": why")
	f.Add(`{"version": 1, "findings": [{"fingerprint": "a:1", "verdict": "UNKNOWN"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, w := range waiversIn(&source.File{Text: text}) {
			if w.line < w.at.Line || w.kind != "" && w.reason == "" {
				t.Errorf("the waiver %v points backward, or has no reason", w)
			}
		}
		b, err := ReadBaseline(&source.File{Text: text})
		var written bytes.Buffer
		if err != nil || b.Write(&written) != nil {
			return
		}
		if again, err := ReadBaseline(&source.File{Text: written.String()}); err != nil || len(again.entries) != len(b.entries) {
			t.Errorf("%s does not read back: %v", &written, err)
		}
	})
}
