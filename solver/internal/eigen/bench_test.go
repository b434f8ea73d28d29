package eigen

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// BenchmarkSymmetric decomposes full-rank Gram matrices, vectors and all.
func BenchmarkSymmetric(b *testing.B) {
	for _, n := range []int{50, 300, 1000, 2000, 5000} {
		a := gaussianGram(n, 8, 4)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				must(b, run(b.Context(), way{banded: paysToBand(n)}, a, nil))
			}
		})
		if n <= 300 {
			b.Run(fmt.Sprint(n, "-gonum"), func(b *testing.B) {
				for b.Loop() {
					new(mat.EigenSym).Factorize(mat.NewSymDense(n, a.Data), true)
				}
			})
		}
	}
}
