package schedule

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"bicorn/internal/deadline"
	"bicorn/logic/chc"
)

const (
	// checkAlone is the least time for which the check of an answer has the cores to itself.
	checkAlone = 2 * time.Second
	// cleanUp is how long the answer waits for the other engines to end.
	cleanUp = 100 * time.Millisecond
	// growth is the factor by which the waits and the turns of a slot grow.
	growth = 3
	never  = time.Duration(math.MaxInt64)
)

// A race runs slots until one has an answer that checks. Nearly every answer does, so the engines that would
// compete with a check are stopped. They start afresh, with the lemmas so far, if it fails or takes long.
type race struct {
	*scheduler
	ctx      context.Context
	began    time.Time
	waiting  []Slot // by Start
	running  []*runner
	checking int
	claims   chan *runner
	checked  chan chc.Answer
	reasons  []string
	workers  sync.WaitGroup
}

type runner struct {
	Slot
	stop   context.CancelFunc
	began  time.Duration // since the start of the race
	answer chc.Answer
}

func (s *scheduler) race(ctx context.Context) chc.Answer {
	ctx, cancel := context.WithCancel(ctx)
	r := &race{scheduler: s, ctx: ctx, began: time.Now(), waiting: s.applicable(),
		claims: make(chan *runner), checked: make(chan chc.Answer, len(s.Slots))}
	defer r.drain()
	defer cancel()
	for len(r.waiting)+len(r.running)+r.checking > 0 && ctx.Err() == nil {
		r.endTurns()
		select {
		case <-ctx.Done():
		case <-time.After(min(r.startDue(), r.untilTurnEnds())):
		case done := <-r.claims:
			r.claim(done)
		case answer := <-r.checked:
			if r.checking--; answer.Status != chc.Unknown {
				return answer
			}
			r.note(answer)
			r.restart(0)
		}
	}
	return chc.GiveUp(r.reason())
}

// startDue starts the slots whose time has come or for which a core is free, and returns the time until the next.
func (r *race) startDue() time.Duration {
	slices.SortStableFunc(r.waiting, func(a, b Slot) int { return cmp.Compare(a.Start, b.Start) })
	for ; len(r.waiting) > 0; r.waiting = r.waiting[1:] {
		slot := r.waiting[0]
		if wait := slot.Start - time.Since(r.began); wait > 0 && (r.checking > 0 || len(r.running) >= r.Jobs) {
			return wait
		}
		ctx, stop := context.WithCancel(r.ctx)
		run := &runner{Slot: slot, stop: stop, began: time.Since(r.began)}
		r.running = append(r.running, run)
		r.workers.Go(func() {
			defer stop()
			run.answer = guarded(slot, func() chc.Answer { return r.run(ctx, slot, r.view(r.ctx, slot)) })
			select {
			case r.claims <- run:
			case <-ctx.Done():
			}
		})
	}
	return never
}

// endTurns makes the runners whose turn is over wait, as long as others need their cores.
func (r *race) endTurns() {
	now, excess := time.Since(r.began), len(r.running)-r.Jobs
	r.running = slices.DeleteFunc(r.running, func(run *runner) bool {
		if run.Turn == 0 || now < run.began+run.Turn || excess <= 0 {
			return false
		}
		run.stop()
		again := run.Slot
		again.Start, again.Turn = growth*now, growth*run.Turn
		excess, r.waiting = excess-1, append(r.waiting, again)
		return true
	})
}

func (r *race) untilTurnEnds() time.Duration {
	wait := never
	for _, run := range r.running {
		if run.Turn > 0 && len(r.running) > r.Jobs {
			wait = min(wait, run.began+run.Turn-time.Since(r.began))
		}
	}
	return wait
}

// claim starts the check of what a runner has answered.
func (r *race) claim(done *runner) {
	i := slices.Index(r.running, done)
	if i < 0 {
		return // it was stopped
	}
	if r.running = slices.Delete(r.running, i, i+1); done.answer.Status == chc.Unknown {
		r.note(done.answer)
		return
	}
	r.checking++
	r.workers.Go(func() {
		r.checked <- guarded(done.Slot, func() chc.Answer { return r.check(r.ctx, done.Slot, done.answer) })
	})
	if len(r.running) >= r.Jobs {
		for _, other := range r.running {
			other.stop()
			r.waiting = append(r.waiting, other.Slot)
		}
		r.running = nil
	}
	r.restart(time.Since(r.began) + max(checkAlone, time.Since(r.began)))
}

// restart gives every waiting slot the same start.
func (r *race) restart(start time.Duration) {
	for i := range r.waiting {
		r.waiting[i].Start = start
	}
}

// guarded signs the answer of work. Engines are untrusted, and the fault of one must not cost the answers of the others.
func guarded(slot Slot, work func() chc.Answer) (answer chc.Answer) {
	defer func() {
		if fault := recover(); fault != nil {
			answer = chc.GiveUp(fmt.Sprint("internal error: ", fault))
		}
		answer.Engine = slot.Engine.Name()
	}()
	return work()
}

func (r *race) note(unknown chc.Answer) {
	if unknown.Reason != "" {
		r.reasons = append(r.reasons, unknown.Engine+": "+unknown.Reason)
	}
}

func (r *race) reason() string {
	if err := r.ctx.Err(); err != nil {
		return deadline.Reason(err)
	}
	slices.Sort(r.reasons)
	return cmp.Or(strings.Join(slices.Compact(r.reasons), "; "), "no engine that was chosen takes the theories of these clauses")
}

// drain lets the cancelled engines reap their processes and remove their files.
func (r *race) drain() {
	ended := make(chan struct{})
	go func() { r.workers.Wait(); close(ended) }()
	select {
	case <-ended:
	case <-time.After(cleanUp):
	}
}
