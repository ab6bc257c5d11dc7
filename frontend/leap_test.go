package frontend_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"bicorn/frontend"
)

// A run that leaps must be the run of single steps: the same end, counts and values.
func TestLeapsAreExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	for range 150 {
		statement := func() string {
			return fmt.Sprintf(pick("a += %d;", "u -= %d;", "c += %d;", "if (i %% 2) a += %d; else u++;", "if (a < 900 * %d) a += 3;", "b = i / 700 - %d;",
				"b = (a - 2000) %% 1001 + %d;", "__goblint_check(i != 500 * %d);", "__goblint_check(i < 300 * %d);", "a += i * %d;", "b = (2 * i + %d) / 2;"), rng.IntN(9)-2)
		}
		text := "int main() { int a = 0, b = 0; unsigned u = 900; short c = 30000; for (int i = " + pick("0", "-1500") + "; i " + pick("<", "!=") + " 3000; i++) {" +
			statement() + statement() + statement() + "} __goblint_check(a + b + u + c == 1); }"
		p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: text}, frontend.Options{})
		if err != nil {
			t.Fatal(err)
		}
		o := frontend.RunOptions{MaxSteps: rng.Int64N(2) * 9001, Until: p.Checks[rng.IntN(len(p.Checks))]}
		plain, leaping := frontend.NewMachine(p), frontend.NewMachine(p)
		want := plain.Run(t.Context(), o)
		o.Leap = true
		if got := leaping.Run(t.Context(), o); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngot %+v\nwant %+v", text, got, want)
		}
		for _, v := range p.Vars {
			if !leaping.Value(v).Eq(plain.Value(v)) {
				t.Fatalf("%s\n%s is %s, not %s", text, v.Name, leaping.Value(v), plain.Value(v))
			}
		}
	}
}

func TestLeapsFinishVeryLongRuns(t *testing.T) {
	text := "int main() { unsigned long n = 0, odd = 0; while (n < 1000000000000000) { if (n % 2) odd++; n++; } assert(odd != 500000000000000); }"
	p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: text}, frontend.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if out := frontend.Run(t.Context(), p, frontend.RunOptions{Leap: true, Until: p.Checks[0]}); out.End != frontend.Stopped {
		t.Errorf("the run is %s", out.End)
	}
}
