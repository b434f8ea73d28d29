package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/integral"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
)

// This file makes an operator one more source of Gram entries. If f has the kernel K, then Af has the kernel G = A K Aᵀ.
// On a grid A is a row of weights w(s) for each s, and K = RRᵀ. So G(s, s′) is the dot product of the features Rᵀw(s) and Rᵀw(s′).

// Kernel returns the kernel of Af, if f has the kernel prior. That sees t as a share of the domain, from 0 to 1.
// The fits of a problem under it are those of the data, and [Spectrum.Solution] gives f. An intercept is added to Af, and is no part of f.
func (f *Forward) Kernel(prior Kernel) Kernel { return sealed{&unobserved{forward: f, prior: prior}} }

// Bind is [Forward.Kernel] for a formula, whose one input is called t.
func (f *Forward) Bind(formula Formula, width float64) (Kernel, error) {
	if formula.Precomputed() {
		return nil, errors.New("an operator needs a kernel on t, which a precomputed matrix is not")
	}
	prior, err := formula.Bind([]Input{{Name: "t", Unit: 1, Max: 1}}, width)
	return f.Kernel(prior), err
}

// unobserved is an operator's kernel before its grid has been chosen, which takes too long to do unasked.
type unobserved struct {
	kernel.Kernel // nil: only what kernelFor returns is evaluated
	forward       *Forward
	prior         Kernel
	ready         atomic.Pointer[observed]
}

func (u *unobserved) Validate() error {
	if u.prior == nil {
		return errors.New("the operator has no kernel")
	}
	return u.prior.inner().Validate()
}

// observed is an operator's kernel on one grid.
type observed struct {
	kernel.Kernel
	forward *Forward
	// root is R, with a row for each node.
	root dense.Matrix
	// change is how far G moves, relatively, between this grid and one that is twice or half as fine.
	change float64
	// white is whether K has a part that is white noise, so that f has no deviation at a point.
	white    bool
	features vectorCache[uint64]
}

// kernelFor returns k ready for use between any points and the centres.
func kernelFor(ctx context.Context, team parallel.Team, k kernel.Kernel, centres dense.Matrix) (_ kernel.Kernel, err error) {
	if u, ok := k.(*unobserved); ok {
		if k, err = u.settled(ctx, team); err != nil {
			return nil, err
		}
	}
	if o, ok := k.(*observed); ok {
		return o, o.prepare(ctx, team, centres)
	}
	return kernel.Over(k, centres)
}

// settled returns the kernel on the coarsest grid at which G has settled, or else on the finest.
func (u *unobserved) settled(ctx context.Context, team parallel.Team) (*observed, error) {
	const tolerance = 1e-3 // which is far less than a step of the width moves G
	if o := u.ready.Load(); o != nil {
		return o, nil
	}
	o := &observed{forward: u.forward}
	o.features.room = u.forward.weights.room
	var prior gridKernel
	var err error
	for _, cells := range u.forward.grids {
		if prior, err = u.priorOn(ctx, team, cells); err == nil && u.forward.sample.Rows > 0 {
			o.change, err = u.change(ctx, team, prior)
		}
		if err != nil {
			return nil, err
		}
		if o.change <= tolerance {
			break
		}
	}
	if o.root, err = prior.root(ctx, team); err != nil {
		return nil, err
	}
	o.white, o.Kernel = len(prior.excess) > 0, kernel.OfImages(u.forward.inputs, o.root.Cols, o.images)
	u.ready.Store(o)
	return o, nil
}

// change returns how far G moves at the sample of rows when a grid's cells are halved, as a share of its greatest entry.
func (u *unobserved) change(ctx context.Context, team parallel.Team, prior gridKernel) (float64, error) {
	finer, err := u.priorOn(ctx, team, 2*prior.cells())
	if err != nil {
		return 0, err
	}
	var grams [2]dense.Matrix
	for i, k := range []gridKernel{prior, finer} {
		w, err := u.forward.matrix(ctx, team, k.cells(), u.forward.sample)
		if err == nil {
			grams[i], err = k.through(ctx, team, w)
		}
		if err != nil {
			return 0, err
		}
	}
	size := max(floats.Norm(grams[1].Data, math.Inf(1)), math.SmallestNonzeroFloat64)
	return floats.Distance(grams[0].Data, grams[1].Data, math.Inf(1)) / size, nil
}

// A gridKernel is K at the nodes of a grid.
//
// Under an integral, white noise is a density: a node that stands for the length h has the variance 1/h, so that ‖f‖² = ∫f².
type gridKernel struct {
	kernel.Kernel
	nodes dense.Matrix
	// excess is what that adds to K(t, t) at each node where K is not continuous.
	excess map[float64]float64
}

func (u *unobserved) priorOn(ctx context.Context, team parallel.Team, cells int) (k gridKernel, err error) {
	const leastJump = 1e-6 // of K(t, t), over a step that is only rounding
	k.nodes = dense.Over(cells+1, 1, floats.Span(make([]float64, cells+1), 0, 1))
	if k.Kernel, err = trainingKernel(ctx, team, u.prior, k.nodes); err != nil || u.forward.a == nil {
		return k, err
	}
	lengths, _, err := u.forward.domain.grid(cells).Weights(func(one, _ []float64) { setAll(one, 1) }, math.Inf(1))
	k.excess = map[float64]float64{}
	for j, t := range k.nodes.Data {
		pair := []float64{t, t + epsilon}
		values := make([]float64, len(pair))
		k.Kernel.Evaluate(values, pair[:1], kernel.Points{Matrix: dense.Over(1, 2, pair)})
		if jump := values[0] - values[1]; jump > leastJump*values[0] && jump > leastJump*leastJump {
			k.excess[t] = jump/lengths[j] - jump
		}
	}
	return k, err
}

