package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/internal/testenv"
)

const threadPrelude = `#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stdatomic.h>
#include <goblint.h>
#define L(m) pthread_mutex_lock(&m);
#define U(m) pthread_mutex_unlock(&m);
#define GO(id, f) pthread_create(&id, NULL, f, NULL);
#define JOIN(id) pthread_join(id, NULL);
#define THREAD(f) void *f(void *arg)
int g, h; pthread_mutex_t m, n; pthread_t s, t;
THREAD(bare) { g = 1; return NULL; }
THREAD(locked) { L(m) g = 1; U(m) return NULL; }
THREAD(idle) { return NULL; }
`

func readThreads(text, property string) (*cfg.Program, error) {
	f, err := frontend.Read("threads.c", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return frontend.Parse(f, frontend.Options{Threads: true, Property: property})
}

func checkThreads(t *testing.T, text, property string) *bridge.ThreadReport {
	t.Helper()
	p, err := readThreads(text, property)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	// The engines for Horn clauses are not needed here, and would take long over what is left.
	r, err := bridge.CheckThreads(ctx, p, bridge.ThreadOptions{Progress: func(phase string) {
		if phase == "horn" {
			stop()
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// A threadCase is what follows the prelude, and the body of main.
type threadCase struct {
	name       string
	want       verdict.Result
	rest, main string
}

func runThreadCases(t *testing.T, property string, cases []threadCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			r := checkThreads(t, threadPrelude+c.rest+"\nint main(void) { "+c.main+" return 0; }", property)
			if r.Result != c.want {
				t.Errorf("got %s, want %s", r.Result, c.want)
			}
		})
	}
}

const safe, unsafe, unknown = verdict.Safe, verdict.Unsafe, verdict.Undecided

func TestRacesOfThreadsAndJoins(t *testing.T) {
	runThreadCases(t, property.NoDataRace, []threadCase{
		{"no threads", safe, "", "g = 1;"},
		{"before and after", safe, "", "g = 2; GO(t, bare) JOIN(t) g = 3;"},
		{"main returns", unsafe, "", "GO(s, bare) GO(t, bare)"},
		{"loop", unsafe, "", "for (int i = 0; i < 2; i++) GO(t, bare)"},
		{"last of a loop is joined", unsafe, "", "for (int i = 0; i < 5; i++) GO(t, locked) JOIN(t) g = 2;"},
		{"recursion", unsafe, "THREAD(f) { pthread_t u; if (h++ < 1) GO(u, f) g = 1; return 0; }", "GO(t, f)"},
		{"helper called twice", safe, "void once(void) { pthread_t u; GO(u, bare) JOIN(u) }", "once(); once(); g = 2;"},
		{"overwritten id", unsafe, "", "GO(t, bare) GO(t, idle) JOIN(t) g = 2;"},
		{"id overwritten by another", unsafe, "THREAD(f) { L(m) GO(t, idle) U(m) return 0; }", "GO(t, bare) GO(s, f) JOIN(s) JOIN(t) g = 2;"},
		{"copied id", safe, "pthread_t same(pthread_t x) { return x; }", "GO(t, bare) s = same(t); JOIN(s) g = 2;"},
		{"computed id", unknown, "", "GO(t, bare) JOIN(t + t % 2) g = 2;"},
		{"grandchild is not joined", unsafe, "THREAD(f) { GO(s, bare) return 0; }", "GO(t, f) JOIN(t) g = 2;"},
		{"exit before the join", unsafe, "THREAD(f) { GO(s, bare) if (rand()) pthread_exit(0); JOIN(s) return 0; }", "GO(t, f) JOIN(t) g = 2;"},
		{"exit in a guard", unsafe, "void go(int p) { if (!p) pthread_exit(0); } THREAD(f) { go(0); return 0; }", "GO(s, bare) GO(t, f) JOIN(t) g = 2;"},
		{"main quits", safe, "THREAD(f) { JOIN(s) g = 1; return 0; }", "s = pthread_self(); GO(t, f) g = 2; pthread_exit(0);"},
		{"detached", unknown, "", "GO(t, bare) pthread_detach(t); JOIN(t) g = 2;"},
		{"created detached", unknown, "", `pthread_attr_t a; pthread_attr_init(&a); pthread_attr_setdetachstate(&a, PTHREAD_CREATE_DETACHED);
			pthread_create(&t, &a, bare, 0); JOIN(t) g = 2;`},
		{"created joinable", safe, "", "pthread_attr_t a; pthread_attr_init(&a); pthread_create(&t, &a, bare, 0); JOIN(t) g = 2;"},
		{"thread reads its id", unknown, "THREAD(f) { pthread_t u = t; return 0; }", "GO(t, f)"},
		{"either thread", safe, "", "if (rand()) GO(s, bare) else GO(t, bare)"},
		{"deep", unsafe, "THREAD(f) { for (int i = 0; i < 3000; i++) { L(n) h++; U(n) } g = 1; return 0; }", "GO(t, f) g = 2;"},
		{"input", unsafe, "", "GO(t, bare) if (__VERIFIER_nondet_int() == 4711) g = 2;"},
	})
}

func TestRacesOfLocks(t *testing.T) {
	const recursive = "pthread_mutex_t r = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP; THREAD(f) { L(r) g = 1; U(r) return 0; }"
	const readers = "pthread_rwlock_t w; THREAD(f) { pthread_rwlock_rdlock(&w); h = g; pthread_rwlock_unlock(&w); return 0; }"
	const once = "pthread_once_t o; void set(void) { g = 1; } THREAD(f) { pthread_once(&o, set); return 0; }"
	const passes = "THREAD(f) { L(m) U(m) g = 1; return 0; }"
	runThreadCases(t, property.NoDataRace, []threadCase{
		{"correlated", safe, "", "int x = rand() - 9; GO(t, locked) if (x) L(m) if (x) g = 2; if (x) U(m)"},
		{"changed between", unsafe, "", "int x = rand() % 2; GO(t, locked) if (x) L(m) x = !x; if (x) g = 2;"},
		{"trylock tested", safe, "", "GO(t, locked) if (pthread_mutex_trylock(&m) == 0) { g = 2; U(m) }"},
		{"trylock ignored", unsafe, "", "GO(t, locked) pthread_mutex_trylock(&m); g = 2;"},
		{"unlocked by another", unknown, "", "GO(s, locked) GO(t, locked) U(m)"},
		{"recursive", safe, recursive, "GO(t, f) L(r) L(r) U(r) g = 2; U(r)"},
		{"recursive, released", unsafe, recursive, "GO(t, f) L(r) L(r) U(r) U(r) g = 2;"},
		{"recursive by attribute", safe, "", `pthread_mutexattr_t a; pthread_mutexattr_init(&a); pthread_mutexattr_settype(&a, PTHREAD_MUTEX_RECURSIVE);
			pthread_mutex_init(&m, &a); GO(t, locked) L(m) L(m) U(m) g = 2; U(m)`},
		{"checked", unsafe, strings.Replace(recursive, "RECURSIVE", "ERRORCHECK", 1), "GO(t, f) L(r) L(r) U(r) g = 2;"},
		{"writer", safe, readers, "GO(t, f) pthread_rwlock_wrlock(&w); g = 2;"},
		{"reader writes", unsafe, readers, "GO(t, f) pthread_rwlock_rdlock(&w); g = 2;"},
		{"wait lets go", safe, "pthread_cond_t c;", "GO(t, locked) L(m) while (!g) pthread_cond_wait(&c, &m); g = 2; U(m)"},
		{"after once", safe, once, "GO(t, f) pthread_once(&o, set); g = 2;"},
		{"a once that is left", unknown, "pthread_once_t o; void set(void) { g++; pthread_exit(0); } THREAD(f) { pthread_once(&o, set); return 0; }", "GO(s, f) GO(t, f)"},
		{"before once", unsafe, once, "GO(t, f) g = 2; pthread_once(&o, set);"},
		{"created within once", unsafe, "pthread_once_t o; void set(void) { GO(t, bare) }", "pthread_once(&o, set); g = 2;"},
		{"sections", safe, "void __VERIFIER_atomic_add(void) { g++; } THREAD(f) { __VERIFIER_atomic_add(); return 0; }",
			"GO(t, f) __VERIFIER_atomic_begin(); g++; __VERIFIER_atomic_end();"},
		{"one section", unsafe, "", "GO(t, bare) __VERIFIER_atomic_begin(); g++; __VERIFIER_atomic_end();"},
		{"held across a life", safe, "", "GO(s, locked) L(m) GO(t, bare) JOIN(t) U(m)"},
		{"released before the join", unsafe, "", "GO(s, locked) L(m) GO(t, bare) U(m) JOIN(t)"},
		{"held across creation", safe, passes, "L(m) GO(t, f) g = 2; U(m)"},
		{"taken again", unsafe, passes, "L(m) GO(t, f) U(m) L(m) g = 2; U(m)"},
		{"sibling within a span", safe, passes, "L(m) GO(s, f) GO(t, bare) JOIN(t) U(m)"},
	})
}

func TestEveryAccessCounts(t *testing.T) {
	cases := []threadCase{
		{"dead branch", safe, "THREAD(f) { L(m) h = 5; h = 0; U(m) return 0; }", "GO(s, bare) GO(t, f) L(m) if (h) g = 2; U(m)"},
		{"short circuit", safe, "", "int x = 0; GO(t, bare) x = x && g; x = x ? g : 0;"},
		{"rand and srand", unsafe, "THREAD(f) { srand(1); return 0; }", "GO(t, f) rand();"},
		{"static local", unsafe, "THREAD(f) { static int c; c++; return 0; }", "GO(s, f) GO(t, f)"},
		{"per thread", safe, "__thread int c; THREAD(f) { c++; return 0; }", "GO(t, f) c++;"},
		{"atomic", safe, "typedef atomic_int T; T a; _Atomic(int) b; THREAD(f) { a++; b = a; return 0; }", "GO(s, f) GO(t, f)"},
		{"read beside a lock", unsafe, "int take(void) { L(m) return 0; } int sum(int a, int b) { return a + b; }", "GO(t, locked) sum(g, take());"},
		{"read beside a loop", unsafe, "", "GO(t, bare) int x = -({ for (;;); 0; }) + g;"},
		{"read beside a join", unsafe, "", "GO(t, bare) int x = pthread_join(t, 0) + g;"},
	}
	for _, read := range []string{`printf("%d", g);`, "if (g) {}", "g;", "(void)g;", "int x = g * 0;", "int x = rand() || g;", "undefined(g);",
		"switch (g) {}", `puts(strerror(g));`, "__goblint_check(g);", "int a[g];", "typedef int T[g];", "int (*p)[g];", "exit(g);", "assert(g < 5);", "pthread_exit((void *)(long)g);"} {
		cases = append(cases, threadCase{read, unsafe, "", "GO(t, bare) " + read})
		cases = append(cases, threadCase{read + " in memory", unsafe, "int *exposed = &g;", "GO(t, bare) " + read})
	}
	const record = "struct r { int a; void *p; } x; THREAD(f) { x.a = 1; x.p = 0; return 0; } void drop(struct r r, void *p) {} const struct r none;"
	for _, read := range []string{"struct r y = x;", "void *p = x.p;", "drop(x, 0);", "drop(none, x.p);", "return x.a;", "x;", "int y[2] = {x.a};", "struct r y = {0, x.p};"} {
		cases = append(cases, threadCase{read, unsafe, record, "GO(t, f) " + read})
	}
	runThreadCases(t, property.NoDataRace, cases)
}

func TestAssertionsWithThreads(t *testing.T) {
	const adds = "THREAD(f) { g++; return 0; }"
	runThreadCases(t, "", []threadCase{
		{"joined", safe, "", "GO(t, bare) JOIN(t) assert(g == 1);"},
		{"running", unsafe, "", "GO(t, bare) assert(g == 0);"},
		{"lock invariant", safe, "THREAD(f) { L(m) g = 7; g = 0; U(m) return 0; }", "GO(s, f) GO(t, f) L(m) assert(g == 0); U(m)"},
		{"bounded counter", safe, "THREAD(f) { for (;;) { L(m) if (g < 100) g++; U(m) } }", "GO(s, f) GO(t, f) assert(g <= 100);"},
		{"lost update", unsafe, adds, "GO(s, f) GO(t, f) JOIN(s) JOIN(t) assert(g == 2);"},
		{"known until the unlock", unsafe, "", "GO(t, locked) L(m) if (g == 0) { U(m) L(m) assert(g == 0); } U(m)"},
		{"known until the creation", unsafe, "", "g = rand(); if (g != 1) { GO(t, bare) JOIN(t) assert(g != 1); }"},
		{"two reads", unsafe, "", "GO(t, bare) assert(g == g);"},
		{"stored by a third", unsafe, "THREAD(f) { if (!g) abort(); g = 5; h = 1; return 0; }", "GO(s, bare) GO(t, f) JOIN(t) assert(!h);"},
		{"all start alike", unknown, "extern __thread int e; THREAD(f) { assert(e == g); return 0; }", "g = e; GO(t, f)"},
		{"with any value", unsafe, "extern __thread int e; THREAD(f) { assert(!e); return 0; }", "GO(t, f)"},
		{"ids are no small numbers", unsafe, "", "GO(t, idle) assert(t < 100);"},
		{"nor any others", unknown, "", "GO(t, idle) assert(t != 1 && t != 2);"},
		{"nor are keys", unknown, "pthread_key_t k;", "pthread_key_create(&k, 0); GO(t, idle) assert(k == 0);"},
		{"a once that is left runs again", unknown, "pthread_once_t o; void set(void) { g++; pthread_exit(0); } THREAD(f) { pthread_once(&o, set); return 0; }",
			"GO(s, f) JOIN(s) GO(t, f) JOIN(t) assert(g == 1);"},
		{"an assignment keeps its value", safe, "", "pthread_t u; assert((u = 0) + pthread_create(&u, 0, idle, 0) == 0);"},
	})
	runThreadCases(t, property.NoOverflow, []threadCase{
		{"beside an exit", unsafe, "int quit(void) { pthread_exit(0); }", "int x = 2147483647; x = -quit() + (x + 1);"},
	})
}

func TestWhatThreadsCannotHaveIsRefused(t *testing.T) {
	for main, want := range map[string]string{
		"pthread_create(&t, 0, uses, &g);":               "function without a body",
		"pthread_spin_lock(&spin); spin = 0;":            "both as a lock and as an integer",
		"pthread_key_t k; pthread_key_create(&k, free);": "argument 2 of pthread_key_create",
		"__atomic_load(&g, &h, __ATOMIC_SEQ_CST);":       "this call of __atomic_load",
		"flockfile(stdout);":                             "calls of flockfile",
		"putchar_unlocked(1);":                           "calls of putchar_unlocked",
		"g = 1; promises();":                             "contracts that name a shared variable",
		"pthread_cancel(t);":                             "calls of pthread_cancel",
		"double d = g; g = d * d;":                       "floating-point numbers",
	} {
		text := threadPrelude + "pthread_spinlock_t spin; THREAD(uses) { undefined(arg); return 0; } " +
			"void promises(void) { __voblint_ensures(g == 1); } int main(void) { " + main + " }"
		if _, err := readThreads(text, property.NoDataRace); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", main, err, want)
		}
	}
}

func TestSequentialEnginesRefuseThreads(t *testing.T) {
	p, err := readThreads(threadPrelude+"int main(void) { GO(t, bare) assert(g == 0); }", "")
	if err != nil {
		t.Fatal(err)
	}
	_, analyzing := absint.Analyze(t.Context(), p, absint.Config{})
	_, checking := bridge.Check(t.Context(), p, bridge.CheckOptions{})
	_, judging := bridge.Judge(t.Context(), p, nil, bridge.CheckOptions{})
	for _, err := range []error{analyzing, checking, judging} {
		if !errors.Is(err, cfg.ErrThreads) {
			t.Errorf("got %v, want %v", err, cfg.ErrThreads)
		}
	}
}

func TestTooManyDigestsFallBackOnLocksets(t *testing.T) {
	main := strings.Repeat("if (__VERIFIER_nondet_int()) GO(t, locked)\n", 14)
	r := checkThreads(t, threadPrelude+"int main(void) { "+main+"}", property.NoDataRace)
	if r.Result != safe || len(r.Digests) != 3 || len(r.Notes) != 1 {
		t.Errorf("got %s with the digests %v and the notes %q", r.Result, r.Digests, r.Notes)
	}
}

func TestPublicRaceProgramsAreDecided(t *testing.T) {
	dir := testenv.Shared(t, "sets", "races")
	tasks, err := os.ReadFile(filepath.Join(dir, "tasks.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(tasks)), "\n")[1:] {
		name, label, _ := strings.Cut(line, "\t")
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, err := readThreads(string(text), property.NoDataRace)
			if err != nil {
				t.Fatal(err)
			}
			r, err := bridge.CheckThreads(t.Context(), p, bridge.ThreadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if got := r.Result; got != map[string]verdict.Result{"true": safe, "false": unsafe}[label] {
				t.Errorf("got %s, and its label is %s", got, label)
			}
		})
	}
}

func ExampleCheckThreads() {
	file, _ := frontend.Read("counter.c", strings.NewReader(`#include <pthread.h>
		int before, during;
		void *work(void *arg) { during = before; return 0; }
		int main(void) { pthread_t id; before = 1; pthread_create(&id, 0, work, 0); return during; }`))
	program, _ := frontend.Parse(file, frontend.Options{Threads: true, Property: "no-data-race"})
	report, _ := bridge.CheckThreads(context.Background(), program, bridge.ThreadOptions{})
	for _, v := range report.Variables {
		fmt.Println(v.Var.Name, v.Verdict, v.Engine)
	}
	// Output:
	// before PROVED thread-flag
	// during VIOLATED interleavings
}

func TestAWaitTakesItsMutexOnlyIfItHeldIt(t *testing.T) {
	const checked = "pthread_cond_t c; pthread_mutex_t e = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP; "
	runThreadCases(t, property.NoDataRace, []threadCase{
		{"held", verdict.Safe, checked + "THREAD(f) { L(e) pthread_cond_wait(&c, &e); g++; U(e) return NULL; }", "GO(t, f) L(e) g++; U(e)"},
		{"not held", verdict.Unsafe, checked + "THREAD(f) { pthread_cond_wait(&c, &e); g++; U(e) return NULL; }", "GO(t, f) L(e) g++; U(e)"},
	})
}

func TestAThreadEndsWithoutAResult(t *testing.T) {
	runThreadCases(t, "", []threadCase{
		{"also called", verdict.Unsafe, "int f(void *arg) { if (h) return 1; }", "GO(t, (void *(*)(void *))f) JOIN(t) h = 1; assert(f(0) == 2);"},
	})
}
