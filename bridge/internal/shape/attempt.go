package shape

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bicorn/bridge/internal/forest"
	"bicorn/frontend/cfg"
)

// An attempt is the search at one precision.
type attempt struct {
	precision
	*forest.Walk
	*abstraction
	cost, price int // so far, and of a step
	isSetBack   bool

	forests map[key]*forest.Forest
	all     []*forest.Forest
	work    []*forest.Forest // nil stands for the start
	waiting map[*forest.Forest]bool
	current *forest.Forest // that is being followed
	// exits and callers have, for the entry of a recursive call, the forests at its end and those that lead to it.
	exits, callers map[*forest.Forest][]*forest.Forest
	checker        *forest.Checker // once there is no more work
}

func (a *attempt) begin(p *cfg.Program, countsBlocks bool, oracle forest.Oracle) (err error) {
	a.abstraction = newAbstraction(p, a.precision, countsBlocks)
	a.forests, a.work, a.waiting = map[key]*forest.Forest{}, []*forest.Forest{nil}, map[*forest.Forest]bool{}
	a.exits, a.callers = map[*forest.Forest][]*forest.Forest{}, map[*forest.Forest][]*forest.Forest{}
	if a.Walk, err = forest.NewWalk(p, oracle, a.tag, a.keepsDead); err == nil {
		a.ForgetsArrays = !a.constants
	}
	return err
}

// follow takes the next forest. One that ctx cuts short waits again.
func (a *attempt) follow(ctx context.Context) error {
	// A recursion gets all its forests before its callers go on.
	i := max(slices.IndexFunc(a.work, func(f *forest.Forest) bool { return f != nil && (f.Context != nil || f.Node == f.Node.Proc.Entry) }), 0)
	a.current = a.work[i]
	a.work = slices.Delete(a.work, i, i+1)
	a.waiting[a.current] = false
	steps, err := a.Follow(ctx, a.current, a)
	if a.cost += steps * a.price; err != nil && errors.Is(err, ctx.Err()) {
		a.schedule(a.current)
		return nil
	}
	return err
}

func (a *attempt) schedule(forests ...*forest.Forest) {
	for _, f := range forests {
		if !a.waiting[f] {
			a.waiting[f], a.work = true, append(a.work, f)
		}
	}
}

// Find joins the forest of a heap to that with the same roots.
func (a *attempt) Find(h *forest.Heap) (*forest.Forest, error) {
	cover, err := a.fold(h)
	if err != nil {
		return nil, err
	}
	a.cost += len(cover.Forest.Rules) * a.price
	key := keyOf(cover.Forest)
	f, before := a.forests[key], -1
	if f != nil {
		before, f.Rules = len(f.Rules), f.Rules.Union(cover.Forest.Rules)
	} else if f, a.forests[key], a.all = cover.Forest, cover.Forest, append(a.all, cover.Forest); f.IsExit() {
		a.exits[f.Context] = append(a.exits[f.Context], f)
	}
	switch {
	case len(a.all) > maxForests || len(f.Rules) > forest.MaxRules:
		return nil, forest.ErrOpen
	case len(f.Rules) > before:
		if a.schedule(f); f.IsExit() {
			a.schedule(a.callers[f.Context]...)
		}
	}
	return f, nil
}

// Exits returns those found so far. The forest at hand is followed again when they grow.
func (a *attempt) Exits(entry *forest.Forest) []*forest.Forest {
	if !slices.Contains(a.callers[entry], a.current) {
		a.callers[entry] = append(a.callers[entry], a.current)
	}
	return a.exits[entry]
}

// cover says which of the forests found stands for a heap.
func (a *attempt) cover(h *forest.Heap) (forest.Cover, error) {
	cover, err := a.fold(h)
	if err == nil {
		cover.Forest = a.forests[keyOf(cover.Forest)]
	}
	return cover, err
}

// A key tells forests apart by all but their rules.
type key struct {
	context *forest.Forest
	text    string
}

func keyOf(f *forest.Forest) key {
	text := fmt.Append(nil, f.Node.ID, f.Litter)
	for _, call := range f.Calls {
		text = fmt.Append(text, " ", call.From.ID)
	}
	text = append(text, ';')
	for _, v := range f.Variables {
		text = v.AppendKey(text)
	}
	for _, r := range f.Roots {
		if text = (forest.Field{Root: r.Number, At: int64(r.Depth), Unset: r.Site == nil}).AppendKey(text); r.Site != nil {
			text = r.AppendKey(text)
		}
	}
	return key{f.Context, string(text)}
}
