// Package trace tells a concrete run in source terms: its calls, branches and values,
// with long loops folded. It keeps a bounded number of steps, however long the run.
package trace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/interp"
	"bicorn/frontend/internal/memory"
)

const (
	maxEvents = 4096 // past this the middle of the run is dropped
	maxShown  = 8    // variables whose values a fold shows
)

// An event is a step before it is put into words.
type event struct {
	kind   Kind
	node   *cfg.Node
	edge   *cfg.Edge
	depth  int
	count  int64 // of a Fold its iterations, of a Gap its steps
	vars   []*cfg.Var
	values []memory.Pointer
	// Of an edge that stores, or that reads an input from memory, the last value is its own and at is the place.
	at memory.Pointer
}

// A loop is a loop head that the run has visited in an activation that has not returned.
type loop struct {
	head   *cfg.Node
	depth  int
	start  int // the first event of the iteration in hand
	rounds int64
}

type recorder struct {
	program *cfg.Program
	events  []event
	loops   []loop
}

// Record makes a run of p, and returns its steps as well as its outcome.
func Record(ctx context.Context, p *cfg.Program, o interp.Options) ([]Step, *interp.Outcome) {
	if p.Threads {
		return recordThreads(ctx, p, o)
	}
	r, inner, m := &recorder{program: p}, o.Observe, interp.New(p)
	o.Observe = func(taken *cfg.Edge, m *interp.Machine) bool {
		r.observe(taken, m)
		return inner == nil || inner(taken, m)
	}
	outcome := m.Run(ctx, o)
	steps := make([]Step, len(r.events))
	for i, e := range r.events {
		steps[i] = e.step(m)
	}
	if c := o.Until; c != nil && outcome.End == interp.Stopped && outcome.Node == c.Node {
		steps = append(steps, failure(c, m))
	}
	return steps, outcome
}

func (r *recorder) observe(taken *cfg.Edge, m *interp.Machine) {
	if len(r.events) >= maxEvents {
		r.dropMiddle()
	}
	if taken != nil {
		r.edge(taken, m)
	}
	if m.Node().Is(cfg.LoopHead) && !m.Node().Proc.Model {
		r.arrive(m)
	}
}

// eventOf returns what a trace shows of the edge that led to the point at, in a call of that depth. Its kind is "" if that is nothing.
func eventOf(p *cfg.Program, taken *cfg.Edge, at *cfg.Node, depth int) event {
	e := event{edge: taken, depth: depth}
	if v := taken.Var; v != nil && (!isHidden(v) || taken.Kind == cfg.Havoc) {
		e.vars = p.Vars[v.ID : v.ID+1]
	}
	switch {
	case taken.From.Proc.Model && taken.Kind != cfg.Havoc:
	case taken.Kind == cfg.Call && at == taken.Callee.Entry:
		e.kind, e.depth, e.vars = Call, depth-1, taken.Callee.Params
		if slices.ContainsFunc(e.vars, isHidden) {
			e.vars = slices.DeleteFunc(slices.Clone(e.vars), isHidden)
		}
	case taken.Kind == cfg.Call && taken.Callee.Model && e.vars == nil:
	case taken.Kind == cfg.Call:
		e.kind = Return
	case taken.Kind == cfg.Sync:
		e.kind, e.vars = Sync, nil
	case taken.Kind == cfg.Havoc:
		e.kind = Input
	case taken.Kind == cfg.Assume && !taken.Implicit && len(taken.From.Out) > 1 && !taken.From.In[0].Fails:
		e.kind = Branch
	case (taken.Kind == cfg.Assign || taken.Kind == cfg.Memory) && e.vars != nil:
		e.kind = Assign
	case taken.Kind == cfg.Memory && isTold(taken):
		e.kind = Write
	}
	return e
}

// isHidden reports whether a trace leaves v out. It shows an object with its offset.
func isHidden(v *cfg.Var) bool { return v.Hidden || v.IsObject }

// isTold reports whether a Memory edge is one that the source spells out and that changes memory.
func isTold(e *cfg.Edge) bool {
	switch op := e.Mem; op.Op {
	case cfg.Allocate:
		return !op.Site.Named
	case cfg.Free:
		return op.Site == nil
	case cfg.Format:
		return !op.Length.Is(0)
	}
	return e.Mem.Op != cfg.Load && e.Mem.Op != cfg.Unwind && !e.Mem.Op.IsQuery()
}

