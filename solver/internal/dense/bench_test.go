package dense

import (
	"math/rand/v2"
	"testing"
)

// measure times run, which does the given number of multiplications.
func measure(b *testing.B, name string, multiplications int, run func()) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			run()
		}
		b.ReportMetric(2*float64(multiplications)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
	})
}

func random(rows, cols int) Matrix {
	m, rng := New(rows, cols), rand.New(rand.NewPCG(1, 1))
	for i := range m.Data {
		m.Data[i] = rng.Float64()
	}
	return m
}

func BenchmarkMul(b *testing.B) {
	for _, s := range []shape{{1000, 1000, 1000}, {20000, 1000, 1000}} {
		x, y, c := random(s.rows, s.depth).View(), random(s.depth, s.cols).View(), random(s.rows, s.cols)
		work := s.rows * s.cols * s.depth
		measure(b, s.String(), work, func() { must(b, Mul(b.Context(), 0, c, 1, x, y, 0)) })
		if s.rows <= 1000 {
			measure(b, s.String()+"/gonum", work, func() { gonumMul(c, 1, x, y, 0) })
		}
	}
}

func BenchmarkMulPacked(b *testing.B) {
	var w Workspace
	for _, s := range []shape{{256, 100, 50}, {96, 1000, 1000}, {240, 128, 256}} {
		x, y, c := random(s.rows, s.depth).View(), Pack(random(s.depth, s.cols).View()), New(s.rows, s.cols)
		measure(b, s.String(), s.rows*s.cols*s.depth, func() { w.MulPacked(b.Context(), c, x, y) })
	}
}

func BenchmarkGram(b *testing.B) {
	for _, s := range []shape{{1000, 1000, 20000}, {50, 50, 1000000}} {
		x, c := random(s.depth, s.cols).View(), New(s.rows, s.cols)
		measure(b, s.String(), s.rows*s.cols*s.depth/2, func() { must(b, Gram(b.Context(), 0, c, 1, x)) })
	}
}
