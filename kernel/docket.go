package kernel

import (
	"encoding/binary"

	"bicorn/frontend/cfg"
	"bicorn/kernel/encode"
)

// A Docket issues and honours receipts for the verdicts on the checks of one graph, whatever evidence they had.
// Each is a keyed hash of the whole graph, so it serves a program that no edit has touched. It serves one goroutine at a time.
type Docket struct {
	program  *cfg.Program
	receipts *Receipts
	graph    *digest // nil if it has none
	clerk
}

// NewDocket returns that of p.
func NewDocket(p *cfg.Program, receipts *Receipts) *Docket {
	d := &Docket{program: p, receipts: receipts}
	p.Spell(&d.canon)
	d.graph = d.sum()
	d.clerk = clerk{} // which has let go of the spelling
	return d
}

// forGoal returns the receipt which says that no run meets a goal at c, unless there can be none.
func (d *Docket) forGoal(c *cfg.Check, goal encode.Goal) (_ Receipt, ok bool) {
	if d.graph == nil || c == nil || c.ID >= len(d.program.Checks) || d.program.Checks[c.ID] != c {
		return Receipt{}, false
	}
	return d.receipt(d.receipts, d.graph, binary.AppendUvarint([]byte{ofGraph, byte(goal)}, uint64(c.ID))...), true
}

// Enter issues a receipt for v, if that is PROVED, REFUTED or DEAD for a check of the graph.
func (d *Docket) Enter(v Verdict) {
	c, _ := v.subject.(*cfg.Check)
	for goal, says := range never {
		if v.says != says {
			continue
		}
		if receipt, ok := d.forGoal(c, encode.Goal(goal)); ok {
			d.receipts.issue(receipt)
		}
	}
}

// Prove returns the verdict that no run answers q if there is a receipt for that, and else UNKNOWN. It has no certificate.
func (d *Docket) Prove(q Question) Verdict {
	if receipt, ok := d.forGoal(q.Check, q.Goal); !ok || !d.receipts.honour(receipt) {
		return Verdict{}
	}
	d.receipts.count(&d.receipts.reused)
	return Verdict{subject: q.Check, says: never[q.Goal], proof: &proof{}}
}
