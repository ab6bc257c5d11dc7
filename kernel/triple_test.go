package kernel_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"bicorn/absint"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
)

const layered = `#include <assert.h>
unsigned char input(void);
int g = 1, h = 7;
int leaf(int n, int m) { if (n < 9) g = n; assert(m == 2); return n + 1; }
int middle(int n) { int r = leaf(n, 2); assert(r < 300 && g < 9); return r; }
int main(void) { assert(middle(input()) > 0 && h == 7); }`

// triplesOf returns the image of a C program, and its triples.
func triplesOf(t *testing.T, text string, receipts *kernel.Receipts) (*frontend.Image, *kernel.Triples) {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	image := frontend.Flatten(p, false)
	return image, kernel.NewTriples(image, receipts)
}

// proveAll offers l what intervals say of e, and returns its verdicts on all checks.
func proveAll(t *testing.T, l *kernel.Ledger, e *encode.Encoding) []kernel.Verdict {
	t.Helper()
	result, err := absint.AnalyzePart(t.Context(), e.Image, e.Part, absint.Config{})
	if err != nil {
		t.Fatal(err)
	}
	l.Checker.Solver = testenv.Solver(t)
	_ = l.Learn(e.Model(result.Invariant)) // the verdicts tell
	var questions []kernel.Question
	for _, c := range e.Image.Source.Checks {
		questions = append(questions, kernel.Question{Check: c, Goal: encode.Fails})
	}
	return l.Prove(questions...)
}

// sealed returns the receipts and the contracts of the program layered.
func sealed(t *testing.T) (*kernel.Receipts, kernel.Contracts) {
	t.Helper()
	receipts := kernel.NewReceipts([]byte("key"), nil)
	image, triples := triplesOf(t, layered, receipts)
	e := encode.New(image, false, false)
	l := kernel.NewLedger(e)
	return receipts, triples.Seal(l, proveAll(t, l, e), func(*cfg.Proc) bool { return true })
}

func TestReceiptFitsOnlyItsProcedure(t *testing.T) {
	receipts, contracts := sealed(t)
	for _, c := range []struct{ old, edit, changed string }{
		{"int leaf", "\n\nint leaf", ""},
		{"int r = leaf(n, 2); assert(r < 300 && g < 9); return r;", "int s = leaf(n, 2);\nassert(s < 300 && g < 9); return s;", ""},
		{"n < 9", "n < 10", "leaf"},
		{"m == 2", "m == 3", "leaf"},
		{"n + 1", "m + 1", "leaf"},
		{"int n, int m", "int m, int n", "leaf"},
		{"g = n;", "h = n;", "leaf middle main"},
		{"leaf(n, 2)", "leaf(2, n)", "middle"},
		{"h = 7", "h = 8", "main"},
		{"unsigned char", "signed char", "main"},
		{"return r;", "leaf(n, 2); return r;", "leaf middle"},
	} {
		_, triples := triplesOf(t, strings.Replace(layered, c.old, c.edit, 1), receipts)
		changed, open := triples.Lacking(contracts)
		var names []string
		for _, f := range changed {
			names = append(names, f.Name)
		}
		if got := strings.Join(names, " "); got != c.changed || len(open) > 0 {
			t.Errorf("with %q there are no receipts for %q and for checks in %d others, want %q", c.edit, got, len(open), c.changed)
		}
	}
}

func TestPartMustKeepItsContracts(t *testing.T) {
	receipts, contracts := sealed(t)
	const leaf, middle = 0, 1
	for damage, c := range map[string]struct {
		old, edit, leafExit string
		part                int
		want                []verdict.Verdict // nil if there is no ledger
	}{
		"":                       {part: middle, old: "r < 300", edit: "r < 299", want: slices.Repeat([]verdict.Verdict{verdict.Proved}, 3)},
		"a false check":          {part: middle, old: "r < 300", edit: "r < 300 && n != 77", want: []verdict.Verdict{verdict.Proved, verdict.Unknown, verdict.Proved}},
		"enters a callee amiss":  {part: middle, old: "leaf(n, 2)", edit: "leaf(n, 3)", want: slices.Repeat([]verdict.Verdict{verdict.Unknown}, 3)},
		"returns amiss":          {part: leaf, old: "n + 1", edit: "n - 1", want: slices.Repeat([]verdict.Verdict{verdict.Unknown}, 3)},
		"leaves out the edit":    {part: leaf, old: "leaf(n, 2)", edit: "leaf(n, 3)"},
		"has a forged contract":  {part: middle, leafExit: "false"},
		"has a spoiled contract": {part: leaf, leafExit: "(and"},
	} {
		image, triples := triplesOf(t, strings.Replace(layered, c.old, c.edit, 1), receipts)
		offered := slices.Clone(contracts)
		offered[leaf].Exit = cmp.Or(c.leafExit, offered[leaf].Exit)
		var got []verdict.Verdict
		if l, e, err := triples.Resume(map[*cfg.Proc]bool{image.Program.Procs[c.part]: true}, offered, false); err == nil {
			for _, v := range proveAll(t, l, e) {
				got = append(got, v.Says())
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("a part with the damage %q gives %v, want %v", damage, got, c.want)
		}
	}
}
