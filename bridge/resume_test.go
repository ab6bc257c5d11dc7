package bridge_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/project"
	"bicorn/frontend/verdict"
)

// A build has the texts of a program that is large enough for its procedures to get receipts, and the value of its flag -DFLAG.
type build map[string]string

// newBuild returns a safe program, in which the bounds on values travel down and up through calls, macros and a global.
func newBuild() build {
	var ballast, calls strings.Builder
	for i := range 36 {
		fmt.Fprintf(&ballast, "static void idle%d(void) { int x = 0;%s }\n", i, strings.Repeat(" x = 1; x = 2; x = 3; x = 4; x = 5; x = 6; assert(x == 6);", 20))
		fmt.Fprintf(&calls, "idle%d(); ", i)
	}
	return build{
		"flag":      "3",
		"limits.h":  "#include <assert.h>\n#define MOST 5\nextern int base;\nint input(void), clamp(int), shift(int), top(int);\nvoid idle(void);\n",
		"ballast.c": "#include \"limits.h\"\n" + ballast.String() + "void idle(void) { " + calls.String() + "}\n",
		"main.c": `#include "limits.h"
int base = 2;
static int left(int n) { assert(n <= 6); return top(n + 1); }
static int right(int n) { int r = shift(n); assert(r >= 2); return r; }
static void both(int n) { if (n > 4) assert(left(n) < 19); else assert(right(n) < 9); }
static void run(void) { both(clamp(input())); }
int main(void) { run(); idle(); }
`,
		"lib.c": `#include "limits.h"
int clamp(int n) { return n < 0 ? 0 : n > MOST ? MOST : n; }
static int leaf(int n) { if (n > 7) assert(n < 9); return n; }
static int pass(int n) { return leaf(n); }
int shift(int n) { assert(n < 8); return pass(n) + base; }
static int count(int n) { if (n <= 0) return FLAG; assert(n < 8); return count(n - 1); }
int top(int n) { int s = shift(n); assert(s != 1); return s + count(n); }
`}
}

// edited returns b with another number, a line that moves all others, or a call less.
func (b build) edited(random *rand.Rand) build {
	b = maps.Clone(b)
	name := []string{"flag", "limits.h", "main.c", "main.c", "lib.c", "lib.c"}[random.IntN(6)]
	switch text := b[name]; random.IntN(6) {
	case 0:
		b["lib.c"] = "\n// moved\n" + b["lib.c"]
	case 1:
		b["lib.c"] = strings.Replace(b["lib.c"], []string{"= shift(n)", "return leaf(n)"}[random.IntN(2)], "", 1)
		b["lib.c"] = strings.NewReplacer("int s ;", "int s = 2;", "{ ; }", "{ return n; }").Replace(b["lib.c"])
	default:
		numbers := numberPattern.FindAllStringIndex(text, -1)
		at := numbers[random.IntN(len(numbers))]
		b[name] = text[:at[0]] + strconv.Itoa(random.IntN(10)) + text[at[1]:]
	}
	return b
}

// check returns the report under a stored cache, and what is stored then.
func (b build) check(t *testing.T, stored []byte, o bridge.CacheOptions) (*bridge.Report, []byte) {
	t.Helper()
	file := func(name string) *frontend.File { return &frontend.File{Name: name, Text: b[name]} }
	reading := frontend.Options{FS: fstest.MapFS{"limits.h": {Data: []byte(b["limits.h"])}}}
	for _, name := range []string{"lib.c", "ballast.c"} {
		flags := project.Flags{Macros: []project.Macro{{Text: "FLAG=" + b["flag"]}}}
		reading.Units = append(reading.Units, frontend.Unit{Unit: project.Unit{Path: name, Language: project.C, Flags: flags}, File: file(name)})
	}
	p, err := frontend.Parse(file("main.c"), reading)
	if err != nil {
		t.Fatal(err)
	}
	cache, _ := bridge.NewCache(stored, o)
	report := check(t.Context(), t, p, bridge.CheckOptions{Cache: cache}, 10*time.Second)
	var next bytes.Buffer
	if err := cache.Write(&next); err != nil {
		t.Fatal(err)
	}
	return report, next.Bytes()
}

var keyed = bridge.CacheOptions{Key: []byte("key")}

