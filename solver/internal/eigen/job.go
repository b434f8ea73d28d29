package eigen

import (
	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

const (
	minShared  = 128 // the least order that repays waking a worker
	maxWorkers = 16  // bounds the scratch space
)

// paysToBand reports whether, at some order, one stage of reduction loses more by
// waiting for the memory than two lose by their further arithmetic.
func paysToBand(n int) bool {
	switch simd.Width() {
	case 8:
		return n >= 3000
	case 4:
		return n >= 4200
	}
	return false
}

// job holds what the stages of one decomposition share.
type job struct {
	n        int
	banded   bool // whether the matrix goes by way of a band
	team     parallel.Team
	progress func(done float64)
	store    dense.Matrix // a little over n×n; each stage has the whole of it
	scratch  [maxWorkers][]float64
}

func newJob(team parallel.Team, n int, banded bool, progress func(done float64)) *job {
	if n < minShared {
		team = 1
	}
	return &job{
		n:        n,
		banded:   banded,
		team:     parallel.Team(min(team.Workers(), maxWorkers)),
		progress: progress,
		store:    dense.New(n, storeCols(n, banded)),
	}
}

func storeCols(n int, banded bool) int {
	cols := n + blockReflectors + panelCols
	if banded {
		return max(cols, ceilDiv(narrowingSize(n), n))
	}
	return cols
}

// room is memory that is yet to be handed out.
type room []float64

func (r *room) take(rows, cols int) dense.Matrix {
	taken := dense.Over(rows, cols, *r)
	*r = (*r)[rows*cols:]
	return taken
}

// scratchFor returns a worker's own buffer, whose contents are undefined.
func (j *job) scratchFor(worker int) []float64 {
	if j.scratch[worker] == nil {
		j.scratch[worker] = dense.New(1, scratchSize(j.n)).Data
	}
	return j.scratch[worker]
}

func scratchSize(n int) int { return max(mergeScratch(n), transformScratch(n)) }

// Bytes bounds the memory that decomposing an n×n matrix needs beyond the
// matrix itself, eigenvectors included. It is about twice the matrix.
func Bytes(n int) int64 { return bytes(n, paysToBand(n)) }

func bytes(n int, banded bool) int64 {
	const (
		perRow    = 512     // the panel of the reduction, vectors and bookkeeping
		perWorker = 1 << 17 // packed factors
	)
	workers := min(parallel.Team(0).Workers(), maxWorkers)
	return 8 * (int64(n)*int64(n+storeCols(n, banded)+perRow) + int64(workers)*int64(scratchSize(n)+perWorker))
}

// stage is a part of the work, in the order of doing.
type stage int

const (
	banding stage = iota
	chasing
	reducing
	conquering
	applyingG
	applyingH
)

// report tells the caller that the given share of a stage is done.
func (j *job) report(s stage, share float64) {
	starts := [...]float64{0, 0, 0, 0.5, 0.6, 0.6, 1} // by the stages' usual times
	if j.banded {
		starts = [...]float64{0, 0.28, 0.34, 0.34, 0.41, 0.69, 1}
	}
	if j.progress != nil {
		j.progress(starts[s] + share*(starts[s+1]-starts[s]))
	}
}

func ceilDiv(n, unit int) int { return (n + unit - 1) / unit }
func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }
