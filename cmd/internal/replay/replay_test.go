package replay_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"bicorn/cmd/internal/replay"
	"bicorn/internal/source"
	"bicorn/internal/testenv"
	"bicorn/logic/num"
)

func TestInputsSurviveTheirText(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		var inputs []num.Int
		for _, v := range rapid.SliceOf(rapid.Int64Range(-2, 2)).Draw(t, "values") {
			inputs = append(inputs, slices.Repeat([]num.Int{num.Of(v)}, rapid.IntRange(1, 12).Draw(t, "count"))...)
		}
		if back, err := replay.ParseInputs(replay.FormatInputs(inputs)); err != nil || !slices.EqualFunc(back, inputs, num.Int.Eq) {
			t.Fatalf("%v became %v, %v", inputs, back, err)
		}
	})
}

func TestMistakesInReportsHavePositions(t *testing.T) {
	for text, want := range map[string]string{
		`{"checks": [{"counterexample": {"inputs": [1]}}]}`: `r:1:44: this is not the JSON of 'bicorn check': in "inputs": expected a string`,
		"{\"version\": 1}\n{\"version\": 2}":                "r:2:1: the report has version 2",
		"{\"version\": 1}\n{\"version\": 1, \"checks\": 5}": `r:2:26: this is not the JSON of 'bicorn check': in "checks": expected a list`,
		"{\"version\": 1}\n\n{\"version\"; 1}":              "r:3:11: this is not the JSON",
	} {
		if _, err := replay.Read(&source.File{Name: "r", Text: text}, "p"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func FuzzFlags(f *testing.F) {
	for _, seed := range []string{"1x1000, -3", "a=1,b=-2", "1x99999999999999999999", "x", ","} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if inputs, err := replay.ParseInputs(text); err == nil {
			if back, err := replay.ParseInputs(replay.FormatInputs(inputs)); err != nil || len(back) != len(inputs) {
				t.Errorf("the inputs %q do not survive: %v", text, err)
			}
		}
		if values, err := replay.ParseInitial(text); err == nil {
			if back, err := replay.ParseInitial(replay.FormatInitial(values)); err != nil || len(back) != len(values) {
				t.Errorf("the values %q do not survive: %v", text, err)
			}
		}
	})
}
