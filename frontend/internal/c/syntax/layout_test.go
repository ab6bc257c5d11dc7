package syntax_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/project"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/logic/num"
)

var rounds = flag.Uint64("rounds", 1, "how many batches of random declarations to compare with gcc")

func parse(t *testing.T, text string, o syntax.Options) *syntax.Unit {
	t.Helper()
	unit, err := syntax.Parse(t.Context(), &source.File{Name: "p.c", Text: text}, o)
	if bad, ok := err.(*source.Error); ok && bad.File == "p.c" { //nolint:errorlint // it is never wrapped
		t.Fatalf("%v\n%s", err, strings.Split(text, "\n")[bad.Pos.Line-1])
	} else if err != nil {
		t.Fatal(err)
	}
	return unit
}

// inBothModels runs a test with the options and the flag of gcc for each.
func inBothModels(t *testing.T, test func(t *testing.T, o syntax.Options, model string)) {
	for model, o := range map[string]syntax.Options{"-m64": {}, "-m32": {Flags: project.Flags{Target: "i386"}}} {
		t.Run(model, func(t *testing.T) { test(t, o, model) })
	}
}

// A dice makes random declarations, one to a line.
type dice struct {
	*rand.Rand
	types   []string
	members int
}

func (d *dice) pick(choices string) string {
	list := strings.Split(choices, "|")
	return list[d.IntN(len(list))]
}

func (d *dice) seldom(choices string) string {
	if d.IntN(8) > 0 {
		return ""
	}
	return d.pick(choices)
}

const (
	integerTypes = "char|signed char|unsigned char|short|unsigned short|int|unsigned|long|unsigned long|long long|unsigned long long"
	attributes   = " __attribute__((packed))| __attribute__((aligned(2)))| __attribute__((aligned(8)))| __attribute__((aligned))| __attribute__((packed, aligned(4)))"
)

func (d *dice) member(depth int) string {
	d.members++
	name := fmt.Sprint(" m", d.members)
	switch d.IntN(8) {
	case 0, 1, 2:
		typ, width, _ := strings.Cut(d.pick("char:3|unsigned char:8|_Bool:1|short:9|short:16|int:1|int:17|unsigned:31|unsigned:32|long:20|long long:5|long long:33|unsigned long long:64"), ":")
		if d.IntN(5) == 0 {
			return typ + " :" + d.pick("0|"+width) + ";"
		}
		return typ + name + ":" + width + d.seldom(attributes) + ";"
	case 3:
		if depth > 0 {
			return d.record(depth-1) + d.pick("|"+name) + ";"
		}
	case 4:
		if len(d.types) > 0 {
			return d.types[d.IntN(len(d.types))] + name + d.seldom(attributes) + ";"
		}
	}
	return d.seldom("_Alignas(16) ") + d.pick(integerTypes+"|float|double|long double|void *|_Atomic long long|double _Complex") + name + d.seldom("[3]|[2][2]|[1]") + d.seldom(attributes) + ";"
}

func (d *dice) record(depth int) string {
	text := d.pick("struct|struct|union") + " {"
	for range 1 + d.IntN(5) {
		text += " " + d.member(depth)
	}
	return text + " }" + d.seldom(attributes) + d.seldom(attributes)
}

// designator returns a random one for a part of t, and the type of that part.
func (d *dice) designator(t *ctype.Type) (string, *ctype.Type) {
	var text string
	switch {
	case t.Kind == ctype.Array:
		text, t = fmt.Sprintf("[%s%d]", d.seldom("0 ... "), d.Int64N(t.Len)), t.Elem
	case t.HasFields():
		f := t.Record.Fields[d.IntN(len(t.Record.Fields))]
		if f.Name == "" {
			return d.designator(f.Type)
		}
		text, t = "."+f.Name, f.Type
	}
	if text != "" && d.IntN(2) == 0 {
		if rest, inner := d.designator(t); rest != "" {
			return text + rest, inner
		}
	}
	return text, t
}

