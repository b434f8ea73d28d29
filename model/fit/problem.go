package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/solver"
)

// A Problem is data and a kernel. γ is not in it.
type Problem struct {
	Data   *data.Data
	Kernel solver.Formula
	// Width is 0 if the kernel has none, or while it is being looked for.
	Width       float64
	NoIntercept bool
	// Rank and Memory cap a decomposition, unless they are 0.
	Rank   int
	Memory int64
}

// At returns the problem at another width.
func (p Problem) At(width float64) Problem {
	p.Width = 0
	if p.Kernel.HasWidth() {
		p.Width = width
	}
	return p
}

// On returns the problem on other data.
func (p Problem) On(d *data.Data) Problem {
	p.Data = d
	return p
}

// Capped returns the problem with its rank limited.
func (p Problem) Capped(rank int) Problem {
	if p.Rank == 0 || p.Rank > rank {
		p.Rank = rank
	}
	return p
}

// Bind returns the problem's kernel. Under an operator it is that of the response, and not of the unknown function.
func (p Problem) Bind() (solver.Kernel, error) {
	if forward := p.Data.Forward; forward != nil {
		return forward.Bind(p.Kernel, p.Width)
	}
	return p.Kernel.Bind(p.Data.Design.Describe(p.Data.Inputs), p.Width)
}

// NativeWidth returns the width in the units of the input, if there is just one and the width is a length along it.
func (p Problem) NativeWidth() (native float64, ok bool) {
	if features := p.Data.Design.Features; len(features) == 1 && features[0].Warp == (data.Warp{}) && p.Kernel.Traits().Length && p.Data.Forward == nil {
		return p.Width * features[0].Unit, true
	}
	return 0, false
}

func (p Problem) forSolver() (solver.Problem, error) {
	kernel, err := p.Bind()
	return solver.Problem{X: p.Data.Design.X, Y: p.Data.Response.Values, Kernel: kernel, NoIntercept: p.NoIntercept, Weights: p.Data.Weights}, err
}

// Sampled returns the problem on about so many rows. They hold the least response and the greatest, so that a rare class or count is among them.
func (p Problem) Sampled(rows int) Problem {
	if p.Data.Rows() <= rows || p.Kernel.Precomputed() {
		return p
	}
	y := p.Data.Response.Values
	kept := append(data.Spread(len(y), rows), floats.MinIdx(y), floats.MaxIdx(y))
	slices.Sort(kept)
	return p.On(p.Data.Subset(slices.Compact(kept)).Thinned(len(kept)))
}
