package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// machineMemory returns the bytes that this process can have: the machine's, or its container's if that is less.
func machineMemory() int64 {
	least := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil && bytes > 0 {
			least = min(least, bytes)
		}
	}
	return int64(least)
}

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
		debug.SetMemoryLimit(machineMemory() / 4 * 3)
	})
	runtime.AddCleanup(new([64]byte), func(settle func()) { settle() }, settle)
	return settle
}
