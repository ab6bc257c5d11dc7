package equations

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

// anchorGap is the greatest distance between two anchors in the order of a procedure.
const anchorGap = 64

// A procedure is what the equations work out once about a cfg.Proc. Shared globals are in none of its lists.
type procedure struct {
	// anchors are the nodes that the exit queries first, in order. So every node is solved even if no path
	// leads from it to the exit, each loop is entered at its head, and long procedures make no deep queries.
	anchors []*cfg.Node
	inputs  []*term.Term
	// summary is what the exit says to callers: the entry value of each input, then the outputs.
	summary []*term.Term
	// carriers has a temporary for each of summary, which stands for it in a caller's state.
	carriers []*term.Term
	// unread are the globals that a call may write and that no caller reads.
	unread   []*term.Term
	contexts map[string]*Activation
}

func (s *System) prepare() {
	p := s.Program
	s.procs, s.rank = make([]procedure, len(p.Procs)), make([]int32, len(p.Nodes))
	for _, f := range p.Procs {
		if part := s.options.Part; !part.Has(f) && !part.Borders(f) {
			continue
		}
		d := &s.procs[f.ID]
		d.anchors = anchors(f)
		for i, n := range f.Order {
			s.rank[n.ID] = int32(i)
		}
		s.rank[f.Exit.ID] = int32(len(f.Order))
		for i, v := range p.Inputs(f) {
			if !s.isShared(v) {
				d.inputs, d.summary = append(d.inputs, v.Term), append(d.summary, p.Olds(f)[i].Term)
			}
		}
		for _, g := range p.Modified(f) {
			switch {
			case s.isShared(g):
			case p.IsOutput(f, g):
				d.summary = append(d.summary, g.Term)
			default:
				d.unread = append(d.unread, g.Term)
			}
		}
		if f.Result != nil && p.IsOutput(f, f.Result) {
			d.summary = append(d.summary, f.Result.Term)
		}
		for _, v := range d.summary {
			d.carriers = append(d.carriers, term.NewIndexedVar(f.Name+"."+v.Name, term.Int, len(p.Vars)+len(s.carried)))
			s.carried = append(s.carried, v)
		}
	}
	if s.options.SharedGlobals {
		s.findSharedReads()
	}
}

// original returns the variable for which a carrier or an entry copy stands.
func (s *System) original(v *term.Term) *term.Term {
	if i := int(v.Index) - len(s.Program.Vars); i >= 0 {
		v = s.carried[i]
	}
	if of := s.Program.VarOf(v).CopyOf; of != nil {
		return of.Term
	}
	return v
}

func anchors(f *cfg.Proc) (found []*cfg.Node) {
	for i, n := range f.Order {
		if n != f.Exit && (n.Is(cfg.LoopHead) || len(n.Out) == 0 || i%anchorGap == anchorGap-1) {
			found = append(found, n)
		}
	}
	return found
}

// isShared reports whether v is a global that has an unknown of its own, or an entry copy of one.
func (s *System) isShared(v *cfg.Var) bool {
	return s.options.SharedGlobals && (v.Proc == nil || v.CopyOf != nil && v.CopyOf.Proc == nil)
}

func (s *System) findSharedReads() {
	s.globalsAt = map[*cfg.Node][]*cfg.Var{}
	for _, n := range s.Program.Nodes {
		var read []*term.Term
		for _, e := range n.Out {
			read = append(read, e.Reads()...)
		}
		for _, t := range term.Vars(read...) {
			if v := s.Program.VarOf(t); v.Proc == nil {
				s.globalsAt[n] = append(s.globalsAt[n], v)
			}
		}
	}
}

// arguments returns the term that a call passes for each input of its callee.
func (s *System) arguments(call *cfg.Edge) []*term.Term {
	return slices.Concat(call.Args, s.procs[call.Callee.ID].inputs[len(call.Args):])
}
