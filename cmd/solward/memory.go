package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// serverMemory is how far the server's memory may grow before the collector works harder than usual.
const serverMemory = 165 << 20

// boundGarbage keeps a server that runs all day from growing to twice its live data, as Go would let it.
// The limit follows that data after each collection, since a fixed one would make a large workspace thrash.
func boundGarbage() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(serverMemory, int64(live[0].Value.Uint64()/2*3)))
	runtime.AddCleanup(new(*int), func(struct{}) { boundGarbage() }, struct{}{})
}
