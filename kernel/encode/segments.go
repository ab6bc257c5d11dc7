package encode

import (
	"iter"
	"slices"
	"strconv"

	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// maxSegments bounds what Segments lists.
const maxSegments = 1000

// A Segment is a part of a run that goes round a cycle many times, in closed form over the number of rounds so far.
type Segment struct {
	source.Pos
	// Index names the number of rounds so far, which goes from 0 to Repeat.
	Index  string `json:"index"`
	Repeat string `json:"repeat"`
	// State has the value of each variable at the position.
	State map[string]string `json:"state"`
	// Inputs has the values that a round draws, as far as it draws any.
	Inputs []string `json:"inputs,omitempty"`
}

// Segments returns the repeated parts of a refutation of these clauses in source terms, earliest first.
func (e *Encoding) Segments(refutation *chc.Derivation) []Segment {
	var segments []Segment
	names := map[*term.Term]string{}
	text := func(t *term.Term) string {
		return term.Format(t, func(index *term.Term) string { return names[index] })
	}
	for d := range postorder(refutation, func(r *chc.Repeat) { names[r.Index] = "k" + strconv.Itoa(len(names)+1) }) {
		r := d.Repeat
		if r == nil || len(segments) == maxSegments {
			continue
		}
		s := Segment{Pos: e.nodes[r.State.Pred].Pos, Index: names[r.Index], Repeat: text(r.Count), State: map[string]string{}}
		for i, param := range r.State.Pred.Params {
			s.State[param.Name] = text(r.State.Args[i])
		}
		for step := range postorder(r.Body, func(*chc.Repeat) {}) {
			if step.Clause != nil {
				for _, value := range e.inputsOf(step) {
					s.Inputs = append(s.Inputs, text(value))
				}
			}
		}
		segments = append(segments, s)
	}
	return segments
}

// postorder yields each node of a derivation once, after its premises. It calls enter on a segment before any of its parts.
func postorder(root *chc.Derivation, enter func(*chc.Repeat)) iter.Seq[*chc.Derivation] {
	return func(yield func(*chc.Derivation) bool) {
		type visit struct {
			node *chc.Derivation
			done bool
		}
		seen := map[*chc.Derivation]bool{}
		for stack := []visit{{node: root}}; len(stack) > 0; {
			top := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; top.done && !yield(top.node) {
				return
			}
			if seen[top.node] {
				continue
			}
			seen[top.node], stack = true, append(stack, visit{top.node, true})
			parts := top.node.Premises
			if r := top.node.Repeat; r != nil {
				enter(r)
				parts = []*chc.Derivation{r.Start, r.Body}
			}
			for _, part := range slices.Backward(parts) {
				stack = append(stack, visit{node: part})
			}
		}
	}
}
