package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Most of the heap is a graph that lives to the end, so frequent collections free little.
const (
	garbagePercent = 200 // of what is live, that may be allocated between collections
	// Past a largeHeap, the runtime's own collections cost double: each goes on for seconds beside the work, which it slows,
	// and keeps all that is allocated meanwhile. So there is none until the heap is full, and then the work waits for it.
	largeHeap = 800 << 20
	fullHeap  = 3000 << 20 // with the holes between objects; the process then stays below 4 GB
	// These keep a heap from filling if little is live, and let it grow beyond if nearly all is.
	mostGarbagePercent, leastGarbagePercent = 400, 25
	pacingInterval                          = time.Second / 10
)

// paceCollector decides from now on when garbage is collected.
// A limit on memory would not do: it makes collections follow each other without a pause as what is live comes near it.
func paceCollector() {
	debug.SetGCPercent(garbagePercent)
	go func() {
		for range time.Tick(pacingInterval) {
			if readHeap().objects > largeHeap {
				paceLargeHeap()
			}
		}
	}()
}

// paceLargeHeap stands in for the runtime, until a collection leaves little.
func paceLargeHeap() {
	defer debug.SetGCPercent(garbagePercent)
	debug.SetGCPercent(-1)
	for h := readHeap(); h.objects > largeHeap/2; h = readHeap() {
		if h.hasGrownBy(mostGarbagePercent) || h.objects+h.holes > fullHeap && h.hasGrownBy(leastGarbagePercent) {
			debug.SetGCPercent(0) // whoever allocates must mark instead
			runtime.GC()
			debug.SetGCPercent(-1)
		}
		time.Sleep(pacingInterval)
	}
}

// A heap has the sizes, in bytes, of what the last collection kept, of all objects, and of the holes between them.
type heap struct{ live, objects, holes uint64 }

func readHeap() heap {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(sizes)
	return heap{sizes[0].Value.Uint64(), sizes[1].Value.Uint64(), sizes[2].Value.Uint64()}
}

func (h heap) hasGrownBy(percent uint64) bool { return h.objects > h.live+h.live*percent/100 }
