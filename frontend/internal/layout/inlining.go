// Package layout chooses how the image of a program sees its memory: which calls to inline, and which regions
// and fields there are. The image is sound for any choice, so nothing here is trusted.
package layout

import "bicorn/frontend/cfg"

// The limits on inlining, in nodes of the graph.
const (
	// smallProc is the size up to which a procedure is inlined although it has nothing to do with memory.
	smallProc = 40
	// maxCopy is the size of the largest procedure that gets several copies, and maxGrowth that of all extra copies together.
	maxCopy   = 1500
	maxGrowth = 12_000
)

// Inlining returns which calls to inline: those that pass pointers or use memory, as long as the graph stays small.
// A copy tells the objects of one call from those of another, and spares the clauses a summary over arrays.
func Inlining() func(call *cfg.Edge) bool { return inlining(maxCopy, maxGrowth) }

// InliningForSlices is Inlining for an image of which most will be cut away, such as the rounds of a hash.
func InliningForSlices() func(call *cfg.Edge) bool { return inlining(maxGrowth/2, maxGrowth) }

func inlining(maxCopy, maxGrowth int) func(call *cfg.Edge) bool {
	type measure struct {
		size       int
		usesMemory bool
	}
	measures := map[*cfg.Proc]*measure{}
	var measureOf func(*cfg.Proc) *measure
	measureOf = func(f *cfg.Proc) *measure {
		if m := measures[f]; m != nil {
			return m
		}
		m := &measure{size: len(f.Order)}
		measures[f] = m
		for _, v := range f.Locals {
			m.usesMemory = m.usesMemory || v.IsObject
		}
		for _, n := range f.Order {
			if call := n.Call(); call != nil {
				callee := measureOf(call.Callee)
				m.size, m.usesMemory = min(m.size+callee.size, maxGrowth), m.usesMemory || callee.usesMemory
			}
			m.usesMemory = m.usesMemory || len(n.Out) == 1 && n.Out[0].Kind == cfg.Memory
		}
		return m
	}
	growth, copied := 0, map[*cfg.Proc]bool{}
	return func(call *cfg.Edge) bool {
		f := call.Callee
		m := measureOf(f)
		switch {
		case !m.usesMemory && m.size > smallProc:
			return false
		case len(f.Callers) == 1 && !copied[f]:
		case m.size > maxCopy || growth+m.size > maxGrowth:
			return false
		default:
			growth += len(f.Order)
		}
		copied[f] = true
		return true
	}
}

// maxInlined is the size of the largest graph that is made only to be rid of calls.
const maxInlined = 30_000

// Everything returns the choice of all calls, until the graph is large.
func Everything() func(call *cfg.Edge) bool {
	size := 0
	return func(call *cfg.Edge) bool {
		size += len(call.Callee.Order)
		return size <= maxInlined
	}
}
