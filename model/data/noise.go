package data

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/solver"
)

// Noise gives the noise anywhere, as a multiple of that at a row of weight 1. Its logarithm is a sum of kernel units, kept within a range.
type Noise struct {
	// Scales multiplies each of the kernel's coordinates first.
	Scales             []float64
	Centres            [][]float64
	Weights            []float64
	Intercept          float64
	Least, Most, Width float64
}

// NoiseKernel returns the kernel of a [Noise].
func NoiseKernel(width float64) solver.Kernel { return solver.Matern(2.5, width) }

// Scaled returns points as the noise's kernel sees them.
func (n *Noise) Scaled(x *mat.Dense) *mat.Dense {
	var scaled mat.Dense
	scaled.Apply(func(_, k int, v float64) float64 { return v * n.Scales[k] }, x)
	return &scaled
}

// At returns the noise at some points, which are encoded like the data's. A nil Noise is 1 everywhere.
func (n *Noise) At(ctx context.Context, x *mat.Dense) ([]float64, error) {
	rows, columns := x.Dims()
	if n == nil {
		return slices.Repeat([]float64{1}, rows), nil
	}
	if len(n.Scales) != columns || slices.ContainsFunc(n.Centres, func(centre []float64) bool { return len(centre) != columns }) {
		return nil, errors.New("the noise's centres do not fit the inputs")
	}
	e := solver.Expansion{Kernel: NoiseKernel(n.Width), Weights: n.Weights, Intercept: n.Intercept}
	if len(n.Centres) > 0 {
		e.Centres = mat.NewDense(len(n.Centres), columns, slices.Concat(n.Centres...))
	}
	values, err := e.Predict(ctx, n.Scaled(x))
	for i, v := range values {
		values[i] = math.Exp(min(max(v, n.Least), n.Most))
	}
	return values, err
}

// WithNoise returns the data with the weights that go with a noise, which is moved so that they have mean 1.
func (d *Data) WithNoise(ctx context.Context, n Noise) (*Data, error) {
	weighed := func(part *Data) (*Data, error) {
		other := *part
		noise, err := n.At(ctx, part.Design.X)
		for i, v := range noise {
			noise[i] = 1 / (v * v)
		}
		other.Weights, other.Noise = noise, &n
		return other.sealed(), err
	}
	first, err := weighed(d)
	if err != nil {
		return nil, err
	}
	shift := math.Log(stat.Mean(first.Weights, nil)) / 2
	n.move(shift)
	floats.Scale(math.Exp(-2*shift), first.Weights)
	first.Response.Variance = stat.PopVariance(d.Response.Values, first.Weights)
	if d.HeldOut != nil {
		first.HeldOut, err = weighed(d.HeldOut)
	}
	return first, cmp.Or(err, ctx.Err())
}

// WithBand returns the data with a noise that gives no weights. It is moved so that its mean square is 1.
func (d *Data) WithBand(ctx context.Context, n Noise) (*Data, error) {
	const sampleRows = 4000
	noise, err := n.At(ctx, d.Thinned(sampleRows).Design.X)
	n.move(-math.Log(floats.Dot(noise, noise)/float64(len(noise))) / 2)
	other := *d
	other.Noise = &n
	return &other, err
}

// move adds to the noise's logarithm.
func (n *Noise) move(by float64) {
	n.Intercept, n.Least, n.Most = n.Intercept+by, n.Least+by, n.Most+by
}
