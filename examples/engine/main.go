// Engine adds a Horn engine. It only guesses, which is safe, because the kernel checks its evidence.
package main

import (
	"context"
	"fmt"
	"log"

	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// optimist claims that no argument of any predicate is ever negative.
type optimist struct{}

func (optimist) Name() string { return "optimist" }

func (optimist) Solve(_ context.Context, p *chc.Problem) chc.Answer {
	model := chc.Model{}
	for _, pred := range p.System.Preds {
		for _, x := range pred.Params {
			model[pred] = term.And(model.Def(pred), term.Le(term.Num(0), x))
		}
	}
	return chc.Answer{Status: chc.Sat, Model: model}
}

func main() {
	var o bridge.CheckOptions
	o.Extra, o.Engines, o.NoInvariants = []chc.Engine{optimist{}}, []string{"optimist"}, true
	for _, step := range []string{"i + 1", "i - 1"} {
		source := "fun main() { i = 0; while (i * i != 81) { i = " + step + "; } __voblint_check(i >= 0); }"
		program, err := frontend.Parse(&frontend.File{Name: "p.vimp", Text: source}, frontend.Options{})
		if err != nil {
			log.Fatal(err)
		}
		report, err := bridge.Check(context.Background(), program, o)
		if err != nil {
			log.Fatal(err)
		}
		f := report.Findings[0]
		fmt.Println("i =", step, f.Verdict, "certified:", f.Certified())
	}
}
