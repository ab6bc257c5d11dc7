package cli

import "testing"

func TestTheHeapIsCollectedOnlyOnceItHasOutgrownTheRoomForItsSource(t *testing.T) {
	const megabyte = 1 << 20
	var p pacer
	for _, step := range []struct {
		source, heap int64
		want         int
	}{
		{0, megabyte, garbagePercent},
		{megabyte, 10 * megabyte, noCollection},
		{0, (heapPerByte - 1) * megabyte, noCollection},
		{0, heapPerByte * megabyte, garbagePercent},
		{0, 10 * megabyte, garbagePercent},
		{0, largeHeap + 1, largeGarbagePercent},
		{1000 * megabyte, fullHeap - 1, noCollection},
		{0, fullHeap + 1, fullGarbagePercent},
	} {
		if got := p.percentFor(step.source, step.heap); got != step.want {
			t.Errorf("%+v gives %d", step, got)
		}
	}
}
