//go:build (amd64 || arm64) && !purego

package simd

// Each of these has the contract of its plain twin. The slice that sets the
// length holds a positive multiple of lanes entries.

//go:noescape
func dotAsm(x, y []float64) float64

//go:noescape
func axpyAsm(alpha float64, x, y []float64)

//go:noescape
func scaleAsm(alpha float64, x []float64)

//go:noescape
func dot4Asm(sums *[4]float64, a []float64, stride int, x []float64)

//go:noescape
func axpy4Asm(w *[4]float64, a []float64, stride int, y []float64)

//go:noescape
func poleSumAsm(d, w []float64, origin, offset float64) (sum, slope float64)

//go:noescape
func poleRatioAsm(d, origins, offsets []float64, pole float64) float64

//go:noescape
func sumAsm(x []float64) float64

//go:noescape
func offsetAsm(dst, src []float64, c float64)

//go:noescape
func squareAsm(x []float64)

//go:noescape
func addSquaresAsm(dst []float64, alpha float64, x []float64)

//go:noescape
func momentsAsm(x, a, b []float64) (first, second float64)

//go:noescape
func addSquaredRatiosAsm(dst, a, b []float64, a0, b0 float64)
