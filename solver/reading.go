package solver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/kernel"
)

// A Reading is something that is read off a fit at some points, which must be scaled like the problem's X.
type Reading struct {
	Points *mat.Dense
	// Part, unless it is nil, is the sum of some of the kernel's terms. Only their share of the fit is read, without the intercept.
	Part Kernel
	// Step, unless it is 0, asks for the slope along the first input. Where that takes differences, they reach so far either way.
	Step float64
}

// prepare checks the reading, and returns the kernel that it reads: its part, or else the whole.
func (r Reading) prepare(ctx context.Context, whole kernel.Kernel, inputs int) (kernel.Kernel, error) {
	x := matrixOf(r.Points)
	switch err := checkFinite(ctx, 1, "points", x); {
	case err != nil:
		return nil, err
	case x.Rows > 0 && x.Cols != inputs:
		return nil, fmt.Errorf("the points have %d inputs but the fit has %d", x.Cols, inputs)
	case !(r.Step >= 0 && finite(r.Step)):
		return nil, errors.New("the step of a slope must be a finite number above 0")
	case r.Part == nil:
		return whole, nil
	}
	if err := r.Part.inner().Validate(); err != nil {
		return nil, err
	}
	return kernelFor(ctx, 1, r.Part.inner(), x)
}

// Read is [Spectrum.Probe] for a reading.
func (s *Spectrum) Read(ctx context.Context, r Reading) (*Probe, error) {
	if r.Part == nil && r.Step == 0 {
		return s.Probe(ctx, r.Points)
	}
	k, err := r.prepare(ctx, s.kernel, s.inputs)
	if err != nil {
		return nil, err
	}
	x := matrixOf(r.Points)
	return s.probeThrough(ctx, k, r.Part == nil, x.Rows, func(i int) Functional {
		if r.Step == 0 {
			return Functional{mat.NewDense(1, x.Cols, x.Row(i)), []float64{1}}
		}
		both := slices.Concat(x.Row(i), x.Row(i))
		both[0], both[x.Cols] = both[0]-r.Step, both[0]+r.Step
		return Functional{mat.NewDense(2, x.Cols, both), []float64{-0.5 / r.Step, 0.5 / r.Step}}
	})
}