func (d *dice) initialiser(t *ctype.Type) string {
	var items []string
	for range 1 + d.IntN(4) {
		item := fmt.Sprint(d.IntN(1000) - 500)
		if designator, part := d.designator(t); designator != "" && d.IntN(2) == 0 {
			if d.IntN(2) == 0 {
				item = d.initialiser(part)
			} else if part.Kind == ctype.Array && part.Elem.Kind == ctype.Char && !strings.Contains(designator, "...") {
				item = `"ab"`
			}
			item = designator + " = " + item
		}
		items = append(items, item)
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// image returns the bytes of an initialised variable in hexadecimal, or "" if a part is no integer or pointer.
func image(v *syntax.Var) string {
	bytes := make([]byte, v.C.Size())
	for i, part := range v.Init.Parts() {
		e, bit, width := v.Init.Args[i], 0, 8*int(part.Type.Size())
		if e.Op == syntax.String {
			copy(bytes[part.Offset:part.Offset+part.Type.Size()], e.Bytes())
			continue
		}
		n, _ := e.Value.Int64()
		if e.Op == syntax.Unary {
			n, _ = e.Args[0].Value.Neg().Int64()
		}
		if part.Type.Kind == ctype.Bool {
			n, _ = num.OfBool(n != 0).Int64()
		} else if !part.Type.IsInteger() && part.Type.Kind != ctype.Pointer {
			return ""
		}
		if part.Field != nil {
			bit, width = part.Field.Bit, part.Field.Width
		}
		for k := range width {
			at, mask := &bytes[part.Offset+int64(bit+k)/8], byte(1)<<((bit+k)%8)
			*at = *at&^mask | mask*byte(n>>k&1)
		}
	}
	return fmt.Sprintf("%x", bytes)
}

func TestLayoutsAndInitialisersAgreeWithGCC(t *testing.T) {
	inBothModels(t, func(t *testing.T, o syntax.Options, model string) {
		for seed := range *rounds {
			d := &dice{Rand: rand.New(rand.NewPCG(seed, 3))}
			var declarations, lines []string
			for i := range 300 {
				pack, definition := d.seldom("1|2|4|8"), d.record(1)
				declarations = append(declarations, fmt.Sprintf("_Pragma(\"pack(%s)\") typedef %s t%d; t%[3]d v%[3]d;", pack, definition, i))
				if i < 20 {
					d.types = append(d.types, fmt.Sprint("t", i))
				}
			}
			text, calls := strings.Join(declarations, "\n")+"\n", ""
			for i, v := range parse(t, text, o).Globals {
				lines = append(lines, fmt.Sprintf("t%d w%[1]d = %s;", i, d.initialiser(v.C)))
				calls += fmt.Sprintf("show(&w%d, sizeof w%[1]d, _Alignof(t%[1]d));\n", i)
			}
			text += strings.Join(lines, "\n")
			got := run(t, text+`
				void show(void *p, int n, int align) {
					__builtin_printf("%d %d ", n, align);
					for (int i = 0; i < n; i++) __builtin_printf("%02x", ((unsigned char *)p)[i]);
					__builtin_puts("");
				}
				int main() {`+calls+"}", model)
			for i, v := range parse(t, text, o).Globals[len(lines):] {
				if want := fmt.Sprint(v.C.Size(), v.C.Align(), " ", image(v)); !strings.HasPrefix(got[i], want) {
					t.Errorf("%s\n%s\nwe have %s\ngcc has %s", declarations[i], lines[i], want, got[i])
				}
			}
		}
	})
}

// run returns the lines that a program prints, once gcc has compiled it.
func run(t *testing.T, text string, flags ...string) []string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "program")
	if _, err := testenv.GCC(t, text, append(flags, "-o", binary)...); err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), binary).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(out), "\n")
}
