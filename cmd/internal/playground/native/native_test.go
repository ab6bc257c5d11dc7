package native

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"bicorn/absint"
	"bicorn/cmd/internal/params"
)

const twoCalls = `// PARAM: --context call-string --context-depth 2
fun id(n) { return n; }
fun main() { a = id(1); b = id(2); __voblint_check(a == 1); }`

func analyzed(t *testing.T, settings map[string]string, trace bool) *Analysis {
	t.Helper()
	a := Analyze(t.Context(), Request{Program{twoCalls, "vimp", settings}, trace})
	if a.Error != nil {
		t.Fatalf("%v: %s", settings, a.Error.Message)
	}
	return a
}

func TestThePageOffersEachFlagOfTheAnalysis(t *testing.T) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	params.Register(flags)
	flags.VisitAll(func(f *pflag.Flag) {
		if !Offers(f.Name) {
			t.Errorf("the page lacks --%s", f.Name)
		}
	})
	for _, s := range offered {
		for _, choice := range s.Choices {
			if s.Group == ofAnalysis {
				analyzed(t, map[string]string{s.Name: choice}, false)
			}
		}
	}
}

func TestSettingsWinOverTheHeader(t *testing.T) {
	for _, c := range []struct {
		settings         map[string]string
		context, verdict string
	}{
		{nil, "call-string", "PROVED"},
		{map[string]string{"context": "none"}, "none", "UNKNOWN"},
		{map[string]string{"ignore-params": "true"}, "none", "UNKNOWN"},
	} {
		a := analyzed(t, c.settings, false)
		shown := a.Settings[slices.IndexFunc(a.Settings, func(s Setting) bool { return s.Name == "context" })]
		if shown.Value != c.context || string(a.Checks[0].Verdict) != c.verdict {
			t.Errorf("%v: context %s, verdict %s", c.settings, shown.Value, a.Checks[0].Verdict)
		}
	}
}

// The page finds a step's line in the verbose trace, and its unknown in the graph.
func TestTheFormsOfATraceAgree(t *testing.T) {
	for _, solver := range find("solver").Choices {
		trace := analyzed(t, map[string]string{"solver": solver}, true).Trace
		names := map[string]string{}
		for _, n := range trace.Graph.Nodes {
			names[keyOf(t, n.Unknown)] = n.ID
		}
		verbose, seen := strings.Split(trace.Verbose, "\n"), 0
		for line := range strings.Lines(trace.JSONLines) {
			var e struct {
				Step    int
				Unknown *absint.Unknown
			}
			if err := json.Unmarshal([]byte(line), &e); err != nil {
				t.Fatal(err)
			}
			if e.Step == 0 || e.Unknown == nil {
				continue
			}
			if name := names[keyOf(t, e.Unknown)]; name == "" || !strings.Contains(verbose[e.Step-1], name) {
				t.Fatalf("%s: %s is named %q, and told as %q", solver, line, name, verbose[e.Step-1])
			}
			seen++
		}
		if seen == 0 {
			t.Errorf("%s: the trace is empty", solver)
		}
	}
}

func keyOf(t *testing.T, u *absint.Unknown) string {
	t.Helper()
	text, err := json.Marshal(u)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestATruncatedTraceSaysSo(t *testing.T) {
	text := "fun main() {" + strings.Repeat("x = x + 1;\n", 6000) + "}"
	trace := Analyze(t.Context(), Request{Program{text, "vimp", nil}, true}).Trace
	if !trace.Truncated || strings.Contains(trace.JSONLines, `"solved":true`) || !strings.HasSuffix(trace.Verbose, "prints all of it\n") {
		t.Errorf("truncated: %t; the trace ends in %s", trace.Truncated, trace.JSONLines[len(trace.JSONLines)-100:])
	}
}

func TestReadingEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	text := "int main(void) { int x = 0;" + strings.Repeat("x++;", 10_000) + "}"
	if _, err := (Program{text, "c", nil}).Load(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
