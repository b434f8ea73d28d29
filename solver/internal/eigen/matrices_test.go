package eigen

import (
	"math"
	"math/rand/v2"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// specimen is a test matrix, with its eigenvalues in any order if they are known.
type specimen struct {
	a      dense.Matrix
	values []float64
}

func specimens() map[string]func(n int) specimen {
	return map[string]func(n int) specimen{
		"uniform":   planted(func(t float64, _ int) float64 { return 2*t - 1 }),
		"graded":    planted(func(t float64, _ int) float64 { return math.Pow(10, -20*t) }),
		"clustered": planted(func(t float64, i int) float64 { return float64(i%3) + 1e-13*t }),
		"repeated":  planted(func(_ float64, i int) float64 { return float64(i%4 - 1) }),
		"low rank":  planted(func(_ float64, i int) float64 { return float64(max(0, 3-i)) }),
		"zero":      banded(func(int) (float64, float64) { return 0, 0 }),
		"identity":  banded(func(int) (float64, float64) { return 1, 0 }),
		"diagonal":  banded(func(i int) (float64, float64) { return math.Sin(float64(i)), 0 }),
		"laplacian": banded(func(int) (float64, float64) { return 2, -1 }),
		"graded band": banded(func(i int) (float64, float64) {
			return math.Pow(0.1, float64(i)), math.Pow(0.1, float64(i)+0.5)
		}),
		"glued Wilkinson": banded(func(i int) (float64, float64) {
			if i%21 == 20 {
				return 10, 1e-8
			}
			return math.Abs(float64(i%21 - 10)), 1
		}),
		"ones":        func(n int) specimen { return specimen{a: gaussianGram(n, 1, math.Inf(1))} },
		"wide gram":   func(n int) specimen { return specimen{a: gaussianGram(n, 8, 4)} },
		"narrow gram": func(n int) specimen { return specimen{a: gaussianGram(n, 2, 0.05)} },
	}
}

// planted hides a spectrum behind random reflections. t runs through [0, 1).
func planted(value func(t float64, i int) float64) func(n int) specimen {
	return func(n int) specimen {
		s := specimen{dense.New(n, n), make([]float64, n)}
		for i := range n {
			s.values[i] = value(float64(i)/float64(n), i)
			s.a.Set(i, i, s.values[i])
		}
		rng := rand.New(rand.NewPCG(1, uint64(n)))
		v, w := make([]float64, n), make([]float64, n)
		for range 6 {
			for i := range v {
				v[i] = rng.NormFloat64()
			}
			simd.Scale(math.Sqrt(2/simd.Dot(v, v)), v)
			simd.Dots(w, s.a.Data, s.a.Stride, v)
			simd.Axpy(-simd.Dot(w, v)/2, v, w)
			for i := range n {
				simd.Axpy(-v[i], w, s.a.Row(i))
				simd.Axpy(-w[i], v, s.a.Row(i))
			}
		}
		return s
	}
}

func banded(entries func(i int) (diagonal, beside float64)) func(n int) specimen {
	return func(n int) specimen {
		a := dense.New(n, n)
		for i := range n {
			diagonal, beside := entries(i)
			if a.Set(i, i, diagonal); i+1 < n {
				a.Set(i, i+1, beside)
				a.Set(i+1, i, beside)
			}
		}
		return specimen{a: a}
	}
}

// gaussianGram returns exp(−r²/width²) for n uniform points of variance 1.
func gaussianGram(n, inputs int, width float64) dense.Matrix {
	rng, x := rand.New(rand.NewPCG(2, 2)), dense.New(n, inputs)
	for i := range x.Data {
		x.Data[i] = math.Sqrt(12) * rng.Float64()
	}
	a := dense.New(n, n)
	for i := range n {
		row := a.Row(i)
		for j := range row {
			for c, v := range x.Row(i) {
				difference := (v - x.Data[j*inputs+c]) / width
				row[j] -= difference * difference
			}
		}
		simd.Exp(row)
	}
	return a
}

func descending(x []float64) []float64 {
	sorted := slices.Sorted(slices.Values(x))
	slices.Reverse(sorted)
	return sorted
}
