package solver

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/parallel"
)

// Options limit a decomposition. The zero value is ready to use.
type Options struct {
	// MaxRank caps the rank. With 0, up to 5,000 rows have no cap and more
	// rows have a cap of 2,000.
	MaxRank int
	// Memory bounds the bytes that Decompose allocates, result included. The
	// rank is lowered to fit. 0 means 2 GiB.
	Memory int64
	// Workers is the most cores that Decompose and the spectrum's methods use
	// in one call. 0 means all.
	Workers int
	// Progress, unless nil, is told the share of the work that is done, rising
	// to 1. Calls do not overlap, but come from any goroutine.
	Progress func(done float64)
	// Drafts, unless nil, is called once the eigenvalues are known, if the whole kernel matrix is decomposed.
	// The work waits for it, and the drafter is good only until it returns.
	Drafts func(Drafter)
}

func (o Options) validate() error {
	switch {
	case o.MaxRank < 0:
		return fmt.Errorf("the rank limit must not be negative, and is %d", o.MaxRank)
	case o.Memory < 0:
		return fmt.Errorf("the memory limit must not be negative, and is %d", o.Memory)
	case o.Workers < 0:
		return fmt.Errorf("the number of workers must not be negative, and is %d", o.Workers)
	}
	return nil
}

// Decompose is [NewBasis] followed by [Basis.Project] of the problem's response.
func Decompose(ctx context.Context, p Problem, o Options) (*Spectrum, error) {
	if err := cmp.Or(p.validate(), o.validate()); err != nil {
		return nil, err
	}
	if err := checkFinite(ctx, parallel.Team(o.Workers), "response", dense.Over(len(p.Y), 1, p.Y)); err != nil {
		return nil, err // before the costly part
	}
	b, err := NewBasis(ctx, p, o)
	if err != nil {
		return nil, err
	}
	return b.Project(ctx, p.Y)
}

// NewBasis finds the eigenvalues and eigenvectors of the kernel matrix. It does not
// read the problem's Y. It works from a few of the matrix's columns when its rank is low,
// and from all of it otherwise. Where the limits allow neither, the result is an
// approximation: see [Spectrum.Exact]. If they allow no useful rank, the error is a
// [*MemoryError].
func NewBasis(ctx context.Context, p Problem, o Options) (*Basis, error) {
	if err := cmp.Or(p.validateInputs(), o.validate()); err != nil {
		return nil, err
	}
	plan, err := makePlan(p, o)
	if err != nil {
		return nil, err
	}
	return plan.run(ctx, p, wholeStage(o.Progress))
}

// job is a checked problem, as every route takes it.
type job struct {
	x         dense.Matrix
	kernel    kernel.Kernel
	intercept bool
	weights   rowWeights
	team      parallel.Team
	drafts    func(Drafter)
}

func newJob(ctx context.Context, p Problem, team parallel.Team) (j job, err error) {
	j = job{x: matrixOf(p.X), intercept: !p.NoIntercept, team: team}
	if j.kernel, err = trainingKernel(ctx, team, p.Kernel, j.x); err == nil {
		j.weights, err = newRowWeights(p.Weights, p.rows())
	}
	if err != nil {
		return j, err
	}
	return j, admitOperator(ctx, j)
}

// blankModes returns modes with only what all routes have in common.
func (j job) blankModes(r rounding) modes {
	return modes{
		kernel: j.kernel, rounding: r, intercept: j.intercept, inputs: j.x.Cols, team: j.team,
		weights: j.weights, constant: math.Sqrt(interceptLeverage(j.intercept, j.x.Rows)),
	}
}

// pivotingShare is the part of the low-rank route's time that pivoting takes.
const pivotingShare = 0.3

func (pl plan) run(ctx context.Context, p Problem, progress stage) (*Basis, error) {
	j, err := newJob(ctx, p, pl.team)
	if err != nil {
		return nil, err
	}
	j.drafts = pl.drafts
	found, err := pl.modes(ctx, j, progress)
	if err != nil {
		return nil, err
	}
	if wholePlane := j.kernel == kernel.Linear() && len(found.values) == j.x.Cols; !wholePlane && !found.complete(j.x.Rows, j.intercept) {
		found.missed = max(found.missed, epsilon*float64(found.rounding)) // rounding can hide so much, even where it leaves no trace
	}
	progress.reach(1)
	return &Basis{&found}, nil
}

// modes takes the route that suits the job.
func (pl plan) modes(ctx context.Context, j job, progress stage) (modes, error) {
	if c, ok := pl.condense(j); ok {
		return c.modes(ctx, j, progress)
	}
	f, err := factorize(ctx, j, pl, progress.part(0, pivotingShare))
	if err != nil {
		return modes{}, err
	}
	switch {
	case !pl.dense || f.exact():
		return f.modes(ctx, progress.rest())
	case pl.wanted != Wanted{}:
		return leadingModes(ctx, j, f.rounding, pl.wanted, progress.rest())
	}
	return denseModes(ctx, j, f.rounding, progress.rest())
}
