package explain

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bicorn/bridge/internal/symbolic"
	"bicorn/logic/lemma"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// A Sequent asks whether the facts of one path imply a claim.
type Sequent struct {
	Claim  string `json:"claim"`
	Status Status `json:"status"`
	// Needed lists, by position in the path, facts that suffice for a valid sequent.
	Needed []int `json:"needed"`
	// State satisfies the facts and not the claim of an invalid sequent.
	State []Value `json:"state,omitempty"`
	// SMT is the query as Z3 received it.
	SMT string `json:"smt"`
}

// A Status is the answer to a sequent.
type Status string

// The statuses.
const (
	Valid     Status = "valid"
	Invalid   Status = "invalid"
	Undecided Status = "unknown"
)

// A Value is the value of a variable, or of one of its versions.
type Value struct {
	Name  string  `json:"name"`
	Value num.Int `json:"value"`
}

const preamble = "(set-option :produce-unsat-cores true)\n(set-logic ALL)\n"

// queryTime returns the time limit of one query, which keeps a hard one from starving the others.
func queryTime(ctx context.Context) time.Duration {
	const least, most = time.Second, time.Minute
	if deadline, ok := ctx.Deadline(); ok {
		return min(max(time.Until(deadline)/4, least), most)
	}
	return most
}

// A judge decides sequents. The queries that users see go to a process that gets nothing else.
type judge struct {
	shown  *smt.Pipe
	helper *smt.Solver
}

func startJudge(ctx context.Context, z3 *smt.Z3) (*judge, error) {
	shown, err := z3.Open(ctx, "smt.core.minimize=true", fmt.Sprintf("-t:%d", queryTime(ctx).Milliseconds()))
	if err != nil {
		return nil, err
	}
	helper, err := z3.Start(ctx)
	if err != nil {
		shown.Close()
		return nil, err
	}
	shown.Send(preamble)
	helper.SetTimeout(queryTime(ctx))
	return &judge{shown, helper}, nil
}

func (j *judge) close() {
	j.shown.Close()
	j.helper.Close()
}

// contradictory reports whether facts are known to have no model.
func (j *judge) contradictory(facts []*symbolic.Fact) bool {
	var a lemma.Abstraction
	linear := a.Abstract(symbolic.Conjunction(facts))
	result, _ := j.helper.Solve(withoutFloats(term.Binding{})(term.And(linear, a.Lemmas())))
	return result == smt.Unsat
}

func (j *judge) decide(s *speller, facts []*symbolic.Fact, claim *term.Term) Sequent {
	var a lemma.Abstraction
	doubt := term.And(symbolic.Conjunction(facts), term.Not(claim))
	vars := term.Vars(doubt)
	// This also finds the lemma instances that the query needs, if it is not linear.
	result, env := a.Decide(j.helper, a.Abstract(doubt), vars...)
	sequent := Sequent{Claim: s.text(claim), Status: Undecided, Needed: []int{}, SMT: preamble}
	ask := func(commands string) string {
		sequent.SMT += commands + "\n"
		reply, _ := j.shown.Ask(commands) // a failure leaves the sequent undecided
		return reply
	}
	if ask("(push 1)\n"+query(s, &a, facts, claim)) == "unsat" {
		sequent.Status, sequent.Needed = Valid, coreOf(ask("(get-unsat-core)"))
	} else if result == smt.Sat {
		sequent.Status, sequent.State = Invalid, s.state(vars, env)
	}
	ask("(pop 1)")
	return sequent
}

const factLabel = "fact."

// query returns commands that end in a check-sat, whose answer is unsat only if facts imply claim.
func query(s *speller, a *lemma.Abstraction, facts []*symbolic.Fact, claim *term.Term) string {
	meanings := term.Binding{}
	for _, o := range a.Operations {
		meanings[o.Var] = o.Term()
	}
	plain := withoutFloats(meanings)
	var declarations, assertions strings.Builder
	var names smtlib.Names
	symbols := map[*term.Term]string{}
	var symbol func(*term.Term) string
	symbol = func(v *term.Term) string {
		if symbols[v] == "" {
			symbols[v] = names.New(s.name(v))
			remark := ""
			if t := meanings[v]; t != nil {
				remark = " " + smtlib.Comment(term.Format(t, symbol))
			}
			fmt.Fprintf(&declarations, "(declare-const %s %s)%s\n", symbols[v], v.Sort, remark)
		}
		return symbols[v]
	}
	for i, f := range facts {
		fmt.Fprintf(&assertions, "(assert (! %s :named %s%d))\n", smtlib.Term(plain(a.Abstract(f.Term)), symbol), factLabel, i+1)
	}
	fmt.Fprintf(&assertions, "(assert (not %s)) ; the claim\n", smtlib.Term(plain(a.Abstract(claim)), symbol))
	for _, instance := range a.Instances {
		fmt.Fprintf(&assertions, "(assert %s) ; lemma %s\n", smtlib.Term(plain(instance.Formula), symbol), instance.Lemma)
	}
	return declarations.String() + assertions.String() + "(check-sat)"
}

func coreOf(reply string) []int {
	needed := []int{}
	for _, label := range strings.Fields(strings.Trim(reply, "()")) {
		if n, err := strconv.Atoi(strings.TrimPrefix(label, factLabel)); err == nil {
			needed = append(needed, n-1)
		}
	}
	slices.Sort(needed)
	return needed
}
