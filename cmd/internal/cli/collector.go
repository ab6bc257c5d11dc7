package cli

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// Most of the heap is a graph that lives to the end, so frequent collections free little.
const (
	garbagePercent = 200 // of what is live, that may be allocated between collections
	// A largeHeap fits no cache of the processor, which makes each byte of it dearer to collect.
	largeHeap, largeGarbagePercent = 800 << 20, 400
	// A fullHeap keeps the process below 4 GB, unless nearly all of it is live.
	fullHeap, fullGarbagePercent = 3250 << 20, 25
	// Reading and lowering allocate nearly heapPerByte for a byte of source, and next to none of it is garbage until they end.
	heapPerByte    = 240
	noCollection   = -1
	pacingInterval = time.Second / 10
)

// A pacer decides when garbage is collected. One that is nil leaves that to the runtime.
// A limit on memory would not do: it makes collections follow each other without a pause as what is live comes near it.
type pacer struct {
	mutex   sync.Mutex
	room    int64 // the heap is not collected until it has been so large
	percent int   // that the runtime has been given
}

// startPacer returns one that works until the process ends.
func startPacer() *pacer {
	p := &pacer{}
	p.expect(0)
	go func() {
		for range time.Tick(pacingInterval) {
			p.expect(0)
		}
	}()
	return p
}

// expect makes room for a program with so many bytes of source, and sets the pace for the heap as it is now.
func (p *pacer) expect(bytes int) {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if percent := p.percentFor(int64(bytes), heapSize()); percent != p.percent {
		p.percent = percent
		debug.SetGCPercent(percent)
	}
}

func (p *pacer) percentFor(source, heap int64) int {
	if p.room = min(max(p.room, source*heapPerByte), fullHeap); heap < p.room {
		return noCollection
	}
	switch p.room = 0; {
	case heap > fullHeap:
		return fullGarbagePercent
	case heap > largeHeap:
		return largeGarbagePercent
	}
	return garbagePercent
}

// heapSize returns the bytes of all objects, and of the holes between them.
func heapSize() int64 {
	sizes := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(sizes)
	return int64(sizes[0].Value.Uint64() + sizes[1].Value.Uint64())
}
