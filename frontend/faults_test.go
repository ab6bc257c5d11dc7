package frontend_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bicorn/frontend"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
)

// Each line with a fault ends in a comment, and no other line may be blamed.
func TestEachSyntaxErrorIsReported(t *testing.T) {
	for name, text := range map[string]string{
		"statements.vimp": "fun main() {\n x = ; //\n y = 1;\n while (x <) { //\n z = (1; //\n }\n) //\n}\n",
		"branches.vimp":   "fun main() {\n if x { //\n skip;\n } else if (y) {\n return +; //\n } else {\n y = 1;\n }\n}\n",
		"semicolon.vimp":  "fun main() {\n x = 1\n y = 2 //\n z = 3; //\n}\n",
		"headers.vimp":    "global a b; //\nfun f(a,) { //\n return a;\n}\nfun () { //\n}\nfun main() { x; } //\n",
		"unclosed.vimp":   "fun f() {\n x = 1;\nfun g() { //\n x = *; //\n}\nfun main() {\n x = ; //\n //",
		"strays.vimp":     "fun main() {\n x = 1 @ $ 2; //\n y = ; //\n é = 1; //\n z = 1;\n}\n",
		"statements.c":    "int f(void) {\n int x = ; //\n if (x <) { x = 1; } //\n return x;\n}\nint main(void) {\n return (1; //\n}\n",
	} {
		var got, want []int
		for i, line := range strings.Split(text, "\n") {
			if strings.HasSuffix(line, "//") {
				want = append(want, i+1)
			}
		}
		_, err := frontend.Parse(&frontend.File{Name: name, Text: text}, frontend.Options{})
		for _, fault := range source.Faults(err) {
			got = append(got, fault.Pos.Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the faults are on lines %v, want %v: %v", name, got, want, source.Faults(err))
		}
	}
}

func TestSyntaxErrorsAreBounded(t *testing.T) {
	for _, line := range []string{"x = ;\n", "@\n", "fun\n"} {
		_, err := frontend.Parse(&frontend.File{Text: "fun main() {\n" + strings.Repeat(line, 10*source.MaxFaults)}, frontend.Options{})
		if n := len(source.Faults(err)); n != source.MaxFaults {
			t.Errorf("%q: %d faults", line, n)
		}
	}
}

func TestRecoveryEndsOnAnyTokens(t *testing.T) {
	token := rapid.SampledFrom(append(strings.Fields("fun global if else while return skip x 1 ( ) { } ; , = + ! @ /*"), "\n"))
	testenv.Check(t, func(t *rapid.T) {
		text := "fun main() { " + strings.Join(rapid.SliceOfN(token, 5, 60).Draw(t, "tokens"), " ")
		_, err := frontend.Parse(&frontend.File{Text: text}, frontend.Options{})
		faults := source.Faults(err)
		for i := 1; i < len(faults); i++ {
			if faults[i-1].Pos.Compare(faults[i].Pos) >= 0 {
				t.Fatalf("the faults are out of order: %v", faults)
			}
		}
	})
}
