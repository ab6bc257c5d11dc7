package translate

import (
	"context"

	"bicorn/horn/internal/rewrite"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// Inlined resolves away the predicates that the simplified clauses keep because a model could not define them without
// a quantifier. It loses nothing, and its image is the source itself if there are none.
var Inlined = &Translation{From: term.Arrays, Translate: func(ctx context.Context, source *chc.System, z3 *smt.Z3) Image {
	r := rewrite.New(source, z3)
	r.Tidy(ctx)
	r.InlineAny(ctx)
	return rewritten{r}
}}

type rewritten struct{ *rewrite.Rewriting }

// System implements Image.
func (r rewritten) System() *chc.System { return r.Rewriting.System }
