package encode

import (
	"context"
	"errors"
	"iter"

	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// MaxInputs bounds the inputs that Choices spells out, and maxUnfoldings the work that it spends on them.
const (
	MaxInputs     = 1_000_000
	maxUnfoldings = 8 * MaxInputs
	// maxImageInputs is less, since the run of an image is only a guess at one of the program.
	maxImageInputs = MaxInputs / 20
)

// ErrTooLong says that a run has too many inputs to list.
var ErrTooLong = errors.New("the run has too many inputs to list")

// A derivation is not in the order of its run: a summary may have been derived in another
// context than the one that uses it. So the inputs behind a fact fall into two parts.
type part uint8

const (
	before part = iota // up to the call that started the fact's activation
	within             // from the start of that activation
	own                // in the block of the fact's last step alone
)

// A task asks for one part of the inputs behind a fact.
type task struct {
	part   part
	fact   *chc.Derivation
	rounds *round
}

// A round gives the index of a segment its value, inside those of the enclosing segments.
type round struct {
	outer  *round
	repeat *chc.Repeat
	index  num.Int
}

// Choices returns the choices of the run that a checked refutation of these clauses describes.
// With ErrTooLong it still returns the initial values.
func (e *Encoding) Choices(refutation *chc.Derivation) (cfg.Choices, error) {
	choices := cfg.Choices{Initial: e.Initial(refutation), Inputs: []num.Int{}}
	inputs, err := e.Inputs(context.Background(), refutation)
	for _, input := range inputs {
		choices.Inputs = append(choices.Inputs, input.Value)
	}
	return choices, err
}

// An Input is the value that a Havoc or a Load of the source gives to its variable.
type Input struct {
	Edge  *cfg.Edge
	Value num.Int
}

// Inputs returns those of the run of a refutation, in order. Of the loads, a run draws only those that find nothing written.
func (e *Encoding) Inputs(ctx context.Context, refutation *chc.Derivation) (inputs []Input, _ error) {
	u := unfolding{Encoding: e, yields: map[task]yield{}}
	stack := []task{{within, refutation, nil}, {before, refutation, nil}}
	most := MaxInputs
	if e.Image.Source != e.Program {
		most = maxImageInputs
	}
	for work := 0; len(stack) > 0; work++ {
		if work > maxUnfoldings || len(inputs) > most {
			return nil, ErrTooLong
		} else if work%1024 == 1023 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		t := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if t.part == own {
			inputs = e.appendInputs(inputs, t)
		} else if t.rounds != nil || u.yield(t).inputs {
			stack = append(stack, u.expand(t)...)
		}
	}
	return inputs, nil
}

// Initial returns the first values that the run of a refutation chooses, by the names of the source.
func (e *Encoding) Initial(d *chc.Derivation) map[string]num.Int {
	for d.Repeat != nil || len(d.Premises) > 0 {
		if d.Repeat != nil {
			d = d.Repeat.Start
		} else {
			d = d.Premises[0]
		}
	}
	values, b := map[string]num.Int{}, e.origins[d.Clause].block
	eval := task{fact: d}.evaluator(b.initial)
	for _, c := range b.initial {
		values[e.Image.Var(c.v).Name] = eval(c.value)
	}
	return values
}

type unfolding struct {
	*Encoding
	yields map[task]yield
}

// expand returns the tasks that make up t, last first.
func (u *unfolding) expand(t task) []task {
	d := t.fact
	switch {
	case d.Repeat != nil:
		count, _ := t.rounds.env().IntEvaluator()(d.Repeat.Count)
		if !u.roundsDraw(t) {
			count = num.Min(count, num.Of(1))
		}
		return afterRounds(t.part, d.Repeat, count, t.rounds)
	case d.Hole != nil:
		r := t.rounds
		for r.repeat != d.Hole {
			r = r.outer
		}
		return afterRounds(t.part, r.repeat, r.index, r.outer)
	}
	return u.parts(t)
}

func afterRounds(p part, r *chc.Repeat, count num.Int, outer *round) []task {
	if count.Sign() <= 0 {
		return []task{{p, r.Start, outer}}
	}
	return []task{{p, r.Body, &round{outer, r, count.Sub(num.Of(1))}}}
}

// parts is expand for a step.
func (e *Encoding) parts(t task) []task {
	d := t.fact
	isEntry := !d.Clause.IsQuery() && e.IsEntry(d.Clause.Head.Pred)
	var tasks []task
	switch {
	case isEntry && t.part == before:
		tasks = []task{{within, d.Premises[0], t.rounds}, {before, d.Premises[0], t.rounds}}
	case isEntry:
	case t.part == within:
		if e.origins[d.Clause].inputs > 0 {
			tasks = append(tasks, task{own, d, t.rounds})
		}
		for i := len(d.Premises) - 1; i >= 0; i-- {
			tasks = append(tasks, task{within, d.Premises[i], t.rounds})
		}
	case len(d.Premises) > 0:
		tasks = []task{{before, d.Premises[0], t.rounds}}
	}
	return tasks
}

// A yield says what a task expands to: whether any inputs, and how many holes for each part, counted up to two.
type yield struct {
	inputs bool
	holes  [own]int
}

func (y yield) plus(z yield) yield {
	for p, n := range z.holes {
		y.holes[p] = min(y.holes[p]+n, 2)
	}
	y.inputs = y.inputs || z.inputs
	return y
}

func (u *unfolding) yield(t task) yield {
	t.rounds = nil
	y, ok := u.yields[t]
	switch r := t.fact.Repeat; {
	case ok:
	case t.part == own:
		y.inputs = true
	case t.fact.Hole != nil:
		y.holes[t.part] = 1
	case r != nil:
		y = u.yield(task{part: t.part, fact: r.Start}).plus(u.borrowed(t))
		y.inputs = y.inputs || u.roundsDraw(t)
	default:
		for _, sub := range u.parts(t) {
			y = y.plus(u.yield(sub))
		}
	}
	u.yields[t] = y
	return y
}

// roundsDraw reports whether the inputs of a task on a segment depend on the number of its rounds.
func (u *unfolding) roundsDraw(t task) bool {
	r := t.fact.Repeat
	body, start := u.yield(task{part: t.part, fact: r.Body}), u.yield(task{part: t.part, fact: r.Start})
	return body.inputs || body.holes[t.part] > 1 && start.inputs || u.borrowed(t).inputs
}

// borrowed is for a segment whose rounds go ever deeper into calls. What lies before one round then includes what lies within the earlier ones.
func (u *unfolding) borrowed(t task) yield {
	if t.part != before || u.yield(task{part: before, fact: t.fact.Repeat.Body}).holes[within] == 0 {
		return yield{}
	}
	return u.yield(task{part: within, fact: t.fact})
}

func (r *round) env() term.Env {
	env := term.Env{}
	for ; r != nil; r = r.outer {
		env.Set(r.repeat.Index, r.index)
	}
	return env
}

// evaluator returns the value of a term over the step's variables. A choice that its clause does not mention is free.
// The derivation has been checked, and a wrong value would fail its replay, so errors do not matter.
func (t task) evaluator(choices []choice) func(*term.Term) num.Int {
	env, arrays, ofRounds := t.rounds.env(), term.Binding{}, t.rounds.env().IntEvaluator()
	for _, c := range choices {
		switch {
		case c.havoc != nil && c.havoc.Kind != cfg.Havoc:
		case c.value.Sort != term.Int:
			arrays[c.value] = term.Zero(c.value.Sort)
		case c.v.Range.Has(num.Int{}):
			env.Set(c.value, num.Int{})
		default:
			env.Set(c.value, c.v.Range.Lo)
		}
	}
	for v, value := range t.fact.Values {
		if _, _, isArray := v.Sort.Array(); isArray {
			arrays[v] = value // it may be a lambda, which has no value but folds when it is read
		} else {
			n, _ := ofRounds(value)
			env.Set(v, n)
		}
	}
	eval, substitute := env.IntEvaluator(), arrays.Substituter()
	return func(t *term.Term) num.Int {
		if len(arrays) > 0 {
			t = substitute(t)
		}
		n, _ := eval(t)
		return n
	}
}

func (e *Encoding) appendInputs(inputs []Input, t task) []Input {
	from := e.origins[t.fact.Clause]
	eval := t.evaluator(append(from.block.inputs[:from.inputs:from.inputs], from.block.initial...))
	for _, c := range from.block.inputs[:from.inputs] {
		if source := e.Image.Input(c.havoc); source != nil && !eval(c.path.since(nil)).IsZero() {
			inputs = append(inputs, Input{source, eval(c.value)})
		}
	}
	return inputs
}

// inputsOf returns the values that a step gives the inputs of its block, as far as it gives them any.
func (e *Encoding) inputsOf(step *chc.Derivation) []*term.Term {
	var values []*term.Term
	from := e.origins[step.Clause]
	for _, c := range from.block.inputs[:from.inputs] {
		if value := step.Values[c.value]; value != nil {
			values = append(values, value)
		}
	}
	return values
}

// Havocs yields the variable for each input in the block of c, with the edge that takes it.
func (e *Encoding) Havocs(c *chc.Clause) iter.Seq2[*term.Term, *cfg.Edge] {
	return func(yield func(*term.Term, *cfg.Edge) bool) {
		for _, input := range e.origins[c].block.inputs {
			if input.havoc.Kind == cfg.Havoc && !yield(input.value, input.havoc) {
				return
			}
		}
	}
}
