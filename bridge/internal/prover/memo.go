package prover

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel"
	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// A Memo is what searches have found about an earlier version of a program. Nothing in it is believed.
type Memo struct {
	Points []Point       `json:"points,omitempty"`
	Runs   []cfg.Choices `json:"runs,omitempty"`
	// Contracts has, by the name of each procedure, the one under which it may have a receipt.
	Contracts map[string]kernel.Contract `json:"contracts,omitempty"`
}

// A Point has the invariants of a cut point, in SMT-LIB over x0, x1 and so on, for which Vars has the names.
type Point struct {
	// Line and Rank each identify it, the first across edits elsewhere and the second across edits of its line.
	Line     string   `json:"line"`
	Rank     string   `json:"rank"`
	Vars     []string `json:"vars"`
	Formulas []string `json:"formulas"`
}

const (
	// MemoEngine stands in reports for whoever once found what a memo holds.
	MemoEngine = "cache"
	// maxMemoInputs keeps a memo small, and maxMemoSteps a run that no longer ends from taking the time.
	maxMemoInputs, maxMemoSteps = 100_000, 10_000_000
)

// points returns a point without formulas for each predicate of the rules, in their order.
func (v *Prover) points() []Point {
	points, seen := make([]Point, len(v.Encoding.Rules.Preds)), map[string]int{}
	counted := func(key string) string {
		seen[key]++
		return key + " " + strconv.Itoa(seen[key])
	}
	for i, p := range v.Encoding.Rules.Preds {
		n := v.Encoding.Node(p)
		text, at := v.Program.File.Holding(n.Pos)
		points[i].Rank, points[i].Line = counted(n.Proc.Name), counted(n.Proc.Name+": "+strings.TrimSpace(text.Line(at.Line)))
	}
	return points
}

// note adds to the prover's memo what engines other than the cheap one have found on the clauses at hand.
func (v *Prover) note() {
	var points []Point
	for i, p := range v.Encoding.Rules.Preds {
		var found []*term.Term
		for _, invariant := range v.sources[p] {
			if invariant.Engine != v.options.Cheap {
				found = append(found, term.Conjuncts(invariant.Term)...)
			}
		}
		if found == nil {
			continue
		} else if points == nil {
			points = v.points()
		}
		point, vars := points[i], term.Vars(found...)
		for _, x := range vars {
			point.Vars = append(point.Vars, x.Name)
		}
		for _, t := range found {
			point.Formulas = append(point.Formulas, smtlib.Positional(vars, t))
		}
		v.noted = append(v.noted, point)
	}
}

// Memo returns what is worth keeping for the next version of the program.
func (v *Prover) Memo() *Memo {
	if v.note(); v.noted == nil && v.options.Memo != nil { // what has not been needed this time may be after the next edit
		v.noted = v.options.Memo.Points
	}
	m, seen := &Memo{Points: v.noted, Contracts: v.contracts}, map[string]bool{}
	for q := range v.eachQuestion {
		if r := q.Run; r != nil && r.Segments == nil && len(r.Inputs) <= maxMemoInputs && q.Verdict.Certifies(q.Check, verdict.Violated) {
			if key := fmt.Sprint(r.Choices()); !seen[key] {
				seen[key], m.Runs = true, append(m.Runs, r.Choices())
			}
		}
	}
	return m
}

// Recall tries the runs and the invariants of the memo in the options on the open questions, within the time limit.
func (v *Prover) Recall(questions []*Question, limit time.Duration) {
	m := v.options.Memo
	if m == nil || len(Open(questions)) == 0 {
		return
	}
	v.progress("trying what the cache has")
	v.replay(m.Runs, limit)
	if candidates := v.candidates(m); len(candidates) > 0 && len(Open(questions)) > 0 {
		_ = v.Propose(MemoEngine, candidates, limit) // what an edit has made false is dropped
		v.Conclude(MemoEngine, questions, limit)
	}
}

func (v *Prover) replay(runs []cfg.Choices, limit time.Duration) {
	ctx, cancel := context.WithTimeout(v.search, limit)
	defer cancel()
	run := kernel.Runner(v.Program)
	for _, choices := range runs {
		v.record(MemoEngine, run(ctx, frontend.RunOptions{Choices: choices, MaxSteps: maxMemoSteps}))
	}
}

// Redeem answers what receipts for the whole graph say. If there are some, it also tries the runs of the memo, within the time limit.
// It reports whether that has settled all of wanted.
func (v *Prover) Redeem(wanted []*Question, limit time.Duration) (settled bool) {
	v.docket = kernel.NewDocket(v.Program, v.options.Receipts)
	isKnown := false
	for q := range v.eachQuestion {
		isKnown = q.answer(MemoEngine, v.docket.Prove(q.Question)) || isKnown
	}
	if m := v.options.Memo; isKnown && m != nil && len(Open(wanted)) > 0 {
		v.replay(m.Runs, limit)
	}
	return isKnown && len(Open(wanted)) == 0
}

// Enter has the kernel issue receipts for the whole graph, for all that is proved so far.
func (v *Prover) Enter() {
	if v.docket == nil {
		v.docket = kernel.NewDocket(v.Program, v.options.Receipts)
	}
	for q := range v.eachQuestion {
		v.docket.Enter(q.Verdict)
	}
}

// candidates returns what m says of the predicates at hand.
func (v *Prover) candidates(m *Memo) chc.Model {
	byLine, byRank, model := map[string][]Point{}, map[string][]Point{}, chc.Model{}
	for _, old := range m.Points {
		byLine[old.Line], byRank[old.Rank] = append(byLine[old.Line], old), append(byRank[old.Rank], old)
	}
	for i, point := range v.points() {
		p, olds := v.Encoding.Rules.Preds[i], byLine[point.Line]
		if olds == nil {
			olds = byRank[point.Rank]
		}
		for _, old := range olds {
			model[p] = term.And(append(old.over(p.Params), model.Def(p))...)
		}
	}
	return model
}

// over returns those formulas of p that can be read over params.
func (p Point) over(params []*term.Term) (formulas []*term.Term) {
	vars := make([]*term.Term, len(p.Vars))
	for i, name := range p.Vars {
		if k := slices.IndexFunc(params, func(x *term.Term) bool { return x.Name == name }); k >= 0 {
			vars[i] = params[k]
		}
	}
	for _, text := range p.Formulas {
		if t, err := smtlib.ReadPositional(vars, text); err == nil {
			formulas = append(formulas, t)
		}
	}
	return formulas
}
