package model

import (
	"cmp"
	"context"
	"io"
	"io/fs"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

// A World is all that an exploration may use beyond itself.
// The zero World has the built-in data, every core, and nothing else.
type World struct {
	// Files opens data by the name that the user gave. If it is nil, no file can be read.
	Files fs.FS
	// Stdin is the data named "-".
	Stdin io.Reader
	// Cache keeps recent decompositions. Explorations may share one.
	Cache *Cache
	// Budget limits the work of all the explorations that share it.
	Budget *Budget
	// Tables have been read already, and are offered by their names. They win over files.
	Tables []*data.Source
	// MaxMemory, unless it is 0, is the most bytes that one decomposition may take, and the data too, whatever the settings allow.
	MaxMemory int64
	// MaxRows, unless it is 0, is the most rows that other data may have, and a hundredth of the most cells.
	MaxRows int

	// given is the limit on memory in the settings that it was entered with, which no table may pass.
	given Bytes
}

// cellsPerRow turns [World.MaxRows] into a limit on cells.
const cellsPerRow = 100

// room returns the memory that the world has for data.
func (w World) room() data.Room {
	return data.Room{Most: w.MaxMemory, Budget: w.Budget}
}

// mostCells returns the most cells that a table may have, or 0 for the readers' own limit, and what sets it if that is not [World.MaxRows].
func (w World) mostCells() (cells int, why string) {
	cells = cellsPerRow * w.MaxRows
	for _, limit := range [...]struct {
		bytes int64
		why   string
	}{
		{w.MaxMemory, "this machine has no memory for more"},
		{int64(w.given) / 4 * 3, "a greater --memory allows more"},
	} {
		if fitting := (limit.bytes + data.Slight) / 8; limit.bytes > 0 && fitting < int64(cmp.Or(cells, datasets.MostCells)) {
			cells, why = int(fitting), limit.why
		}
	}
	return cells, why
}

// Machine returns what work in the world may use.
func (w World) Machine() fit.Machine {
	return fit.Machine{Cache: w.Cache, Budget: w.Budget, MaxMemory: w.MaxMemory}
}

// The means to share work and to follow it.
type (
	// A Cache keeps the most recently used decompositions. Explorations that want the same one at once work it out once.
	Cache = jobs.Cache
	// A Budget shares cores and memory among the explorations of one process.
	Budget = jobs.Budget
	// A Job is slow work that an [Exploration] wants done.
	Job = jobs.Job
	// Progress says what slow work is being done, and how far it is.
	Progress = jobs.Progress
	// A Reporter is told of progress, from any goroutine. It may be nil.
	Reporter = jobs.Reporter
)

// NewCache returns an empty cache that holds at most so many bytes.
func NewCache(bytes int64) *Cache { return jobs.NewCache(bytes) }

// NewBudget returns a budget of so many cores and bytes. Half the memory is for
// work in hand, and half for data and results, those in a [Cache] included.
func NewBudget(cores int, memory int64) *Budget { return jobs.NewBudget(cores, memory) }

// AsOneJob returns a context in which all work counts to a [Budget] as one job. It is for a command,
// whose steps come one after another, and not for an exploration whose jobs run side by side.
func AsOneJob(ctx context.Context) context.Context { return jobs.AsOneJob(ctx) }
