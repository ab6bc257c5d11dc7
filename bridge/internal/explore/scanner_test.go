package explore_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// scanner returns a random program that moves cursors over small arrays, as parsers do. It takes no care to be correct,
// so that some runs fail a good part of its checks, and only just.
func scanner(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 'S'))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	number := func() string { return fmt.Sprint(r.IntN(10)) }
	variable := func() string { return pick("i", "j", "n", "u", "s.at", "s.count") }
	index := func() string {
		return pick(variable(), variable(), number(), variable()+" + 1", "("+variable()+" & 3)", variable()+" % 6u", variable()+" / 2")
	}
	cell := func() string {
		return pick("text["+index()+"]", "out["+index()+"]", "s.slot["+index()+"]", "heap["+index()+"]", "*p", "p[1]", "((unsigned char *)s.slot)["+index()+"]")
	}
	var value func(depth int) string
	condition := func() string {
		return pick(value(1)+pick(" < ", " <= ", " == ", " != ", " > ")+value(0), cell(), "p != end", "p < end", "more() & 1")
	}
	value = func(depth int) string {
		if depth == 0 {
			return pick(variable(), variable(), number(), number(), "(int)(p - text)", "table["+variable()+" & 7]")
		}
		a, b := value(depth-1), value(depth-1)
		return pick(a, a, cell(), "("+a+pick(" + ", " - ", " * ", " ^ ", " | ", " & ")+b+")", "("+a+" < "+b+" ? "+a+" : "+b+")", "(unsigned char)("+a+" - 3)", "("+a+" >> 1)")
	}
	var block func(depth int) string
	statement := func(depth int) string {
		switch kind := r.IntN(9 + 5*min(depth, 1)); {
		case kind < 2:
			return variable() + pick("++;", "++;", "--;", " += 2;", " = "+value(1)+";", " = more() % 8u;")
		case kind < 4:
			return fmt.Sprintf("%s = %s;", cell(), value(1))
		case kind == 4:
			return pick("p++;", "p += 2;", "p = text + "+index()+";", "if (*p) p++;")
		case kind < 7:
			return fmt.Sprintf("if (more() %% 4u == 0) assert(%s);", value(1)+pick(" < ", " != ", " >= ")+value(0))
		case kind == 7:
			return pick("memcpy(out, text, n % 6u);", "memset(out + (i & 3), 0, 2);", "if (more() % 8u == 0) { free(heap); heap = malloc(4 + n % 4u); if (!heap) abort(); }")
		case kind == 8:
			return fmt.Sprintf("if (%s) return 0;", variable()+" > "+fmt.Sprint(4+r.IntN(6)))
		case kind < 11:
			return fmt.Sprintf("if (%s) {\n%s} else {\n%s}", condition(), block(depth-1), block(depth-1))
		case kind == 11:
			return fmt.Sprintf("for (i = 0; i < %s; i++) {\n%s}", pick("n", number()), block(depth-1))
		}
		return fmt.Sprintf("while (%s && more() %% 8u) {\n%s%s\n}", condition(), block(depth-1), pick("p++;", "j++;", "s.at++;"))
	}
	block = func(depth int) string {
		var text strings.Builder
		for range 1 + r.IntN(2+depth) {
			text.WriteString(statement(depth) + "\n")
		}
		return text.String()
	}
	return `#include <assert.h>
#include <stdlib.h>
#include <string.h>
unsigned more(void);
static const signed char table[8] = {3, -1, 0, 7, 2, 2, 9, 0};
int main(void) {
char text[10] = "", out[8]` + pick("", " = {1}") + `, *p = text, *end = text + 7;
struct { int at; short slot[7]; unsigned count : 4; } s = {0};
int i = 0, j = 1, n = more() % 8u;
unsigned u = more() % 5u;
unsigned char *heap = calloc(4 + u, 1);
if (!heap) return 0;
for (int k = 0; k < ` + pick("7", "n", "9") + `; k++) text[k] = more()` + pick("", " % 4u") + `;
` + block(2) + block(2) + "return 0;\n}\n"
}
