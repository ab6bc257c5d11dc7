// Package sample writes seeded random C programs that are free of undefined behaviour.
//
// As in Csmith (Yang, Chen, Eide and Regehr, PLDI 2011), each operation is safe by construction,
// and a program folds its values into a checksum that it prints. The package shares no code with
// the front end that it tests.
package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// An integer is a type, as one of its spellings.
type integer struct {
	name     string
	bits     int // the same in both data models, or 0 for long
	unsigned bool
	nondet   string // what follows __VERIFIER_nondet_
}

var (
	signedInt   = integer{"int", 32, false, "int"}
	unsignedInt = integer{"unsigned", 32, true, "uint"}
	signedWide  = integer{"long long", 64, false, "longlong"}
	unsignedMax = integer{"unsigned long long", 64, true, "ulonglong"}
	integers    = []integer{
		signedInt, unsignedInt, signedWide, unsignedMax,
		{"_Bool", 1, true, "bool"}, {"char", 8, false, "char"}, {"unsigned char", 8, true, "uchar"},
		{"short", 16, false, "short"}, {"unsigned short", 16, true, "ushort"}, {"long", 0, false, "long"}, {"unsigned long", 0, true, "ulong"},
		{"signed char", 8, false, ""}, {"word", 16, true, ""}, {"enum colour", 32, true, ""}, signedInt, unsignedInt,
	}
)

type variable struct {
	name string
	integer
}

type function struct {
	name   string
	result integer
	params []variable
}

type generator struct {
	*rand.Rand
	text      strings.Builder
	indent    int
	fresh     int
	globals   []variable
	locals    []variable // in scope, and free for any statement to write
	functions []function
	inputs    []integer // the types whose nondet function is called
	inLoop    bool
}

// Program returns the program of a seed. All its runs end.
func Program(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 'C'))}
	for range g.IntN(4) {
		v := g.variable("g")
		g.line("%s%s %s%s;", pick(g, "", "static "), v.integer.name, v.name, pick(g, "", " = "+g.constant().text))
		g.globals = append(g.globals, v)
	}
	for range g.IntN(3) {
		g.function()
	}
	g.locals = nil
	g.block("\nint main(void)", func() {
		for range 2 + g.IntN(3) {
			g.input()
		}
		g.statements(4+g.IntN(4), 2)
		for _, v := range slices.Concat(g.globals, g.locals) {
			g.mix(v.name)
		}
		g.line(`printf("%%llu\n", checksum);`)
		g.line("assert(%s);", g.full(2).text)
		g.line("return 0;")
	})
	return g.file("assert", "limits", "stdio")
}

// file returns what has been written, behind the declarations that it needs.
func (g *generator) file(headers ...string) string {
	head := "#include <" + strings.Join(headers, ".h>\n#include <") + ".h>\n\n"
	for _, t := range g.inputs {
		head += fmt.Sprintf("extern %s __VERIFIER_nondet_%s(void);\n", t.name, t.nondet)
	}
	return head + "\ntypedef unsigned short word;\nenum colour { RED, GREEN = 5, BLUE };\n\nunsigned long long checksum;\n" + g.text.String()
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) line(format string, args ...any) {
	g.text.WriteString(strings.Repeat("  ", g.indent))
	fmt.Fprintf(&g.text, format+"\n", args...)
}

func (g *generator) block(head string, body func()) {
	g.line("%s", strings.TrimLeft(head+" {", " "))
	g.scope(body)
	g.line("}")
}

func (g *generator) scope(body func()) {
	outer := g.locals
	g.indent++
	body()
	g.indent--
	g.locals = outer
}

func (g *generator) name(stem string) string {
	g.fresh++
	return fmt.Sprint(stem, g.fresh)
}

func (g *generator) variable(stem string) variable {
	return variable{g.name(stem), pick(g, integers...)}
}

func (g *generator) declare(v variable, value string) {
	g.line("%s %s = %s;", v.integer.name, v.name, value)
	g.locals = append(slices.Clip(g.locals), v)
}

func (g *generator) input() {
	t := pick(g, integers[:11]...)
	if !slices.Contains(g.inputs, t) {
		g.inputs = append(g.inputs, t)
	}
	g.declare(pick(g, variable{g.name("x"), t}, g.variable("x")), "__VERIFIER_nondet_"+t.nondet+"()")
}

func (g *generator) mix(value string) { g.line("checksum = checksum * 31 + %s;", value) }

// function writes one that may have a static local, and may call itself a few levels deep.
func (g *generator) function() {
	f := function{name: g.name("f"), result: pick(g, integers...), params: []variable{g.variable("a"), g.variable("a")}}
	a, b := f.params[0], f.params[1]
	g.locals = f.params
	g.block(fmt.Sprintf("\n%s %s(int depth, %s %s, %s %s)", f.result.name, f.name, a.integer.name, a.name, b.integer.name, b.name), func() {
		if g.IntN(2) == 0 {
			v := g.variable("s")
			g.line("static %s %s = %s;", v.integer.name, v.name, g.constant().text)
			g.locals = append(slices.Clip(g.locals), v)
		}
		g.statements(1+g.IntN(3), 1)
		if g.IntN(2) == 0 {
			pure := &expression{generator: g, readable: f.params}
			g.line("if (depth > 0) return %s(depth - 1, %s, %s);", f.name, pure.any(1).text, pure.any(1).text)
		}
		g.line("return %s;", g.full(2).text)
	})
	g.functions = append(g.functions, f)
}
