// Package temporal tells a run of a product in the terms of the program, and says where a formula may hold vacuously.
package temporal

import (
	"context"
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/kernel"
	"bicorn/kernel/product"
	"bicorn/logic/num"
)

const (
	maxStates = 40         // of a stem or a loop; of more, those in the middle are only counted
	maxSteps  = 20_000_000 // of a run that is told
	maxRound  = 100_000    // steps of a round that need not come back to its state
)

// A Violation is a run of the program of which the formula is false.
type Violation struct {
	// Run makes Steps steps. It is all of a finite run, and the stem of an endless one. It has no Inputs if it cannot be replayed.
	Run   *prover.Run
	Steps int64
	// Stem has the states of Run, and Loop those of the first round that follows. A state is left out if no atom has changed.
	Stem, Loop []State
	// Ends is where the program ends, if it does. A finite run that does not end breaks the formula whatever follows.
	Ends source.Pos
	// Chosen has each edge at which the run takes a value that it goes on to read, and Inputs the values that the first round takes.
	Chosen []*cfg.Edge
	Inputs []num.Int
}

// A State is the values of the atoms after a write, or at the start.
type State struct {
	source.Pos
	After string `json:"after"` // the write; empty at the start
	Atoms []bool `json:"atoms"`
	// Skipped counts the states just before this one that are left out.
	Skipped int `json:"skipped,omitempty"`
}

// A narrator follows a run of a product.
type narrator struct {
	*product.Product
	Violation
	endless *kernel.Endless
	left    []num.Int // the inputs to come

	node     *cfg.Node
	last     *cfg.Edge // of the source
	letter   []bool
	steps    int64
	inputs   []num.Int // of the stem in the source
	accepted bool      // within the round
	drew     bool      // an atom has read memory that nothing had written
}

// Tell returns the run of the source behind one of a product, which is finite unless there is an endless for it.
func Tell(ctx context.Context, p *product.Product, run *kernel.Run, endless *kernel.Endless) *Violation {
	n := &narrator{Product: p, endless: endless, left: run.Inputs, inputs: []num.Int{}, steps: -1}
	if n.Run = (&prover.Run{Initial: run.Initial, Segments: run.Segments}); run.Segments != nil {
		return &n.Violation
	}
	if endless != nil {
		n.left = slices.Concat(n.left, endless.Round)
	}
	outcome := frontend.Run(ctx, p.Program, frontend.RunOptions{Choices: cfg.Choices{Initial: run.Initial}, Draw: n.draw, Observe: n.observe, MaxSteps: maxSteps})
	if outcome.End == frontend.Stopped && !n.drew {
		steps := n.Steps
		trace, stem := frontend.Trace(ctx, p.Source, frontend.RunOptions{Choices: cfg.Choices{Initial: run.Initial, Inputs: n.inputs},
			Observe: func(*cfg.Edge, *frontend.Machine) bool { steps--; return steps >= 0 }})
		if n.Run.Inputs, n.Run.Trace = n.inputs, trace; endless == nil && (stem.Node == p.Source.Main.Exit || stem.Node.Is(cfg.End)) {
			n.Ends = stem.Node.Pos
		}
		prover.Shorten(n.Run)
	}
	return &n.Violation
}

func (n *narrator) inRound() bool { return n.endless != nil && n.steps >= n.endless.Steps }

func (n *narrator) draw(v *cfg.Var) (value num.Int) {
	if n.node != nil && len(n.left) > 0 {
		value, n.left = n.left[0], n.left[1:]
	} else if !v.Range.Has(value) {
		value = v.Range.Lo
	}
	if n.node == nil { // an initial value that nothing reads
		return value
	}
	e := n.Step(n.node.Out[0])
	switch {
	case e == nil:
		n.accepted, n.drew = n.accepted || n.inRound() && v == n.Patience, n.drew || n.node.Out[0].Kind == cfg.Memory
		return value
	case n.inRound():
		n.Inputs = append(n.Inputs, value)
	default:
		n.inputs = append(n.inputs, value)
	}
	if n.Source.IsLive(e.To, e.Var) && !slices.Contains(n.Chosen, e) {
		n.Chosen = append(n.Chosen, e)
	}
	return value
}

func (n *narrator) observe(taken *cfg.Edge, m *frontend.Machine) bool {
	states := &n.Stem
	if n.inRound() {
		states = &n.Loop
	}
	if e := n.Step(taken); e != nil {
		if n.last = e; !n.inRound() {
			n.Steps++
		}
	}
	n.node, n.steps = m.Node(), n.steps+1
	if conds := n.Reading(n.node); conds != nil {
		letter := make([]bool, len(conds))
		for i, cond := range conds {
			letter[i] = !m.Eval(cond).IsZero()
		}
		n.add(states, letter)
	}
	if n.endless == nil {
		return n.node.Checks == nil
	}
	switch since := n.steps - n.endless.Steps; {
	case since <= 0:
		return true
	case n.endless.Period > 0:
		return since < n.endless.Period
	default:
		return since < maxRound && (n.node != n.endless.At || n.Program.IsLive(n.node, n.Patience) && !n.accepted)
	}
}

func (n *narrator) add(states *[]State, letter []bool) {
	s := State{Pos: n.last.Pos, After: n.last.Text, Atoms: letter}
	switch {
	case n.letter == nil:
		s.Pos, s.After = n.Source.Main.Pos, ""
	case slices.Equal(letter, n.letter):
		return
	}
	if all := *states; len(all) == maxStates {
		all[maxStates/2+1].Skipped = all[maxStates/2].Skipped + 1
		*states = slices.Delete(all, maxStates/2, maxStates/2+1)
	}
	n.letter, *states = letter, append(*states, s)
}