func (k gridKernel) cells() int { return k.nodes.Rows - 1 }

func (k gridKernel) Evaluate(dst, at []float64, x kernel.Points) {
	k.Kernel.Evaluate(dst, at, x)
	if excess, ok := k.excess[at[0]]; ok {
		if i := slices.Index(x.Row(0), at[0]); i >= 0 {
			dst[i] += excess
		}
	}
}

func (k gridKernel) Diagonal(dst []float64, x kernel.Points) {
	k.Kernel.Diagonal(dst, x)
	for i := range dst {
		dst[i] += k.excess[x.At(0, i)]
	}
}

// through returns W·K·Wᵀ, from a few rows of K at a time.
func (k gridKernel) through(ctx context.Context, team parallel.Team, w dense.Matrix) (dense.Matrix, error) {
	const height = 64
	n := k.nodes.Rows
	all, half := kernel.Points{Matrix: dense.Over(1, n, k.nodes.Data)}, dense.New(n, w.Rows)
	packed, rooms := dense.Pack(w.T()), newScratch(team, k.nodes, n)
	err := team.For(ctx, (n+height-1)/height, func(worker, block int) {
		lo, hi := block*height, min((block+1)*height, n)
		rows := rooms[worker].in.matrix(hi-lo, n)
		for j := range rows.Rows {
			k.Evaluate(rows.Row(j), k.nodes.Row(lo+j), all)
		}
		rooms[worker].MulPacked(ctx, rowRange(half, lo, hi), rows.View(), packed)
	})
	if err != nil {
		return half, err
	}
	gram := dense.New(w.Rows, w.Rows)
	return gram, dense.Mul(ctx, team, gram, 1, w.View(), half.View(), 0)
}

// root returns R with K = RRᵀ to rounding. It has few columns if K is smooth.
func (k gridKernel) root(ctx context.Context, team parallel.Team) (dense.Matrix, error) {
	n := k.nodes.Rows
	f, err := factorize(ctx, job{x: k.nodes, kernel: k, team: team}, plan{rank: n, team: team}, wholeStage(nil))
	if err != nil {
		return dense.Matrix{}, err
	}
	r := dense.New(n, max(f.rank, 1))
	return r, f.l.Sweep(ctx, team, func(_ int, p panel.Panel) {
		for column := range f.rank {
			for i, v := range f.l.Column(p, column) {
				r.Set(p.Lo+i, column, v)
			}
		}
	})
}

// featuresOf returns Rᵀw for each row of x, which must not be changed. They are NaN where the operator is not finite, which gives an error.
func (o *observed) featuresOf(ctx context.Context, team parallel.Team, x dense.Matrix) ([][]float64, error) {
	features := make([][]float64, x.Rows)
	var missing []int
	for i := range features {
		if features[i] = o.features.get(kernel.Fingerprint(x.Row(i))); features[i] == nil {
			missing = append(missing, i)
		}
	}
	if missing == nil {
		return features, nil
	}
	points, found := dense.New(len(missing), x.Cols), dense.New(len(missing), o.root.Cols)
	for n, i := range missing {
		copy(points.Row(n), x.Row(i))
	}
	w, fault := o.forward.matrix(ctx, team, o.root.Rows-1, points)
	if err := dense.Mul(ctx, team, found, 1, w.View(), o.root.View(), 0); err != nil {
		return nil, err
	}
	for n, i := range missing {
		if features[i] = found.Row(n); !math.IsNaN(features[i][0]) {
			o.features.put(kernel.Fingerprint(x.Row(i)), features[i])
		}
	}
	return features, fault
}

// prepare works out the features of many rows at once, which is quicker than one by one, and can be cancelled.
func (o *observed) prepare(ctx context.Context, team parallel.Team, x dense.Matrix) error {
	if err := o.forward.checkInputs(x); err != nil {
		return err
	}
	_, err := o.featuresOf(ctx, team, x)
	return err
}

// prepareAt is that for points at which any kernel is about to be read. Where an operator is not finite, its fits are NaN.
func prepareAt(ctx context.Context, team parallel.Team, k kernel.Kernel, points dense.Matrix) error {
	if o, ok := k.(*observed); ok {
		if err := o.prepare(ctx, team, points); !errors.As(err, new(*integral.NotFiniteError)) {
			return err
		}
	}
	return nil
}

// images sets each column of image to the features of that column of x.
func (o *observed) images(image, x dense.Matrix) {
	points := dense.New(x.Cols, x.Rows)
	dense.Transpose(points, x)
	features, _ := o.featuresOf(context.Background(), 1, points) // NaN says all that the error would
	rows := dense.Over(x.Cols, image.Rows, slices.Concat(features...))
	dense.Transpose(image, rows)
}

// admitOperator refuses a job under an operator that can say nothing of f.
func admitOperator(ctx context.Context, j job) error {
	o, ok := j.kernel.(*observed)
	if !ok {
		return nil
	}
	for i := 0; i < j.x.Rows && ctx.Err() == nil; i++ {
		if w, err := o.forward.weightsAt(o.root.Rows-1, j.x.Row(i)); err != nil || floats.Norm(w, math.Inf(1)) > 0 {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	d := o.forward.domain
	return fmt.Errorf("the operator %v is 0 everywhere, at these rows and for t from %g to %g, so the data says nothing of f", o.forward.operator, d.Min, d.Max)
}

// kernelBytes returns the memory that a kernel holds.
func kernelBytes(k kernel.Kernel) int64 {
	if o, ok := k.(*observed); ok {
		return 8*int64(len(o.root.Data)) + o.features.bytes()
	}
	return 0
}
