package bridge_test

import (
	"strings"
	"testing"

	"bicorn/frontend/property"
)

// pair returns a case that is safe, and the unsafe one in which some text is replaced.
func pair(name, rest, main, old, replacement string) []threadCase {
	spoil := strings.NewReplacer(old, replacement).Replace
	return []threadCase{{name, safe, rest, main}, {name + ", spoilt", unsafe, spoil(rest), spoil(main)}}
}

func runPairs(t *testing.T, property string, pairs ...[]threadCase) {
	for _, cases := range pairs {
		runThreadCases(t, property, cases)
	}
}

const anyNumber = "int n = __VERIFIER_nondet_int(); if (n < 0 || n > 1000) return 0; "

func TestRacesInMemory(t *testing.T) {
	const two = "GO(s, f) GO(t, f)"
	runPairs(t, property.NoDataRace,
		pair("fields", "struct { int a, b; } x; THREAD(f) { x.a = 1; return 0; }", "GO(t, f) x.b = 2;", "x.b = 2", "x.a = 2"),
		pair("escaping local", "THREAD(f) { *(int *)arg = 1; return 0; }", "int x; pthread_create(&t, 0, f, &x); JOIN(t) return x;", "JOIN(t)", ""),
		pair("own slot", "int *slots; THREAD(f) { slots[(long)arg] = 1; return 0; }",
			anyNumber+"slots = malloc(n * sizeof(int)); for (long i = 0; i < n; i++) pthread_create(&t, 0, f, (void *)i);", "(long)arg", "(long)arg / 2"),
		pair("index in the argument", "struct job { int index; long result; }; long out[1000]; THREAD(f) { struct job *j = arg; out[j->index] = 1; return 0; }",
			anyNumber+"struct job *jobs = malloc(n * sizeof *jobs);"+
				"for (int i = 0; i < n; i++) { jobs[i].index = i; pthread_create(&t, 0, f, &jobs[i]); }", "index = i", "index = i / 2"),
		pair("index in a block", "int out[1000]; THREAD(f) { out[*(int *)arg] = 1; free(arg); return 0; }",
			anyNumber+"for (int i = 0; i < n; i++) { int *p = malloc(4); *p = i; pthread_create(&t, 0, f, p); }", "*p = i", "*p = 3"),
		pair("pool", "", anyNumber+"pthread_t *ids = malloc(n * sizeof *ids); for (int i = 0; i < n; i++) GO(ids[i], locked)"+
			"for (int i = 0; i < n; i++) JOIN(ids[i]) g = 2;", "i++) JOIN", "i += 2) JOIN"),
		pair("free", "THREAD(f) { *(int *)arg = 1; return 0; }", "int *p = malloc(4); pthread_create(&t, 0, f, p); JOIN(t) free(p);", "JOIN(t)", ""),
		pair("lock on the heap", "struct box { pthread_mutex_t m; int x; }; THREAD(f) { struct box *b = arg; L(b->m) b->x = 1; U(b->m) return 0; }",
			"struct box *b = malloc(sizeof *b); pthread_mutex_init(&b->m, 0); for (;;) pthread_create(&t, 0, f, b);", "b->x = 1; U(b->m)", "U(b->m) b->x = 1;"),
		pair("array of locks", "struct { pthread_mutex_t m; int x; } bs[8]; THREAD(f) { int i = __VERIFIER_nondet_uint() % 8; L(bs[i].m) bs[i].x = 1; U(bs[i].m) return 0; }", two, "bs[i].x", "bs[0].x"),
		pair("thread-local", "__thread int own[2] = {1}; THREAD(f) { own[1]++; return 0; }", two, "__thread", ""),
		pair("printed", "char text[4]; THREAD(f) { puts(text); return 0; }", "strcpy(text, \"a\"); GO(t, f)", "strcpy(text, \"a\"); GO(t, f)", "GO(t, f) strcpy(text, \"a\");"),
		pair("written out", "char text[4]; THREAD(f) { fwrite(text, 1, 2, stdout); return 0; }", "GO(t, f) text[2] = 1;", "text[2]", "text[1]"),
		pair("bit-fields", "struct { unsigned a:20, b:4, :0, c:8; } x; THREAD(f) { x.a = 1; return 0; }", "GO(t, f) return x.c;", ":0,", ""),
		pair("deadline", "struct timespec end; THREAD(f) { pthread_mutex_timedlock(&m, &end); return 0; }", "GO(t, f) JOIN(t) end.tv_nsec = 1;", "JOIN(t)", ""),
		pair("deadline of a semaphore", "sem_t e; struct timespec end; THREAD(f) { sem_timedwait(&e, &end); return 0; }", "GO(t, f) JOIN(t) end.tv_nsec = 1;", "JOIN(t)", ""),
		pair("initialised atomic", "atomic_int a; THREAD(f) { a = 1; return 0; }", "GO(t, f) atomic_store(&a, 0);", "atomic_store", "atomic_init"),
		pair("lock overwritten", "struct { pthread_mutex_t m; } b; THREAD(f) { L(b.m) U(b.m) return 0; }", "GO(t, f) JOIN(t) memset(&b, 0, sizeof b);", "JOIN(t)", ""),
		pair("condition freed", "THREAD(f) { pthread_cond_signal(arg); return 0; }",
			"pthread_cond_t *c = malloc(sizeof *c); pthread_create(&t, 0, f, c); JOIN(t) free(c);", "JOIN(t)", ""),
		pair("cause printed", "char text[4]; THREAD(f) { perror(0); perror(text); return 0; }", "GO(t, f) JOIN(t) text[0] = 1;", "JOIN(t)", ""),
		pair("routine by pointer", "", "void *(*f)(void *) = rand() ? idle : locked; GO(s, f) GO(t, f)", "idle", "bare"),
		pair("semaphore", "sem_t e; THREAD(f) { sem_wait(&e); g++; sem_post(&e); return 0; }", "sem_init(&e, 0, 1); for (;;) GO(t, f)", "0, 1", "0, 2"),
		pair("barrier", "pthread_barrier_t b; THREAD(f) { g = 1; pthread_barrier_wait(&b); return 0; }",
			"pthread_barrier_init(&b, 0, 2); GO(t, f) pthread_barrier_wait(&b); g = 2;", "0, 2", "0, 1"),
		pair("flag", "atomic_int ready; THREAD(f) { g = 1; atomic_store(&ready, 1); return 0; }", "GO(t, f) if (atomic_load(&ready)) g = 2;", "if (atomic", "if (!atomic"),
		pair("spin lock", "THREAD(f) { while (!__sync_bool_compare_and_swap(&h, 0, 1)); g++; __atomic_store_n(&h, 0, __ATOMIC_SEQ_CST); return 0; }",
			two, "__atomic_store_n(&h, 0, __ATOMIC_SEQ_CST)", "h = 0"),
		pair("ticket lock", "_Atomic int next, now; THREAD(f) { int mine = next++; while (now != mine); g++; now++; return 0; }", "for (;;) GO(t, f)", "next++", "next"),
	)
}

