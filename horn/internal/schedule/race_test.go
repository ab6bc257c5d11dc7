package schedule

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"bicorn/horn/internal/horntest"
	"bicorn/internal/testenv"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A latecomer proves that the counter is never negative, but only from its given start on. Before that it waits.
type latecomer struct {
	from    int32
	starts  atomic.Int32
	started chan struct{} // closed by the first start
}

func (*latecomer) Name() string { return "latecomer" }

func (e *latecomer) Solve(ctx context.Context, p *chc.Problem) chc.Answer {
	start := e.starts.Add(1)
	if start == 1 {
		close(e.started)
	}
	if start < e.from {
		<-ctx.Done()
		return chc.GiveUp("stopped")
	}
	counter := p.System.Preds[0]
	return chc.Answer{Status: chc.Sat, Model: chc.Model{counter: term.Le(term.Num(0), counter.Params[0])}}
}

func newLatecomer(from int32) *latecomer { return &latecomer{from: from, started: make(chan struct{})} }

// A liar claims an empty model once another engine has started.
type liar struct{ after *latecomer }

func (liar) Name() string { return "liar" }

func (e liar) Solve(context.Context, *chc.Problem) chc.Answer {
	<-e.after.started
	return chc.Answer{Status: chc.Sat}
}

func TestStoppedEnginesStartAgain(t *testing.T) {
	system := horntest.Read(t, `(declare-rel L (Int)) (rule (L 0)) (rule (=> (L x) (L (+ x 1)))) (query (and (L x) (< x 0)))`)
	victim := newLatecomer(2)
	for name, slots := range map[string][]Slot{
		"after a turn":          {{Engine: newLatecomer(1000)}, {Engine: newLatecomer(3), Turn: time.Millisecond}},
		"after a wrong answer":  {{Engine: victim}, {Engine: liar{victim}}},
		"early, on a free core": {{Engine: newLatecomer(1), Start: time.Hour}},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		if got := Solve(ctx, system, Options{Z3: testenv.Z3(t), Slots: slots, Jobs: 1}); got.Status != chc.Sat || got.Engine != "latecomer" {
			t.Errorf("%s: %s from %q (%s)", name, got.Status, got.Engine, got.Reason)
		}
		cancel()
	}
}