// spared counts the checks that receipts for procedures, or the invariants of a cache, have proved.
func spared(r *bridge.Report) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f bridge.Finding) bool { return f.Engine != "cache" || !f.Verdict.Holds() }))
}

func requireSameVerdicts(t *testing.T, b build, rerun *bridge.Report) {
	t.Helper()
	fresh, _ := b.check(t, nil, keyed)
	for i, f := range rerun.Findings {
		if want := fresh.Findings[i].Verdict; f.Verdict != want && (!f.Verdict.Holds() || !want.Holds()) || !f.Certified() {
			t.Errorf("%s is %s by %s, and %s without a cache:\n%s%s%s%s", f.Check.Pos, f.Verdict, f.Engine, want, b["main.c"], b["lib.c"], b["limits.h"], b["flag"])
		}
	}
	if rerun.Result != fresh.Result {
		t.Errorf("the result is %s, and %s without a cache", rerun.Result, fresh.Result)
	}
}

func TestRerunAgreesWithFreshRun(t *testing.T) {
	random, original, results := rand.New(rand.NewPCG(1, 0)), newBuild(), map[verdict.Result]int{}
	_, stored := original.check(t, nil, keyed)
	for range 14 {
		b := original.edited(random)
		var rerun *bridge.Report
		rerun, stored = b.check(t, stored, keyed)
		if requireSameVerdicts(t, b, rerun); spared(rerun) < 600 {
			t.Errorf("receipts spared only %d checks", spared(rerun))
		}
		results[rerun.Result]++
	}
	if results[verdict.Safe] == 0 || results[verdict.Unsafe] == 0 {
		t.Errorf("the edits gave only %v", results)
	}
}

// A caller's edit makes a subtraction in an unchanged callee always overflow, which no short run reaches.
func TestRerunFindsHollowProofs(t *testing.T) {
	b := newBuild()
	b["main.c"] = `#include "limits.h"
int base;
static int share(int n) { int r = n - 2147483647 - 2; assert(n >= 0); return r; }
static void middle(int n) { share(n); }
static void upper(int n) { middle(n); }
int main(void) { if (input() * 3u == 123456789) upper(clamp(input())); else idle(); }`
	first, stored := b.check(t, nil, keyed)
	b["limits.h"] = strings.Replace(b["limits.h"], "MOST 5", "MOST 0", 1)
	for range 2 {
		var rerun *bridge.Report
		if rerun, stored = b.check(t, stored, keyed); first.Result != verdict.Safe || rerun.Result != verdict.Undecided {
			t.Errorf("the result was %s, and is %s", first.Result, rerun.Result)
		}
	}
}

func TestForgedContractsAndForeignReceiptsOnlyCostTime(t *testing.T) {
	b := newBuild()
	_, stored := b.check(t, nil, keyed)
	b["flag"] = "99"
	for _, forged := range []string{`"false"`, `"true"`, `"(<= x9"`} {
		var cache map[string]any
		if err := json.Unmarshal(stored, &cache); err != nil {
			t.Fatal(err)
		}
		contracts := cache["graphs"].(map[string]any)[" "].(map[string]any)["contracts"].(map[string]any)
		contracts["top"].(map[string]any)["exit"] = json.RawMessage(forged)
		spoiled, _ := json.Marshal(cache)
		if rerun, _ := b.check(t, spoiled, keyed); rerun.Result != verdict.Unsafe {
			t.Errorf("with the contract %s the result is %s", forged, rerun.Result)
		}
	}
	if rerun, _ := newBuild().check(t, stored, bridge.CacheOptions{Key: []byte("another")}); spared(rerun) >= 600 {
		t.Error("receipts were honoured under another key")
	}
}

func TestCertificateRestsOnNoReceiptForProcedure(t *testing.T) {
	b := newBuild()
	_, stored := b.check(t, nil, keyed)
	if rerun, _ := b.check(t, stored, keyed); rerun.WriteCertificate(io.Discard) == nil {
		t.Error("a certificate was written without the clauses")
	}
	var proofs dossier
	rerun, _ := b.check(t, stored, bridge.CacheOptions{Key: keyed.Key, ForCertificate: true})
	proofs.add(t, rerun)
	proofs.recheck(t)
}
