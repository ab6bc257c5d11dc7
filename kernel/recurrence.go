package kernel

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/kernel/encode"
	"bicorn/kernel/product"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Endless is a run that never ends. Its stem leads in Steps steps to the head At, in a State that lies
// in Set. From there the run makes its Choices, and any choice for other inputs, and is in Set whenever it is at that head.
type Endless struct {
	Stem    *Run
	Steps   int64
	At      *cfg.Node
	State   map[*term.Term]num.Int
	Set     *term.Term
	Choices []Choice
	// The run of a Lasso has no Set or Choices. It is in the same State every Period steps, if it takes the inputs of Round.
	// For any other run, those are only the first inputs after the stem.
	Period int64
	Round  []num.Int
}

// A Site is an input, as reached from one cut point.
type Site struct {
	From  *cfg.Node
	Havoc *cfg.Edge
}

// A Choice is the value of an input, over the signature of Site.From.
type Choice struct {
	Site
	Value *term.Term
}

// Rivals reports whether other gives the same input another value.
func (c Choice) Rivals(other Choice) bool {
	return c.Havoc == other.Havoc && !term.Equal(c.Value, other.Value)
}

// A Trap is the clauses of the run that starts in a given state and follows a strategy. Their queries
// ask for a state without a successor, or with one outside the cycle, so a model is a recurrent set: see "Proving
// Nontermination via Safety" (Chen, Cook, Fuhs, Nimkar and O'Hearn, TACAS 2014). The rules are exact, so a failed
// assumption, an abort and an overflow are such states. Only the set itself over-approximates, and every state of it is checked.
type Trap struct {
	encoding *encode.Encoding
	cycle    *Cycle
	head     *cfg.Node
	state    term.Env
	strategy func(Site) *term.Term

	system  chc.System
	levels  []level // of system.Preds
	copies  map[level]*chc.Pred
	chosen  map[Site]*term.Term
	choices []Choice // those that some rule mentions
	within  *product.Product
}

// A level is a point in the activation that holds the loop, or else in a call.
type level struct {
	point  *chc.Pred
	inCall bool
}

// Trap returns the clauses for the run that is at a head of c in the given state, and takes each input from strategy.
// That is asked once for each site.
func (c *Cycle) Trap(head *cfg.Node, state term.Env, strategy func(Site) *term.Term) *Trap {
	t := &Trap{encoding: c.ledger.encoding, cycle: c, head: head, state: maps.Clone(state), strategy: strategy,
		copies: map[level]*chc.Pred{}, chosen: map[Site]*term.Term{}}
	p := t.encoding.Pred(head)
	start := t.atom(chc.Atom{Pred: p, Args: p.Params}.Map(state.Binding().Apply), !c.IsLoop())
	t.add(nil, term.True, &start, fmt.Sprintf("the run comes to %s in this state", p.Note))
	if !c.IsLoop() {
		t.add([]chc.Atom{t.summary(head.Proc, start.Args)}, term.True, nil, "the call never returns")
	}
	for i := 0; i < len(t.levels); i++ {
		if n := t.encoding.Node(t.levels[i].point); n != n.Proc.Exit {
			t.leave(t.levels[i])
		}
	}
	return t
}

// Confine demands that the run passes only points that matter to p, whose program this is.
// It could otherwise stay for ever in a call, in a state of the automaton that does not accept.
func (t *Trap) Confine(p *product.Product) {
	for i, copied := range t.system.Preds {
		if !p.Matters(t.Point(i)) {
			t.add([]chc.Atom{{Pred: copied, Args: copied.Params}}, term.True, nil, "the run avoids "+t.levels[i].point.Note+", where it is not accepted")
		}
	}
	t.within = p
}

// System returns the clauses. The run starts in the first of their predicates.
func (t *Trap) System() chc.System { return t.system }

// Point returns the cut point of which the i-th predicate is a copy.
func (t *Trap) Point(i int) *cfg.Node { return t.encoding.Node(t.levels[i].point) }

func (t *Trap) add(body []chc.Atom, constraint *term.Term, head *chc.Atom, note string) {
	t.system.Clauses = append(t.system.Clauses, &chc.Clause{Body: body, Constraint: constraint, Head: head, Note: note})
}

func (t *Trap) atom(a chc.Atom, inCall bool) chc.Atom {
	l := level{a.Pred, inCall}
	if t.copies[l] == nil {
		note := fmt.Sprintf("%s, in a run that never leaves %s", a.Pred.Note, t.cycle)
		t.copies[l] = &chc.Pred{Name: a.Pred.Name + "_endless", Params: a.Pred.Params, Note: note}
		t.system.Preds, t.levels = append(t.system.Preds, t.copies[l]), append(t.levels, l)
	}
	return chc.Atom{Pred: t.copies[l], Args: a.Args}
}