func TestValuesPassBetweenThreads(t *testing.T) {
	runPairs(t, "",
		pair("result", "THREAD(f) { if (!arg) pthread_exit(&h); return arg; }",
			"void *r, *q; GO(s, f) pthread_create(&t, 0, f, &g); pthread_join(s, &r); pthread_join(t, &q); assert(r == &h && q == &g);", "r == &h", "r == &g"),
		pair("key", "pthread_key_t k; THREAD(f) { assert(!pthread_getspecific(k)); pthread_setspecific(k, &g); assert(pthread_getspecific(k) == &g); return 0; }",
			"pthread_key_create(&k, 0); GO(s, f) GO(t, f)", "== &g", "== &h"),
		pair("thread-local", "__thread int own[2] = {1, 2}; THREAD(f) { assert(own[1]++ == 2); return 0; }", "GO(s, f) GO(t, f)", "__thread", ""),
		pair("counter", "THREAD(f) { __sync_fetch_and_add(&g, 2); return 0; }", "GO(s, f) GO(t, f) JOIN(s) JOIN(t) assert(g == 4);", "__sync_fetch_and_add(&g, 2)", "g += 2"),
		pair("atomics wrap", "atomic_schar c = 127;", "GO(t, idle) assert(atomic_fetch_add(&c, 1) == 127 && c == -128 && __sync_nand_and_fetch(&g, 5) == -1);", "-128", "128"),
		pair("exchange", "atomic_int a = 3;", "GO(t, idle) int e = 2; assert(!atomic_compare_exchange_strong(&a, &e, 9) && atomic_compare_exchange_strong(&a, &e, 9) && a == 9);", "strong", "weak"),
		pair("order of operands", "_Atomic int x, y; THREAD(f) { x = 1; y = 1; return 0; }", "GO(t, f) int seen = y; assert(seen <= x);", "seen <=", "y <="),
		pair("order of members", "struct { _Atomic int x, y; } a; THREAD(f) { a.x++; a.y++; return 0; }", "GO(t, f) int seen = a.y; assert(seen <= a.x);", "seen <=", "a.y <="),
		pair("timed relock", "pthread_mutex_t e = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP; struct timespec end;", "L(e) assert(pthread_mutex_timedlock(&e, &end) != 0);", "!= 0", "!= 35"),
		pair("results of two calls", "THREAD(f) { for (;;) g = 1; } int get(void) { int r = g; for (int i = 0; i < 2; i++) r += g; return 1; } _Bool __VERIFIER_nondet_bool(void);",
			"GO(t, f) int x = 0, y = 0; if (__VERIFIER_nondet_bool()) x = get(); else y = get(); assert(!x || !y);", "!x || !y", "!x"),
		pair("kind in memory", "struct { pthread_mutex_t m; } b = {PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP};", "L(b.m) assert(pthread_mutex_lock(&b.m) == 35);", "ERRORCHECK", "RECURSIVE"),
	)
}

func TestAWeakerOrderProvesNothing(t *testing.T) {
	const publishes = "atomic_int ready; THREAD(f) { g = 1; atomic_store_explicit(&ready, 1, memory_order_relaxed); return 0; }"
	runThreadCases(t, property.NoDataRace, []threadCase{
		{"ordered under sequential consistency", unknown, publishes, "GO(t, f) if (ready) g = 2;"},
		{"racy even so", unsafe, publishes, "GO(t, f) g = 2;"},
	})
}

func TestNoProofRestsOnWhatPOSIXLeavesOpen(t *testing.T) {
	runThreadCases(t, "", []threadCase{
		{"a byte of an id", unknown, "", "t = pthread_self(); assert(*(unsigned char *)&t == 0x40);"},
		{"a writer reads", unknown, "pthread_rwlock_t l;", "pthread_rwlock_wrlock(&l); assert(!pthread_rwlock_rdlock(&l));"},
	})
}
