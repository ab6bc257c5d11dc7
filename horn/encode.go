package horn

import (
	"io"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/horn/internal/translate"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/chcio"
)

// An Encoding is a program as Horn clauses with procedure summaries. Its System method adds the queries of checks.
type Encoding = encode.Encoding

// EncodeOptions says how to encode a program. The zero value is the default.
type EncodeOptions struct {
	// SmallBlock asks for a predicate at every point, and not only at loop heads, calls and the ends of procedures.
	SmallBlock bool
	// SplitRows adds predicates within long rows of branches or of products, which an SMT solver cannot take whole.
	SplitRows bool
	// NoArrays keeps the clauses of a program with memory to integer variables. They know large arrays by bounds alone.
	NoArrays bool
	// Inline asks for the clauses of [frontend.Inline], in a program without memory.
	Inline bool
}

// What a query can ask of a check: whether some run finds it false, finds it true, or reaches it.
const (
	Fails   = encode.Fails
	Passes  = encode.Passes
	Reached = encode.Reached
)

// A Goal is Fails, Passes or Reached.
type Goal = encode.Goal

// Encode returns the clauses of p. They are exact, and use no result of any analysis, unless p has memory:
// then they are those of its [frontend.Image], so a model is still a proof, but a refutation may be no run.
// It panics if p has threads, which it has only if frontend.Options.Threads admitted them.
func Encode(p *cfg.Program, o EncodeOptions) *Encoding {
	if p.Threads {
		panic(cfg.ErrThreads)
	}
	image := frontend.Flatten(p, !o.NoArrays)
	if o.Inline && image.Program == p {
		image = frontend.Inline(p)
	}
	return encode.New(image, o.SmallBlock, o.SplitRows)
}

// OverWords returns system with a bit-vector for each integer, so that its bit operations are exact in any solver.
// Each clause must bound its variables, as it does once it is strengthened by intervals. The error names one that is not.
func OverWords(system *chc.System) (*chc.System, error) { return translate.ExactWords(system) }

// Write writes system in the format of CHC-COMP, after the given comment lines.
func Write(w io.Writer, system *chc.System, comments ...string) error {
	return chcio.WriteScript(w, system, chcio.Header{Comments: comments})
}

// A Segment is a part of a long run that goes round a cycle many times, in closed form.
type Segment = encode.Segment
