package image_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/image"
	"bicorn/frontend/internal/layout"
	"bicorn/frontend/internal/pointsto"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
	"bicorn/kernel"
	"bicorn/kernel/encode"
)

const aliasing = `#include <assert.h>
#include <stdlib.h>
extern int __VERIFIER_nondet_int(void);
struct pair { int *p, key; } a, b;
int x, y[4], hidden;
int main(void) {
  int *block = malloc(8);
  a.p = __VERIFIER_nondet_int() ? &x : y + 2 * (__VERIFIER_nondet_int() & 1);
  a.key = (int)(long)&hidden;
  b = a;
  int *q = b.p;
  *q = 1;
  free(block);
  assert(y[0] + x < 2);
}`

// spoilers returns, by name, each way to take one thing out of facts.
func spoilers(f *pointsto.Facts) map[string]func() {
	all := map[string]func(){}
	narrow := func(name string, set pointsto.Offsets, put func(pointsto.Offsets)) {
		if set.Some {
			all[name+" emptied"] = func() { put(pointsto.Offsets{}) }
		}
		if set.Step != 0 {
			all[name+" thinned"] = func() { put(pointsto.Every(set.Base, 2*set.Step)) }
		}
	}
	targets := func(name string, t pointsto.Targets) {
		for site, at := range t {
			narrow(fmt.Sprint(name, " to site ", site), at, func(to pointsto.Offsets) { t[site] = to })
		}
	}
	for _, v := range f.Program.Vars {
		targets(v.Name, f.Pointers[v.ID])
		narrow(v.Name, f.Values[v.ID], func(to pointsto.Offsets) { f.Values[v.ID] = to })
	}
	for id, site := range f.Program.Sites {
		s := &f.Sites[id]
		narrow("size of "+site.Name, s.Sizes, func(to pointsto.Offsets) { s.Sizes = to })
		for at, held := range s.Holds {
			targets(fmt.Sprint(site.Name, " at ", at), held)
		}
		if len(s.Seams) > 0 {
			all["seams of "+site.Name] = func() { clear(s.Seams) }
		}
		for name, flag := range map[string]*bool{"exposed": &s.Exposed, "changes": &s.Changes, "unsets": &s.Unsets, "ends": &s.Ends} {
			if *flag {
				all[site.Name+" "+name] = func() { *flag = false }
			}
		}
	}
	return all
}

// Whatever is taken out of the facts, the kernel gives no verdict on the image that rests on them.
func TestSpoiledFactsProveNothing(t *testing.T) {
	p := parse(t, aliasing, frontend.Options{})
	inlined, solver := image.Inline(p, layout.Inlining()), testenv.Solver(t)
	regions := layout.Regions(pointsto.Analyze(inlined.Program))
	assertion := p.Checks[slices.IndexFunc(p.Checks, func(c *cfg.Check) bool { return c.Pos.Line == 14 && !c.Kind.IsDivisor() })]
	prove := func(facts *pointsto.Facts) (*kernel.Ledger, kernel.Verdict) {
		m, err := image.Flatten(inlined, facts, regions, true)
		if err != nil {
			t.Fatal(err)
		}
		ledger := kernel.NewLedger(encode.New(m, false, false))
		ledger.Checker.Solver = solver
		return ledger, ledger.Prove(kernel.Question{Check: assertion})[0]
	}
	var certificate strings.Builder
	ledger, v := prove(pointsto.Analyze(inlined.Program))
	if err := ledger.WriteCertificate(&certificate, nil, v); err != nil || v.Says() != verdict.Proved {
		t.Fatal(v.Says(), err)
	}
	if testenv.Recheck(t, certificate.String()); !strings.Contains(certificate.String(), "as the split of memory says") {
		t.Errorf("the certificate has no claims:\n%s", certificate.String())
	}
	for name := range spoilers(pointsto.Analyze(inlined.Program)) {
		facts := pointsto.Analyze(inlined.Program)
		spoilers(facts)[name]()
		if _, v := prove(facts); v.Says() != verdict.Unknown {
			t.Errorf("with %s, the check is %s", name, v.Says())
		}
	}
}

func TestRegionsMustCoverTheSites(t *testing.T) {
	p := parse(t, aliasing, frontend.Options{})
	inlined := image.Inline(p, layout.Inlining())
	facts := pointsto.Analyze(inlined.Program)
	good := layout.Regions(facts)
	for name, regions := range map[string][]image.Region{
		"a site is left out":        good[1:],
		"a site lies in two":        append(slices.Clone(good), good[0]),
		"two variables share one":   append([]image.Region{{Sites: slices.Concat(good[0].Sites, good[1].Sites)}}, good[2:]...),
		"cells overlap their field": append([]image.Region{{Sites: good[0].Sites, Fields: []image.Field{{Cell: cfg.Cell{Bits: 32}, Stride: 2}}}}, good[1:]...),
	} {
		if _, err := image.Flatten(inlined, facts, regions, true); err == nil {
			t.Errorf("it passes that %s", name)
		}
	}
}
