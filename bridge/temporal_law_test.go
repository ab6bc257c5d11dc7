package bridge_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/verdict"
	"bicorn/logic/ltl"
	"bicorn/logic/ltl/ltltest"
)

var finitePrograms = flag.Int("finite-programs", 30, "how many random programs the test of temporal formulas decides")

// A machine is a program over two globals from 0 to 2. It is made of main and f, whose statements have the labels 0 to labels-1.
// f calls itself only as its last act, so the states are finitely many.
type machine struct {
	statements [2][labels]statement
	names      [2]string
}

const labels = 6

type statement struct {
	kind               string
	variable, constant int
	target             int
}

type configuration struct {
	function, label, back int
	values                [2]int
}

func newMachine(random *rand.Rand) *machine {
	m := &machine{names: [2]string{"a", "b"}}
	if random.IntN(4) == 0 {
		m.names = [2]string{"s.a", "s.b"}
	}
	kinds := strings.Fields("set set set step step input if if if choose goto call call assume exit")
	for f := range m.statements {
		for i := range labels {
			m.statements[f][i] = statement{kinds[random.IntN(len(kinds))], random.IntN(2), random.IntN(3), random.IntN(labels)}
		}
	}
	if random.IntN(3) > 0 {
		m.statements[0][labels-1].kind = "goto"
	}
	return m
}

func (m *machine) text() string {
	b := &strings.Builder{}
	b.WriteString("int a, b; struct { int a, b; } s;\n")
	for _, f := range []int{1, 0} {
		b.WriteString([]string{"int main(void) {\n", "void f(void) {\n"}[f])
		for i, s := range m.statements[f] {
			v := m.names[s.variable]
			fmt.Fprintf(b, "l%d: %s\n", i, map[string]string{
				"set":    fmt.Sprintf("%s = %d;", v, s.constant),
				"step":   fmt.Sprintf("%s = %[1]s == 2 ? 0 : %[1]s + 1;", v),
				"input":  v + " = __VERIFIER_nondet_int() > 0;",
				"if":     fmt.Sprintf("if (%s == %d) goto l%d;", v, s.constant, s.target),
				"choose": fmt.Sprintf("if (__VERIFIER_nondet_int()) goto l%d;", s.target),
				"goto":   fmt.Sprintf("goto l%d;", s.target),
				"call":   []string{"f();", fmt.Sprintf("if (%s == %d) { f(); return; }", v, s.constant)}[f],
				"assume": fmt.Sprintf("__VERIFIER_assume(%s != %d);", v, s.constant),
				"exit":   fmt.Sprintf("if (%s == %d) exit(0);", v, s.constant),
			}[s.kind])
		}
		b.WriteString("}\n")
	}
	return b.String()
}

// next returns the successors of c. A run that has ended stays where it is.
func (m *machine) next(c configuration) []configuration {
	if c.label == labels && c.function == 1 {
		return []configuration{{label: c.back, values: c.values}}
	} else if c.label == labels {
		return []configuration{c}
	}
	s, on, jump := m.statements[c.function][c.label], c, c
	on.label, jump.label = c.label+1, s.target
	with := func(value int) configuration { on.values[s.variable] = value; return on }
	switch isEqual := c.values[s.variable] == s.constant; {
	case s.kind == "set":
		return []configuration{with(s.constant)}
	case s.kind == "step":
		return []configuration{with((c.values[s.variable] + 1) % 3)}
	case s.kind == "input":
		return []configuration{with(0), with(1)}
	case s.kind == "choose":
		return []configuration{on, jump}
	case s.kind == "goto", s.kind == "if" && isEqual:
		return []configuration{jump}
	case s.kind == "call" && c.function == 0:
		return []configuration{{function: 1, back: on.label, values: c.values}}
	case s.kind == "call" && isEqual:
		return []configuration{{function: 1, back: c.back, values: c.values}}
	case s.kind == "assume" && isEqual:
		return nil
	case s.kind == "exit" && isEqual:
		return []configuration{c}
	}
	return []configuration{on}
}

// graph returns all configurations that a run can reach, with the letters that holds gives them.
func (m *machine) graph(spec *ltl.Spec, holds map[string]func([2]int) bool) (g ltltest.Graph) {
	all, number := []configuration{{}}, map[configuration]int{{}: 0}
	for i := 0; i < len(all); i++ {
		g.Letters, g.Next = append(g.Letters, 0), append(g.Next, nil)
		for k, atom := range spec.Atoms {
			if holds[atom.Text](all[i].values) {
				g.Letters[i] |= 1 << k
			}
		}
		for _, c := range m.next(all[i]) {
			if _, known := number[c]; !known {
				number[c], all = len(all), append(all, c)
			}
			g.Next[i] = append(g.Next[i], number[c])
		}
	}
	return g
}

func TestFormulasAgreeWithASearchForLassos(t *testing.T) {
	for seed := range uint64(*finitePrograms) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 18))
			m := newMachine(random)
			a, b := m.names[0], m.names[1]
			holds := map[string]func([2]int) bool{
				a + " == 0": func(v [2]int) bool { return v[0] == 0 }, b: func(v [2]int) bool { return v[1] != 0 }, a + " > " + b: func(v [2]int) bool { return v[0] > v[1] },
			}
			text := "// ltl: " + ltltest.Formula(random, 2+random.IntN(2), a+" == 0", b, a+" > "+b) + "\n" + m.text()
			r := formulaOf(t, &frontend.File{Name: "p.c", Text: text}, 20*time.Second)
			states, _ := ltl.Refuter(r.Program.Formula.Formula) // package ltl tests it against the definitions
			want := verdict.Proved
			if m.graph(r.Program.Formula, holds).Accepted(states[0]) {
				want = verdict.Violated
			}
			if t.Log(want); r.Formula.Verdict != want {
				t.Errorf("%s, not %s: %s\n%s", r.Formula.Verdict, want, r.Formula.Reason, text)
			}
		})
	}
}
