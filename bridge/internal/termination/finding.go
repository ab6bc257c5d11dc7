package termination

import (
	"bicorn/bridge/internal/prover"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/term"
)

// A Finding is the verdict on one cycle. Any but UNKNOWN rests on checked evidence.
//
//   - PROVED: no run goes round it for ever. The loops and calls inside have verdicts of their own.
//   - DEAD: no run reaches it.
//   - VIOLATED: a run enters it, never leaves it and never ends.
type Finding struct {
	*Cycle
	Verdict verdict.Verdict
	Engine  string // who decided it
	Reason  string // why it is UNKNOWN

	// Ranks is set for PROVED. The tuple of a state falls from each visit of a head to the next.
	Ranks []Rank
	// AnyOf says instead that some function of the tuple falls between any two visits of the same head.
	AnyOf bool
	// Endless is set for VIOLATED.
	Endless *Endless

	proofs          []*prover.Extension
	seeds, suspects uint64 // how many have been tried
	learned         map[*cfg.Node][]Function
}

// A Rank is the ranking function for the states at a head that satisfy When.
type Rank struct {
	At    *cfg.Node
	When  *term.Term
	Tuple []Function
}

// A Function is a place in a tuple. All its negative values count as one least value.
type Function struct {
	Term *term.Term
	// Bound, if not nil, holds wherever the function must fall, and shows that it is not negative there.
	Bound *term.Term
	// Phase says that it falls until it is negative, and then the next function takes over.
	Phase bool
}

// Endless is a run that never ends. Its stem leads in Steps steps to the head At, in a State that lies
// in Set. From there the run makes its Choices, and any choice for other inputs, and is in Set whenever it is at that head.
type Endless struct {
	Stem    *prover.Run
	Steps   int64
	At      *cfg.Node
	State   term.Env
	Set     *term.Term
	Choices []Choice
}

// A Choice is the value of an input, over the signature of Site.From.
type Choice struct {
	Site
	Value *term.Term
}

func (f *Finding) isOpen() bool { return f.Verdict == verdict.Unknown }

func (f *Finding) decide(v verdict.Verdict, engine string, proofs ...*prover.Extension) {
	f.Verdict, f.Engine, f.Reason, f.proofs = v, engine, "", proofs
}

// Rivals reports whether other gives the same input another value.
func (c Choice) Rivals(other Choice) bool {
	return c.Havoc == other.Havoc && !term.Equal(c.Value, other.Value)
}
