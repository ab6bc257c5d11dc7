package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Most of the heap is a graph that lives to the end, so frequent collections free little. But a large heap must not triple.
const (
	garbagePercent = 200     // of what is live, that may be allocated between collections
	leastRoom      = 1 << 30 // the process may take so many bytes beyond what is live,
	roomPercent    = 45      // or this share of it if that is more
)

// paceCollector sets the room for garbage by what is live, now and after each collection.
func paceCollector() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	debug.SetGCPercent(garbagePercent)
	debug.SetMemoryLimit(live + max(leastRoom, live/100*roomPercent))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
