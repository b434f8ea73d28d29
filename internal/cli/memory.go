package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"regpath/model"
)

// machineMemory returns the bytes that this process can have: the machine's, or its container's if that is less.
var machineMemory = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil && bytes > 0 {
			least = min(least, bytes)
		}
	}
	return int64(least)
})

// tuneCollector puts the first garbage collection off until the heap is some
// 64 MB, which a small job never reaches, and makes collections keener as the
// heap nears the machine's memory. The user's own settings win.
//
// A command with settings of its own calls settle first. After that the tuner changes nothing.
func tuneCollector() (settle func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(1600)
	settle = sync.OnceFunc(func() {
		debug.SetGCPercent(usual)
		debug.SetMemoryLimit(min(machineMemory()/4*3, debug.SetMemoryLimit(-1)))
	})
	runtime.AddCleanup(new([64]byte), func(settle func()) { settle() }, settle)
	return settle
}

// ownMemory is what the program takes besides that which --memory counts.
const ownMemory = 64 << 20

// keepTo has garbage collected before the process passes a limit on memory, unless that is 0. The user's own setting wins.
func keepTo(limit model.Bytes) {
	if limit > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(min(int64(limit)+ownMemory, machineMemory()/4*3))
	}
}

// explorerCache returns the size of an explorer's cache. It also lets the process hold that,
// and the fit on show while the next is worked out.
func explorerCache(w model.World, limit model.Bytes) int64 {
	bytes := min(cacheBytes, w.MaxMemory/3)
	if limit > 0 {
		bytes = min(bytes, int64(limit)/2)
		keepTo(2*limit + model.Bytes(bytes))
	}
	return bytes
}
