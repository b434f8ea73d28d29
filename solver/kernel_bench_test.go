package solver

import (
	"testing"
	"time"
)

// BenchmarkKernelMatrix times binding a formula and filling its kernel matrix, and
// reports that as a share of the whole dense decomposition.
func BenchmarkKernelMatrix(b *testing.B) {
	p := cloud(2000, 8, 4)
	start := time.Now()
	must(Decompose(b.Context(), p, Options{}))
	whole := time.Since(start)
	for _, formula := range []string{
		"gaussian", "laplace", "matern(0.8)", "bessel(11)", "sinc", "sobolev", "poly(3)", "periodic(1)",
		"normalized(poly(3))", "gaussian + features(sin(x1), exp(x2), log(2 + x3))", "gaussian[x1] + gaussian[x2]*laplace[x3, x4]",
	} {
		b.Run(formula, func(b *testing.B) {
			for b.Loop() {
				j := job{x: matrixOf(p.X), kernel: withKernel(p, formula, 4).Kernel.inner()}
				if _, _, err := newRowExtension(j).matrix(b.Context(), j, 1); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/whole.Seconds(), "share")
		})
	}
}
