package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Most of the heap is a graph that lives to the end, so frequent collections free little. But a large heap must not triple.
const (
	smallHeapPercent = 200       // of what is live, that may be allocated between collections
	largeHeapRoom    = 512 << 20 // bytes, if that is less
	hugeHeapPercent  = 20        // if that is more
)

// paceCollector sets the room for garbage by what is live, now and after each collection.
// A limit on memory would not do: it counts the holes between live objects, and so makes collections follow each other without a pause.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*largeHeapRoom/max(live[0].Value.Uint64(), 1), hugeHeapPercent), smallHeapPercent)))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