func (r *recorder) edge(taken *cfg.Edge, m *interp.Machine) {
	e := eventOf(r.program, taken, m.Node(), len(m.Calls()))
	done := m.Operation()
	if taken.Kind == cfg.Memory && done.Drew {
		e.kind, e.vars = Input, nil
	}
	if e.kind == "" || taken.Fails && m.Value(taken.Var).IsZero() { // success goes without saying
		return
	}
	for e.kind == Return && len(r.loops) > 0 && r.loops[len(r.loops)-1].depth > e.depth {
		r.loops = r.loops[:len(r.loops)-1]
	}
	// An event that a fold has dropped may have left room for the values.
	if len(r.events) < cap(r.events) {
		e.values = r.events[:len(r.events)+1][len(r.events)].values
	}
	if e.read(m); taken.Kind == cfg.Memory && e.vars == nil {
		e.at, e.values = done.At, append(e.values, done.Value)
	}
	r.events = append(r.events, e)
}

func (e *event) read(m *interp.Machine) {
	e.values = e.values[:0]
	for _, v := range e.vars {
		e.values = append(e.values, m.Datum(v))
	}
}

// arrive keeps the first iteration of a loop, and folds each later one as it ends.
func (r *recorder) arrive(m *interp.Machine) {
	head, depth := m.Node(), len(m.Calls())
	i := len(r.loops) - 1
	for i >= 0 && r.loops[i].depth == depth && r.loops[i].head != head {
		i--
	}
	if i < 0 || r.loops[i].depth != depth {
		r.loops = append(r.loops, loop{head: head, depth: depth, start: len(r.events)})
		return
	}
	r.loops = r.loops[:i+1]
	l := &r.loops[i]
	switch l.rounds++; l.rounds {
	case 1:
	case 2:
		r.events = append(r.events[:l.start], event{kind: Fold, node: head, depth: depth, vars: r.written(l)})
	default:
		r.events = r.events[:l.start]
	}
	if l.start = len(r.events); l.rounds > 1 {
		fold := &r.events[l.start-1]
		fold.count++
		fold.read(m)
	}
}

// written returns the first few variables that the iteration in hand wrote and that matter at the loop's head.
func (r *recorder) written(l *loop) []*cfg.Var {
	var vars []*cfg.Var
	for _, e := range r.events[l.start:] {
		for _, v := range e.vars {
			if len(vars) < maxShown && !v.Hidden && r.program.IsLive(l.head, v) && !slices.Contains(vars, v) {
				vars = append(vars, v)
			}
		}
	}
	return vars
}

func (r *recorder) dropMiddle() {
	const keep = maxEvents / 8
	gap := event{kind: Gap, node: r.program.Main.Entry}
	for _, e := range r.events[keep : len(r.events)-keep] {
		if gap.count++; e.kind == Gap {
			gap.count += e.count - 1
		}
	}
	r.events, r.loops = slices.Concat(r.events[:keep], []event{gap}, r.events[len(r.events)-keep:]), nil
}

func (e *event) step(m state) Step {
	s := Step{Kind: e.kind, Depth: e.depth}
	for i, v := range e.vars {
		s.Values = append(s.Values, valueOf(m, v.Name, e.values[i], v.Type))
	}
	if len(e.values) > len(e.vars) {
		s.Values = e.effect(m)
	}
	switch e.kind {
	case Gap:
		return gap(e.count)
	case Fold:
		s.Pos, s.Count, s.Text = e.node.Pos, e.count, fmt.Sprintf("%d more iterations", e.count)
		if e.count == 1 {
			s.Text = "1 more iteration"
		}
	case Return:
		s.Pos, s.Text = e.edge.Pos, "return from "+e.edge.Callee.SourceName()
	default:
		if s.Pos, s.Text = e.edge.Pos, e.edge.Text; e.edge.Kind == cfg.Memory && e.edge.Var != nil && e.edge.Var.Hidden {
			s.Text = strings.TrimPrefix(s.Text, e.edge.Var.Name+" := ")
		}
	}
	return s
}

// effect returns what a Memory edge has stored, read or allocated.
func (e *event) effect(m state) []Value {
	switch op, mem := e.edge.Mem, m.Memory(); op.Op {
	case cfg.Load, cfg.Store:
		return []Value{valueOf(m, mem.Place(e.at, op.Cell), e.values[0], mem.TypeAt(e.at, op.Cell))}
	case cfg.Allocate:
		size := mem.Object(e.values[0].Object).Size
		return []Value{{Name: mem.Spell(e.values[0], nil), Value: size, Text: size.String() + " bytes"}}
	}
	return nil
}
