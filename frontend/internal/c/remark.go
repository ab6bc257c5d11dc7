package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
)

// A remark is an error, an assumption or a warning that counts only if a path leads to its node.
type remark struct {
	node       *cfg.Node
	err        error
	assumption string
	warning    source.Warning
}

// assumption puts a sentence in the report if a path leads here.
func (f *function) assumption(text string) {
	f.remarks = append(f.remarks, remark{node: f.node(), assumption: text})
}

// warnOnce puts a warning in the report if a path leads here, and to no earlier one that says the same.
func (f *function) warnOnce(pos source.Pos, text string) {
	file, pos := pos.Shown(f.File.Name)
	at := source.Span{File: file, Start: pos, End: pos}
	f.remarks = append(f.remarks, remark{node: f.node(), warning: source.Warning{Span: at, Message: text}})
}

// refuse rejects the program if a path leads here. The value stands in for what could not be lowered.
func (f *function) refuse(err error) value {
	f.remarks = append(f.remarks, remark{node: f.node(), err: err})
	return integer(0)
}

func (f *function) refusef(pos source.Pos, format string, args ...any) value {
	return f.refuse(f.File.Rejectf(pos, format, args...))
}

// settleRemarks returns the first error that a path leads to, and else fills in what the report must say.
func (l *lowering) settleRemarks() error {
	called := map[*cfg.Proc]bool{l.Main: true}
	for work := []*cfg.Proc{l.Main}; len(work) > 0; work = work[1:] {
		for _, n := range work[0].Order {
			for _, e := range n.Out {
				if e.Callee != nil && !called[e.Callee] {
					called[e.Callee], work = true, append(work, e.Callee)
				}
			}
		}
	}
	isCutOff := func(n *cfg.Node) bool { return !n.Is(cfg.Reachable) || !called[n.Proc] }
	if !l.Math && !l.checksOverflow() && slices.ContainsFunc(l.queue, func(g *function) bool { return g.caller == nil && !g.decl.Wraps }) {
		l.Assumptions = []string{"signed arithmetic does not overflow"}
	}
	said := map[string]bool{}
	for _, r := range l.remarks {
		switch text := r.assumption + r.warning.Message; {
		case isCutOff(r.node) || said[text]:
		case r.err != nil:
			return r.err
		case r.assumption == "":
			said[text], l.Warnings = true, append(l.Warnings, r.warning)
		default:
			said[text], l.Assumptions = true, append(l.Assumptions, text)
		}
	}
	l.Guards = slices.DeleteFunc(l.Guards, func(g *cfg.Guard) bool { return isCutOff(g.Node) })
	l.noteLeftOut()
	return nil
}

// checkData returns an error if the graph has memory or floating-point numbers in a mode that lacks them.
func (l *lowering) checkData() error {
	const unbounded = "%s are not supported with unbounded integers"
	if n := l.firstFloat(); n != nil && l.Math {
		return l.File.Rejectf(n.Pos, unbounded, "floating-point numbers")
	} else if l.UsesFloats = n != nil; l.UsesFloats && l.Threads {
		return l.File.Rejectf(n.Pos, "floating-point numbers are not supported with threads")
	}
	if !l.Math {
		return nil
	}
	for _, n := range l.Nodes {
		if n.Is(cfg.Reachable) && len(n.Out) == 1 && n.Out[0].Kind == cfg.Memory {
			return l.File.Rejectf(n.Out[0].Pos, unbounded, "pointers, arrays and structs")
		}
	}
	return nil
}

// noteLeftOut lists the functions with assertions that were not lowered. One that stands for a check itself is none of them.
func (l *lowering) noteLeftOut() {
	checks := func(g *syntax.Func) bool { return l.role(g).isCheck() }
	for _, f := range l.unit.Funcs {
		if l.functions[f] == nil && slices.ContainsFunc(f.Calls, checks) && l.role(f) == defined && !libraryRole(f).isCheck() {
			l.LeftOut = append(l.LeftOut, cfg.Omission{Name: f.Label, Pos: f.Pos})
		}
	}
}
