package cfg

import (
	"maps"
	"slices"
	"sync"

	"bicorn/logic/term"
)

// Signature returns the variables that an invariant of n may mention, which are the
// arguments of its predicate: the Olds of its procedure, then the other variables that
// are live at n. At an entry there are only the Olds, which equal the Inputs there.
func (p *Program) Signature(n *Node) []*Var {
	olds := p.Olds(n.Proc)
	if n == n.Proc.Entry {
		return olds
	}
	signature := append(make([]*Var, 0, len(olds)+len(p.Live(n))), olds...)
	for _, v := range p.Live(n) {
		if !slices.Contains(olds, v) {
			signature = append(signature, v)
		}
	}
	return signature
}

// Inputs returns what a call passes to f: its parameters, then the globals that are live at its entry.
// Main has none.
func (p *Program) Inputs(f *Proc) []*Var { return f.inputs }

// Olds returns, for each of Inputs(f), the variable that holds its value at the entry throughout
// the activation: the input itself if f never writes it, and else an entry copy.
func (p *Program) Olds(f *Proc) []*Var { return f.olds }

// Modified returns the globals that a call of f can write, by ID. All others bypass the call.
func (p *Program) Modified(f *Proc) []*Var { return p.modified[f.ID] }

// Modifies reports whether a call of f can write the global g.
func (p *Program) Modifies(f *Proc, g *Var) bool { return containsVar(p.modified[f.ID], g) }

// Live returns, by ID, the variables whose value at n an edge or a check may still read.
// A global that a call neither reads nor writes is not live inside it. At an exit these are
// the result and the modified globals that some caller may read.
//
// The first call for a procedure works out all its nodes, which can take time and memory in the product of nodes and variables.
func (p *Program) Live(n *Node) []*Var {
	f := n.Proc
	if n == f.Exit && len(n.Checks)+len(n.Hints) == 0 {
		return f.outputs
	}
	p.enliven[f.ID].Do(func() { p.findLive(f) })
	return p.live[n.ID]
}

// findLive fills in live for the nodes of f, from its own reads and the interfaces.
func (p *Program) findLive(f *Proc) {
	reads := map[*Var][]*Node{}
	for _, v := range f.outputs {
		reads[v] = append(reads[v], f.Exit)
	}
	for _, n := range f.Order {
		for _, t := range term.Vars(n.Terms()...) {
			reads[p.VarOf(t)] = append(reads[p.VarOf(t)], n)
		}
		if call := n.Call(); call != nil {
			for _, g := range call.Callee.inputs[len(call.Callee.Params):] {
				reads[g] = append(reads[g], n)
			}
		}
	}
	for _, v := range slices.SortedFunc(maps.Keys(reads), byID) {
		p.spreadLive(v, reads[v], func(n *Node) bool { return n.Proc == f && appendNew(&p.live[n.ID], v) })
	}
}

func byID(a, b *Var) int { return a.ID - b.ID }

// IsOutput is IsLive at the exit of f, without that cost.
func (p *Program) IsOutput(f *Proc, v *Var) bool { return containsVar(f.outputs, v) }

// IsLive reports whether v is one of Live(n).
func (p *Program) IsLive(n *Node, v *Var) bool { return containsVar(p.Live(n), v) }

func containsVar(sorted []*Var, v *Var) bool {
	_, found := slices.BinarySearchFunc(sorted, v, byID)
	return found
}

// computeSignatures works one variable at a time, so its cost is the size of the answer.
func (p *Program) computeSignatures() {
	reads, writers := p.accesses()
	p.modified = make([][]*Var, len(p.Procs))
	for _, g := range p.Globals {
		p.spreadModified(g, writers[g.ID])
	}
	p.live, p.enliven = make([][]*Var, len(p.Nodes)), make([]sync.Once, len(p.Procs))
	p.findInterfaces(reads)
	for _, f := range p.Procs {
		for _, v := range f.inputs {
			old := v
			if v.Proc == nil && p.Modifies(f, v) || v.Proc != nil && len(writers[v.ID]) > 0 {
				old = p.newVar(f, v.Name+"@entry", v.Pos)
				old.CopyOf, old.Slot, old.Range = v, -1, v.Range
				old.Term = term.NewIndexedVar(old.Name, v.Term.Sort, old.ID)
			}
			f.olds = append(f.olds, old)
		}
	}
}

// findInterfaces computes the inputs and outputs of each procedure, which no local but the result takes part in.
func (p *Program) findInterfaces(reads [][]*Node) {
	for _, f := range p.Procs {
		f.inputs = slices.Clone(f.Params)
	}
	last := make([]*Var, len(p.Nodes))
	for _, v := range p.Vars {
		if !v.crossesCalls() {
			continue
		}
		p.spreadLive(v, reads[v.ID], func(n *Node) bool {
			if last[n.ID] == v {
				return false
			}
			switch f := n.Proc; {
			case n == f.Exit:
				f.outputs = append(f.outputs, v)
			case n == f.Entry && v.Proc == nil && f != p.Main:
				f.inputs = append(f.inputs, v)
			}
			last[n.ID] = v
			return true
		})
	}
}

// crossesCalls reports whether v is a global or a result.
func (v *Var) crossesCalls() bool { return v.Proc == nil || v == v.Proc.Result }

// accesses returns, by variable, the reachable nodes that read it if it crosses calls, and the procedures whose edges write it.
func (p *Program) accesses() (reads [][]*Node, writers [][]*Proc) {
	reads, writers = make([][]*Node, len(p.Vars)), make([][]*Proc, len(p.Vars))
	for _, f := range p.Procs {
		for _, n := range f.Order {
			for _, e := range n.Out {
				if e.Var == nil {
					continue
				}
				for _, v := range e.Writes() {
					appendNew(&writers[v.ID], f)
				}
				if e.Kind == Call {
					reads[e.Callee.Result.ID] = append(reads[e.Callee.Result.ID], e.Callee.Exit)
				}
			}
			term.Walk(func(v *term.Term) {
				if v.Op == term.OpVar && p.VarOf(v).crossesCalls() {
					reads[v.Index] = append(reads[v.Index], n)
				}
			}, n.Terms()...)
		}
	}
	return reads, writers
}

// appendNew adds v to a list that is filled in order of ID, and reports whether it was missing.
func appendNew[T comparable](list *[]T, v T) bool {
	if n := len(*list); n > 0 && (*list)[n-1] == v {
		return false
	}
	*list = append(*list, v)
	return true
}

func (p *Program) spreadModified(g *Var, work []*Proc) {
	for len(work) > 0 {
		f := work[len(work)-1]
		work = work[:len(work)-1]
		if appendNew(&p.modified[f.ID], g) {
			for _, call := range f.Callers {
				work = append(work, call.From.Proc)
			}
		}
	}
}

// spreadLive marks the nodes where v is live, given those that read it. mark reports whether a node is new.
func (p *Program) spreadLive(v *Var, readers []*Node, mark func(*Node) bool) {
	for work := slices.Clone(readers); len(work) > 0; {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if !mark(n) {
			continue
		}
		if v.Proc == nil && n == n.Proc.Entry {
			for _, call := range n.Proc.Callers {
				work = append(work, call.From)
			}
		}
		for _, e := range n.In {
			switch {
			case e.Sets(v) || !e.From.Is(Reachable):
			case e.Kind == Call && v.Proc == nil && p.Modifies(e.Callee, v):
				work = append(work, e.Callee.Exit)
			default:
				work = append(work, e.From)
			}
		}
	}
}
