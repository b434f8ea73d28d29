package server

import (
	"runtime"
	"runtime/debug"
	"time"

	"regpath/model"
)

// Limits bound what visitors may take. All must be above 0.
type Limits struct {
	// Visitors counts connections in all, and PerAddress those from one IPv4 address or IPv6 /64.
	Visitors, PerAddress int
	// Handshake is the time from connecting to starting a session, and Idle the time between keys.
	Handshake, Idle time.Duration
	// Width and Height are the most cells that are drawn. A larger window is left blank beyond them.
	Width, Height int
	// Rows bounds generated and piped data, and Upload the size of piped data.
	Rows   int
	Upload model.Bytes
	// Cores and Memory are shared by all.
	Cores  int
	Memory model.Bytes
}

// DefaultLimits suit a class behind one address.
func DefaultLimits() Limits {
	return Limits{
		Visitors: 100, PerAddress: 100,
		Handshake: time.Minute, Idle: 90 * time.Minute,
		Width: 400, Height: 150,
		Rows: 50_000, Upload: 8 << 20,
		Cores: runtime.GOMAXPROCS(0), Memory: 4 << 30,
	}
}

// cacheBytes is a quarter of what the budget has for results, so that the cache alone never fills it.
func (l Limits) cacheBytes() int64 { return int64(l.Memory) / 8 }

// uploadBytes bounds all the uploads that have yet to be read.
func (l Limits) uploadBytes() int64 { return max(int64(l.Memory)/16, int64(l.Upload)) }

// Confine makes the whole process keep to the cores and the memory, drawing and garbage
// included. Within that it collects garbage less often: frames make much of it, over a small heap.
func (l Limits) Confine() (undo func()) {
	cores := runtime.GOMAXPROCS(min(l.Cores, runtime.GOMAXPROCS(0)))
	memory := debug.SetMemoryLimit(min(int64(l.Memory), debug.SetMemoryLimit(-1)))
	percent := debug.SetGCPercent(300)
	return func() {
		runtime.GOMAXPROCS(cores)
		debug.SetMemoryLimit(memory)
		debug.SetGCPercent(percent)
	}
}
