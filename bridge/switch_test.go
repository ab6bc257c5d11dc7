package bridge_test

import (
	"fmt"
	"strings"
	"testing"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/frontend/verdict"
)

func TestALongSwitchIsDecided(t *testing.T) {
	for slip, want := range map[int]verdict.Result{-1: verdict.Safe, 377: verdict.Unsafe} {
		var cases strings.Builder
		for i := range 500 {
			y := 2 * i
			if i == slip {
				y++
			}
			fmt.Fprintf(&cases, "case %d: y = %d; break;\n", i, y)
		}
		text := "int main() { int x = unknown(), y; switch (x) {" + cases.String() + "default: return 0; } assert(y == 2 * x); }"
		p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: text}, frontend.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if r, err := bridge.Check(t.Context(), p, bridge.CheckOptions{}); err != nil || r.Result != want {
			t.Errorf("with a slip in case %d: got %+v, %v", slip, r, err)
		}
	}
}
