package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A mutualRidge regresses any block B of the centred columns Z on all the others, from one decomposition Z = USVᵀ.
// With P = (ZᵀZ + λI)⁻¹ and W = (ZP)_B, the residuals are R = W·(P_BB)⁻¹, and row i has the leverage 1/n + (ZPZᵀ − RWᵀ)ᵢᵢ.
type mutualRidge struct {
	columns [][]float64
	u, v    mat.Dense
	s       []float64
}

func newMutualRidge(columns [][]float64) *mutualRidge {
	m := &mutualRidge{columns: columns}
	if len(columns) < 2 {
		return m
	}
	z := mat.NewDense(len(columns[0]), len(columns), nil)
	for j, column := range columns {
		z.SetCol(j, column)
	}
	var svd mat.SVD
	if svd.Factorize(z, mat.SVDThin) {
		svd.UTo(&m.u)
		svd.VTo(&m.v)
		m.s = svd.Values(nil)
	}
	return m
}

// predict returns the left-out predictions of the columns from first up to end, at the best λ.
// It returns nil if they explain no more than chance might.
func (m *mutualRidge) predict(first, end int) (predicted [][]float64) {
	const leastR2, luckyRows = 0.1, 10
	if m.s == nil || first == end {
		return nil
	}
	own, n := m.columns[first:end], float64(len(m.columns[0]))
	total := 0.0
	for _, column := range own {
		total += floats.Dot(column, column)
	}
	var best *mat.Dense
	least := total * (1 - max(leastR2, luckyRows/n))
	for power := 0; power >= -11; power-- {
		residuals := m.leftOut(first, end, n*math.Pow10(power))
		if residuals == nil {
			break
		}
		if squares := math.Pow(residuals.Norm(2), 2); squares < least {
			best, least = residuals, squares
		}
	}
	if best == nil {
		return nil
	}
	for j, column := range own {
		residuals := mat.Col(nil, j, best)
		predicted = append(predicted, floats.SubTo(residuals, column, residuals))
	}
	return predicted
}

// leftOut returns the leave-one-out residuals of a block at one λ, or nil if rounding has spoiled them.
func (m *mutualRidge) leftOut(first, end int, lambda float64) *mat.Dense {
	// ZP = U·diag(s/(s² + λ))·Vᵀ, and λP = I − V·diag(s²/(s² + λ))·Vᵀ.
	gains, filter := make([]float64, len(m.s)), make([]float64, len(m.s))
	for j, s := range m.s {
		gains[j] = s / (s*s + lambda)
		filter[j] = s * gains[j]
	}
	v := m.v.Slice(first, end, 0, len(m.s))
	var scaled, w, precision, covariance, residuals mat.Dense
	scaled.Apply(func(_, j int, value float64) float64 { return value * gains[j] }, v)
	w.Mul(&m.u, scaled.T())
	scaled.Apply(func(_, j int, value float64) float64 { return -value * filter[j] / lambda }, v)
	precision.Mul(&scaled, v.T())
	for j := range end - first {
		precision.Set(j, j, precision.At(j, j)+1/lambda)
	}
	if covariance.Inverse(&precision) != nil {
		return nil
	}
	residuals.Mul(&w, &covariance)
	n := len(m.columns[0])
	for i := range n {
		leverage := 1/float64(n) - floats.Dot(residuals.RawRowView(i), w.RawRowView(i))
		for j, u := range m.u.RawRowView(i) {
			leverage += u * u * filter[j]
		}
		if !(leverage < 1) {
			return nil
		}
		floats.Scale(1/(1-leverage), residuals.RawRowView(i))
	}
	return &residuals
}
