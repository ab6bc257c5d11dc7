package bridge_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/property"
	"bicorn/internal/testenv"
)

// cyclesOf decides the termination of a VIMP program, or of a C program if it starts with a type.
func cyclesOf(t testing.TB, text string, limit time.Duration) *bridge.Report {
	t.Helper()
	file := &frontend.File{Name: "p.c", Text: strings.ReplaceAll(text, "input()", "__VERIFIER_nondet_int()")}
	if !strings.HasPrefix(text, "int ") {
		file = &frontend.File{Name: "p.vimp", Text: strings.ReplaceAll(text, "input()", "__voblint_nondet_int()")}
	}
	p, err := frontend.Parse(file, frontend.Options{Property: property.Termination})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	report, err := bridge.Check(ctx, p, bridge.CheckOptions{SolveOptions: bridge.SolveOptions{Z3: testenv.Z3(t)}})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestTermination(t *testing.T) {
	const node = "int unused; struct n { struct n *next; }; "
	for name, c := range map[string]struct{ want, program string }{
		"no cycle":      {"", `fun main() { x = 1; }`},
		"dead":          {"DEAD", `fun main() { x = 1; if (x < 0) { while (1) { x = 2; } } }`},
		"lexicographic": {"PROVED", `fun main() { while (a > 0 && b > 0) { c = input(); if (c) { a = a - 1; b = input(); } else { b = b - 1; } } }`},
		"phases":        {"PROVED", `fun main() { while (a < 9) { a = a + b; b = b + c; c = c + 2; } }`},
		"cases":         {"PROVED", `fun main() { while (a != b) { if (a < b) { a = a + 1; } else { b = b + 1; } } }`},
		"invariant":     {"PROVED", `fun main() { if (a > b) { while (n > 0) { n = n - a + b; } } }`},
		"many paths": {"PROVED", `fun main() { while (n > 0) {` +
			strings.Repeat(`c = input(); if (c > 0) { n = n - c; } `, 12) + `n = n - 1; } }`},
		"nested and call": {"PROVED PROVED", `fun less(a) { return a - 2; }
			fun main() { while (n > 0) { k = n; while (k > 0) { k = less(k); } n = less(n); } }`},
		"mutual":               {"PROVED", `fun ping(a, b) { if (a > 0) { pong(b, a - 1); } } fun pong(a, b) { if (a > 0) { ping(b, a); } } fun main() { ping(m, n); }`},
		"transition invariant": {"PROVED", `fun f(a) { if (a <= 0) { return 0; } b = f(a - 3); b = f(b - 1); b = f(b); return b + 1; } fun main() { r = f(n); }`},
		"inner only":           {"PROVED VIOLATED", `fun main() { while (n > 0) { n = n - 1; while (n == 7) { k = k + 1; } } }`},
		"outer only":           {"VIOLATED PROVED", `fun main() { while (n > 0) { k = 0; while (k < n) { k = k + 1; } n = k + 1; } }`},
		"chosen inputs":        {"VIOLATED", `fun main() { c = a + b; while (c == a + b) { a = a + 1; b = b + 2; c = input(); } }`},
		"rare state":           {"VIOLATED", `fun main() { while (a > 0) { if (a != 5 * b + 17 || b < 30 || c != a + b) { a = a - 1; } } }`},
		"recursion":            {"VIOLATED", `fun f(a) { if (a != 0) { f(a - 2); } } fun main() { if (n > 0) { f(n); } }`},
		"wrap-around":          {"VIOLATED", `int main() { unsigned n = input(); for (unsigned i = n; i >= 0; i--); }`},
		"narrow counter":       {"VIOLATED", `int main() { for (unsigned char c = 0; c < 300; c++); }`},
		"ends by wrapping":     {"PROVED", `int main() { unsigned i = input(); while (i > 0) i++; }`},
		"ends by overflow":     {"PROVED", `int main() { int i = 1; while (i > 0) i++; }`},
		"ends by abort":        {"PROVED", `int f(int i) { if (i > 100000) abort(); return i + 1; } int main() { int i = 0; for (;;) i = f(i); }`},
		"jump into a loop":     {"PROVED", `int main() { int i = input(); if (i > 9) goto b; a: i--; b: if (i > 0) goto a; }`},
		"cursor in a string":   {"PROVED", `int main() { char *s = malloc(input()); while (*s) s++; }`},
		"counter in a block":   {"PROVED", `int main() { int *n = malloc(4); while (*n > 0) --*n; }`},
		"list built at its head": {"PROVED PROVED", node + `int main() { struct n *h = 0, *t;
			for (int k = input(); k > 0; k--) { t = malloc(sizeof *t); t->next = h; h = t; } while (h) h = h->next; }`},
		"list built at its tail": {"PROVED PROVED", node + `int main() { struct n *h = calloc(1, sizeof *h), *t = h;
			for (int k = input(); k > 0; k--) t = t->next = calloc(1, sizeof *t); while (h) h = h->next; }`},
		"recursion over a list": {"PROVED PROVED", node + `struct n *make(int k) { if (k <= 0) return 0; struct n *h = malloc(sizeof *h); h->next = make(k - 1); return h; }
			int length(struct n *h) { return h ? 1 + length(h->next) : 0; } int main() { length(make(input())); }`},
		"ring": {"PROVED VIOLATED", node + `int main() { struct n *h = 0, *t, *last = 0;
			for (int k = input(); k > 0; k--) { t = malloc(sizeof *t); t->next = h; h = t; if (!last) last = t; }
			if (last) last->next = h; while (h) h = h->next; }`},
		"ring by a copy": {"PROVED VIOLATED", node + `int main() { struct n *h = 0, *t, link;
			for (int k = input(); k > 0; k--) { t = malloc(sizeof *t); t->next = h; h = t; }
			link.next = h; if (h) *h = link; while (h) h = h->next; }`},
		"recursion over a ring":    {"VIOLATED", node + `void walk(struct n *h) { if (h) walk(h->next); } int main() { struct n a, b = {&a}; a.next = &b; walk(&a); }`},
		"a new block each round":   {"VIOLATED", `int main() { for (unsigned n = 0;; n++) { int *p = malloc(4); *p = 1; free(p); } }`},
		"memory that changes late": {"PROVED", `int main() { int a[2] = {0, 0}; while (a[1] < 3) { if (++a[0] == 4) { a[0] = 0; a[1]++; } } }`},
		"floats that count":        {"PROVED", `int main() { for (float x = 0; x < 2; x += 0.5f); }`},
		"floats that stall":        {"VIOLATED", `int main() { for (float x = 16777210; x < 2e7; x += 1); }`},
	} {
		t.Run(name, func(t *testing.T) {
			report := cyclesOf(t, c.program, time.Minute)
			var got []string
			for _, cycle := range report.Cycles {
				if got = append(got, string(cycle.Verdict)); cycle.Endless != nil {
					requireEndless(t, report.Program, cycle)
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
			var certificate strings.Builder
			if err := report.WriteCertificate(&certificate); err != nil {
				t.Fatal(err)
			}
			testenv.Recheck(t, certificate.String())
		})
	}
}

func TestAnInterruptIsNoTimeout(t *testing.T) {
	file := &frontend.File{Name: "p.vimp", Text: `fun main() { while (n > 0) { n = n - 1; } }`}
	p, err := frontend.Parse(file, frontend.Options{Property: property.Termination})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := bridge.Check(ctx, p, bridge.CheckOptions{SolveOptions: bridge.SolveOptions{Z3: testenv.Z3(t)}})
	if err != nil {
		t.Fatal(err)
	}
	if reason := report.Cycles[0].Reason; reason != "interrupted" {
		t.Errorf("the reason is %q", reason)
	}
}
