package solver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Expansion is the function f(x) = Intercept + Σ Weights[i]·K(x, row i of Centres).
// Centres is nil if there are no weights.
type Expansion struct {
	Kernel    Kernel
	Centres   *mat.Dense
	Weights   []float64
	Intercept float64
}

// Expansion returns the fit as a sum of kernel units. The centres are rows of the
// problem's X: all of them, in order, if the whole kernel matrix was decomposed,
// and otherwise the few that it was factored from. With an intercept the weights
// sum to 0.
//
// Near interpolation the weights grow large and cancel, so the sum is only
// accurate to about 10⁻¹⁶·Σ|Weights[i]|·K. A [Probe] does not suffer from that.
func (f *Fit) Expansion(ctx context.Context) (Expansion, error) {
	if f.spectrum.whole != nil {
		return Expansion{}, errDraft
	}
	if err := ctx.Err(); err != nil {
		return Expansion{}, err
	}
	return f.spectrum.expansionOf(f.pass.filtered, 0, f.spectrum.units), nil
}

// expansionOf returns a sum of the modes and a constant, both in working units.
func (o *modes) expansionOf(coordinates []float64, constant float64, u units) Expansion {
	e := o.extension.expand(coordinates)
	floats.Scale(u.scale, e.Weights)
	e.Intercept = u.level(e.Intercept + constant)
	return e
}

// Predict returns f at each row of points, which must be scaled like the centres.
func (e Expansion) Predict(ctx context.Context, points *mat.Dense) ([]float64, error) {
	if err := e.validate(); err != nil {
		return nil, err
	}
	pairs, err := newPairing(ctx, e.Kernel, points, e.Centres)
	if err != nil {
		return nil, err
	}
	values := make([]float64, pairs.x.Rows)
	err = pairs.sweep(ctx, func(p panel.Panel, centre int, k []float64) {
		simd.Axpy(e.Weights[centre], k, p.Of(values))
	})
	if err != nil {
		return nil, err
	}
	floats.AddConst(e.Intercept, values)
	return values, nil
}

func (e Expansion) validate() error {
	switch centres := matrixOf(e.Centres).Rows; {
	case centres != len(e.Weights):
		return fmt.Errorf("there are %d centres but %d weights", centres, len(e.Weights))
	case !finite(e.Intercept) || !allFinite(e.Weights):
		return errors.New("the weights and the intercept must be finite")
	}
	return nil
}

func allFinite(x []float64) bool {
	return !slices.ContainsFunc(x, func(v float64) bool { return !finite(v) })
}

// Gram returns the matrix K(aᵢ, bⱼ) over the rows of a and b. It is empty if
// either has no rows.
func Gram(k Kernel, a, b *mat.Dense) (*mat.Dense, error) {
	ctx := context.Background()
	pairs, err := newPairing(ctx, k, a, b)
	if err != nil {
		return nil, err
	}
	if pairs.x.Rows == 0 || pairs.centres.Rows == 0 {
		return &mat.Dense{}, nil
	}
	gram, err := pairs.matrix(ctx)
	return mat.NewDense(gram.Rows, gram.Cols, gram.Data), err
}

// pairing is a kernel between some points and some centres, all of them checked.
type pairing struct {
	kernel     kernel.Kernel
	x, centres dense.Matrix
	team       parallel.Team
}

func newPairing(ctx context.Context, k Kernel, x, centres *mat.Dense) (pairing, error) {
	p := pairing{x: matrixOf(x), centres: matrixOf(centres)}
	switch {
	case k == nil:
		return p, errors.New("there is no kernel")
	case p.x.Rows > 0 && p.centres.Rows > 0 && p.x.Cols != p.centres.Cols:
		return p, fmt.Errorf("the points have %d inputs but the centres have %d", p.x.Cols, p.centres.Cols)
	}
	if err := k.inner().Validate(); err != nil {
		return p, err
	}
	if err := checkFinite(ctx, p.team, "centres", p.centres); err != nil {
		return p, err
	}
	var err error
	if p.kernel, err = kernelFor(ctx, p.team, k.inner(), p.centres); err != nil {
		return p, err
	}
	if err := checkFinite(ctx, p.team, "points", p.x); err != nil {
		return p, err
	}
	return p, prepareAt(ctx, p.team, p.kernel, p.x)
}

// sweep visits every panel of the points with the kernel between it and each
// centre, in the centres' order.
func (p pairing) sweep(ctx context.Context, visit func(at panel.Panel, centre int, k []float64)) error {
	scratch := newScratch(p.team, p.x, 1)
	return panel.Layout(p.x.Rows).Sweep(ctx, p.team, func(worker int, at panel.Panel) {
		s := &scratch[worker]
		x, k := s.load(p.x, at), s.in.matrix(1, at.Rows()).Row(0)
		for j := 0; j < p.centres.Rows && ctx.Err() == nil; j++ {
			p.kernel.Evaluate(k, p.centres.Row(j), x)
			visit(at, j, k)
		}
	})
}

// matrix returns the kernel with a row for each point and a column for each centre.
func (p pairing) matrix(ctx context.Context) (dense.Matrix, error) {
	out := dense.New(p.x.Rows, p.centres.Rows)
	return out, p.sweep(ctx, func(at panel.Panel, centre int, k []float64) {
		for i, v := range k {
			out.Set(at.Lo+i, centre, v)
		}
	})
}
