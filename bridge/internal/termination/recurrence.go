package termination

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"bicorn/bridge/internal/prover"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// maxTrace bounds the lines in which a stem is told.
const maxTrace = 200

// A trap is the clauses of the run that starts in a suspect's state and follows its strategy. Their queries
// ask for a state without a successor, or with one outside the cycle, so a model is a recurrent set: see "Proving
// Nontermination via Safety" (Chen, Cook, Fuhs, Nimkar and O'Hearn, TACAS 2014). The rules are exact, so a failed
// assumption, an abort and an overflow are such states. Only the set itself over-approximates, and every state of it is checked.
type trap struct {
	*search
	prover.Extension
	cycle   *Cycle
	suspect *suspect
	copies  map[level]*chc.Pred
	pending []level
	choices []Choice
}

// A level is a point in the activation that holds the loop, or else in a call.
type level struct {
	point  *chc.Pred
	inCall bool
}

// proveEndless decides f if it finds a set that the suspect never leaves.
func (s *search) proveEndless(ctx context.Context, f *Finding, run *suspect) {
	t := s.newTrap(f.Cycle, run)
	engine := t.solve(ctx)
	if engine == "" {
		return
	}
	t.polish()
	o := frontend.RunOptions{Choices: run.stem, MaxSteps: run.steps}
	trace, _ := frontend.Trace(context.WithoutCancel(ctx), s.Program, o) // the trial has made this run
	f.decide(verdict.Violated, engine, &t.Extension)
	f.Endless = &Endless{
		Stem:  &prover.Run{Initial: run.stem.Initial, Inputs: run.stem.Inputs, Trace: frontend.Shorten(trace, maxTrace)},
		Steps: run.steps, At: run.head, State: run.state, Set: t.Model.Def(t.Preds[0]), Choices: t.choices,
	}
}

// newTrap returns the clauses for a run. It starts in the first of their predicates.
func (s *search) newTrap(c *Cycle, run *suspect) *trap {
	t := &trap{search: s, cycle: c, suspect: run, copies: map[level]*chc.Pred{}}
	head := t.Pred(t.suspect.head)
	start := t.atom(chc.Atom{Pred: head, Args: head.Params}.Map(t.suspect.state.Binding().Apply), !t.cycle.IsLoop())
	t.Clauses = []*chc.Clause{{Constraint: term.True, Head: &start, Note: fmt.Sprintf("the run comes to %s in this state", head.Note)}}
	if !t.cycle.IsLoop() {
		t.forbid([]chc.Atom{t.atom(t.summary(t.suspect.head.Proc, start.Args), true)}, term.True, "the call never returns")
	}
	for ; len(t.pending) > 0; t.pending = t.pending[1:] {
		if l := t.pending[0]; t.Node(l.point) != t.Node(l.point).Proc.Exit {
			t.leave(l)
		}
	}
	return t
}

// summary returns the atom for any return of f from the given inputs.
func (t *trap) summary(f *cfg.Proc, inputs []*term.Term) chc.Atom {
	exit := t.Pred(f.Exit)
	return chc.Atom{Pred: exit, Args: slices.Concat(inputs, term.Copies(exit.Params[len(inputs):]))}
}

func (t *trap) atom(a chc.Atom, inCall bool) chc.Atom {
	l := level{a.Pred, inCall}
	if t.copies[l] == nil {
		note := fmt.Sprintf("%s, in a run that never leaves %s", a.Pred.Note, t.cycle)
		t.copies[l] = &chc.Pred{Name: a.Pred.Name + "_endless", Params: a.Pred.Params, Note: note}
		t.Preds, t.pending = append(t.Preds, t.copies[l]), append(t.pending, l)
	}
	return chc.Atom{Pred: t.copies[l], Args: a.Args}
}

func (t *trap) forbid(body []chc.Atom, constraint *term.Term, note string) {
	t.Clauses = append(t.Clauses, &chc.Clause{Body: body, Constraint: constraint, Note: note})
}

// leave copies the rules that go on from a point, and demands that one of them applies: after a call, whatever it returns.
func (t *trap) leave(l level) {
	body := []chc.Atom{t.atom(chc.Atom{Pred: l.point, Args: l.point.Params}, l.inCall)}
	var enabled []*term.Term
	for _, rule := range t.from[l.point] {
		values := term.Bind(rule.Body[0].Args, l.point.Params)
		if t.isEntry(rule.Head.Pred) {
			entry := t.atom(rule.Head.Map(values.Substituter()), true)
			t.Clauses = append(t.Clauses, &chc.Clause{Body: body[:1], Constraint: values.Apply(rule.Constraint), Head: &entry, Note: rule.Note})
			body = append(body, t.atom(t.summary(t.Node(rule.Head.Pred).Proc, entry.Args), true))
			continue
		}
		if !l.inCall && !t.cycle.within[rule.Head.Pred] {
			continue
		}
		for _, summary := range rule.Body[1:] {
			inputs := len(t.Program.Inputs(t.Node(summary.Pred).Proc))
			maps.Copy(values, term.Bind(summary.Args[inputs:], body[1].Args[inputs:]))
		}
		inRange := t.choose(rule, values)
		at := values.Substituter()
		next, guard := t.atom(rule.Head.Map(at), l.inCall), term.And(inRange, at(rule.Constraint))
		t.Clauses, enabled = append(t.Clauses, &chc.Clause{Body: body, Constraint: guard, Head: &next, Note: rule.Note}), append(enabled, guard)
	}
	t.forbid(body, term.Not(term.Or(enabled...)), "the run goes on from "+l.point.Note)
}

// choose adds the strategy's choices for the inputs of a rule to values, and returns the condition that they are in range.
func (t *trap) choose(rule *chc.Clause, values term.Binding) *term.Term {
	var inRange []*term.Term
	mentioned := rule.Vars()
	for input, havoc := range t.Havocs(rule) {
		site := Site{t.Node(origin(rule)), havoc}
		values[input] = t.suspect.strategy.choice(site)
		inRange = append(inRange, havoc.Var.Range.Contains(values[input]))
		if slices.Contains(mentioned, input) && !slices.ContainsFunc(t.choices, func(c Choice) bool { return c.Site == site }) {
			t.choices = append(t.choices, Choice{site, values[input]})
		}
	}
	return term.And(inRange...)
}
