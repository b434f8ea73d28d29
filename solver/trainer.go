package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/design"
	"regpath/solver/internal/effort"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/parallel"
)

const (
	// trainingEffort bounds the multiply-adds of one solve: tens of seconds.
	trainingEffort = 1e11
	// rowWords bounds what a walk needs for each row, with the least factors and cache.
	rowWords = 32
)

// Trainer minimizes an [Objective] on one problem, at any γ. It is immutable and
// safe for concurrent use.
type Trainer struct {
	objective Objective
	k         *kmatrix.Matrix
	team      parallel.Team
	all       design.Sample
	// identity marks the trainer's networks without keeping the trainer alive.
	identity *byte

	v      []float64 // the working response
	units  units
	strata bool // whether folds must share out each value of v evenly

	lt     dense.Matrix   // Lᵀ with K = LLᵀ, if the square loss found the rank low
	design *design.Design // of all rows, for the square loss

	lo, hi    float64
	memory    int64 // the limit in bytes
	walkWords int64 // the least that a walk can do with
	effort    int64
}

// NewTrainer does the work that serves every γ.
//
// [Options.Memory] bounds what the trainer holds together with one call of its
// methods. If the kernel matrix does not fit, its columns are computed as they are
// needed. If that will not do, the error is a [*MemoryError]. Results are never
// approximated to save memory, and [Options.MaxRank] has no effect.
func NewTrainer(ctx context.Context, p Problem, objective Objective, o Options) (*Trainer, error) {
	if objective == nil {
		return nil, errors.New("there is no objective: use Hinge, L1 or Units")
	}
	if err := cmp.Or(p.validate(), objective.validate(), o.validate()); err != nil {
		return nil, err
	}
	if p.Weights != nil {
		return nil, fmt.Errorf("the %v takes no weights", objective)
	}
	x := matrixOf(p.X)
	t := &Trainer{objective: objective, team: parallel.Team(o.Workers), memory: cmp.Or(o.Memory, defaultMemory), effort: trainingEffort, identity: new(byte)}
	t.walkWords = rowWords * int64(x.Rows)
	if least := 8 * (int64(x.Rows)*int64(2*x.Cols+3) + t.walkWords); least > t.memory {
		return nil, &MemoryError{Needed: least, Allowed: t.memory}
	}
	kernel, err := trainingKernel(ctx, t.team, p.Kernel, x)
	if err != nil {
		return nil, err
	}
	if err := checkFinite(ctx, t.team, "response", dense.Over(len(p.Y), 1, p.Y)); err != nil {
		return nil, err
	}
	if t.k, err = kmatrix.New(ctx, t.team, kernel, x); err != nil {
		return nil, err
	}
	t.all = sampleOf(x.Rows, !p.NoIntercept, func(int) bool { return false })

	progress := wholeStage(o.Progress)
	if err := cmp.Or(t.objective.prepare(ctx, t, p, progress), t.shortOf(t.walkWords), ctx.Err()); err != nil {
		return nil, err
	}
	progress.reach(1)
	return t, nil
}

func sampleOf(rows int, intercept bool, heldOut func(row int) bool) design.Sample {
	s := design.Sample{Rows: make([]int, 0, rows), Intercept: intercept}
	for i := range rows {
		if heldOut(i) {
			s.HeldOut = append(s.HeldOut, i)
		} else {
			s.Rows = append(s.Rows, i)
		}
	}
	return s
}

// Bytes returns the memory that t holds.
func (t *Trainer) Bytes() int64 {
	words := 2*len(t.k.X.Data) + t.k.Words() + len(t.v) + len(t.all.Rows) + len(t.lt.Data)
	if t.design != nil {
		words += t.design.Words()
	}
	return 8 * int64(words)
}

// spare returns the words of the memory limit that t does not hold.
func (t *Trainer) spare() int { return int(min((t.memory-t.Bytes())/8, math.MaxInt)) }

// shortOf returns the error for needing this many words more than t holds, or nil
// if they are there.
func (t *Trainer) shortOf(words int64) error {
	if words <= int64(t.spare()) {
		return nil
	}
	return &MemoryError{Needed: t.Bytes() + 8*words, Allowed: t.memory}
}

// hold keeps the whole kernel matrix if that leaves the walks enough memory.
func (t *Trainer) hold(ctx context.Context) error {
	m := int64(t.k.Rows())
	if err := t.shortOf(m*m*3/2 + folds*t.walkWords); err != nil {
		return err
	}
	return t.k.Hold(ctx, t.team)
}

// holdIfRoom is hold for a method that can do without.
func (t *Trainer) holdIfRoom(ctx context.Context) error {
	err := t.hold(ctx)
	if _, short := errors.AsType[*MemoryError](err); short {
		return nil
	}
	return err
}

// GammaRange returns the range of γ worth walking. Its ends are points of the
// standard grid. Above it the fit hardly changes; below it, rounding or the time
// allowed may keep a solve from converging.
func (t *Trainer) GammaRange() (lo, hi float64) { return t.lo, t.hi }

// setRange widens [lo, hi] to the standard grid.
func (t *Trainer) setRange(lo, hi float64) {
	const least, most = 1e-300, 1e300
	t.lo, t.hi = gridPoint(gridBelow(min(max(lo, least), most))), gridPoint(gridBelow(min(max(hi, least), most))+1)
}

// spread returns the size of the kernel's values that an intercept cannot stand in for.
func (t *Trainer) spread() float64 {
	const least = 1e-4 // of the scale, to which rounding is relative
	if !t.all.Intercept {
		return t.k.Scale
	}
	return max(t.k.Spread(), least*t.k.Scale)
}

func (t *Trainer) checkGamma(gamma float64) error {
	if _, unpenalized := t.objective.(greedyUnits); gamma == 0 && !unpenalized {
		return fmt.Errorf("gamma must be above 0 for the %s: at 0 the minimum is not unique", t.objective)
	}
	return checkGamma(gamma)
}

// walker is a walk and its budget.
type walker struct {
	walk   walk
	budget *effort.Budget
}

// walker starts a walk that has one of several equal shares of the spare memory.
func (t *Trainer) walker(ctx context.Context, s design.Sample, shares int, warm *Network) (walker, error) {
	least := t.walkWords
	if len(s.HeldOut) > 0 {
		least += 2 * int64(len(t.lt.Data)) // for a design of its own
	}
	if err := t.shortOf(int64(shares) * least); err != nil {
		return walker{}, err
	}
	words := (t.spare()/shares-int(least))/2 + 4*t.k.Rows()
	budget := effort.New(ctx, t.effort)
	walk, err := t.objective.start(ctx, t, t.k.Reader(budget, words), s, words, warm)
	return walker{walk, budget}, err
}

func (w walker) solve(gamma float64) trained {
	w.budget.Renew()
	return w.walk(gamma)
}

// Train solves at one γ. warm is nil, or a network from this trainer at another γ:
// the nearer, the more time it saves.
//
// The work is bounded. If it ends short of the minimum, the network is the best one
// reached and says so: see [Network.Converged].
func (t *Trainer) Train(ctx context.Context, gamma float64, warm *Network) (*Network, error) {
	if err := t.checkGamma(gamma); err != nil {
		return nil, err
	}
	if warm != nil && warm.origin != t.identity {
		return nil, errors.New("the network to start from came from another trainer: pass nil instead")
	}
	w, err := t.walker(ctx, t.all, 1, warm)
	if err != nil {
		return nil, err
	}
	solution := w.solve(gamma)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return t.network(math.Abs(gamma), solution), nil // Abs clears the sign of −0
}
