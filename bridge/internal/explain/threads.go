package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bicorn/bridge/internal/rely"
	"bicorn/bridge/internal/symbolic"
	"bicorn/frontend/cfg"
	"bicorn/kernel/encode"
	"bicorn/kernel/modular"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// The kinds of fact that only threads have.
const (
	whereabouts     = "threads"
	threadInvariant = symbolic.Kind("thread invariant")
)

// A ThreadQuestion is a check or a shared variable, with what the verifier found and the invariant that it had.
type ThreadQuestion struct {
	modular.Question
	Finding
	*rely.Invariant
}

// ThreadPoints returns a point for each check, and for each access to each variable, on the lines that are wanted.
// A check has a path for each location from which a step reaches it. An access has one for each conflicting access that another
// thread may be about to make, and one for all the other places where it may be.
func ThreadPoints(ctx context.Context, z3 *smt.Z3, questions []ThreadQuestion, wants func(line int) bool) ([]Point, error) {
	judge, err := startJudge(ctx, z3)
	if err != nil {
		return nil, err
	}
	defer judge.close()
	points := []Point{}
	for _, q := range questions {
		if c := q.Check; c != nil && wants(c.Pos.OwnLine()) && ctx.Err() == nil {
			points = append(points, q.checkPoint(judge))
		}
		var seen []*cfg.Edge
		for _, a := range q.Accesses {
			if a.Var == q.Race && wants(a.Edge.Pos.OwnLine()) && !slices.Contains(seen, a.Edge) && ctx.Err() == nil {
				seen, points = append(seen, a.Edge), append(points, q.accessPoint(judge, a))
				if points[len(points)-1].Checks[0].Counterexample != nil {
					q.Counterexample = nil // it is shown once
				}
			}
		}
	}
	slices.SortStableFunc(points, func(a, b Point) int { return a.Compare(b.Pos) })
	return points, nil
}

func isOpen(s Sequent) bool { return s.Status != Valid }

func (q ThreadQuestion) checkPoint(j *judge) Point {
	c := q.Check
	o := Obligation{Pos: c.Pos, Condition: condition(c), Place: q.Program.Place(c), Finding: q.Finding, Sequents: []Sequent{}}
	point := Point{Pos: c.Pos, Procedure: c.Node.Proc.Name, Paths: []Path{}, Checks: []Obligation{o}}
	for _, query := range q.Queries {
		if query.Question == q.Question {
			claims := [...]*term.Term{encode.Fails: query.Claim, encode.Passes: term.Not(query.Claim), encode.Reached: term.False}
			q.addPath(j, &point, query, claims[q.Goal])
		}
	}
	return point
}

func (q ThreadQuestion) accessPoint(j *judge, a modular.Access) Point {
	e, verb := a.Edge, map[bool]string{false: "read", true: "write"}[a.Stores]
	o := Obligation{Pos: e.Pos, Condition: fmt.Sprintf("no data race on %s at this %s", a.Var.Name, verb), Finding: q.Finding}
	point := Point{Pos: e.Pos, Procedure: e.From.Proc.Name, Checks: []Obligation{o}}
	conflicts := map[*modular.View]bool{}
	for _, query := range q.Queries {
		if slices.Contains(query.Edges[:], e) {
			conflicts[q.ViewOf(query.Body[0].Pred)] = true
			q.addPath(j, &point, query, query.Claim)
		}
	}
	isBefore := func(l *modular.Location) bool {
		return slices.ContainsFunc(q.Accesses, func(b modular.Access) bool { return b.Edge == e && b.From == l })
	}
	var elsewhere []string
	for _, view := range q.Views {
		for i, l := range view.Threads {
			if len(view.Threads) == 2 && view.IsAdmitted() && !conflicts[view] && isBefore(l) {
				elsewhere = append(elsewhere, q.Describe(view.Threads[1-i]))
			}
		}
	}
	slices.Sort(elsewhere)
	if elsewhere = slices.Compact(elsewhere); elsewhere != nil || len(conflicts) == 0 {
		fact := Fact{Pos: e.Pos, Kind: whereabouts, Text: "no other thread runs"}
		for _, text := range elsewhere {
			fact.Text, fact.Cases = "", append(fact.Cases, []Fact{{Pos: e.Pos, Kind: whereabouts, Text: text}})
		}
		point.Paths = append(point.Paths, Path{Facts: []Fact{fact}})
		point.Checks[0].Sequents = append(point.Checks[0].Sequents, Sequent{Claim: "no other thread makes a conflicting access next", Status: Valid, Needed: []int{0}})
	}
	if found := &point.Checks[0]; !found.Verdict.Holds() && !slices.ContainsFunc(found.Sequents, isOpen) {
		found.Reason, found.Counterexample = "but not by this access", nil
	}
	return point
}

// addPath adds the sequent of a query. Of an invariant it keeps only the facts that a valid sequent needs.
func (q ThreadQuestion) addPath(j *judge, point *Point, query modular.Query, claim *term.Term) {
	atom, s := query.Body[0], newSpeller(nil)
	for i, arg := range atom.Args {
		s.names[arg] = atom.Pred.Params[i].Name
	}
	view := q.ViewOf(atom.Pred)
	var facts []*symbolic.Fact
	add := func(kind symbolic.Kind, formula *term.Term) {
		for _, t := range term.Conjuncts(formula) {
			if t != term.True {
				facts = append(facts, &symbolic.Fact{Term: t, Kind: kind, Pos: point.Pos})
			}
		}
	}
	add(threadInvariant, q.Model.At(atom))
	add(symbolic.Branch, query.Reached)
	sequent := j.decide(s, facts, claim)
	if sequent.Status == Valid {
		var needed []*symbolic.Fact
		for _, i := range sequent.Needed {
			needed = append(needed, facts[i])
		}
		facts, sequent = needed, j.decide(s, needed, claim)
	}
	var places []string
	for _, l := range view.Threads {
		places = append(places, q.Describe(l))
	}
	last := Fact{Pos: point.Pos, Kind: whereabouts, Text: strings.Join(places, "; ")}
	point.Paths = append(point.Paths, Path{Facts: append(s.facts(facts), last), Infeasible: j.contradictory(facts)})
	point.Checks[0].Sequents = append(point.Checks[0].Sequents, sequent)
}
