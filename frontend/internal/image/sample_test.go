package image_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Each object of a sample has 64 bytes or more, and each pointer but wild and stale leads to the start of one.
const prelude = `#include <stdlib.h>
#include <string.h>
#include <stdio.h>
#include <alloca.h>
extern unsigned char __VERIFIER_nondet_uchar(void);
extern void outside(void *);
#define ANY(n) (__VERIFIER_nondet_uchar() % (n))
struct rec { int a; short b; unsigned f : 3; int g : 9; char *p; unsigned char tail[16]; };
struct rec recs[3] = {{-1, 2, 3, -4, 0, "abc"}, {5}};
int ints[16] = {1, -2, 3};
long long longs[8];
union { short s[32]; char *p[16]; } both = {{-7, 8}};
const int table[16] = {9, 8, -7};
char *few[2] = {(char *)ints, (char *)recs}, *many[12] = {(char *)longs};
char *p = (char *)ints, *q = (char *)recs, *wild, *stale;
long long seen;
long double wide, kept;
char *same(char *x) { return x; }
char *fresh(void) { char *x = malloc(64); if (!x) exit(0); return x; }
void deep(char *x, int n) { char own[64]; own[0] = n; x[n] = n; if (n) deep(own, n - 1); else wild = own; seen = own[0]; }
int main(void) {
char local[64], *r = local, *block = fresh();
for (int i = 0; i < 12; i++) many[i] = few[i & 1];
`

// A sampler writes C that treats a few objects as bytes, in all the ways that the image must follow.
type sampler struct {
	*rand.Rand
	// A sample keeps to a few types, pointers and statements, so that its facts are sharp enough to be wrong.
	types, bases, kinds []string
}

func sample(seed uint64) string {
	s := &sampler{Rand: rand.New(rand.NewPCG(seed, 0))}
	s.types = s.some(3, "int", "unsigned", "short", "unsigned char", "signed char", "long long")
	s.bases = s.some(4, "p", "q", "r", "block", "local", "(char *)recs", "(char *)ints", "(char *)longs", "(char *)&both")
	s.kinds = append(s.some(9, statements...), "seen = $cell;", "seen = $cell;", "$cell = $value;")
	return prelude + s.expand(strings.Repeat("$statement\n", 14)+strings.Repeat("seen = $cell;\n", 4)+"$last\n}\n", 2)
}

var statements = []string{
	"seen = *(const $type *)((const char *)table + $offset);",
	"$member = $value;", "seen = $member;",
	"((struct rec *)$base)[ANY(2)] = ((struct rec *)$base)[ANY(2)];",
	"memmove($base + $offset, $base + $offset, $length);", "memcpy($base, $base + 32, 32);", "memmove($base, $base, 64);",
	"memset($base + $offset, $byte, $length);", "memset($base, $byte, 64);",
	`snprintf($base + $offset, 6, "%d", ANY(200));`,
	"outside($base);", "deep($base, ANY(3));",
	"$pointer = $base;", "$pointer = same(ANY(2) ? $base : $base);", "$pointer = ANY(2) ? few[ANY(2)] : many[ANY(12)];",
	"few[ANY(2)] = many[ANY(12)] = $base;",
	"$pointer = fresh();", "$pointer = alloca(64 + ANY(9));", "if (!($pointer = calloc(8, 8 + ANY(2)))) return 0;",
	"stale = block; if (!(block = realloc(block, 64 + ANY(3)))) return 0;",
	"stale = fresh(); stale[0] = 1; free(stale);",
	"{ int inner[12] = {ANY(9)}; stale = (char *)inner; seen = inner[ANY(12)]; }",
	"*(char **)($base + $offset) = $base + $offset;", "wild = *(char **)($base + $offset); if (wild == $base) seen = 1;",
	"$pointer = (char *)((size_t)$base + 0);", "*(size_t *)($base + 8) = (size_t)$base;",
	"memset(&wide, $byte, sizeof wide); kept = wide;", "*(float *)($base + $offset) = *(float *)($base + $offset);",
	"if ($base == $base) seen = 2;",
	"if (ANY(2)) { $statement } else { $statement }", "for (int i = 0; i < 3; i++) { $statement $statement }",
	"for (int i = 0; i < 6; i++) (($type *)$base)[i] = i - 3;",
}

