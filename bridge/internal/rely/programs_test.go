package rely

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

const prelude = `#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#define BIT __VERIFIER_nondet_bool()
int probe, g, cells[2], *shared; _Atomic int a;
pthread_t t, ids[2]; pthread_mutex_t m; pthread_rwlock_t rw; pthread_once_t once; sem_t sem;
struct { pthread_mutex_t lock; int value; } boxes[2];
void init(void) { probe = 1; g = 1; }
`

// A theme is statements that bear on each other. In one, K is 1 or 2, I is 0 or 1, and a hole is filled by further statements.
// SPAWN starts the next function on some pointer, and keeps its id in what follows.
var themes = [][]string{
	{"g = K;", "g = 0;", "if (g == K) {_}", "if (!g) {_}", "pthread_mutex_lock(&m); _ pthread_mutex_unlock(&m);",
		"if (!pthread_mutex_trylock(&m)) {_ pthread_mutex_unlock(&m);} else {_}"},
	{"*p = K;", "cells[I] = K;", "if (cells[I] == K) {_}", "if (!cells[BIT]) {_}", "((char *)cells)[I] = 1; if (cells[0]) {_}", "memset(cells, 0, 5);", "x = *p;"},
	{"p = malloc(4); *p = 0;", "p = malloc(4); shared = p; *p = 1;", "if ((q = shared)) *q = 1;", "shared = p;", "x = *p;", "q = malloc(4); shared = q; free(q);"},
	{"x = BIT; pthread_mutex_lock(&boxes[x].lock); boxes[x].value = 1; probe = 1; pthread_mutex_unlock(&boxes[x].lock);",
		"pthread_mutex_lock(&boxes[I].lock); _ pthread_mutex_unlock(&boxes[0].lock);", "boxes[I].value = 2;",
		"pthread_mutex_lock(&boxes[0].lock); pthread_mutex_lock(&boxes[1].lock); pthread_mutex_unlock(&boxes[0].lock); _ pthread_mutex_unlock(&boxes[1].lock);"},
	{"pthread_rwlock_rdlock(&rw); _ pthread_rwlock_unlock(&rw);", "pthread_rwlock_wrlock(&rw); _ pthread_rwlock_unlock(&rw);",
		"pthread_mutex_lock(&r); _ pthread_mutex_unlock(&r);", "pthread_mutex_lock(&r); pthread_mutex_lock(&r); pthread_mutex_unlock(&r); _ pthread_mutex_unlock(&r);",
		"pthread_once(&once, init);", "if (g) {_}"},
	{"if (a++ == I) {_}", "a = I;", "if (__sync_bool_compare_and_swap(&cells[0], 0, 1)) {_ __sync_fetch_and_sub(&cells[0], 1);}", "x = cells[0];",
		"__VERIFIER_atomic_begin(); g = K; probe = 1; __VERIFIER_atomic_end();", "if (g == K) {_}", "sem_wait(&sem); _ sem_post(&sem);", "sem_post(&sem);"},
	{"SPAWN(u) _ pthread_join(u, 0);", "SPAWN(u) if (BIT) pthread_join(u, 0);", "SPAWN(t)", "pthread_join(t, 0);", "if (BIT) pthread_exit(0);", "g = K;",
		"if (g == K) {_}", "pthread_mutex_lock(&m); _ pthread_mutex_unlock(&m);"},
	{"*p = K;", "if (*p == K) {_}", "if (*p != 1) {_}", "*(char *)p = 2; if (*p == 2) {_}"},
	{"pthread_join(ids[BIT], 0);", "pthread_create(&ids[I], 0, f2, 0);", "pthread_create(&t, 0, f2, 0); ids[I] = t;", "*p = 1;", "x = *p;"},
}

// A programWriter writes a small random program. A store to probe follows each statement,
// so the races on it tell which points two threads can be at together.
type programWriter struct {
	*rand.Rand
	theme    []string
	function int
	spawns   int // that are left
}

func randomProgram(seed uint64) string {
	w := &programWriter{Rand: rand.New(rand.NewPCG(seed, 7)), theme: themes[seed%uint64(len(themes))], spawns: 1}
	text := prelude + fmt.Sprintf("pthread_mutex_t r = PTHREAD_%s_MUTEX_INITIALIZER_NP;\n", w.pick("RECURSIVE", "ERRORCHECK"))
	const locals = "int x = 0, *q = 0; pthread_t u = 0;"
	text += "void *f2(void *p) { probe = 1; g = 2; return 0; }\n"
	w.function = 1
	body, isPool := w.block(w.IntN(2))+w.block(1+w.IntN(2)), strings.Contains(w.theme[0], "ids")
	if isPool {
		body = "*p = 1; probe = 1;"
	}
	text += "void *f1(void *arg) { " + locals + " int *p = arg;\n" + body + "return 0; }\n"
	w.function = 0
	start := w.pick("SPAWN(t) _ pthread_join(t, 0);", "SPAWN(t) _", "SPAWN(u) SPAWN(t) _ pthread_join(u, 0);", "POOL _", "POOL _ JOINS")
	if isPool {
		start = "POOL _ JOINS"
	}
	start = strings.NewReplacer(
		"POOL", "for (int i = 0; i < 2; i++) pthread_create(&ids[i], 0, f1, "+w.pick("&cells[i]", "&cells[i]", "cells")+");",
		"JOINS", "for (int i = "+w.pick("0", "0", "0", "1")+"; i < "+w.pick("2", "2", "2", "1")+"; i++) pthread_join(ids[i], 0);",
	).Replace(start)
	setup := ""
	if strings.Contains(strings.Join(w.theme, ""), "sem") {
		setup = "sem_init(&sem, 0, 1);\n"
	}
	if strings.HasPrefix(w.theme[len(w.theme)-1], "*(char *)p") {
		setup, start = "p = calloc(2, 4); p[1] = 1; *p = 1;\n", strings.ReplaceAll(start, "cells", "p")
	}
	w.spawns += strings.Count(start, "SPAWN")
	return text + "int main(void) { " + locals + " int *p = cells; " + setup + w.fill(start, w.IntN(2)) + " probe = 1;\n" + w.block(1+w.IntN(2)) + "}\n"
}

func (w *programWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *programWriter) block(depth int) string {
	if depth > 1 {
		return "probe = 1;\n"
	}
	return w.fill(w.pick(w.theme...), depth+1) + " probe = 1;\n"
}

func (w *programWriter) fill(form string, depth int) string {
	return placeholder.ReplaceAllStringFunc(form, func(word string) string {
		switch word {
		case "K":
			return w.pick("1", "2")
		case "I":
			return w.pick("0", "1")
		case "_":
			return "probe = 1; " + w.block(depth)
		}
		if w.spawns--; w.spawns < 0 {
			return ""
		}
		id := word[len("SPAWN(") : len(word)-1]
		return fmt.Sprintf("pthread_create(&%s, 0, f%d, %s);", id, w.function+1, w.pick("p", "&cells[1]"))
	})
}

var placeholder = regexp.MustCompile(`SPAWN\([^)]*\)|\b[KI_]\b`)
