package simd

import "testing"

func TestRegressionKernelsMatchTheirTwins(t *testing.T) {
	checkTwins(t, "Sum",
		func(o *operands) { o.out[0] = Sum(o.x[:o.n]) },
		func(o *operands) { o.out[0] = sumPlain(o.x[:o.n]) })
	checkTwins(t, "Offset",
		func(o *operands) { Offset(o.out[:o.n], o.x, 0.3) },
		func(o *operands) { offsetPlain(o.out[:o.n], o.x, 0.3) })
	checkTwins(t, "Square",
		func(o *operands) { Square(o.x[:o.n]) },
		func(o *operands) { squarePlain(o.x[:o.n]) })
	checkTwins(t, "AddSquares",
		func(o *operands) { AddSquares(o.out[:o.n], 0.3, o.x) },
		func(o *operands) { addSquaresPlain(o.out[:o.n], 0.3, o.x) })
	checkTwins(t, "Moments",
		func(o *operands) { o.out[0], o.out[1] = Moments(o.x[:o.n], o.y, o.a) },
		func(o *operands) { o.out[0], o.out[1] = momentsPlain(o.x[:o.n], o.y, o.a) })
	checkTwins(t, "AddSquaredRatios",
		func(o *operands) { AddSquaredRatios(o.out[:o.n], o.x, o.y, 0.3, 0.7) },
		func(o *operands) { addSquaredRatiosPlain(o.out[:o.n], o.x, o.y, 0.3, 0.7) })
}

func TestSquaredDistancesMatchTheirTwin(t *testing.T) {
	eachForm(t, func() {
		for _, inputs := range []int{1, 2, 5} {
			limit := 2 * float64(inputs) // which some of them reach
			checkTwins(t, "SquaredDistances",
				func(o *operands) { SquaredDistances(o.out[:o.n], o.x[:inputs], o.a, rowStride, 3, limit) },
				func(o *operands) { squaredDistancesPlain(o.out[:o.n], o.x[:inputs], o.a, rowStride, 3, limit) })
		}
	})
}

func TestEliminateMatchesItsDefinition(t *testing.T) {
	weights := []float64{-1, -2, -3, -4, -5}
	checkTwins(t, "Eliminate",
		func(o *operands) { Eliminate(o.out[:o.n], weights, o.a, rowStride, 0.3) },
		func(o *operands) {
			for i := range o.n {
				for k, w := range weights {
					o.out[i] -= w * o.a[k*rowStride+i]
				}
				o.out[i] *= 0.3
			}
		})
}
