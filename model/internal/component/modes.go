// Package component holds kernel PCA, LDA, CCA and ICA. Each is prepared once from its
// decompositions, and is then a small problem at any γ.
package component

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// UsualGamma serves where there is no response to choose γ by.
const UsualGamma = 0.01

// ErrConstant is the error of a spectrum with no modes.
var ErrConstant = errors.New("the kernel is constant on these rows, so it has no components; give a smaller width")

// modes is the first so many modes of a spectrum. The eigenfunctions ψⱼ have mean square 1 over the rows.
type modes struct {
	spectrum *solver.Spectrum
	values   []float64
}

func modesOf(s *solver.Spectrum, most int) (modes, error) {
	if s.Rank() == 0 {
		return modes{}, ErrConstant
	}
	return modes{s, s.Eigenvalues()[:min(s.Rank(), most)]}, nil
}

// at returns the eigenfunctions at some rows, a mode to a row of the result.
func (m modes) at(rows []int) *mat.Dense {
	psi := mat.NewDense(len(m.values), len(rows), nil)
	for j, value := range m.values {
		floats.ScaleTo(psi.RawRowView(j), 1/math.Sqrt(value), m.spectrum.Component(j, rows))
	}
	return psi
}

// atPoints is [modes.at] for points that need not be rows.
func (m modes) atPoints(ctx context.Context, x *mat.Dense) (*mat.Dense, error) {
	probe, err := m.spectrum.Probe(ctx, x)
	if err != nil {
		return nil, err
	}
	psi := mat.NewDense(len(m.values), x.RawMatrix().Rows, nil)
	for j := range m.values {
		psi.SetRow(j, probe.Mode(j))
	}
	return psi, nil
}

// eachBatch visits all the rows, so few at a time that memory does not grow with their number.
func (m modes) eachBatch(ctx context.Context, visit func(rows []int)) error {
	const batch = 1024
	for rows := range slices.Chunk(data.Spread(m.spectrum.Rows(), m.spectrum.Rows()), batch) {
		if ctx.Err() != nil {
			break
		}
		visit(rows)
	}
	return ctx.Err()
}

// everywhere returns sums of the eigenfunctions at every row.
func (m modes) everywhere(ctx context.Context, weights [][]float64) ([][]float64, error) {
	if len(weights) == 0 {
		return nil, nil
	}
	all := make([][]float64, len(weights))
	return all, m.eachBatch(ctx, func(rows []int) {
		for k, values := range sums(weights, m.at(rows)) {
			all[k] = append(all[k], values...)
		}
	})
}

// sums returns Σⱼ wⱼψⱼ for each list of weights.
func sums(weights [][]float64, psi *mat.Dense) [][]float64 {
	all := make([][]float64, len(weights))
	for k, w := range weights {
		all[k] = make([]float64, psi.RawMatrix().Cols)
		for j, weight := range w {
			floats.AddScaled(all[k], weight, psi.RawRowView(j))
		}
	}
	return all
}

// filter returns √φⱼ for each mode, their degrees of freedom, and the factor of the first mode that was left out.
func (m modes) filter(gamma float64) (roots []float64, df, next float64) {
	f, _ := m.spectrum.Fit(gamma) // the settings admit no γ that it refuses
	factors := append(f.Factors(), 0)
	for _, factor := range factors[:len(m.values)] {
		roots, df = append(roots, math.Sqrt(max(factor, 0))), df+factor
	}
	return roots, df, factors[len(m.values)]
}

// sign returns the ±1 that orients a sum of the eigenfunctions, so that a picture does not flip as γ moves.
func (m modes) sign(weights []float64) float64 {
	return math.Copysign(1, floats.Dot(m.values, weights))
}

// singular returns up to so many of a matrix's singular values, falling, with their left vectors. It leaves out those that are rounding.
func singular(a mat.Matrix, most int) (values []float64, left [][]float64) {
	const rounding = 1e-14
	var gram mat.SymDense
	var eigen mat.EigenSym
	var vectors mat.Dense
	gram.SymOuterK(1, a)
	if !eigen.Factorize(&gram, true) {
		return nil, nil
	}
	eigen.VectorsTo(&vectors)
	squares := eigen.RawValues()
	for k, square := range slices.Backward(squares) {
		if len(values) < most && square > rounding*squares[len(squares)-1] {
			values, left = append(values, math.Sqrt(square)), append(left, mat.Col(nil, k, &vectors))
		}
	}
	return values, left
}

// CapNote warns if a decomposition was cut short.
func CapNote(spectra ...*fit.Spectrum) []datasets.Note {
	for _, s := range spectra {
		if !s.Exact() {
			return CappedAt(s.Rank())
		}
	}
	return nil
}

// CappedAt warns that a decomposition was cut short at some rank.
func CappedAt(rank int) []datasets.Note {
	return data.Warning("the rank is capped at %s, so the values are approximate; --rank sets it", count(rank))
}

func sampleNote(used, all int) []datasets.Note {
	if used == all {
		return nil
	}
	return data.Note("worked out from a sample of %s of the %s rows", count(used), count(all))
}

func count(n int) string { return humanize.Comma(int64(n)) }