func (s *sampler) some(n int, all ...string) (picked []string) {
	for range n {
		picked = append(picked, s.one(all...))
	}
	return picked
}

func (s *sampler) one(all ...string) string { return all[s.IntN(len(all))] }

// expand replaces each $name, and nests statements to at most the given depth.
func (s *sampler) expand(text string, depth int) string {
	before, after, found := strings.Cut(text, "$")
	if !found {
		return text
	}
	rest := strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyz")
	name, inner := after[:len(after)-len(rest)], depth
	if name == "statement" {
		if inner--; inner < 0 {
			name = "nothing"
		}
	}
	return before + s.expand(s.choose(name), inner) + s.expand(rest, depth)
}

func (s *sampler) choose(name string) string {
	return s.one(map[string][]string{
		"statement": s.kinds, "type": s.types, "base": s.bases, "nothing": {";"},
		"text": s.bases, "place": {"0", "ANY(2)", "ANY(4)", "ANY(7)", fmt.Sprint(s.IntN(7))},
		"pointer": {"p", "q", "r"},
		"offset":  {"0", "8", fmt.Sprint(s.IntN(16)), fmt.Sprint(4 * s.IntN(4)), "4 * ANY(4)", "8 * ANY(3)", "ANY(12)", "(2 + 8 * ANY(2))"},
		"length":  {"4", "8", "24", fmt.Sprint(s.IntN(20)), "4 * ANY(8)", "ANY(20)"},
		"byte":    {"0", "0", "255", "ANY(256)"},
		"value":   {"-1", "ANY(256) - 100", "seen", "0x1234567890"},
		"cell":    {"*($type *)($base + $offset)", "(($type *)$base)[ANY(4)]"},
		"member":  {"((struct rec *)$base)->$field", "((struct rec *)$base)[ANY(2)].$field"},
		"field":   {"a", "b", "f", "g", "tail[ANY(4)]"},
		"last":    {"seen = *wild;", "seen = *stale;", "free($base);", "free(stale);", "free(block);", "seen = ($base)[60 + ANY(9)];"},
	}[name]...)
}

var bufferStatements = []string{
	"$text[$place] = $byte;", "$text[$place] = 0;", "*(short *)($text + $place) = $byte;",
	"for (int i = 0; i < 5; i++) $text[i] = i + 1;",
	"memset($text + $place, $byte, $place);", "memset($text, $byte, 6);",
	"memmove($text + $place, $text + $place, $place);", "memmove($text, $text, 12);", "memmove($text + $place, &word, 4);",
	`memmove($text, "ab", 3);`, `snprintf($text + $place, $place, "%d", ANY(200));`, "a = b;", "b = a;", "outside($text);",
	"at = $place; $text[at] = ANY(7); at = $text[at];",
}

// bufferSample returns a program that writes to arrays of bytes in all ways, and then reads them.
func bufferSample(seed uint64) string {
	s := &sampler{Rand: rand.New(rand.NewPCG(seed, 0)), kinds: bufferStatements}
	s.bases = s.some(2, "plain", "a.head", "a.tail", "b.tail", "block", "cleared", "(ANY(2) ? plain : b.head)")
	declarations, _, _ := strings.Cut(prelude, "struct rec")
	return declarations + s.expand(`char cleared[16];
int main(void) {
struct { int n; char head[12], tail[12]; } a, b;
char plain[16], at, *block = malloc(16 + ANY(2));
int word = 7, seen;
if (!block) return 0;
`+strings.Repeat("$statement\n", 7)+strings.Repeat("seen = $text[$place];\n", 8)+"}\n", 1)
}
