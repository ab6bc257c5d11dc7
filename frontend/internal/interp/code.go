package interp

import (
	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Terms are compiled to straight-line code over one array of cells: variables by ID,
// then constants and temporaries. Terms are total, so nothing needs to be skipped.

type cell = int32

type instruction struct {
	op           term.Op
	dst, a, b, c cell
	general      *term.Term // set if Apply does not know op
}

// A routine leaves the values of some terms in its results.
type routine struct {
	code    []instruction
	results []cell
	vars    []cell // that it reads
}

// A block is a compiled node. Nodes are compiled when a run first meets them.
type block struct {
	checks routine
	edges  []routine
	print  routine // of the one edge, if it has a Print
}

func (m *Machine) block(n *cfg.Node) *block {
	if b := m.blocks[n.ID]; b != nil {
		return b
	}
	b := &block{edges: make([]routine, len(n.Out))}
	conds := make([]*term.Term, len(n.Checks))
	for i, c := range n.Checks {
		conds[i] = c.Cond
	}
	b.checks = m.compile(conds)
	for i, e := range n.Out {
		if e.Print != nil {
			b.print = m.compile(e.Print.Operands())
		}
		if e.Kind == cfg.Memory {
			operands := e.Mem.Operands()
			b.edges[i] = m.compile(operands[:])
		} else {
			b.edges[i] = m.compile(e.Reads())
		}
	}
	m.blocks[n.ID] = b
	return b
}

// compile takes a term that is nil for 0.
func (m *Machine) compile(terms []*term.Term) routine {
	for i, t := range terms {
		if t == nil {
			terms[i] = term.False
		}
	}
	var r routine
	cells := map[*term.Term]cell{}
	term.Walk(func(t *term.Term) {
		if t.Op == term.OpVar {
			cells[t], r.vars = t.Index, append(r.vars, t.Index)
			return
		}
		dst := cell(len(m.cells))
		m.cells, cells[t] = append(m.cells, t.Val), dst
		switch {
		case t.IsConst():
		case t.Op >= term.OpBVNot: // on bit-vectors or floats, all of whose values are integers too
			var operands [3]cell
			for i, arg := range t.Args {
				operands[i] = cells[arg]
			}
			r.code = append(r.code, instruction{t.Op, dst, operands[0], operands[1], operands[2], t})
		case t.Op == term.OpNot:
			r.code = append(r.code, instruction{op: t.Op, dst: dst, a: cells[t.Args[0]]})
		case t.Op == term.OpIte:
			r.code = append(r.code, instruction{op: t.Op, dst: dst, a: cells[t.Args[1]], b: cells[t.Args[2]], c: cells[t.Args[0]]})
		default:
			left := cells[t.Args[0]]
			for _, arg := range t.Args[1:] {
				r.code, left = append(r.code, instruction{op: t.Op, dst: dst, a: left, b: cells[arg]}), dst
			}
		}
	}, terms...)
	for _, t := range terms {
		r.results = append(r.results, cells[t])
	}
	return r
}

func (m *Machine) execute(r *routine) (err error) {
	cells := m.cells
	for _, in := range r.code {
		a, b := cells[in.a], cells[in.b]
		switch in.op {
		case term.OpAdd:
			a = a.Add(b)
		case term.OpLt:
			a = num.OfBool(a.Less(b))
		case term.OpNot:
			a = num.OfBool(a.IsZero())
		case term.OpIte:
			if cells[in.c].IsZero() {
				a = b
			}
		default:
			if in.general != nil {
				// A guard comes before any use of a conversion that is unspecified.
				v, _ := in.general.Compute([]term.Value{{Int: a}, {Int: b}, {Int: cells[in.c]}}[:len(in.general.Args)])
				a = v.Int
			} else if a, err = term.Apply(in.op, a, b); err != nil {
				return err
			}
		}
		cells[in.dst] = a
	}
	return nil
}
