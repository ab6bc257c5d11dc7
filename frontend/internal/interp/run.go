package interp

import (
	"context"
	"fmt"
	"io"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Options says which run to make and when to stop it.
type Options struct {
	Choices cfg.Choices
	// Draw supplies the values that Choices lacks, within v.Range. Without it a
	// missing initial value is 0, and a missing input ends the run; but an allocation then succeeds.
	Draw func(v *cfg.Var) num.Int
	// MaxSteps, if positive, ends the run after that many steps.
	MaxSteps int64
	// Until, if not nil, ends the run where it finds this check false.
	Until *cfg.Check
	// Seed picks the turns of threads, in a run with Draw and without a schedule.
	Seed uint64
	// Output and Errors, if not nil, get what the program prints.
	Output, Errors io.Writer
	// Leap lets a run without Observe and threads make many rounds of a counting loop at once.
	Leap bool
	// Resume goes on with the last run of the machine, if that was Interrupted and has no threads.
	Resume bool
	// Tallies, if not nil, are the Checks of an earlier outcome. This run overwrites them, and so spares their memory.
	Tallies []Tally
	// Observe, if not nil, is called at each point before its checks, and ends the run by returning false.
	// The edge is the one just taken: nil at the start, and a Call both at the callee's entry and after the return.
	Observe func(taken *cfg.Edge, m *Machine) bool
}

// An End says why a run ended.
type End string

// The ends of a run.
const (
	Finished    End = "finished"      // at the exit of main
	Halted      End = "halted"        // no edge is enabled: an abort, or a false assumption
	Stopped     End = "stopped"       // by Until or Observe
	OutOfInputs End = "out of inputs" // there is no Draw
	OutOfSteps  End = "out of steps"  // by MaxSteps
	Interrupted End = "interrupted"   // by the context
	Failed      End = "failed"        // see Outcome.Err
)

// An Outcome is what a run did.
type Outcome struct {
	End   End
	Err   error // if Failed: a limit on integers, calls or memory, or a choice outside its range
	Node  *cfg.Node
	Steps int64
	// Choices repeats the run. It has the initial values that the program can read.
	Choices cfg.Choices
	Checks  []Tally // by Check.ID
	Cause   string  // why Broken is false, if it is about memory
	Race    *Race   // if Raced
	// Broken is the guard that the run, or the thread that moved last, cannot get past.
	Broken *cfg.Guard
	// IsOnly says that the run came to its end, and that the program has no other: nothing depended on a choice or an address.
	IsOnly bool
}

// A Tally counts what a run found of one check.
type Tally struct {
	Reached, Failed int64
	Inputs          int    // how many inputs the run had taken at the first failure
	Cause           string // of the first failure, if it is about memory
}

type run struct {
	*Machine
	Options
	out    Outcome
	misses int64 // the tries to leap that have failed in a row
}

// Run makes one run. Afterwards the machine shows its last state.
// A run with threads leaves the machine alone, and does not call o.Observe.
func (m *Machine) Run(ctx context.Context, o Options) *Outcome {
	if m.program.Threads {
		return Interleave(ctx, m.program, o, nil)
	}
	r := m.last
	if o.Resume && r != nil && r.out.End == Interrupted {
		r.Options, r.out.End = o, ""
	} else {
		r = &run{Machine: m, Options: o}
		r.begin()
	}
	m.last = r
	var taken *cfg.Edge
	for turn, nextLeap := int64(0), int64(leastPause); r.out.End == ""; turn++ {
		switch {
		case turn%1024 == 0 && ctx.Err() != nil:
			r.out.End = Interrupted
		case o.Observe != nil && !o.Observe(taken, m):
			r.out.End = Stopped
		case o.Leap && turn >= nextLeap && o.Observe == nil && m.node.Is(cfg.LoopHead):
			nextLeap = turn + r.leap()
		default:
			taken = r.step()
		}
	}
	r.out.IsOnly = (r.out.End == Finished || r.out.End == Halted) && len(r.out.Choices.Initial)+len(r.out.Choices.Inputs) == 0 &&
		!m.guessed && (m.memory == nil || !m.memory.HasExposed())
	if r.out.Node = m.node; r.out.End == Halted {
		r.out.Broken = brokenGuard(m.program, m.node, m.Value)
		if r.out.Broken != nil {
			r.out.Cause = m.Cause(r.out.Broken.Subject)
		}
	}
	return &r.out
}

// brokenGuard returns the first guard at n that is false of the given values, or nil.
func brokenGuard(p *cfg.Program, n *cfg.Node, value func(*cfg.Var) num.Int) *cfg.Guard {
	for _, g := range n.Guards {
		cond, env := term.Implies(g.When, g.Cond), term.Env{}
		for _, v := range term.Vars(cond) {
			env.Set(v, value(p.VarOf(v)))
		}
		if !env.Holds(cond) {
			return g
		}
	}
	return nil
}

func (r *run) begin() {
	r.out.Checks = slices.Grow(r.Tallies[:0], len(r.program.Checks))[:len(r.program.Checks)]
	clear(r.out.Checks)
	r.out.Choices = cfg.Choices{Initial: map[string]num.Int{}, Inputs: []num.Int{}}
	r.reset()
	r.chooseInitial()
}

func (r *run) fails(err error) bool {
	if err != nil {
		r.out.End, r.out.Err = Failed, err
	}
	return err != nil
}

func (r *run) chooseInitial() {
	for _, vars := range [][]*cfg.Var{r.program.Globals, r.program.Main.Locals} {
		for _, v := range vars {
			if !v.Arbitrary {
				continue
			}
			value, given := r.Choices.Initial[v.Name]
			if !given && r.Draw != nil {
				value = r.Draw(v)
			} else if !given && !v.Range.Has(value) {
				value = v.Range.Lo
			}
			if r.choose(v, value); r.program.IsLive(r.node, v) {
				r.out.Choices.Initial[v.Name] = value
			}
		}
	}
}

func (r *run) choose(v *cfg.Var, value num.Int) {
	if r.cells[v.ID] = value; !v.Range.Has(value) {
		r.fails(fmt.Errorf("the value %s chosen at %s is not between %s and %s", value, v.Pos, v.Range.Lo, v.Range.Hi))
	}
}

// step evaluates the checks of the current node and leaves it, unless the run ends there.
func (r *run) step() *cfg.Edge {
	n := r.node
	b := r.block(n)
	if len(n.Checks) > 0 && !r.check(b) {
		return nil
	}
	switch {
	case n == r.program.Main.Exit:
		r.out.End = Finished
	case r.out.Steps == r.MaxSteps && r.MaxSteps > 0:
		r.out.End = OutOfSteps
	case n == n.Proc.Exit:
		call := r.calls[len(r.calls)-1]
		r.leave()
		r.out.Steps++
		return call
	default:
		return r.follow(b)
	}
	return nil
}

func (r *run) check(b *block) bool {
	if r.fails(r.execute(&b.checks)) {
		return false
	}
	for i, c := range r.node.Checks {
		tally := &r.out.Checks[c.ID]
		if tally.Reached++; !r.cells[b.checks.results[i]].IsZero() {
			continue
		}
		if tally.Failed++; tally.Failed == 1 {
			tally.Inputs, tally.Cause = len(r.out.Choices.Inputs), r.Cause(c.Subject)
		}
		if c == r.Until {
			r.out.End = Stopped
		}
	}
	return r.out.End == ""
}

func (r *run) follow(b *block) *cfg.Edge {
	e, operands, err := r.enabled(b)
	switch {
	case r.fails(err):
		return nil
	case e == nil:
		r.out.End = Halted
		return nil
	case e.Kind == cfg.Call:
		r.fails(r.enter(e, operands))
		r.out.Steps++
		return e
	case e.Kind == cfg.Memory:
		if r.operate(e, operands); r.out.End != "" {
			return nil
		}
	case r.succeeds(e):
		r.cells[e.Var.ID] = num.Int{}
	case e.Kind == cfg.Havoc:
		if r.havoc(e.Var); r.out.End != "" {
			return nil
		}
	case e.Var != nil:
		r.cells[e.Var.ID] = r.cells[operands[0]]
	}
	if e.Print != nil && e.Kind != cfg.Memory {
		r.print(e.Print)
	}
	r.node = e.To
	r.out.Steps++
	return e
}

// succeeds reports whether e asks if something fails, and the run has no input to say so.
func (r *run) succeeds(e *cfg.Edge) bool {
	return e.Fails && r.Draw == nil && len(r.out.Choices.Inputs) >= len(r.Choices.Inputs)
}

func (r *run) havoc(v *cfg.Var) {
	var value num.Int
	switch taken := len(r.out.Choices.Inputs); {
	case taken < len(r.Choices.Inputs):
		value = r.Choices.Inputs[taken]
	case r.Draw != nil:
		value = r.Draw(v)
	default:
		r.out.End = OutOfInputs
		return
	}
	r.out.Choices.Inputs = append(r.out.Choices.Inputs, value)
	r.choose(v, value)
}
