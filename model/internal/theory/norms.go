package theory

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// The penalty on a long wave is its squared norm over its mean square. By ‖f‖² = (1/2π)∫|f̂|²/k̂
// that is 1/k̂ at its frequency. Here the range is 1 long, and a width is a share of it.

// GaussianPenalty returns the penalty on a wave of so many cycles under exp(−r²/width²).
func GaussianPenalty(cycles, width float64) float64 {
	t := math.Pi * cycles * width
	return math.Exp(t*t) / (width * math.SqrtPi)
}

// SincPenalty returns its penalty under sin(t)/t, t = r/width: the same for all that the space holds, and beyond them infinite.
func SincPenalty(cycles, width float64) float64 {
	if 2*math.Pi*cycles*width > 1 {
		return math.Inf(1)
	}
	return 1 / (math.Pi * width)
}

// SobolevPenalty returns its penalty under the norm ∫f′².
func SobolevPenalty(cycles float64) float64 { return 4 * math.Pi * math.Pi * cycles * cycles }

// SpikePeak returns the height of a triangle whose root mean square over [0, 1] is 1.
// It stands at a place in that range and reaches so far to each side, or to the end.
func SpikePeak(at, reach float64) float64 {
	side := func(room float64) float64 { return reach / 3 * (1 - math.Pow(1-min(room/reach, 1), 3)) }
	return 1 / math.Sqrt(side(at)+side(1-at))
}

// Vanishing completes the weights of a sum of units so that it is 0 at the first n of their centres, by
// setting the first n. gram is the kernel between the centres. It returns the sum's norm, or false if those n are dependent.
func Vanishing(gram *mat.Dense, weights []float64, n int) (norm float64, ok bool) {
	all := len(weights)
	var rest mat.VecDense
	rest.MulVec(gram.Slice(0, n, n, all), mat.NewVecDense(all-n, weights[n:]))
	rest.ScaleVec(-1, &rest)
	if mat.NewVecDense(n, weights[:n]).SolveVec(gram.Slice(0, n, 0, n), &rest) != nil {
		return 0, false
	}
	c := mat.NewVecDense(all, weights)
	return math.Sqrt(max(mat.Inner(c, gram, c), 0)), true
}
