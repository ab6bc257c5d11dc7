package cfg

import (
	"bicorn/internal/source"
	"bicorn/logic/term"
)

// A HintKind says how a hint was written.
type HintKind string

// The kinds of hint, spelled as reports print them.
const (
	Invariant HintKind = "invariant" // at the node where a loop's iterations start
	Requires  HintKind = "requires"  // at an entry, over parameters and globals
	Ensures   HintKind = "ensures"   // at an exit, over the result, globals and unwritten parameters
)

// A Hint is the user's candidate for an invariant. It means nothing to a run, and no
// engine may use it unproved. Its node is a cut point, where its variables are live.
type Hint struct {
	Kind HintKind
	Node *Node
	Pos  source.Pos
	Cond *term.Term // Boolean
	Text string     // the condition in source syntax
}

// AddHint puts h at h.Node.
func (p *Program) AddHint(h *Hint) {
	p.Hints, h.Node.Hints = append(p.Hints, h), append(h.Node.Hints, h)
}
