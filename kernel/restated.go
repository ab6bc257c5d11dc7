package kernel

import (
	"fmt"

	"bicorn/logic/term"
)

// proveLemmas writes a query for each lemma of a clause that was proved in another theory.
func (c *certificate) proveLemmas(linear *linearClause) {
	var proved term.Set
	for _, instance := range linear.Instances {
		if instance.Proof == nil {
			continue
		}
		if _, isNew := proved.Add(instance.Formula); !isNew {
			continue
		}
		scope := c.scope()
		text := scope.Text(term.SplitWraps()(instance.Proof))
		fmt.Fprintf(c, "\n; the negation of lemma %d of those above that say %q\n(push 1)\n", len(proved.Terms), instance.Lemma)
		for _, v := range scope.Vars {
			fmt.Fprintf(c, "(declare-const %s %s)\n", scope.Name(v), scope.Sort(v.Sort))
		}
		fmt.Fprintf(c, "(assert %s)\n(check-sat)\n(pop 1)\n", text)
	}
}
