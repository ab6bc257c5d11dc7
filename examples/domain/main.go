// Domain adds a value domain, constant propagation, and has the kernel certify what it proves.
package main

import (
	"context"
	"fmt"
	"log"

	"bicorn/absint"
	"bicorn/bridge"
	"bicorn/frontend"
	"bicorn/logic/intset"
)

// constants keeps a set of integers only if it has one member. The zero Set holds all integers.
var constants = absint.ValueDomain{
	Name: "constant",
	Round: func(s intset.Set) intset.Set {
		if _, ok := s.Constant(); ok {
			return s
		}
		return intset.Set{}
	},
	Text: func(s intset.Set) string {
		if c, ok := s.Constant(); ok {
			return c.String()
		}
		return "any"
	},
}

const source = "fun main() { k = 3; while (i < 9) { i = i + k; k = 6 - k; } __voblint_check(k == 3); }"

func main() {
	ctx, config := context.Background(), absint.Config{Domains: []absint.ValueDomain{constants}}
	program, err := frontend.Parse(&frontend.File{Name: "p.vimp", Text: source}, frontend.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := absint.Analyze(ctx, program, config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.StateOf(program.Checks[0]))

	report, err := bridge.Check(ctx, program, bridge.CheckOptions{Analysis: config})
	if err != nil {
		log.Fatal(err)
	}
	f := report.Findings[0]
	fmt.Println(f.Verdict, "by", f.Engine, "certified:", f.Certified())
}
