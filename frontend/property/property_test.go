package property

import (
	"testing"

	"bicorn/internal/source"
)

func TestParse(t *testing.T) {
	for formula, want := range map[string]string{
		"G ! call(reach_error())":      UnreachCall,
		"G ! overflow":                 NoOverflow,
		"F end":                        Termination,
		"G ! data-race":                NoDataRace,
		"G ! call(__VERIFIER_error())": "",
		"G valid-free":                 "",
		"G valid-memcleanup":           MemCleanup,
		"G valid-deref) )\r\nCHECK( init(main()), LTL(G valid-free) )\nCHECK(init(main()), LTL(G valid-memtrack": MemSafety,
		"F end) )\nCHECK( init(main()), LTL(G valid-free":                                                        "",
	} {
		got, err := Parse(&source.File{Text: "CHECK( init(main()), LTL(" + formula + ") )\n"})
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", formula, got, err)
		}
	}
}
