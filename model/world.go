package model

import (
	"io"
	"io/fs"

	"regpath/model/internal/fit"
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
	Tables []*Source
	// MaxMemory, unless it is 0, is the most bytes that one decomposition may take, whatever the settings allow.
	MaxMemory int64
	// MaxRows, unless it is 0, is the most rows that other data may have, and a hundredth of the most cells.
	MaxRows int
}

// cellsPerRow turns [World.MaxRows] into a limit on cells.
const cellsPerRow = 100

func (w World) machine() fit.Machine {
	return fit.Machine{Cache: (*jobs.Cache)(w.Cache), Budget: (*jobs.Budget)(w.Budget), MaxMemory: w.MaxMemory}
}

// A Cache keeps the most recently used decompositions within a number of bytes.
// It goes by the content of the data, and is safe for concurrent use: explorations
// that want the same one at once work it out once. A nil Cache keeps nothing.
type Cache jobs.Cache

// NewCache returns an empty cache that holds at most so many bytes.
func NewCache(bytes int64) *Cache { return (*Cache)(jobs.NewCache(bytes)) }

// A Budget shares cores and memory among the explorations of one process.
// Quick work has a lane of its own, so that it never waits behind the slow.
// A nil Budget sets no limit.
type Budget jobs.Budget

// NewBudget returns a budget of so many cores and bytes. Half the memory is for
// work in hand, and half for its results, those in a [Cache] included.
func NewBudget(cores int, memory int64) *Budget { return (*Budget)(jobs.NewBudget(cores, memory)) }

// A Job is slow work that an [Exploration] wants done.
type Job jobs.Job

// Run does the work, on any goroutine, and reports whether there is a result to
// pass to [Exploration.Finish]. It returns early if the job is no longer wanted.
func (j *Job) Run() bool { return (*jobs.Job)(j).Run() }

// Progress says what slow work is being done and how far it is, from 0 to 1.
type Progress struct {
	Task string
	Done float64
}

// A Reporter is told of progress, from any goroutine. It may be nil.
type Reporter func(Progress)

func (r Reporter) forJobs() jobs.Reporter {
	if r == nil {
		return nil
	}
	return func(p jobs.Progress) { r(Progress(p)) }
}
