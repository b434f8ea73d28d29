package fit

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"regpath/model/internal/jobs"
	"regpath/solver"
)

// This file holds what only some paths and fits can do.

// A Spectral path is a filter of one spectrum, which holds at every γ.
type Spectral interface {
	Path
	Spectrum() *Spectrum
}

// An Indexed path fits several responses at one γ: the indicators of three or more classes.
type Indexed interface {
	Path
	Response(index int) Path
}

// A Local fit is also that of a weighted least-squares problem, which holds only at its own γ.
type Local interface {
	Fit
	// LeastSquares decomposes that problem.
	LeastSquares(context.Context, jobs.Reporter) (LeastSquares, error)
}

// LeastSquares is a [Local] fit's problem. The data of its request holds the response on the scale of the fit's sum, to be drawn.
type LeastSquares struct {
	Spectral
	// Weight is the mean of the weights, which the problem has scaled to 1. So its γ is the fit's over Weight, and so are its eigenvalues.
	Weight float64
	// Noise is the deviation of a row of the mean weight.
	Noise float64
}

// A Sparse fit is a sum of kernel units at some of the rows.
type Sparse interface {
	Fit
	Network() *solver.Network
}

// A Stationary path filters by frequency. It is what a path offers in place of filter factors.
type Stationary interface {
	Path
	// PassBand returns the share of a wave that is kept at γ, for some frequencies in cycles for each unit of the scaled input.
	PassBand(gamma float64, frequencies []float64) []float64
}

// A Linear path's fits are all sums of the same modes or inputs, so what is prepared for one of them serves every γ.
// Its values are those of the sum, before any link.
type Linear interface {
	Path
	// Sums returns the fits at some points, with a column for each γ.
	Sums(ctx context.Context, x *mat.Dense, gammas []float64) (*mat.Dense, error)
	// Functionals prepares n linear functionals of a fit. The function that it returns is quick.
	Functionals(ctx context.Context, n int, functional func(i int) solver.Functional) (func(Fit) Values, error)
}

// A Need is what a view or a command asks of a path.
type Need uint8

// The needs. Every path meets the zero Need.
const (
	_ Need = iota
	// Modes are met by a path that is [Spectral], or whose classes are, or whose fits are [Local].
	Modes
	// FixedModes are modes that hold at every γ.
	FixedModes
	// Inputs are columns that can be varied.
	Inputs
	// Regression is met by a fit whose kernel is on its own inputs, as it is unless there is an operator.
	Regression
)

// Lacks says why a path does not meet a need, or returns nil if it does.
func Lacks(p Path, need Need) error {
	_, recursive := p.(Stationary)
	switch {
	case (need == Inputs || need == Regression) && p.Request().Data.Forward != nil:
		return errors.New("this is about regression, and the fit is of an inverse problem; --operator none fits the data as it is")
	case need == Inputs && p.Request().Kernel.Precomputed():
		return errors.New("a precomputed kernel has no inputs to vary, so it has no effects")
	case recursive && (need == Modes || need == FixedModes):
		return errors.New("a long series is fitted by a recursion, which has no modes; --rank 1000 approximates it with some")
	default:
		return p.Request().Method.Lacks(need)
	}
}

// Lacks says why none of the method's paths meets a need, or returns nil if some may.
func (m Method) Lacks(need Need) error {
	local := m.smooth != nil && !m.Selects()
	switch {
	case need != Modes && need != FixedModes, m.Spectral(), need == Modes && local:
		return nil
	case local:
		return fmt.Errorf("this needs modes that hold at every gamma, and those of the %v change with it", m)
	default:
		return fmt.Errorf("this fit (%v) is no filter of a spectrum, so it has no modes", m)
	}
}

// SpectrumOf returns the spectrum of a path's first response, or nil unless it has [FixedModes].
func SpectrumOf(p Path) *Spectrum {
	switch p := p.(type) {
	case Spectral:
		return p.Spectrum()
	case Indexed:
		return SpectrumOf(p.Response(0))
	default:
		return nil
	}
}
