package solver

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// cloud returns a noisy smooth function of uniform inputs that have variance 1.
func cloud(rows, inputs int, width float64) Problem {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(inputs)))
	x, y := mat.NewDense(rows, inputs, nil), make([]float64, rows)
	for i := range rows {
		y[i] = 0.3 * random.NormFloat64()
		for k := range inputs {
			u := math.Sqrt(3) * (2*random.Float64() - 1)
			x.Set(i, k, u)
			y[i] += math.Sin(3*u/float64(k+1) + float64(k))
		}
	}
	return Problem{X: x, Y: y, Kernel: Gaussian(width)}
}
