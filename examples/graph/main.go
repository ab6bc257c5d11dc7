// Graph walks the control-flow graph of a program, and prints its loop heads, edges and checks.
package main

import (
	"fmt"
	"log"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
)

const source = `fun main() {
  i = 0;
  while (i < 10) { i = i + 2; }
  __voblint_check(i == 10);
}`

func main() {
	program, err := frontend.Parse(&frontend.File{Name: "count.vimp", Text: source}, frontend.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range program.Main.Order {
		if node.Is(cfg.LoopHead) {
			fmt.Println(node.Pos, "loop over", cfg.Terms(program.Signature(node)))
		}
		for _, check := range node.Checks {
			fmt.Println(check.Pos, "check", check.Cond)
		}
		for _, edge := range node.Out {
			if edge.Kind == cfg.Assign {
				fmt.Println(edge.Pos, edge.Var.Name, "becomes", edge.Expr)
			}
		}
	}
}