// summary returns the atom for any return of f from the given inputs.
func (t *Trap) summary(f *cfg.Proc, inputs []*term.Term) chc.Atom {
	exit := t.encoding.Pred(f.Exit)
	return t.atom(chc.Atom{Pred: exit, Args: slices.Concat(inputs, term.Copies(exit.Params[len(inputs):]))}, true)
}

// leave copies the rules that go on from a point, and demands that one of them applies: after a call, whatever it returns.
func (t *Trap) leave(l level) {
	e, body := t.encoding, []chc.Atom{t.atom(chc.Atom{Pred: l.point, Args: l.point.Params}, l.inCall)}
	var enabled []*term.Term
	for _, rule := range t.cycle.ledger.from[l.point] {
		values := term.Bind(rule.Body[0].Args, l.point.Params)
		if e.IsEntry(rule.Head.Pred) {
			entry := t.atom(rule.Head.Map(values.Substituter()), true)
			t.add(body[:1], values.Apply(rule.Constraint), &entry, rule.Note)
			body = append(body, t.summary(e.Node(rule.Head.Pred).Proc, entry.Args))
			continue
		}
		if !l.inCall && !t.cycle.within[rule.Head.Pred] {
			continue
		}
		for _, summary := range rule.Body[1:] {
			inputs := len(e.Program.Inputs(e.Node(summary.Pred).Proc))
			maps.Copy(values, term.Bind(summary.Args[inputs:], body[1].Args[inputs:]))
		}
		inRange := t.choose(rule, values)
		at := values.Substituter()
		next, guard := t.atom(rule.Head.Map(at), l.inCall), term.And(inRange, at(rule.Constraint))
		t.add(body, guard, &next, rule.Note)
		enabled = append(enabled, guard)
	}
	t.add(body, term.Not(term.Or(enabled...)), nil, "the run goes on from "+l.point.Note)
}

// choose adds the strategy's choices for the inputs of a rule to values, and returns the condition that they are in range.
func (t *Trap) choose(rule *chc.Clause, values term.Binding) *term.Term {
	var inRange []*term.Term
	mentioned := rule.Vars()
	for input, havoc := range t.encoding.Havocs(rule) {
		site := Site{t.encoding.Node(Origin(rule)), havoc}
		if t.chosen[site] == nil {
			t.chosen[site] = t.strategy(site)
		}
		value := t.chosen[site]
		if !fits(value, input.Sort, Origin(rule).Params) {
			return term.False // no run can make that choice
		}
		values[input], inRange = value, append(inRange, havoc.Var.Range.Contains(value))
		if choice := (Choice{site, value}); slices.Contains(mentioned, input) && !slices.Contains(t.choices, choice) {
			t.choices = append(t.choices, choice)
		}
	}
	return term.And(inRange...)
}

// ProveEndless returns VIOLATED if m is a model of t, and the run of stem is in the first state of t after so many steps.
func (t *Trap) ProveEndless(ctx context.Context, stem cfg.Choices, steps int64, m chc.Model) (Verdict, *Endless, error) {
	if t.encoding.Image.Source != t.encoding.Program {
		return Verdict{}, nil, ErrSpurious
	}
	v, err := t.cycle.ledger.discharge(t.cycle, verdict.Violated, t.system, m)
	if err != nil {
		return Verdict{}, nil, err
	}
	left, arrived := steps, false
	trace, outcome := frontend.Trace(ctx, t.encoding.Program, frontend.RunOptions{Choices: stem, Observe: func(_ *cfg.Edge, machine *frontend.Machine) bool {
		if left--; left >= 0 {
			return true
		}
		arrived = machine.Node() == t.head && maps.EqualFunc(t.state.Binding(), StateOf(t.encoding.Program, machine).Binding(), term.Equal)
		return false
	}})
	if !arrived || !slices.Contains(t.cycle.Heads, t.head) {
		return Verdict{}, nil, errors.New("the stem does not lead to the first state of the recurrent set")
	}
	v.run, v.proof.within = newRun(outcome.Choices, trace), t.within
	state := map[*term.Term]num.Int{}
	for x, value := range t.state {
		state[x] = value.Int
	}
	return v, &Endless{Stem: v.run, Steps: steps, At: t.head, State: state, Set: v.proof.model.Def(t.system.Preds[0]), Choices: t.choices}, nil
}

// Readable returns the variables of the signature of n whose values a machine at n has.
func Readable(p *cfg.Program, n *cfg.Node) []*cfg.Var {
	return slices.DeleteFunc(slices.Clone(p.Signature(n)), func(v *cfg.Var) bool { return v.CopyOf != nil && n != n.Proc.Entry })
}

// StateOf returns the values of the Readable variables at the node of m.
func StateOf(p *cfg.Program, m *frontend.Machine) term.Env {
	env := term.Env{}
	for _, v := range Readable(p, m.Node()) {
		if v.CopyOf != nil {
			env.Set(v.Term, m.Value(v.CopyOf))
		} else {
			env.Set(v.Term, m.Value(v))
		}
	}
	return env
}
