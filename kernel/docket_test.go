package kernel_test

import (
	"io"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel"
	"bicorn/kernel/encode"
)

const withMemory = `#include <assert.h>
#include <string.h>
struct pair { char tag; int value; } cells[4] = {{1, 2}};
static char name[] = "ab";
float half = 0.5f;
unsigned char input(void);
int main(void) {
  int n = input();
  cells[1].value = half * strlen(name);
  assert(n < 256);
}`

func TestReceiptFitsOnlyItsGraph(t *testing.T) {
	parse := func(text string, o frontend.Options) *cfg.Program {
		p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: text}, o)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	receipts, p := kernel.NewReceipts([]byte("key"), nil), parse(withMemory, frontend.Options{})
	e := encode.New(frontend.Flatten(p, false), false, false)
	l := kernel.NewLedger(e)
	for _, v := range proveAll(t, l, e) {
		kernel.NewDocket(p, receipts).Enter(v)
	}
	for _, c := range []struct {
		old, edit string
		options   frontend.Options
		fits      bool
	}{
		{old: "int main", edit: "\n\nint unused(void) { return 1; }\nint main", fits: true},
		{old: "n = input();", edit: "n =\n  input( );", fits: true},
		{old: "256", edit: "255"},
		{old: "unsigned char", edit: "unsigned short"},
		{old: "{1, 2}", edit: "{1, 3}"},
		{old: "cells[4]", edit: "cells[5]"},
		{old: "char tag", edit: "long tag"},
		{old: "int value", edit: "unsigned value"},
		{old: `"ab"`, edit: `"ac"`},
		{old: "static char", edit: "static const char"},
		{old: "0.5f", edit: "0.25f"},
		{options: frontend.Options{Target: "arm"}},
	} {
		edited := parse(strings.Replace(withMemory, c.old, c.edit, 1), c.options)
		docket, check := kernel.NewDocket(edited, receipts), edited.Checks[0]
		v := docket.Prove(kernel.Question{Check: check, Goal: encode.Fails})
		if v.Certifies(check, verdict.Proved) != c.fits || c.fits && l.WriteCertificate(io.Discard, nil, v) == nil {
			t.Errorf("with %q the verdict is %s, or it has a certificate", c.edit, v.Says())
		}
		for _, q := range []kernel.Question{{Check: check, Goal: encode.Reached}, {Check: check, Goal: encode.Passes}, {Check: p.Checks[0], Goal: encode.Fails}} {
			if v := docket.Prove(q); v != (kernel.Verdict{}) {
				t.Errorf("with %q the receipt answers another question by %s", c.edit, v.Says())
			}
		}
	}
}
